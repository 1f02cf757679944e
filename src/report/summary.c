#include "base/quantity.h"
#include "report/conditions.h"
#include "report/node.h"
#include "report/plain.h"
#include "report/report.h"
#include "report/spawned.h"
#include "report/storage.h"

enum {
    SLOWEST_LISTED = 3,
    REGIONS_LISTED = 8,
};

double rh_report_mean_time(const rh_report *report, rh_activity activity) {
    int ranks = report->scenario->source->ranks;
    double sum = 0;
    for (int rank = 0; rank < ranks; rank++)
        sum += report->result->times[rank].spent[activity];
    return sum / ranks;
}

rh_communication rh_report_communication(const rh_report *report) {
    int ranks = report->scenario->source->ranks;
    double hidden = 0;
    for (int rank = 0; rank < ranks; rank++)
        hidden += report->result->overlaps[rank].hidden;
    return (rh_communication){rh_report_mean_time(report, RH_IN_MESSAGES) +
                                  rh_report_mean_time(report, RH_IN_COLLECTIVES),
                              hidden / ranks};
}

void rh_report_add_share(GString *text, const rh_report *report, const char *label, double seconds) {
    rh_add_row(text, label, "%10s  %5.1f%%", rh_report_seconds(report, seconds).text,
               100 * seconds / report->result->simulated_time);
}

static void add_coverage(GString *text, const rh_report *report) {
    const rh_result *result = report->result;
    if (report->scenario->only != NULL)
        g_string_append_printf(text, " in the region '%s', of %s in all", report->scenario->only,
                               rh_report_seconds(report, result->whole_time).text);
    if (result->was_stopped)
        g_string_append(text, ", where --until stops the run");
    else if (report->scenario->source->origin.is_incomplete)
        g_string_append(text, ", for an incomplete trace");
}

char *rh_report_headline(const rh_report *report) {
    GString *text = g_string_new(rh_report_seconds(report, report->result->simulated_time).text);
    add_coverage(text, report);
    return g_string_free(text, FALSE);
}

char *rh_report_certainty(const rh_report *report) {
    const rh_spread *spread = report->spread;
    int digits = MIN(report->digits + 1, RH_ALL_DIGITS);
    if (spread->runs > 1)
        return g_strdup_printf("%s to %s over %d runs, of which this is the median",
                               rh_format_rounded(spread->low, digits).text,
                               rh_format_rounded(spread->high, digits).text, spread->runs);
    return report->digits < RH_ALL_DIGITS ? g_strdup("not known from one run; --repeat 5 measures it") : NULL;
}

const char *rh_report_caveat(const rh_report *report) {
    if (!report->scenario->source->origin.lacks_communicators || report->result->algorithms->len == 0)
        return NULL;
    return "The trace records no communicators, so each collective is taken to span all ranks.";
}

void rh_report_add_platform(GString *text, const rh_report *report) {
    const rh_scenario *scenario = report->scenario;
    rh_add_row(text, "Platform", "%s", report->platform->description);
    rh_add_node_rows(text, scenario->machine);
    rh_add_storage_row(text, scenario->machine);
    if (scenario->network != RH_NETWORK_LOGGOPS)
        rh_add_row(text, "Routing", "%s", rh_routing_name(rh_machine_routing(scenario->machine)));
    rh_add_options_row(text, report->options);
    rh_add_condition_rows(text, scenario);
}

static void add_setup(GString *text, const rh_report *report) {
    const rh_scenario *scenario = report->scenario;
    uint64_t ranks = (uint64_t)scenario->source->ranks;
    uint64_t used = (uint64_t)scenario->placement->hosts_used;
    int hosts = 0;
    rh_machine_hosts(scenario->machine, &hosts);
    rh_add_row(text, scenario->settings->is_live ? "Program" : "Trace", "%s", report->trace);
    rh_report_add_platform(text, report);
    rh_add_row(text, "Ranks", "%s, on %s of %s host%s", rh_format_count(ranks).text,
               rh_format_count(used).text, rh_format_count((uint64_t)hosts).text, rh_plural((uint64_t)hosts));
    rh_add_spawned_rows(text, scenario);
    if (scenario->network == RH_NETWORK_SIMGRID)
        rh_add_row(text, "Network", "SimGrid's own model");
    if (scenario->settings->network.precision > 0)
        rh_add_row(text, "Precision", "each message's load on the network is within %g%%",
                   100 * scenario->settings->network.precision);
}

static void add_time_split(GString *text, const rh_report *report) {
    static const char *const labels[RH_ACTIVITY_COUNT] = {
        [RH_COMPUTING] = "Computing",       [RH_SLEEPING] = "Sleeping",
        [RH_IN_MESSAGES] = "Waiting, p2p",  [RH_IN_COLLECTIVES] = "Waiting, coll.",
        [RH_IN_ONE_SIDED] = "Waiting, RMA", [RH_IN_IO] = "Waiting, I/O",
    };
    double whole = report->result->simulated_time;
    double idle = whole;
    g_string_append(text, "\nWhere the average rank spends it\n");
    for (rh_activity activity = 0; activity < RH_ACTIVITY_COUNT; activity++) {
        double seconds = rh_report_mean_time(report, activity);
        idle -= seconds;
        if (seconds > 0 || activity == RH_COMPUTING)
            rh_report_add_share(text, report, labels[activity], seconds);
    }
    if (idle >= whole / 2000)
        rh_report_add_share(text, report,
                            report->scenario->only != NULL                 ? "Left it sooner"
                            : report->scenario->placement->spawned != NULL ? "Not running"
                                                                           : "Ended early",
                            idle);
}

static void add_communication(GString *text, const rh_report *report) {
    if (report->result->overlaps == NULL)
        return;
    rh_communication communication = rh_report_communication(report);
    g_string_append(text, "\nIts communication\n");
    rh_report_add_share(text, report, "Exposed", communication.exposed);
    rh_report_add_share(text, report, "Hidden", communication.hidden);
}

/* Collectives make ranks end together, and then the one that computed longest is the one that was slow. */
static bool is_slower(const rh_rank_times *a, const rh_rank_times *b) {
    return a->end > b->end || (a->end == b->end && a->spent[RH_COMPUTING] > b->spent[RH_COMPUTING]);
}

static void add_rank(GString *text, const rh_report *report, int rank) {
    int host_count = 0;
    const rh_host *hosts = rh_machine_hosts(report->scenario->machine, &host_count);
    const rh_rank_times *times = &report->result->times[rank];
    g_autofree char *label = g_strdup_printf("rank %d", rank);
    rh_add_row(text, label, "%10s  %10s  %10s  %s", rh_report_seconds(report, times->end).text,
               rh_report_seconds(report, times->spent[RH_COMPUTING]).text,
               rh_report_seconds(report, times->spent[RH_IN_MESSAGES] + times->spent[RH_IN_COLLECTIVES] +
                                             times->spent[RH_IN_ONE_SIDED] + times->spent[RH_IN_IO])
                   .text,
               hosts[report->scenario->placement->host_of_rank[rank]].name);
}

static void add_slowest(GString *text, const rh_report *report) {
    const rh_rank_times *times = report->result->times;
    int slowest[SLOWEST_LISTED + 1];
    int listed = 0;
    int busiest = 0;
    for (int rank = 0; rank < report->scenario->source->ranks; rank++) {
        int place = listed;
        for (; place > 0 && is_slower(&times[rank], &times[slowest[place - 1]]); place--)
            slowest[place] = slowest[place - 1];
        slowest[place] = rank;
        listed = MIN(listed + 1, SLOWEST_LISTED);
        busiest = times[rank].spent[RH_COMPUTING] > times[busiest].spent[RH_COMPUTING] ? rank : busiest;
    }
    g_string_append_printf(text, "\n%-17s%10s  %10s  %10s  %s\n", "Slowest ranks",
                           report->scenario->only != NULL ? "spends" : "ends at", "computes", "waits",
                           "host");
    bool shows_busiest = false;
    for (int i = 0; i < listed; i++) {
        add_rank(text, report, slowest[i]);
        shows_busiest =
            shows_busiest || times[slowest[i]].spent[RH_COMPUTING] == times[busiest].spent[RH_COMPUTING];
    }
    if (!shows_busiest) {
        g_string_append(text, "Computes most\n");
        add_rank(text, report, busiest);
    }
}

static int by_falling_time(const void *a, const void *b) {
    double first = (*(const rh_region_times *const *)a)->seconds;
    double second = (*(const rh_region_times *const *)b)->seconds;
    return (first < second) - (first > second);
}

static void add_regions(GString *text, const rh_report *report) {
    const rh_source *source = report->scenario->source;
    g_autoptr(GPtrArray) visited = g_ptr_array_new();
    rh_region_times *regions = (void *)report->result->regions->data;
    for (guint i = 0; i < report->result->regions->len; i++) {
        if (regions[i].visits > 0)
            g_ptr_array_add(visited, &regions[i]);
    }
    if (visited->len == 0)
        return;
    g_ptr_array_sort(visited, by_falling_time);
    g_string_append_printf(text, "\nRegions%s, for the average rank\n",
                           report->scenario->only != NULL ? " of the whole run" : "");
    for (guint i = 0; i < MIN(visited->len, REGIONS_LISTED); i++) {
        const rh_region_times *times = visited->pdata[i];
        double seconds = times->seconds / source->ranks;
        const char *name = source->definitions.regions->pdata[times - regions];
        g_string_append_printf(text, "  %10s  %5.1f%%  %s\n", rh_report_seconds(report, seconds).text,
                               100 * seconds / report->result->whole_time, name);
    }
    if (visited->len > REGIONS_LISTED)
        g_string_append_printf(text, "  ...and %u more, which --json lists\n", visited->len - REGIONS_LISTED);
}

static void add_traffic_row(GString *text, const char *label, rh_traffic traffic) {
    if (traffic.messages > 0)
        rh_add_row(text, label, "%s in %s message%s", rh_format_bytes(traffic.bytes).text,
                   rh_format_count(traffic.messages).text, rh_plural(traffic.messages));
}

static void add_traffic(GString *text, const rh_report *report) {
    const rh_result *result = report->result;
    g_string_append_printf(text, "\nTraffic%s%s\n", report->scenario->only != NULL ? " of the whole run" : "",
                           result->traffic.messages > 0 ? "" : ": none");
    add_traffic_row(text, "Point to point", result->point_to_point);
    add_traffic_row(text, "Collectives", result->collective);
    add_traffic_row(text, "One-sided", result->one_sided);
}

static void add_algorithms(GString *text, const rh_report *report) {
    const GArray *uses = report->result->algorithms;
    const rh_rules *rules = report->scenario->selection.rules;
    if (uses->len == 0)
        return;
    g_string_append_printf(
        text, rules->is_users ? "\nCollectives, by the rules in %s\n" : "\nCollectives, by %s's rules\n",
        rules->name);
    for (guint i = 0; i < uses->len; i++) {
        const rh_algorithm_use *use = &g_array_index(uses, rh_algorithm_use, i);
        rh_add_row(text, rh_collective_name(use->collective), "%s%s, %s call%s", rh_choice_label(use->choice),
                   use->is_forced ? " (forced)" : "", rh_format_count(use->calls).text,
                   rh_plural(use->calls));
    }
    if (rh_report_caveat(report) != NULL)
        g_string_append_printf(text, "  %s\n", rh_report_caveat(report));
}

char *rh_report_summary(const rh_report *report) {
    GString *text = g_string_new(NULL);
    double seconds = report->result->simulated_time;
    g_string_append_printf(text, "Predicted time: %s", rh_report_seconds(report, seconds).text);
    if (seconds > 0 && seconds < 1 && report->digits == RH_ALL_DIGITS && !report->is_measured &&
        report->spread->runs <= 1)
        g_string_append_printf(text, " (%.9f s)", seconds);
    add_coverage(text, report);
    g_string_append_c(text, '\n');
    g_autofree char *certainty = rh_report_certainty(report);
    if (certainty != NULL)
        g_string_append_printf(text, "Spread:         %s\n", certainty);
    rh_add_energy_line(text, report);
    const rh_origin *origin = &report->scenario->source->origin;
    if (origin->seconds > 0)
        g_string_append_printf(text, "Measured time:  %s, where it was recorded\n",
                               rh_format_seconds(origin->seconds).text);
    g_string_append_c(text, '\n');
    add_setup(text, report);
    if (seconds > 0) {
        add_time_split(text, report);
        add_communication(text, report);
        add_slowest(text, report);
        add_regions(text, report);
    }
    add_traffic(text, report);
    rh_add_io_rows(text, report->result);
    add_algorithms(text, report);
    if (seconds > 0)
        rh_report_add_findings(text, report);
    return g_string_free(text, FALSE);
}
