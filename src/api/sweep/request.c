#include "api/sweep/request.h"

#include "api/graph_keys.h"
#include "api/job_list.h"
#include "api/paths.h"
#include "api/repeat.h"
#include "base/limits.h"
#include "platform/key_names.h"
#include "platform/spec.h"

enum {
    MOST_POINTS_AT_ONCE = 4096,
    MOST_TARGETS = 16,
};

/* A fault in the list is left for its points to report. */
static void add_traces_of_jobs(GPtrArray *inputs, const char *list) {
    g_autoptr(GArray) jobs = g_array_new(FALSE, FALSE, sizeof(rh_job_request));
    g_autoptr(GError) unread = NULL;
    if (!rh_is_stream(list))
        rh_job_list_add(jobs, list, RH_NOWHERE, &unread);
    for (guint i = 0; i < jobs->len; i++)
        g_ptr_array_add(inputs, (void *)g_array_index(jobs, rh_job_request, i).trace);
}

static bool read_axis(const rh_key *key, void *field, const char *value, rh_place place, GError **error) {
    rh_sweep_request *request = field;
    if (!rh_sweep_add_axis(&request->sweep, value, error))
        return false;
    const rh_axis *axis = rh_sweep_axis(&request->sweep, request->sweep.axes->len - 1);
    for (guint i = 0; i < axis->values->len; i++) {
        rh_given_key given = rh_axis_key(axis, i);
        request->setup.options.has_jobs |= g_str_equal(given.key->name, "job") && given.part == NULL;
        if ((given.key->traits & RH_KEY_INPUT) || rh_same_name(axis->key, "node"))
            g_ptr_array_add(request->setup.more_inputs, axis->values->pdata[i]);
        if (g_str_equal(given.key->name, "job") && given.part == NULL)
            add_traces_of_jobs(request->setup.more_inputs, given.value);
    }
    return true;
}

static bool read_part(const rh_key *key, void *field, const char *value, rh_place place, GError **error) {
    rh_sweep_request *request = field;
    g_auto(GStrv) halves = g_strsplit(value, "/", 2);
    int64_t part = 0;
    int64_t parts = 0;
    if (g_strv_length(halves) != 2)
        return rh_refuse(error, place, "'%.60s' is not I/N, as in 0/4", value);
    if (!rh_parse_count(halves[1], 1, RH_MAX_POINTS, "N", place, &parts, error) ||
        !rh_parse_count(halves[0], 0, parts - 1, "I", place, &part, error))
        return false;
    request->part = (int)part;
    request->parts = (int)parts;
    return true;
}

static bool read_points_at_once(const rh_key *key, void *field, const char *value, rh_place place,
                                GError **error) {
    if (*value != '\0' && !rh_parse_number(value, &(double){0}))
        return rh_refuse(error, place,
                         "'%.60s' is not a number of points at a time; for a job on the machine, write --job",
                         value);
    return rh_read_count(key, field, value, place, error);
}

static bool read_targets(const rh_key *key, void *field, const char *value, rh_place place, GError **error) {
    GArray *targets = *(GArray **)field;
    g_auto(GStrv) items = g_strsplit(*value != '\0' ? value : " ", ",", -1);
    for (char **item = items; *item != NULL; item++) {
        int64_t ranks = 0;
        if (!rh_parse_count(g_strstrip(*item), 2, RH_MAX_RANKS, "the number of ranks", place, &ranks, error))
            return false;
        g_array_append_vals(targets, &(int){(int)ranks}, 1);
    }
    return targets->len <= MOST_TARGETS ||
           rh_refuse(error, place, "the limit is %d numbers of ranks", MOST_TARGETS);
}

#define FIELD(name) offsetof(rh_sweep_request, name)

/* clang-format off */
static const rh_key KEYS[] = {
    {"vary", "KEY=V1,V2...",
     "KEY is ranks, an option that can vary (see below), a key of\n"
     "--set, of the spec or of the pattern, a collective, or a\n"
     "setting such as smpi/os. noise:KEY, at:time, TIME:KEY and\n"
     "JOB:KEY vary a part of --noise, --at and --job.\n"
     "A value may be a range: 1us..16us doubles, x1..x100:x10\n"
     "multiplies by ten, and 0..10us:+2us adds",
     read_axis, .traits = RH_KEY_REPEATS},
    {"output", "OUT.csv", "A column for each key, then simulated_time and others",
     rh_read_text, FIELD(csv_path), .traits = RH_KEY_OUTPUT, .letter = 'o'},
    {"scaling", "strong|weak", "Whether the ranks share the work, or each has its own.\n"
                               "Default: what the computation suggests",
     rh_read_choice, FIELD(scaling), .choices = {RH_SCALING_STRONG, RH_SCALING_WEAK}},
    {"extrapolate", "N[,N...]", "Fit the curve of --vary ranks, and predict N ranks from it",
     read_targets, FIELD(targets), .traits = RH_KEY_REPEATS},
    {"jobs", "N", "Points at a time. Default: one for each core it may use,\n"
                  "but one in all while a program's computation is measured",
     read_points_at_once, FIELD(points_at_once), .noun = "the number", .least = 1, .most = MOST_POINTS_AT_ONCE, .letter = 'j'},
    {"slurm", "OPTIONS", "Run it as a job array, with these options for sbatch",
     rh_read_text, FIELD(slurm_options), .traits = RH_KEY_OPTIONAL},
    {"part", "I/N", "Only simulate every Nth point from the Ith, counted from 0", .read = read_part},
    {"report", "FILE", "A page (.html) or a plot (.svg)",
     rh_read_report_path, FIELD(reports), .traits = RH_KEY_OUTPUT | RH_KEY_REPEATS},
    {0},
};
/* clang-format on */

void rh_sweep_request_init(rh_sweep_request *request) {
    *request =
        (rh_sweep_request){.reports = g_ptr_array_new(), .targets = g_array_new(FALSE, FALSE, sizeof(int))};
    rh_program_init(&request->program, NULL);
    rh_setup_init(&request->setup);
    rh_sweep_init(&request->sweep);
    request->setup.options.names_trace = true;
    rh_config_add_table(&request->setup.config, KEYS, request);
    rh_config_add_table(&request->setup.config, rh_program_keys, &request->program);
    rh_config_add_table(&request->setup.config, rh_job_keys, &request->setup.options);
    rh_config_add_table(&request->setup.config, rh_repeat_keys, &request->setup.options);
    rh_config_add_table(&request->setup.config, rh_groups_keys, &request->setup.options.graph);
}

void rh_sweep_request_clear(rh_sweep_request *request) {
    rh_sweep_clear(&request->sweep);
    rh_setup_clear(&request->setup);
    rh_program_clear(&request->program);
    g_array_unref(request->targets);
    g_ptr_array_unref(request->reports);
}

rh_given_key rh_axis_key(const rh_axis *axis, guint index) {
    return rh_varied_key(axis->key, axis->values->pdata[index]);
}

/* Whole values come first, since other keys may belong to them, as those of a spec do to the platform. */
static bool comes_first(const rh_given_key *given) {
    return given->key->read_part != NULL && given->part == NULL;
}

bool rh_varies_links_by_set(const rh_options *options, const rh_given_key *given) {
    return given->part != NULL && rh_is_short_key(given->part) && !rh_is_spec_with_links(options->platform);
}

bool rh_sweep_request_vary(rh_sweep_request *request, size_t point, GError **error) {
    const rh_sweep *sweep = &request->sweep;
    rh_setup *setup = &request->setup;
    for (int is_first = 1; is_first >= 0; is_first--) {
        for (guint axis = 0; axis < sweep->axes->len; axis++) {
            rh_given_key given =
                rh_varied_key(rh_sweep_axis(sweep, axis)->key, rh_sweep_value(sweep, point, axis));
            if (rh_varies_links_by_set(&setup->options, &given))
                given.key = rh_config_find(&setup->config, "set", error);
            if (!rh_sweep_axis(sweep, axis)->sets_subject && comes_first(&given) == is_first &&
                !rh_config_give(&setup->config, given, error))
                return false;
        }
    }
    return rh_algorithms_load(&setup->algorithms, &setup->options, error);
}
