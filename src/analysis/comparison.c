#include "analysis/comparison.h"

#include <math.h>

/* Times closer than this are a tie, which the last winner keeps. */
static const double SAME_TIME = 1e-6;

double rh_longest_compared(const rh_comparison *comparison) {
    double longest = 0;
    for (guint size = 0; size < comparison->sizes->len; size++) {
        for (guint algorithm = 0; algorithm < comparison->choices->len; algorithm++)
            longest = MAX(longest, rh_compared_at(comparison, size)->seconds[algorithm]);
    }
    return longest;
}

bool rh_is_among_fastest(const rh_compared_size *size, int algorithm) {
    return isfinite(size->seconds[algorithm]) &&
           size->seconds[algorithm] * (1 - SAME_TIME) <= size->seconds[size->fastest];
}

GPtrArray *rh_names_of_fastest(const rh_comparison *comparison, const rh_compared_size *size) {
    GPtrArray *names = g_ptr_array_new();
    for (int row = 0; row < (int)comparison->choices->len; row++) {
        if (rh_is_among_fastest(size, row))
            g_ptr_array_add(names, (void *)rh_compared_name(comparison, row));
    }
    return names;
}

GArray *rh_ranges_of_winners(const rh_comparison *comparison, int library) {
    GArray *ranges = g_array_new(FALSE, FALSE, sizeof(rh_tuned_range));
    for (guint i = 0; i < comparison->sizes->len; i++) {
        const rh_compared_size *size = rh_compared_at(comparison, i);
        if (i == 0 || size->crossover > 0) {
            rh_tuned_range added = {comparison->shape.collective, comparison->shape.ranks,
                                    .from_bytes = size->crossover};
            g_strlcpy(added.choice, rh_compared_name(comparison, size->fastest), sizeof added.choice);
            g_array_append_val(ranges, added);
        }
        rh_tuned_range *range = &g_array_index(ranges, rh_tuned_range, ranges->len - 1);
        double fastest = size->seconds[size->fastest];
        range->gain = MAX(range->gain, fastest > 0 ? size->libraries[library].seconds / fastest : 1);
    }
    return ranges;
}

const char *rh_library_name(int library) {
    return library == 0 ? "MPICH" : "Open MPI";
}

const char *rh_library_key(int library) {
    return library == 0 ? "mpich" : "openmpi";
}

static uint64_t blocks_in(const rh_test_shape *shape) {
    if (rh_collective_is_neighborly(shape->collective))
        return 2;
    return rh_collective_has_vector(shape->collective) ? 1 : (uint64_t)shape->ranks;
}

rh_test_shape rh_test_shape_of_size(rh_test_shape shape, uint64_t bytes) {
    uint64_t block = (bytes + blocks_in(&shape) - 1) / blocks_in(&shape);
    shape.element_bytes = MIN(block & -block, sizeof(double)) + (block == 0);
    shape.elements = block / shape.element_bytes;
    return shape;
}

uint64_t rh_test_shape_bytes(const rh_test_shape *shape) {
    return shape->collective == RH_BARRIER ? 0 : shape->elements * shape->element_bytes * blocks_in(shape);
}

void rh_test_case_place(rh_test_case *test_case, const rh_test_shape *shape, const rh_scenario *scenario) {
    int host_count = 0;
    rh_machine_hosts(scenario->machine, &host_count);
    rh_test_case_init(test_case, shape, scenario->placement->host_of_rank, host_count);
}

static const rh_call *telling_call(const rh_test_case *test_case) {
    return &test_case->calls[test_case->shape.root];
}

/* An algorithm that does not apply at this size takes for ever. */
static bool time_at(const rh_comparison *comparison, const rh_test_case *test_case, const rh_choice *choice,
                    double *seconds, GError **error) {
    *seconds = INFINITY;
    return rh_unmet_need(choice, telling_call(test_case)) != NULL ||
           rh_time_lone_call(comparison->scenario, test_case, choice, seconds, error);
}

static bool time_libraries(const rh_comparison *comparison, const rh_test_case *test_case,
                           rh_compared_size *size, GError **error) {
    for (int library = 0; library < RH_LIBRARY_COUNT; library++) {
        rh_selection selection = {.rules = rh_rules_find(rh_library_key(library), RH_NOWHERE, error)};
        const rh_choice *choice = rh_select(&selection, telling_call(test_case), NULL);
        guint index = 0;
        size->libraries[library].choice = choice;
        if (g_ptr_array_find(comparison->choices, choice, &index))
            size->libraries[library].seconds = size->seconds[index];
        else if (!time_at(comparison, test_case, choice, &size->libraries[library].seconds, error))
            return false;
    }
    return true;
}

static bool add_size(rh_comparison *comparison, const rh_test_shape *shape, GError **error) {
    GArray *sizes = comparison->sizes;
    int holder = sizes->len > 0 ? rh_compared_at(comparison, sizes->len - 1)->fastest : 0;
    g_array_append_vals(sizes,
                        &(rh_compared_size){rh_test_shape_bytes(shape), .fastest = holder,
                                            .seconds = g_new0(double, comparison->choices->len)},
                        1);
    rh_compared_size *size = &g_array_index(sizes, rh_compared_size, sizes->len - 1);
    g_auto(rh_test_case) test_case;
    rh_test_case_place(&test_case, shape, comparison->scenario);
    for (guint i = 0; i < comparison->choices->len; i++) {
        if (!time_at(comparison, &test_case, comparison->choices->pdata[i], &size->seconds[i], error))
            return false;
    }
    for (guint i = 0; i < comparison->choices->len; i++) {
        if (size->seconds[i] < size->seconds[size->fastest] * (1 - SAME_TIME))
            size->fastest = (int)i;
    }
    return time_libraries(comparison, &test_case, size, error);
}

/* Halves the range between two sizes with different winners, in whole doubles, down to a hundredth of it. */
static bool find_crossover(const rh_comparison *comparison, const rh_compared_size *below,
                           rh_compared_size *above, GError **error) {
    uint64_t unit = sizeof(double) * blocks_in(&comparison->shape);
    uint64_t low = below->bytes;
    uint64_t high = above->bytes;
    for (uint64_t middle; (middle = (low + high) / 2 / unit * unit) > low && high - low > high / 100;) {
        rh_test_shape shape = rh_test_shape_of_size(comparison->shape, middle);
        g_auto(rh_test_case) test_case;
        rh_test_case_place(&test_case, &shape, comparison->scenario);
        double old = 0;
        double new = 0;
        if (!time_at(comparison, &test_case, comparison->choices->pdata[below->fastest], &old, error) ||
            !time_at(comparison, &test_case, comparison->choices->pdata[above->fastest], &new, error))
            return false;
        *(new < old *(1 - SAME_TIME) ? &high : &low) = middle;
    }
    above->crossover = high;
    return true;
}

GPtrArray *rh_choices_that_apply(const GPtrArray *choices, const rh_scenario *scenario,
                                 const rh_test_shape *shape, const GArray *sizes, rh_notes *notes) {
    rh_test_shape largest = rh_test_shape_of_size(*shape, g_array_index(sizes, uint64_t, sizes->len - 1));
    g_auto(rh_test_case) test_case;
    rh_test_case_place(&test_case, &largest, scenario);
    GPtrArray *kept = g_ptr_array_new();
    for (guint i = 0; i < choices->len; i++) {
        const char *unmet = rh_unmet_need(choices->pdata[i], telling_call(&test_case));
        if (unmet == NULL)
            g_ptr_array_add(kept, choices->pdata[i]);
        else if (notes != NULL)
            rh_note(notes, RH_NOWHERE, "%s is left out: it needs %s", rh_choice_label(choices->pdata[i]),
                    unmet);
    }
    return kept;
}

bool rh_compare(rh_comparison *comparison, const rh_scenario *scenario, const rh_test_shape *shape,
                const GPtrArray *choices, const GArray *sizes, GError **error) {
    *comparison = (rh_comparison){scenario, *shape,
                                  rh_choices_that_apply(choices, scenario, shape, sizes, scenario->notes),
                                  g_array_new(FALSE, FALSE, sizeof(rh_compared_size))};
    if (comparison->choices->len == 0)
        return rh_refuse(error, ((rh_place){"rehearse coll compare", 0}), "none of the algorithms applies");
    for (guint i = 0; i < sizes->len; i++) {
        rh_progress_report(scenario->progress, "comparing", (double)i / sizes->len);
        rh_test_shape sized = rh_test_shape_of_size(*shape, g_array_index(sizes, uint64_t, i));
        guint count = comparison->sizes->len;
        if (count > 0 && rh_compared_at(comparison, count - 1)->bytes == rh_test_shape_bytes(&sized))
            continue;
        if (!add_size(comparison, &sized, error))
            return false;
        rh_compared_size *added = &g_array_index(comparison->sizes, rh_compared_size, count);
        if (count > 0 && added[-1].fastest != added->fastest &&
            !find_crossover(comparison, added - 1, added, error))
            return false;
    }
    return true;
}

void rh_comparison_clear(rh_comparison *comparison) {
    for (guint i = 0; comparison->sizes != NULL && i < comparison->sizes->len; i++)
        g_free(rh_compared_at(comparison, i)->seconds);
    g_clear_pointer(&comparison->choices, g_ptr_array_unref);
    g_clear_pointer(&comparison->sizes, g_array_unref);
}
