#include "api/coll/compare.h"

#include "api/coll/candidates.h"
#include "api/condition_notes.h"
#include "api/paths.h"
#include "api/plugin.h"
#include "api/shipped.h"
#include "base/children.h"
#include "base/output_file.h"
#include "report/comparison.h"
#include "report/tuning.h"

static const rh_place COMMAND = {"rehearse coll compare", 0};

/* The textbook's machine, on which a flat algorithm pays a latency for each of its messages. */
static const char DEFAULT_PLATFORM[] = "ideal:one-port=yes";
static const char CALIBRATED_PLATFORM[] = "archer2";

enum {
    MOST_CONTRASTED_RANKS = 128 /* so that the contrast stays quick */
};

/* clang-format off */
static const rh_key KEYS[] = {
    {"sizes", "LIST", RH_SIZES_HELP,
     rh_read_sizes, offsetof(rh_compare_request, sizes), .traits = RH_KEY_REPEATS, .other_name = "size"},
    {"output", "OUT.csv", "A row for each size and algorithm",
     rh_read_text, offsetof(rh_compare_request, csv_path), RH_OUTPUT_KEYS, RH_KEY_OUTPUT, .other_name = "csv", .letter = 'o'},
    {"write-rules", "FILE", "The fastest algorithms, as a file for --rules",
     rh_read_text, offsetof(rh_compare_request, rules_path), RH_OUTPUT_KEYS, .traits = RH_KEY_OUTPUT},
    {0},
};
/* clang-format on */

void rh_compare_request_init(rh_compare_request *request) {
    *request = (rh_compare_request){.sizes = g_array_new(FALSE, FALSE, sizeof(uint64_t))};
    rh_coll_request_init(&request->coll);
    request->coll.setup.options.platform = DEFAULT_PLATFORM;
    rh_config_add_table(&request->coll.setup.config, KEYS, request);
}

void rh_compare_request_clear(rh_compare_request *request) {
    rh_coll_request_clear(&request->coll);
    g_array_unref(request->sizes);
}

static bool choose_algorithms(const rh_compare_request *request, GPtrArray *choices, GError **error) {
    rh_collective collective = request->coll.shape.collective;
    const char *const *names = request->coll.setup.options.operands + 1;
    if (*names == NULL)
        rh_add_all_choices(choices, collective);
    for (; *names != NULL && *error == NULL; names++) {
        const rh_choice *choice = rh_choice_parse(collective, *names, COMMAND, error);
        if (!g_ptr_array_find(choices, choice, NULL))
            g_ptr_array_add(choices, (void *)choice);
    }
    return *error == NULL;
}

static bool check_request(rh_compare_request *request, GError **error) {
    if (!rh_coll_request_check(&request->coll, COMMAND, error))
        return false;
    rh_collective collective = request->coll.shape.collective;
    if (request->rules_path != NULL && rh_collective_has_private_sizes(collective))
        return rh_refuse(error, ((rh_place){"--write-rules", 0}),
                         "the ranks of %s do not know each other's sizes, so no rule can depend on them",
                         rh_collective_name(collective));
    return true;
}

static char *rules_of_winners(const rh_ranking *ranking) {
    const rh_comparison *comparison = ranking->comparison;
    g_autoptr(GArray) ranges = rh_ranges_of_winners(comparison, 0);
    return rh_tuning_rules(&(rh_tuning){
        ranges, ranking->platform, ranking->options, comparison->scenario->selection.rules,
        .operations = comparison->shape.commutative ? NULL : "not-commutative", .is_for_exact_ranks = true});
}

static bool answer(rh_compare_request *request, const rh_comparison *comparison, const char *contrast,
                   GError **error) {
    rh_setup *setup = &request->coll.setup;
    rh_note_conditions(&setup->scenario, setup->placement.ranks_on_host, rh_longest_compared(comparison));
    g_autofree char *options = rh_config_describe(&setup->config);
    rh_ranking ranking = {comparison, setup->platform.description, options, contrast};
    rh_answer_set(setup, rh_ranking_text(&ranking), rh_ranking_json(&ranking));
    for (guint i = 0; i < request->coll.reports->len; i++) {
        const char *path = request->coll.reports->pdata[i];
        rh_write_text(path, rh_has_ending(path, "svg") ? rh_ranking_svg(&ranking) : rh_ranking_html(&ranking),
                      error);
    }
    if (request->csv_path != NULL)
        rh_write_text(request->csv_path, rh_ranking_csv(&ranking), error);
    if (request->rules_path != NULL) {
        rh_note_rows_left_out(setup->scenario.selection.rules, request->rules_path, setup->notes);
        rh_write_text(request->rules_path, rules_of_winners(&ranking), error);
    }
    return *error == NULL;
}

typedef struct {
    rh_compare_request *request;
    const GPtrArray *choices;
    GString *contrast;
} comparing;

static bool compare_on_platform(const comparing *job, rh_comparison *comparison, GError **error) {
    rh_setup *setup = &job->request->coll.setup;
    const rh_test_shape *shape = &job->request->coll.shape;
    if (!rh_setup_load(setup, shape->ranks, error) || !rh_setup_start(setup, shape->ranks, error))
        return false;
    /* They say why each algorithm was left out. */
    setup->notes_explain_errors = true;
    g_autoptr(GArray) sizes = rh_sizes_to_compare(job->request->sizes, shape);
    return rh_compare(comparison, &setup->scenario, shape, job->choices, sizes, error);
}

static bool find_contrast(void *context, void *unused, GError **error) {
    const comparing *job = context;
    rh_options *options = &job->request->coll.setup.options;
    options->platform = rh_find_shipped("platforms", CALIBRATED_PLATFORM);
    options->placement.ranks_per_host = 1;
    g_auto(rh_comparison) comparison = {0};
    if (!compare_on_platform(job, &comparison, error))
        return false;
    g_autofree char *winners = rh_ranking_winners(&comparison);
    g_string_printf(job->contrast,
                    "For contrast, take a calibrated cluster, where a rank's messages overlap: --platform %s "
                    "--ranks-per-host 1. %s",
                    CALIBRATED_PLATFORM, winners);
    return true;
}

/* Options that were meant for the textbook's machine may not suit the other. */
static bool wants_contrast(const rh_compare_request *request) {
    const rh_setup *setup = &request->coll.setup;
    for (guint i = 0; i < setup->config.given->len; i++) {
        if (rh_config_given(&setup->config, i)->key->group == RH_PLATFORM_KEYS)
            return false;
    }
    return request->coll.shape.ranks <= MOST_CONTRASTED_RANKS;
}

bool rh_compare_algorithms(rh_compare_request *request, GError **error) {
    g_autoptr(GPtrArray) choices = g_ptr_array_new();
    g_autoptr(GString) contrast = g_string_new(NULL);
    comparing job = {request, choices, contrast};
    if (!check_request(request, error) || !choose_algorithms(request, choices, error) ||
        !rh_plugins_prove(request->coll.shape.ranks, error))
        return false;
    /* The comparison that was asked for reports any fault. */
    g_autoptr(GError) ignored = NULL;
    bool has_contrast = wants_contrast(request) &&
                        rh_in_child_with_text(find_contrast, &job, &(char){0}, 1, contrast, &ignored);
    g_auto(rh_comparison) comparison = {0};
    return compare_on_platform(&job, &comparison, error) &&
           answer(request, &comparison, has_contrast ? contrast->str : NULL, error);
}
