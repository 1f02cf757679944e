#include "cli/prediction.h"

#include "base/output_file.h"
#include "report/report.h"

void rh_note_unused_choices(const rh_machine *machine, const rh_result *result) {
    const GArray *uses = result->algorithms;
    const char *subject = machine->settings.is_live ? "run" : "trace";
    unsigned called = 0;
    bool has_reduced = false;
    bool has_run_plugin = false;
    for (guint i = 0; i < uses->len; i++) {
        const rh_algorithm_use *use = &g_array_index(uses, rh_algorithm_use, i);
        called |= RH_FOR(use->collective);
        has_reduced = has_reduced || rh_collective_reduces(use->collective);
        has_run_plugin = has_run_plugin || rh_choice_has_plugin(use->choice);
    }
    for (rh_collective collective = 0; collective < RH_COLLECTIVE_COUNT; collective++) {
        const rh_choice *forced = machine->options.selection.forced[collective];
        if (forced != NULL && !rh_collective_is_in(collective, called))
            rh_note(machine->notes, RH_NOWHERE, "%s=%s changes nothing: the %s has no %s",
                    rh_collective_name(collective), rh_choice_label(forced), subject,
                    rh_collective_name(collective));
    }
    if (machine->options.reduce_rate > 0 && !has_reduced)
        rh_note(machine->notes, RH_NOWHERE, "--set reduce changes nothing: the %s has no reduction", subject);
    if (machine->options.plugins->len > 0 && !has_run_plugin)
        rh_note(machine->notes, RH_NOWHERE,
                "no plug-in ran; choose one with --coll COLLECTIVE=NAME, or in a rules file");
}

bool rh_print_prediction(const rh_machine *machine, const char *subject, const rh_result *result,
                         const char *traffic_path, GError **error) {
    rh_report report = {subject, &machine->platform, &machine->scenario, result};
    g_autofree char *json = rh_report_json(&report);
    g_autofree char *summary = rh_report_summary(&report);
    return rh_machine_print(machine, summary, json, error) &&
           (traffic_path == NULL || rh_write_text(traffic_path, rh_report_traffic_csv(&report), error));
}
