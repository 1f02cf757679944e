#include "api/prediction.h"

#include "api/median_run.h"
#include "api/otf2_timeline.h"
#include "api/paths.h"
#include "api/shipped.h"
#include "base/output_file.h"
#include "report/timeline.h"

static bool read_page_path(const rh_key *key, void *field, const char *value, rh_place place,
                           GError **error) {
    return rh_has_ending(value, "html") || rh_has_ending(value, "htm")
               ? rh_read_text(key, field, value, place, error)
               : rh_refuse(error, ((rh_place){value, 0}), "end a report's name in .html");
}

static bool read_timeline_path(const rh_key *key, void *field, const char *value, rh_place place,
                               GError **error) {
    if (rh_has_ending(value, "otf2"))
        return rh_check_otf2_output(value, error) && rh_read_text(key, field, value, place, error);
    return rh_has_ending(value, "json") || rh_has_ending(value, "paje")
               ? rh_read_text(key, field, value, place, error)
               : rh_refuse(error, ((rh_place){value, 0}),
                           "end a timeline's name in .json, for Perfetto, in .otf2 or in .paje");
}

static bool read_stop(const rh_key *key, void *field, const char *value, rh_place place, GError **error) {
    return rh_read_quantity(key, field, value, place, error) &&
           (*(double *)field > 0 || rh_refuse(error, place, "the time must be above zero"));
}

/* clang-format off */
const rh_key rh_output_keys[] = {
    {"until", "TIME", "Stop at this simulated time, and analyse the run so far",
     read_stop, offsetof(rh_outputs, until), RH_SIMULATION_KEYS, RH_KEY_SHAPES, .noun = "the time", .dimension = RH_SECONDS},
    {"critical-path", NULL, "Split the critical path by rank and by call",
     rh_read_flag, offsetof(rh_outputs, splits_critical_path), .group = RH_OUTPUT_KEYS},
    {"report", "FILE.html", "One page with the findings, a timeline, traffic and links",
     read_page_path, offsetof(rh_outputs, report_path), RH_OUTPUT_KEYS, .traits = RH_KEY_OUTPUT},
    {"timeline", "FILE", "Every call and message: .json for Perfetto, .otf2 or .paje",
     read_timeline_path, offsetof(rh_outputs, timeline_path), RH_OUTPUT_KEYS, .traits = RH_KEY_OUTPUT},
    {"traffic", "FILE.csv", "The messages and bytes between each pair of ranks",
     rh_read_text, offsetof(rh_outputs, traffic_path), RH_OUTPUT_KEYS, .traits = RH_KEY_OUTPUT},
    {0},
};
/* clang-format on */

void rh_outputs_request(const rh_outputs *outputs, rh_scenario *scenario) {
    scenario->until = outputs->until;
    scenario->counts_pairs = outputs->traffic_path != NULL;
    scenario->keeps_calls = outputs->timeline_path != NULL && rh_has_ending(outputs->timeline_path, "otf2");
    scenario->keeps_journal = outputs->splits_critical_path || outputs->report_path != NULL ||
                              (outputs->timeline_path != NULL && !scenario->keeps_calls);
}

void rh_note_unused_choices(const rh_setup *setup, const rh_result *result) {
    const GArray *uses = result->algorithms;
    const char *subject = setup->settings.is_live ? "run" : "trace";
    unsigned called = 0;
    bool has_reduced = false;
    bool has_run_plugin = false;
    for (guint i = 0; i < uses->len; i++) {
        const rh_algorithm_use *use = &g_array_index(uses, rh_algorithm_use, i);
        called |= RH_FOR(use->collective);
        has_reduced = has_reduced || rh_collective_reduces(use->collective);
        has_run_plugin = has_run_plugin || rh_choice_has_plugin(use->choice);
    }
    rh_note_unused_algorithms(&setup->algorithms.selection, called, subject, setup->notes);
    if (setup->sets_reduce_rate && !has_reduced)
        rh_note(setup->notes, RH_NOWHERE, "--set reduce changes nothing: the %s has no reduction", subject);
    if (setup->options.plugins->len > 0 && !has_run_plugin)
        rh_note(setup->notes, RH_NOWHERE,
                "no plug-in ran; choose one with --coll COLLECTIVE=NAME, or in a rules file");
}

static bool write_timeline(const rh_report *report, const char *path, GError **error) {
    g_auto(rh_output_file) output = {0};
    if (!rh_output_file_open(&output, path, error))
        return false;
    if (rh_has_ending(path, "json"))
        rh_write_perfetto(report, output.stream);
    else
        rh_write_paje(report, output.stream);
    return rh_output_file_commit(&output, error);
}

static int count_digits(const rh_setup *setup, const rh_result *result, const rh_spread *spread) {
    double assumed = setup->is_measured ? RH_ASSUMED_SPREAD * result->path.parts[RH_PART_COMPUTATION] : 0;
    return rh_digits_that_hold(result->simulated_time,
                               spread->runs > 1 ? spread->high - spread->low : assumed);
}

static bool check_focus(const rh_scenario *scenario, const rh_result *result, GError **error) {
    if (scenario->only == NULL || result->focus.was_entered)
        return true;
    return (result->was_stopped || rh_check_region(&scenario->source->definitions, scenario->only, error)) &&
           rh_refuse(error, ((rh_place){"--only", 0}), "no rank enters '%.100s'%s", scenario->only,
                     result->was_stopped ? " before --until stops the run" : "");
}

/* A shipped file goes by its name. For g_free. */
static char *name_of_input(const char *kind, const char *path) {
    g_autofree char *name = g_path_get_basename(path);
    return rh_shell_word(g_str_equal(rh_find_shipped(kind, name), path) ? name : path);
}

/* Without its outputs, and without a live run's program. For g_free. */
static char *describe_command(const rh_setup *setup, const char *options) {
    const char *const *operands = setup->options.operands;
    g_autofree char *subject = setup->settings.is_live
                                   ? g_strdup_printf("-n %d", setup->scenario.source->ranks)
                               : operands[1] == NULL ? name_of_input("traces", operands[0])
                                                     : rh_shell_words(operands);
    g_autofree char *platform = name_of_input("platforms", setup->options.platform);
    return g_strchomp(g_strdup_printf("rehearse %s %s --platform %s %s",
                                      setup->settings.is_live ? "run" : "replay", subject, platform,
                                      options));
}

void rh_await_spread(const rh_setup *setup, const rh_result *result, rh_spread *spread) {
    if (setup->repeating_parent >= 0)
        rh_await_other_runs(setup->repeating_parent,
                            (rh_run_outcome){result->simulated_time, result->traffic.messages}, spread);
    if (spread->runs > 1 && spread->low == spread->high)
        rh_note(setup->notes, RH_NOWHERE, "--repeat changes nothing: every run took the same time");
}

void rh_write_outputs(const rh_report *report, const rh_outputs *outputs, GError **error) {
    if (outputs->traffic_path != NULL)
        rh_write_text(outputs->traffic_path, rh_report_traffic_csv(report), error);
    if (outputs->report_path != NULL)
        rh_write_text(outputs->report_path, rh_report_html(report), error);
    if (report->scenario->keeps_calls)
        rh_write_otf2(report, rh_otf2_events_fall_short(report->scenario, report->result),
                      outputs->timeline_path, error);
    else if (outputs->timeline_path != NULL)
        write_timeline(report, outputs->timeline_path, error);
}

bool rh_answer_with_prediction(rh_setup *setup, const char *subject, const rh_result *result,
                               const rh_outputs *outputs, GError **error) {
    rh_spread spread = {0};
    if (!check_focus(&setup->scenario, result, error))
        return false;
    rh_await_spread(setup, result, &spread);
    rh_note_conditions(&setup->scenario, setup->placement.ranks_on_host, result->whole_time);
    rh_note_gaps_in_energy(&setup->scenario, setup->placement.ranks_on_host);
    rh_note_unused_choices(setup, result);
    int digits = count_digits(setup, result, &spread);
    g_auto(rh_diagnosis) diagnosis;
    rh_diagnose(&diagnosis, result, setup->scenario.source->ranks, digits);
    g_autofree char *options = rh_config_describe(&setup->config);
    g_autofree char *command = describe_command(setup, options);
    g_autofree char *command_end =
        setup->settings.is_live ? g_strconcat(" -- ", subject, NULL) : g_strdup("");
    rh_report report = {
        subject, options, &setup->platform,   &setup->scenario, result,      &diagnosis,
        &spread, digits,  setup->is_measured, command,          command_end, setup->options.edits};
    rh_write_outputs(&report, outputs, error);
    rh_answer_set(setup, rh_report_summary(&report), rh_report_json(&report));
    return *error == NULL;
}
