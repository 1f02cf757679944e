#include "api/sweep/subject.h"

#include "api/plugin.h"
#include "api/sweep/program_inputs.h"
#include "base/limits.h"
#include "base/spelling.h"
#include "platform/spec.h"
#include "trace/absorb.h"
#include "trace/compute_edits.h"
#include "trace/graph/source.h"
#include "trace/pattern/pattern.h"

#include <string.h>

static const rh_place VARY = {"--vary", 0};
static const char PATTERN_PREFIX[] = "pattern:";

static const char *key_in_pattern(const rh_axis *axis) {
    size_t length = strlen(PATTERN_PREFIX);
    return g_ascii_strncasecmp(axis->key, PATTERN_PREFIX, length) == 0 ? axis->key + length : axis->key;
}

static bool is_key_of_spec(const char *platform, const rh_axis *axis) {
    g_autoptr(GError) unknown = NULL;
    g_autofree char *spec =
        rh_is_spec(platform) ? rh_spec_with(platform, axis->key, axis->values->pdata[0], &unknown) : NULL;
    return spec != NULL && rh_spec_check(spec, &unknown);
}

/* compute=x2 is a change of --set, and compute=2ms a pattern's key. */
static bool is_amount_of_computation(const rh_axis *axis) {
    return rh_same_name(axis->key, "compute") && g_ascii_isdigit(*(const char *)axis->values->pdata[0]);
}

static bool mark_pattern_axis(const rh_options *options, rh_axis *axis, GError **error) {
    rh_given_key given = rh_axis_key(axis, 0);
    bool is_free = (rh_is_platform_key(given.key) && given.part != NULL) || is_amount_of_computation(axis);
    axis->sets_subject =
        key_in_pattern(axis) != axis->key || (is_free && rh_pattern_has_key(options->operands[0], axis->key));
    return !axis->sets_subject || !is_key_of_spec(options->platform, axis) ||
           rh_refuse(
               error, VARY,
               "both the pattern and the platform have %s. Write %s%s for the pattern's, or vary platform=",
               axis->key, PATTERN_PREFIX, axis->key);
}

/* The program can tell how many ranks and threads it has. Any other key only changes how long its work takes.
 */
static bool changes_the_work(const rh_axis *axis) {
    return rh_same_name(axis->key, "ranks") || rh_same_name(axis->key, "cores-per-rank");
}

static void mark_program_axes(rh_sweep_state *state) {
    const rh_sweep_request *request = state->request;
    state->replays_recordings = rh_compute_edits_balance(request->setup.options.compute_edits);
    for (guint number = 0; number < request->sweep.axes->len; number++) {
        rh_axis *axis = &g_array_index(request->sweep.axes, rh_axis, number);
        axis->sets_subject = rh_same_name(axis->key, "ranks");
        axis->measures_anew = changes_the_work(axis);
        state->replays_recordings = state->replays_recordings || !changes_the_work(axis);
    }
}

static bool refuse_program_keys(const rh_sweep_request *request, GError **error) {
    for (guint i = 0; i < request->setup.config.given->len; i++) {
        const rh_key *key = rh_config_given(&request->setup.config, i)->key;
        for (const rh_key *other = rh_program_keys; other->name != NULL; other++) {
            if (key == other && key->letter != 'n')
                return rh_refuse(error, RH_NOWHERE, "--%s is for a program, which needs -n or --vary ranks",
                                 key->name);
        }
    }
    return true;
}

static bool check_scaling_keys(const rh_sweep_request *request, bool varies_ranks, GError **error) {
    bool varies_patterns_ranks = rh_sweep_find_axis(&request->sweep, "pattern:ranks") != G_MAXUINT;
    if ((varies_ranks || varies_patterns_ranks) && request->program.live.launch.ranks > 0)
        return rh_refuse(error, ((rh_place){"-n", 0}), "--vary ranks gives the number of ranks already");
    return varies_ranks || (request->targets->len == 0 && request->scaling == RH_SCALING_INFERRED) ||
           rh_refuse(error, RH_NOWHERE, "%s needs --vary ranks, as in ranks=4..64",
                     request->targets->len > 0 ? "--extrapolate" : "--scaling");
}

static bool can_be_run(const char *command) {
    g_autofree char *path = g_find_program_in_path(command);
    return path != NULL || !g_file_test(command, G_FILE_TEST_EXISTS) ||
           g_file_test(command, G_FILE_TEST_IS_EXECUTABLE);
}

static bool check_pattern_axes(const rh_sweep *sweep, GError **error) {
    for (guint number = 0; number < sweep->axes->len; number++) {
        const rh_axis *axis = rh_sweep_axis(sweep, number);
        guint plain = rh_sweep_find_axis(sweep, key_in_pattern(axis));
        if (plain != number && plain != G_MAXUINT && rh_sweep_axis(sweep, plain)->sets_subject)
            return rh_refuse(error, VARY, "%.60s is varied twice", axis->key);
    }
    return true;
}

bool rh_subject_identify(rh_sweep_state *state, GError **error) {
    rh_sweep_request *request = state->request;
    rh_options *options = &request->setup.options;
    bool varies_ranks = rh_sweep_find_axis(&request->sweep, "ranks") != G_MAXUINT;
    bool gives_ranks = varies_ranks || request->program.live.launch.ranks > 0;
    if (options->has_jobs) {
        state->subject = RH_SUBJECT_JOBS;
        return (!gives_ranks || rh_refuse(error, ((rh_place){"--job", 0}),
                                          "jobs are traces or patterns, so -n and --vary ranks do not apply; "
                                          "job1:ranks varies a pattern's")) &&
               check_scaling_keys(request, false, error) && refuse_program_keys(request, error);
    }
    bool copies_graph =
        gives_ranks && options->operands[1] == NULL && rh_trace_may_be_graph(options->operands[0]);
    state->subject = options->operands[1] == NULL && rh_is_pattern(options->operands[0]) ? RH_SUBJECT_PATTERN
                     : gives_ranks && !copies_graph                                      ? RH_SUBJECT_PROGRAM
                                                                                         : RH_SUBJECT_TRACE;
    if (!check_scaling_keys(request, varies_ranks, error))
        return false;
    if (options->graph.groups != NULL && state->subject == RH_SUBJECT_PROGRAM)
        return rh_refuse(error, ((rh_place){"--groups", 0}), "only a Chakra trace takes process groups");
    if (state->subject != RH_SUBJECT_PROGRAM) {
        if (copies_graph)
            options->graph.ranks = MAX(request->program.live.launch.ranks, 1);
        if (copies_graph && varies_ranks)
            g_array_index(request->sweep.axes, rh_axis, rh_sweep_find_axis(&request->sweep, "ranks"))
                .sets_subject = true;
        for (guint axis = 0; state->subject == RH_SUBJECT_PATTERN && axis < request->sweep.axes->len; axis++)
            mark_pattern_axis(options, &g_array_index(request->sweep.axes, rh_axis, axis), error);
        return *error == NULL && check_pattern_axes(&request->sweep, error) &&
               refuse_program_keys(request, error);
    }
    options->names_trace = false;
    mark_program_axes(state);
    return can_be_run(options->operands[0]) ||
           rh_refuse(error, ((rh_place){options->operands[0], 0}),
                     "this is no program, and a trace keeps its number of ranks. Give a program, or a "
                     "pattern such as halo:");
}

bool rh_subject_read(rh_sweep_state *state, GError **error) {
    rh_setup *setup = &state->request->setup;
    if (state->subject == RH_SUBJECT_JOBS) {
        state->trace_digest = rh_setup_read_trace(setup, error) ? rh_job_inputs_digest(&setup->jobs) : NULL;
        return state->trace_digest != NULL;
    }
    if (state->subject == RH_SUBJECT_TRACE)
        return rh_setup_read_trace(setup, error) && rh_plugins_prove(setup->scenario.source->ranks, error) &&
               rh_absorb_trace(&setup->scenario.source, &state->trace_digest, error);
    if (state->subject == RH_SUBJECT_PROGRAM &&
        !rh_program_check(&state->request->program, &setup->options, error))
        return false;
    state->trace_digest = state->subject == RH_SUBJECT_PROGRAM
                              ? rh_digest_of_executable(setup->options.operands[0])
                              : g_strdup("");
    return state->subject == RH_SUBJECT_PATTERN || rh_check_standard_input(state->request, error);
}

/* The operands then last as long as the process. */
static void replace_operands(rh_options *options, GStrvBuilder *words) {
    static GStrv kept;
    options->operands = (const char *const *)(kept = g_strv_builder_end(words));
}

static void change_pattern(char **text, const char *key, const char *value) {
    g_autofree char *before = *text;
    *text = rh_pattern_with(before, key, value);
}

static bool choose_pattern(rh_sweep_request *request, size_t point, GError **error) {
    const rh_sweep *sweep = &request->sweep;
    g_autofree char *text = g_strdup(request->setup.options.operands[0]);
    g_autofree char *ranks = g_strdup_printf("%d", request->program.live.launch.ranks);
    if (request->program.live.launch.ranks > 0)
        change_pattern(&text, "ranks", ranks);
    for (guint axis = 0; axis < sweep->axes->len; axis++) {
        if (rh_sweep_axis(sweep, axis)->sets_subject)
            change_pattern(&text, key_in_pattern(rh_sweep_axis(sweep, axis)),
                           rh_sweep_value(sweep, point, axis));
    }
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add(words, text);
    replace_operands(&request->setup.options, words);
    return rh_setup_read_trace(&request->setup, error);
}

static bool choose_ranks(rh_sweep_request *request, size_t point, GError **error) {
    guint axis = rh_sweep_find_axis(&request->sweep, "ranks");
    int64_t ranks = request->program.live.launch.ranks;
    if (axis != G_MAXUINT && !rh_parse_count(rh_sweep_value(&request->sweep, point, axis), 1, RH_MAX_RANKS,
                                             "the number of ranks", VARY, &ranks, error))
        return false;
    request->program.live.launch.ranks = (int)ranks;
    return true;
}

static bool choose_copies(rh_sweep_request *request, size_t point, GError **error) {
    return choose_ranks(request, point, error) &&
           rh_graph_source_replicate(request->setup.scenario.source, request->program.live.launch.ranks,
                                     error) &&
           rh_plugins_prove(request->program.live.launch.ranks, error);
}

static bool choose_command(rh_sweep_request *request, size_t point, GError **error) {
    if (!choose_ranks(request, point, error))
        return false;
    g_autofree char *number = g_strdup_printf("%d", request->program.live.launch.ranks);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    for (const char *const *operand = request->setup.options.operands; *operand != NULL; operand++) {
        g_autoptr(GString) word = g_string_new(*operand);
        g_string_replace(word, "{ranks}", number, 0);
        g_strv_builder_add(words, word->str);
    }
    replace_operands(&request->setup.options, words);
    return true;
}

bool rh_subject_choose_point(const rh_sweep_state *state, size_t point, GError **error) {
    rh_sweep_request *request = state->request;
    request->setup.scenario.progress = NULL;
    if (!rh_sweep_request_vary(request, point, error))
        return false;
    if (state->subject == RH_SUBJECT_PATTERN)
        return choose_pattern(request, point, error);
    if (state->subject == RH_SUBJECT_JOBS)
        return rh_setup_read_trace(&request->setup, error);
    if (state->subject == RH_SUBJECT_TRACE)
        return request->setup.options.graph.ranks == 0 || choose_copies(request, point, error);
    return choose_command(request, point, error);
}

int rh_subject_ranks(const rh_sweep_state *state) {
    const rh_sweep_request *request = state->request;
    return state->subject == RH_SUBJECT_PROGRAM ? request->program.live.launch.ranks
                                                : rh_setup_ranks(&request->setup);
}

char *rh_subject_digest(const rh_sweep_state *state) {
    if (state->subject == RH_SUBJECT_PROGRAM)
        return rh_digest_of_command(state);
    if (state->subject == RH_SUBJECT_JOBS)
        return rh_job_inputs_digest(&state->request->setup.jobs);
    if (state->request->setup.options.graph.ranks > 0)
        return g_strdup_printf("%s on %d ranks", state->trace_digest, rh_subject_ranks(state));
    return state->subject == RH_SUBJECT_TRACE
               ? g_strdup(state->trace_digest)
               : g_compute_checksum_for_string(G_CHECKSUM_SHA256, state->request->setup.options.operands[0],
                                               -1);
}

/* Left alone, each platform would be its own reference, and a faster one would compute no faster. */
static void impose_reference_speed(rh_setup *setup, double speed) {
    double own_speed = rh_platforms_recorded_speed(&setup->scenario);
    if (speed == 0 || speed == own_speed)
        return;
    setup->scenario.recorded_speed = speed;
    setup->settings.recorded_speed = 0;
    rh_note(
        setup->notes, RH_NOWHERE,
        "hosts of %s compute %.3g times as fast as the first platform's (%s), which are taken for those that "
        "recorded the computation. So the order of the platforms matters; --recorded-speed gives that speed "
        "instead",
        rh_format_quantity(own_speed, RH_SPEED).text, own_speed / speed,
        rh_format_quantity(speed, RH_SPEED).text);
}

bool rh_subject_start(const rh_sweep_state *state, GError **error) {
    rh_setup *setup = &state->request->setup;
    int ranks = rh_subject_ranks(state);
    if (!rh_setup_load(setup, ranks, error) ||
        (state->subject != RH_SUBJECT_TRACE && state->subject != RH_SUBJECT_JOBS &&
         !rh_plugins_prove(ranks, error)) ||
        !rh_setup_start(setup, ranks, error))
        return false;
    impose_reference_speed(setup, state->reference_speed);
    return true;
}
