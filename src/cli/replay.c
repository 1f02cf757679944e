/* rehearse replay TRACE [OPTIONS] */
#include "cli/commands.h"
#include "cli/plugin.h"
#include "cli/prediction.h"
#include "cli/terminal.h"
#include "cli/trace_output.h"
#include "platform/spec.h"
#include "trace/trace.h"

static const char USAGE[] =
    "Usage: rehearse replay TRACE... [OPTIONS]\n"
    "\n"
    "Predicts how long a traced MPI application takes on a platform. TRACE is a\n"
    ".trace or .rtz file, an OTF2 anchor, a DUMPI .meta file, or a SimGrid\n"
    "time-independent trace: its index, one file with every rank, or the ranks' files.\n"
    "\n";

static const char EXAMPLES[] =
    "  --traffic FILE.csv      The messages and bytes between each pair of ranks\n"
    "  -h, --help              This text\n"
    "\n"
    "Examples:\n"
    "  rehearse replay run.rtz --platform fat-tree:hosts=64,cores=8,bw=25GBps\n"
    "  rehearse replay trace.txt --platform cluster.xml --hostfile hosts --rules smpi\n"
    "\n"
    "Exit status: 0 done, 1 the simulated program failed, 2 bad usage or input.\n";

static const struct option OWN_OPTIONS[] = {
    {"traffic", required_argument, NULL, RH_FIRST_OWN_OPTION},
    {0},
};

static void take_traffic_path(void *path, int code, GError **error) {
    *(const char **)path = optarg;
}

/* A file is checked before the trace, which may be long. A spec needs the trace's number of ranks. */
static bool read_inputs(rh_machine *machine, GError **error) {
    const rh_options *options = &machine->options;
    bool is_spec = rh_is_spec(options->platform);
    if (is_spec ? !rh_spec_check(options->platform, error) : !rh_machine_load(machine, 0, error))
        return false;
    rh_source *source = rh_trace_read(options->operands, options->ti_syntax, machine->notes,
                                      machine->scenario.progress, error);
    machine->scenario.source = source;
    if (source == NULL)
        return false;
    rh_origin_note_gaps(&source->origin, options->operands[0], machine->notes);
    return (!is_spec || rh_machine_load(machine, source->ranks, error)) &&
           rh_plugins_prove(source->ranks, error) && rh_machine_start(machine, source->ranks, error);
}

static bool check_output(const rh_machine *machine, const char *path, GError **error) {
    if (rh_is_part_of_trace(path, machine->options.operands))
        return rh_refuse(error, ((rh_place){path, 0}), "the output would overwrite this input");
    return rh_machine_check_output(machine, path, error);
}

static bool run(rh_machine *machine, int argc, char **argv, GError **error) {
    const char *traffic_path = NULL;
    rh_own_options own = {":h", OWN_OPTIONS, take_traffic_path, &traffic_path};
    if (!rh_options_parse(&machine->options, &machine->settings, &own, argc, argv, error))
        return false;
    if (machine->options.wants_help) {
        g_autofree char *help = g_strconcat(USAGE, rh_options_help, EXAMPLES, NULL);
        return rh_print(stdout, "standard output", help, error);
    }
    if (machine->options.operands[0] == NULL)
        return rh_refuse(error, ((rh_place){"rehearse replay", 0}), "name a trace; --help says more");
    machine->scenario.counts_pairs = traffic_path != NULL;
    g_auto(rh_result) result = {0};
    bool finished = check_output(machine, machine->options.json_path, error) &&
                    check_output(machine, traffic_path, error) && read_inputs(machine, error) &&
                    rh_simulate(&machine->scenario, &result, error);
    rh_progress_bar_erase();
    if (finished)
        rh_note_unused_choices(machine, &result);
    /* Notes may explain a failure of the simulated program, but only clutter an error in the input. */
    if (finished || (*error)->code == RH_ERROR_PROGRAM)
        rh_print_notes(machine->notes);
    const char *const *operands = machine->options.operands;
    g_autofree char *trace = g_strconcat(operands[0], operands[1] != NULL ? " and others" : "", NULL);
    return finished && rh_print_prediction(machine, trace, &result, traffic_path, error);
}

int rh_command_replay(int argc, char **argv) {
    g_auto(rh_machine) machine;
    rh_machine_init(&machine);
    g_autoptr(GError) error = NULL;
    return run(&machine, argc, argv, &error) ? 0 : rh_print_error(error);
}
