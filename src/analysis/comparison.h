/* The time of one collective by several algorithms, against its size. */
#ifndef RH_ANALYSIS_COMPARISON_H
#define RH_ANALYSIS_COMPARISON_H

#include "sim/lone_call.h"

enum {
    RH_LIBRARY_COUNT = 2,    /* MPICH, and Open MPI */
    RH_LONGEST_CHOICE = 384, /* two phases, each with a plug-in's name and its parameters */
};

typedef struct {
    uint64_t bytes;     /* of the vector, or of all the blocks */
    uint64_t crossover; /* from this size on, `fastest` beats that of the size before; 0 if they are one */
    int fastest;        /* an index among the algorithms */
    double *seconds;    /* by algorithm */
    struct {
        const rh_choice *choice;
        double seconds;
    } libraries[RH_LIBRARY_COUNT];
} rh_compared_size;

typedef struct {
    const rh_scenario *scenario;
    rh_test_shape shape; /* but for its size */
    GPtrArray *choices;  /* those that apply */
    GArray *sizes;       /* of rh_compared_size, growing */
} rh_comparison;

/* The case with about so many bytes: a whole number of elements in the vector, or in each block. */
rh_test_shape rh_test_shape_of_size(rh_test_shape shape, uint64_t bytes);
uint64_t rh_test_shape_bytes(const rh_test_shape *shape);

/* Sets up a test case on the scenario's hosts. */
void rh_test_case_place(rh_test_case *test_case, const rh_test_shape *shape, const rh_scenario *scenario);

/* Those of the choices that can run the largest of the sizes. The others get a note, unless `notes` is NULL.
 */
GPtrArray *rh_choices_that_apply(const GPtrArray *choices, const rh_scenario *scenario,
                                 const rh_test_shape *shape, const GArray *sizes, rh_notes *notes);

/* `sizes` is of uint64_t. Choices that do not apply get a note. It must be cleared even after a failure. */
bool rh_compare(rh_comparison *comparison, const rh_scenario *scenario, const rh_test_shape *shape,
                const GPtrArray *choices, const GArray *sizes, GError **error);
void rh_comparison_clear(rh_comparison *comparison);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(rh_comparison, rh_comparison_clear)

static inline const rh_compared_size *rh_compared_at(const rh_comparison *comparison, guint index) {
    return &g_array_index(comparison->sizes, rh_compared_size, index);
}

/* The time of the slowest algorithm, at the size at which that is longest. */
double rh_longest_compared(const rh_comparison *comparison);

/* Whether the algorithm is the fastest, or ties with it. */
bool rh_is_among_fastest(const rh_compared_size *size, int algorithm);

static inline const char *rh_compared_name(const rh_comparison *comparison, int index) {
    return rh_choice_label(comparison->choices->pdata[index]);
}

/* The names of all such algorithms, for g_ptr_array_unref. */
GPtrArray *rh_names_of_fastest(const rh_comparison *comparison, const rh_compared_size *size);

/* The winner from one size on. It holds no pointer, so that a child process can find it. */
typedef struct {
    rh_collective collective;
    int ranks;
    uint64_t from_bytes;
    char choice[RH_LONGEST_CHOICE];
    double gain; /* the most that it is faster than the library's own choice, as a factor */
} rh_tuned_range;

/* Of rh_tuned_range, by size, for g_array_unref. */
GArray *rh_ranges_of_winners(const rh_comparison *comparison, int library);

/* As in "Open MPI", and as for --rules. */
const char *rh_library_name(int library);
const char *rh_library_key(int library);

#endif
