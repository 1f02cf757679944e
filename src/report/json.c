/* The fields are a promise to scripts: add to them, and never rename or remove one. */
#include "report/report.h"

#include "report/conditions.h"
#include "report/network.h"
#include "report/node.h"
#include "report/plain.h"
#include "report/spawned.h"
#include "report/storage.h"

static json_t *mean_times(const rh_report *report) {
    return json_pack(
        "{sf sf sf sf sf sf}", "computing", rh_report_mean_time(report, RH_COMPUTING), "sleeping",
        rh_report_mean_time(report, RH_SLEEPING), "p2p", rh_report_mean_time(report, RH_IN_MESSAGES),
        "collectives", rh_report_mean_time(report, RH_IN_COLLECTIVES), "rma",
        rh_report_mean_time(report, RH_IN_ONE_SIDED), "io", rh_report_mean_time(report, RH_IN_IO));
}

static json_t *communication(const rh_report *report) {
    if (report->result->overlaps == NULL)
        return json_null();
    rh_communication seconds = rh_report_communication(report);
    return json_pack("{sf sf}", "exposed", seconds.exposed, "hidden", seconds.hidden);
}

static json_t *algorithms(const rh_result *result) {
    json_t *list = json_array();
    for (guint i = 0; i < result->algorithms->len; i++) {
        const rh_algorithm_use *use = &g_array_index(result->algorithms, rh_algorithm_use, i);
        json_array_append_new(list, json_pack("{ss ss sI}", "collective", rh_collective_name(use->collective),
                                              "algorithm", rh_choice_label(use->choice), "calls",
                                              (json_int_t)use->calls));
    }
    return list;
}

static json_t *regions(const rh_report *report) {
    const rh_source *source = report->scenario->source;
    json_t *list = json_array();
    for (guint i = 0; i < report->result->regions->len; i++) {
        const rh_region_times *times = &g_array_index(report->result->regions, rh_region_times, i);
        if (times->visits > 0)
            json_array_append_new(list, json_pack("{so sI sf}", "name",
                                                  rh_json_text(source->definitions.regions->pdata[i]),
                                                  "visits", (json_int_t)times->visits, "mean_time",
                                                  times->seconds / source->ranks));
    }
    return list;
}

static json_t *held_outcomes(const rh_outcomes *held) {
    return json_pack("{sI sI sI sI}", "wildcards", (json_int_t)held->wildcards, "choices",
                     (json_int_t)held->choices, "spins", (json_int_t)held->spins, "cancellations",
                     (json_int_t)held->cancellations);
}

static json_t *spread_json(const rh_spread *spread) {
    if (spread->runs == 0)
        return json_null();
    json_t *times = json_array();
    for (int run = 0; run < spread->runs; run++)
        json_array_append_new(times, json_real(spread->times[run]));
    return json_pack("{sf sf so}", "low", spread->low, "high", spread->high, "times", times);
}

json_t *rh_report_machine_json(const rh_report *report) {
    const rh_scenario *scenario = report->scenario;
    const rh_json_field fields[] = {
        {"spread", spread_json(report->spread)},
        {"platform", rh_json_text(report->platform->description)},
        {"nodes", rh_nodes_json(scenario->machine)},
        {"storage", rh_storage_json(scenario->machine)},
        {"switches", rh_switch_count_json(scenario->machine)},
        {"routing", json_string(rh_routing_name(rh_machine_routing(scenario->machine)))},
        {"network", json_string(rh_network_name(scenario->network))},
        {"precision", json_real(scenario->settings->network.precision)},
        {"rules", json_string(scenario->selection.rules->name)},
        {"changes", rh_changes_json(scenario)},
    };
    return rh_json_object(fields, G_N_ELEMENTS(fields));
}

json_t *rh_report_run_json(const rh_report *report) {
    const rh_result *result = report->result;
    const rh_scenario *scenario = report->scenario;
    const rh_origin *origin = &scenario->source->origin;
    const rh_json_field fields[] = {
        {"simulated_time", json_real(result->simulated_time)},
        {"whole_time", json_real(result->whole_time)},
        {"measured", json_boolean(report->is_measured)},
        {"measured_time", origin->seconds > 0 ? json_real(origin->seconds) : json_null()},
        {"incomplete", json_boolean(origin->is_incomplete || result->was_stopped)},
        {"ranks", json_integer(scenario->source->ranks)},
        {"spawned", rh_spawned_json(scenario, result)},
        {"messages", json_integer((json_int_t)result->traffic.messages)},
        {"bytes", json_integer((json_int_t)result->traffic.bytes)},
        {"p2p_messages", json_integer((json_int_t)result->point_to_point.messages)},
        {"p2p_bytes", json_integer((json_int_t)result->point_to_point.bytes)},
        {"rma_operations", json_integer((json_int_t)result->rma_operations)},
        {"rma_bytes", json_integer((json_int_t)result->rma_bytes)},
        {"io", rh_io_json(result)},
        {"energy", rh_energy_json(report)},
        {"power", rh_power_json(report)},
        {"noise", rh_noise_json(report)},
        {"mean_time", mean_times(report)},
        {"communication", communication(report)},
        {"regions", regions(report)},
        {"held_outcomes", held_outcomes(&result->held)},
        {scenario->settings->is_live ? "program" : "trace", rh_json_text(report->trace)},
        {"hosts_used", json_integer(scenario->placement->hosts_used)},
        {"buffers", json_string(rh_buffer_mode_name(result->buffers))},
        {"algorithms", algorithms(result)},
        {"analysis", rh_report_findings_json(report)},
        {"caveats", json_pack("[s*]", rh_report_caveat(report))},
        {"notes", rh_json_notes(scenario->notes)},
    };
    return rh_json_object(fields, G_N_ELEMENTS(fields));
}

char *rh_report_json(const rh_report *report) {
    json_t *object = rh_report_run_json(report);
    json_object_update_new(object, rh_report_machine_json(report));
    return rh_json_dump(object);
}
