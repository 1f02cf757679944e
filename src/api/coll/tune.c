#include "api/coll/tune.h"

#include "api/coll/candidates.h"
#include "api/condition_notes.h"
#include "api/plugin.h"
#include "base/arrays.h"
#include "base/children.h"
#include "base/limits.h"
#include "base/output_file.h"
#include "coll/catalogue.h"
#include "coll/open_mpi_algorithms.h"
#include "report/tuning.h"

static const rh_place COMMAND = {"rehearse coll tune", 0};

enum {
    MOST_RANK_COUNTS = 64,
    MOST_RANGES = 1024, /* for one number of ranks */
};

static bool read_ranks(const rh_key *key, void *field, const char *text, rh_place place, GError **error) {
    GArray *counts = *(GArray **)field;
    g_auto(GStrv) items = g_strsplit(*text != '\0' ? text : " ", ",", 0);
    for (char **item = items; *item != NULL; item++) {
        int64_t ranks = 0;
        if (!rh_parse_count(g_strstrip(*item), 2, RH_MAX_RANKS, "the number of ranks", place, &ranks, error))
            return false;
        guint at = 0;
        while (at < counts->len && g_array_index(counts, int, at) < ranks)
            at++;
        if (at == counts->len || g_array_index(counts, int, at) != ranks)
            g_array_insert_vals(counts, at, &(int){(int)ranks}, 1);
        if (counts->len > MOST_RANK_COUNTS)
            return rh_refuse(error, place, "the numbers of ranks pass the limit of %d", MOST_RANK_COUNTS);
    }
    return true;
}

#define FIELD(name) offsetof(rh_tune_request, name)

/* clang-format off */
static const rh_key KEYS[] = {
    {"ranks", "LIST", "As in 16 or 4,16,64. Each one's rules hold up to the next",
     read_ranks, FIELD(ranks), .traits = RH_KEY_REPEATS, .letter = 'n'},
    {"sizes", "LIST", RH_SIZES_HELP, rh_read_sizes, FIELD(sizes), .traits = RH_KEY_REPEATS, .other_name = "size"},
    {"for", "rehearse|openmpi", "Write a file for --rules (the default), or Open MPI's\n"
                                "dynamic rules, from the algorithms that it has",
     rh_read_choice, FIELD(reader), .traits = RH_KEY_SHAPES, .choices = {RH_FOR_REHEARSE, RH_FOR_OPEN_MPI}},
    {"noncommutative", NULL, "Only algorithms that keep a reduction's operands in order",
     rh_read_flag, FIELD(keeps_order), .traits = RH_KEY_SHAPES},
    {"output", "FILE", "The rules", rh_read_text, FIELD(path), RH_OUTPUT_KEYS, .traits = RH_KEY_OUTPUT, .letter = 'o'},
    {0},
};
/* clang-format on */

void rh_tune_request_init(rh_tune_request *request) {
    *request = (rh_tune_request){.ranks = g_array_new(FALSE, FALSE, sizeof(int)),
                                 .sizes = g_array_new(FALSE, FALSE, sizeof(uint64_t))};
    rh_setup_init(&request->setup);
    rh_config_add_table(&request->setup.config, KEYS, request);
}

void rh_tune_request_clear(rh_tune_request *request) {
    rh_setup_clear(&request->setup);
    g_array_unref(request->ranks);
    g_array_unref(request->sizes);
}

typedef struct {
    rh_tune_request *request;
    unsigned collectives;
    int ranks;
    GString *notes; /* a line for each */
} tuning;

typedef struct {
    size_t count;
    double longest; /* of all the calls that were timed */
    rh_tuned_range ranges[MOST_RANGES];
} winners;

/* The one whose own choices the gains are measured against. */
static int library_of(const rh_tune_request *request) {
    return request->reader == RH_FOR_OPEN_MPI;
}

static bool can_be_tuned(const rh_tune_request *request, rh_collective collective) {
    return request->reader == RH_FOR_OPEN_MPI ? rh_open_mpi_collective_number(collective) >= 0
                                              : !rh_collective_has_private_sizes(collective);
}

static bool choose_collectives(tuning *job, GError **error) {
    const char *const *names = job->request->setup.options.operands;
    for (rh_collective collective = 0; *names == NULL && collective < RH_COLLECTIVE_COUNT; collective++)
        job->collectives |= can_be_tuned(job->request, collective) ? RH_FOR(collective) : 0;
    for (rh_collective collective = 0; *names != NULL; names++) {
        if (!rh_collective_parse(*names, COMMAND, &collective, error))
            return false;
        if (!can_be_tuned(job->request, collective))
            return rh_refuse(error, COMMAND, "%s cannot be tuned: %s", rh_collective_name(collective),
                             rh_collective_has_private_sizes(collective)
                                 ? "its ranks do not know each other's sizes"
                                 : "some releases of Open MPI look up another size than the call's");
        job->collectives |= RH_FOR(collective);
    }
    return true;
}

static GPtrArray *list_choices(const rh_tune_request *request, const rh_test_shape *shape, GError **error) {
    GPtrArray *choices = g_ptr_array_new();
    if (request->reader == RH_FOR_REHEARSE)
        rh_add_all_choices(choices, shape->collective);
    for (const rh_open_mpi_algorithm *theirs = rh_open_mpi_algorithms;
         request->reader == RH_FOR_OPEN_MPI && theirs->choice != NULL; theirs++) {
        if (theirs->collective == shape->collective && (shape->commutative || theirs->keeps_order))
            g_ptr_array_add(choices,
                            (void *)rh_choice_parse(shape->collective, theirs->choice, COMMAND, error));
    }
    return choices;
}

static bool add_ranges(const rh_comparison *comparison, int library, winners *found, GError **error) {
    g_autoptr(GArray) ranges = rh_ranges_of_winners(comparison, library);
    if (found->count + ranges->len > MOST_RANGES)
        return rh_refuse(error, COMMAND, "the winner changes too often; give fewer sizes");
    memcpy(found->ranges + found->count, ranges->data, ranges->len * sizeof(rh_tuned_range));
    found->count += ranges->len;
    found->longest = MAX(found->longest, rh_longest_compared(comparison));
    return true;
}

static bool tune_collective(const tuning *job, rh_collective collective, winners *found, GError **error) {
    const rh_tune_request *request = job->request;
    rh_test_shape shape = {collective, job->ranks,
                           .commutative = !request->keeps_order || !rh_collective_reduces(collective)};
    g_autoptr(GArray) sizes = rh_sizes_to_compare(request->sizes, &shape);
    g_autoptr(GPtrArray) all = list_choices(request, &shape, error);
    /* Nobody has named these, so those that cannot run get no note. */
    g_autoptr(GPtrArray) choices = rh_choices_that_apply(all, &request->setup.scenario, &shape, sizes, NULL);
    g_auto(rh_comparison) comparison;
    return rh_compare(&comparison, &request->setup.scenario, &shape, choices, sizes, error) &&
           add_ranges(&comparison, library_of(request), found, error);
}

/* In a child, since a platform is built for one number of ranks. */
static bool tune_ranks(void *context, void *found, GError **error) {
    const tuning *job = context;
    rh_setup *setup = &job->request->setup;
    if (!rh_plugins_prove(job->ranks, error) || !rh_setup_load(setup, job->ranks, error) ||
        !rh_setup_start(setup, job->ranks, error))
        return false;
    for (rh_collective collective = 0; collective < RH_COLLECTIVE_COUNT; collective++) {
        if (rh_collective_is_in(collective, job->collectives) &&
            !tune_collective(job, collective, found, error))
            return false;
    }
    rh_note_conditions(&setup->scenario, setup->placement.ranks_on_host, ((winners *)found)->longest);
    for (size_t i = 0; i < rh_notes_count(setup->notes); i++) {
        g_autofree char *note = rh_notes_text(setup->notes, i);
        g_string_append_printf(job->notes, "%s\n", note);
    }
    return true;
}

static int by_collective(const void *a, const void *b) {
    return (int)((const rh_tuned_range *)a)->collective - (int)((const rh_tuned_range *)b)->collective;
}

static bool find_ranges(tuning *job, GArray *ranges, GError **error) {
    rh_setup *setup = &job->request->setup;
    rh_setup_hold_inputs(setup);
    for (guint i = 0; i < job->request->ranks->len; i++) {
        g_autofree winners *found = rh_new_zeroed(winners, 1);
        job->ranks = g_array_index(job->request->ranks, int, i);
        if (!rh_in_child_with_text(tune_ranks, job, found, sizeof *found, job->notes, error))
            return false;
        g_array_append_vals(ranges, found->ranges, (guint)found->count);
    }
    g_auto(GStrv) notes = g_strsplit(g_strchomp(job->notes->str), "\n", -1);
    for (char **note = notes; *note != NULL; note++)
        rh_note(setup->notes, RH_NOWHERE, "%s", *note);
    g_array_sort(ranges, by_collective); /* it is stable */
    return true;
}

static bool check_request(rh_tune_request *request, GError **error) {
    rh_setup *setup = &request->setup;
    bool names_platform = false;
    bool names_rules = false;
    for (guint i = 0; i < setup->config.given->len; i++) {
        const rh_key *key = rh_config_given(&setup->config, i)->key;
        names_platform = names_platform || rh_is_platform_key(key);
        names_rules = names_rules || g_str_equal(key->name, "rules");
        if (g_str_equal(key->name, "coll"))
            return rh_refuse(error, ((rh_place){"--coll", 0}), "tuning tries every algorithm, so force none");
    }
    if (!names_platform || request->ranks->len == 0 || request->path == NULL)
        return rh_refuse(
            error, COMMAND,
            "give a platform, ranks and a file, as in --platform archer2 -n 16,64 -o tuned.rules");
    if (request->reader == RH_FOR_OPEN_MPI && !names_rules)
        setup->options.rules = "openmpi";
    return rh_setup_prepare(setup, error);
}

bool rh_tune_algorithms(rh_tune_request *request, GError **error) {
    rh_setup *setup = &request->setup;
    g_autoptr(GString) notes = g_string_new(NULL);
    g_autoptr(GArray) ranges = g_array_new(FALSE, FALSE, sizeof(rh_tuned_range));
    tuning job = {request, .notes = notes};
    if (!check_request(request, error) || !choose_collectives(&job, error) ||
        !find_ranges(&job, ranges, error))
        return false;
    unsigned reductions = RH_FOR(RH_REDUCE) | RH_FOR(RH_ALLREDUCE) | RH_FOR(RH_REDUCE_SCATTER);
    if (request->reader == RH_FOR_OPEN_MPI && !request->keeps_order && (job.collectives & reductions) != 0)
        rh_note(
            setup->notes, RH_NOWHERE,
            "Open MPI obeys this file even for an operation that does not commute, and may then give a wrong "
            "result. For a program that has one, add --noncommutative");
    g_autofree char *options = rh_config_describe(&setup->config);
    const rh_rules *rules = setup->algorithms.selection.rules;
    if (request->reader != RH_FOR_OPEN_MPI)
        rh_note_rows_left_out(rules, request->path, setup->notes);
    rh_tuning tuned = {ranges,
                       setup->options.platform,
                       options,
                       rules != NULL ? rules
                                     : rh_rules_find(rh_library_key(library_of(request)), RH_NOWHERE, NULL),
                       rh_library_name(library_of(request)),
                       .operations = request->keeps_order ? NULL : "commutative"};
    rh_answer_set(setup, rh_tuning_text(&tuned), rh_tuning_json(&tuned));
    return rh_write_text(request->path,
                         request->reader == RH_FOR_OPEN_MPI ? rh_tuning_open_mpi_rules(&tuned)
                                                            : rh_tuning_rules(&tuned),
                         error);
}
