#include "api/convert.h"

#include "api/goal/writer.h"
#include "api/graph_keys.h"
#include "api/output_guard.h"
#include "api/paths.h"
#include "api/shipped.h"
#include "api/trace_output.h"
#include "base/file_head.h"
#include "base/limits.h"
#include "base/spelling.h"
#include "trace/ti/renumber.h"
#include "trace/ti/writer.h"

#include <stdio.h>
#include <string.h>

static bool is_ti(const char *format) {
    return rh_same_name(format, "ti") || rh_same_name(format, "txt");
}

static bool is_goal(const char *format) {
    return rh_same_name(format, "goal");
}

static bool is_format(const char *name) {
    return is_ti(name) || is_goal(name) || rh_trace_writer_named(name) != NULL;
}

static bool read_format(const rh_key *key, void *field, const char *value, rh_place place, GError **error) {
    if (!is_format(value))
        return rh_refuse(error, place, "choose trace, rtz, ti or goal, not '%.60s'", value);
    return rh_read_text(key, field, value, place, error);
}

static bool read_as_replay_does(const rh_key *key, void *options, const char *value, rh_place place,
                                GError **error) {
    const rh_key *of_replay = rh_option_keys;
    while (!g_str_equal(of_replay->name, key->name))
        of_replay++;
    return of_replay->read(of_replay, (char *)options + of_replay->field, value, place, error);
}

/* clang-format off */
static const rh_key KEYS[] = {
    {"output", "OUT", "In place of the last argument, as for other commands",
     rh_read_text, offsetof(rh_convert_request, output), .traits = RH_KEY_OUTPUT, .letter = 'o'},
    {"to", "trace|rtz|ti|goal", "The format, whatever OUT's ending",
     read_format, .field = offsetof(rh_convert_request, format)},
    {"recorded-speed", "SPEED", "For TI, seconds of computation become flops at this speed;\nfor GOAL, flops become seconds",
     rh_read_quantity, offsetof(rh_convert_request, setup.options.recorded_speed), .noun = "the speed", .dimension = RH_SPEED},
    {"ti-syntax", "old|new", "For a TI trace that reads either way; old is without tags",
     rh_read_choice, offsetof(rh_convert_request, ti_syntax), .choices = {RH_TI_OLD, RH_TI_NEW}},
    {"platform", "FILE|SPEC", "For GOAL: the machine that places the ranks, and that times\nthe copying and reducing of collectives",
     read_as_replay_does, offsetof(rh_convert_request, setup.options), .traits = RH_KEY_INPUT | RH_KEY_ANY_TEXT},
    {"rules", "NAME|FILE", "For GOAL: whose rules choose the algorithms. Default: mpich",
     rh_read_text, offsetof(rh_convert_request, setup.options.rules), .traits = RH_KEY_INPUT | RH_KEY_ANY_TEXT},
    {"coll", "NAME=ALGORITHM", "For GOAL: force one, as in allreduce=ring",
     read_as_replay_does, offsetof(rh_convert_request, setup.options), .traits = RH_KEY_REPEATS},
    {"ranks-per-host", "N", "For GOAL: what the algorithms are to assume. Default: one\nfor each core",
     rh_read_count, offsetof(rh_convert_request, setup.options.placement.ranks_per_host),
     .noun = "the number", .least = 1, .most = RH_MAX_RANKS},
    {0},
};
/* clang-format on */

void rh_convert_request_init(rh_convert_request *request, rh_progress *progress) {
    *request = (rh_convert_request){.progress = progress, .ti_syntax = RH_TI_DETECT, .notes = rh_notes_new()};
    rh_config_init(&request->config);
    rh_config_add_table(&request->config, KEYS, request);
    rh_setup_init(&request->setup);
    rh_config_add_graph_keys(&request->config, &request->setup.options.graph);
}

void rh_convert_request_clear(rh_convert_request *request) {
    g_strfreev(request->inputs);
    rh_setup_clear(&request->setup);
    rh_notes_free(request->notes);
    rh_config_clear(&request->config);
}

static bool take_operands(rh_convert_request *request, GError **error) {
    char **operands = (char **)request->operands;
    guint count = g_strv_length(operands);
    if (request->output == NULL && count > 0)
        request->output = operands[--count];
    if (count == 0)
        return rh_refuse(error, ((rh_place){"rehearse convert", 0}),
                         "name a trace, and then the file to write; --help says more");
    request->inputs = rh_paths_of_trace(request->operands, count);
    if (request->format == NULL)
        request->format = rh_path_ending(request->output);
    if (request->setup.options.recorded_speed > 0 && !is_ti(request->format) && !is_goal(request->format))
        return rh_refuse(error, ((rh_place){"--recorded-speed", 0}),
                         "only TI needs it here, and GOAL; give it to 'rehearse replay'");
    const rh_options *options = &request->setup.options;
    const char *of_goal = !rh_has_default_platform(options)       ? "--platform"
                          : options->rules != NULL                ? "--rules"
                          : options->algorithms->len > 0          ? "--coll"
                          : options->placement.ranks_per_host > 0 ? "--ranks-per-host"
                                                                  : NULL;
    if (of_goal != NULL && !is_goal(request->format))
        return rh_refuse(error, ((rh_place){of_goal, 0}),
                         "only GOAL needs it here; give it to 'rehearse replay'");
    return is_format(request->format) || rh_refuse(error, ((rh_place){request->output, 0}),
                                                   "the name does not say which format to write; end it in "
                                                   ".trace, .rtz, .ti or .goal, or pass --to");
}

/* What we write starts with rank 0, or lists files. So this is an input, as when OUT is forgotten after a
 * pattern of the shell. */
static bool holds_later_ti_rank(const char *path) {
    g_autofree char *head = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? rh_file_head(path, BUFSIZ) : NULL;
    return head != NULL &&
           g_regex_match_simple("^(\\s*#.*\\n)*\\s*0*[1-9]\\d*[ \\t]+[A-Za-z]", head, G_REGEX_RAW, 0);
}

bool rh_convert_prepare(rh_convert_request *request, GError **error) {
    bool has_named_output = request->output != NULL;
    if (!take_operands(request, error) ||
        !rh_guard_output(&request->config, (const char *const *)request->inputs, request->output, error))
        return false;
    if (!has_named_output && holds_later_ti_rank(request->output))
        return rh_refuse(error, ((rh_place){request->output, 0}),
                         "the output would overwrite this rank's TI file; name the file to write after it, "
                         "or give it with -o");
    return rh_check_trace_output(request->output, error);
}

/* No later reader could make the TI reader's notes again, so they become part of the trace. */
static rh_source *read_input(const rh_convert_request *request, rh_notes *notes, GError **error) {
    rh_source *source = rh_trace_read_with((const char *const *)request->inputs, request->ti_syntax,
                                           &request->setup.options.graph, notes, request->progress, error);
    if (source == NULL) {
        rh_suggest_shipped("traces", request->inputs[0], error);
        return NULL;
    }
    rh_origin_note_gaps(&source->origin, request->inputs[0], notes);
    if (strcmp(source->format, "SimGrid TI") != 0)
        return source;
    for (size_t i = 0; i < rh_notes_count(notes); i++) {
        g_autofree char *text = rh_notes_text(notes, i);
        rh_origin_warn(&source->origin, "%s", text);
    }
    return rh_renumber_ti_requests(source);
}

/* The setup's notes are left out, since they speak of a simulation. */
static bool write_goal(rh_convert_request *request, rh_source *source, GError **error) {
    rh_setup *setup = &request->setup;
    rh_goal_choices choices = {&setup->scenario, !rh_has_default_platform(&setup->options), request->notes,
                               request->progress};
    return rh_setup_prepare(setup, error) && rh_setup_load(setup, source->ranks, error) &&
           rh_setup_start(setup, source->ranks, error) &&
           rh_goal_write(source, request->output, &choices, error);
}

bool rh_convert(rh_convert_request *request, GError **error) {
    g_autoptr(rh_source) source = read_input(request, request->notes, error);
    if (source == NULL)
        return false;
    if (is_goal(request->format))
        return write_goal(request, source, error);
    if (is_ti(request->format))
        return rh_ti_write(source, request->output, request->setup.options.recorded_speed, request->notes,
                           request->progress, error);
    return rh_trace_writer_named(request->format)(source, request->output, request->progress, error);
}
