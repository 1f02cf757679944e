/* rehearse replay TRACE [OPTIONS] */
#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/options.h"
#include "cli/terminal.h"
#include "cli/trace_output.h"
#include "platform/spec.h"
#include "report/report.h"
#include "trace/trace.h"

#include <errno.h>

static const char USAGE[] =
    "Usage: rehearse replay TRACE... [OPTIONS]\n"
    "\n"
    "Predicts how long a traced MPI application takes on a platform. TRACE is a\n"
    ".trace or .rtz file, an OTF2 anchor, a DUMPI .meta file, or a SimGrid\n"
    "time-independent trace: its index, one file with every rank, or the ranks' files.\n"
    "\n";

static const char EXAMPLES[] =
    "\n"
    "Examples:\n"
    "  rehearse replay run.rtz --platform fat-tree:hosts=64,cores=8,bw=25GBps\n"
    "  rehearse replay trace.txt --platform cluster.xml --hostfile hosts --rules smpi\n"
    "\n"
    "Exit status: 0 done, 1 the simulated program failed, 2 bad usage or input.\n";

typedef struct {
    rh_options options;
    rh_settings settings;
    rh_notes *notes;
    rh_platform platform;
    rh_placement placement;
    rh_scenario scenario;
    rh_result result;
} replay;

static bool load_platform(replay *job, int ranks, GError **error) {
    return rh_platform_load(&job->platform, job->options.platform, ranks, &job->settings, job->notes,
                            error) &&
           rh_settings_resolve(&job->settings, job->notes, error) &&
           rh_options_select_collectives(&job->options, &job->settings, job->notes, error);
}

/* A file is checked before the trace, which may be long. A spec needs the trace's number of ranks. */
static bool read_inputs(replay *job, GError **error) {
    bool is_spec = rh_is_spec(job->options.platform);
    if (is_spec ? !rh_spec_check(job->options.platform, error) : !load_platform(job, 0, error))
        return false;
    job->scenario.source = rh_trace_read(job->options.operands, job->options.ti_syntax, job->notes,
                                         job->scenario.progress, error);
    if (job->scenario.source != NULL)
        rh_origin_note_gaps(&job->scenario.source->origin, job->options.operands[0], job->notes);
    return job->scenario.source != NULL &&
           (!is_spec || load_platform(job, job->scenario.source->ranks, error));
}

static rh_network choose_network(const replay *job) {
    const char *need = job->settings.needs_simgrid_for;
    if (need == NULL || job->options.network == RH_NETWORK_SIMGRID)
        return job->options.network;
    rh_note(job->notes, RH_NOWHERE, "our flow model does not cover %s, so SimGrid's slower one takes over",
            need);
    return RH_NETWORK_SIMGRID;
}

static bool simulate(replay *job, GError **error) {
    rh_scenario *scenario = &job->scenario;
    int ranks = scenario->source->ranks;
    rh_catch_simgrid_aborts();
    scenario->engine = rh_platform_start(&job->platform, &job->settings, ranks, error);
    if (scenario->engine == NULL)
        return false;
    int host_count = 0;
    const rh_host *hosts = rh_engine_hosts(scenario->engine, &host_count);
    if (!rh_placement_make(&job->placement, ranks, hosts, host_count, job->platform.usable_hosts,
                           job->options.hostfile, job->notes, error))
        return false;
    scenario->settings = &job->settings;
    scenario->placement = &job->placement;
    scenario->selection = job->options.selection;
    scenario->network = choose_network(job);
    scenario->buffers = job->options.buffers;
    scenario->recorded_speed = job->options.recorded_speed;
    scenario->notes = job->notes;
    return rh_simulate(scenario, &job->result, error);
}

static void note_unused_choices(const replay *job) {
    const GArray *uses = job->result.algorithms;
    unsigned called = 0;
    for (guint i = 0; i < uses->len; i++)
        called |= RH_FOR(g_array_index(uses, rh_algorithm_use, i).collective);
    for (rh_collective collective = 0; collective < RH_COLLECTIVE_COUNT; collective++) {
        const rh_algorithm *forced = job->options.selection.forced[collective];
        if (forced != NULL && (called & RH_FOR(collective)) == 0)
            rh_note(job->notes, RH_NOWHERE, "%s=%s changes nothing: the trace has no %s",
                    rh_collective_name(collective), forced->name, rh_collective_name(collective));
    }
}

static bool check_json_path(const rh_options *options, GError **error) {
    const char *path = options->json_path;
    bool is_input = rh_is_same_file(path, options->platform) || rh_is_same_file(path, options->hostfile) ||
                    rh_is_part_of_trace(path, options->operands);
    return !is_input || rh_refuse(error, ((rh_place){path, 0}), "--json would overwrite this input");
}

static bool write_file(const char *path, const char *text, GError **error) {
    FILE *file = fopen(path, "w");
    bool written = file != NULL && fputs(text, file) != EOF;
    written = file != NULL && fclose(file) == 0 && written;
    return written || rh_refuse(error, ((rh_place){path, 0}), "cannot write it: %s", g_strerror(errno));
}

static bool print_result(const replay *job, GError **error) {
    const rh_options *options = &job->options;
    g_autofree char *trace = options->operands[1] == NULL
                                 ? g_strdup(options->operands[0])
                                 : g_strconcat(options->operands[0], " and others", NULL);
    rh_report report = {trace, &job->platform, &job->scenario, &job->result};
    g_autofree char *json = rh_report_json(&report);
    g_autofree char *summary = rh_report_summary(&report);
    bool json_alone = options->wants_json && options->json_path == NULL;
    return rh_print(stdout, "standard output", json_alone ? json : summary, error) &&
           (options->json_path == NULL || write_file(options->json_path, json, error));
}

static bool run(replay *job, int argc, char **argv, GError **error) {
    if (!rh_options_parse(&job->options, &job->settings, argc, argv, error))
        return false;
    if (job->options.wants_help) {
        g_autofree char *help = g_strconcat(USAGE, rh_options_help, EXAMPLES, NULL);
        return rh_print(stdout, "standard output", help, error);
    }
    if (job->options.operands[0] == NULL)
        return rh_refuse(error, ((rh_place){"rehearse replay", 0}), "name a trace; --help says more");
    job->scenario.progress = rh_progress_bar();
    bool finished = check_json_path(&job->options, error) && read_inputs(job, error) && simulate(job, error);
    rh_progress_bar_erase();
    if (finished)
        note_unused_choices(job);
    /* Notes may explain a failure of the simulated program, but only clutter an error in the input. */
    if (finished || (*error)->code == RH_ERROR_PROGRAM)
        rh_print_notes(job->notes);
    return finished && print_result(job, error);
}

int rh_command_replay(int argc, char **argv) {
    replay job = {.notes = rh_notes_new()};
    rh_settings_init(&job.settings);
    g_autoptr(GError) error = NULL;
    int status = run(&job, argc, argv, &error) ? 0 : rh_print_error(error);
    rh_result_clear(&job.result);
    g_clear_pointer(&job.scenario.source, rh_source_free);
    rh_placement_clear(&job.placement);
    rh_platform_clear(&job.platform);
    rh_settings_clear(&job.settings);
    rh_notes_free(job.notes);
    return status;
}
