/* What limits a run. docs/what-if.md defines the terms. */
#ifndef RH_ANALYSIS_DIAGNOSIS_H
#define RH_ANALYSIS_DIAGNOSIS_H

#include "sim/sim.h"

typedef struct {
    double parallel, load_balance, serialisation, transfer; /* the first is the product of the others */
} rh_efficiencies;

typedef struct {
    rh_efficiencies efficiency;
    const char *limit; /* the name of a part of the path, "imbalance" or "serialisation" */
    double gain;       /* the most seconds that the verdict's remedy could save */
    char *verdict;
} rh_diagnosis;

/* The verdict gives times to so many digits. */
void rh_diagnose(rh_diagnosis *diagnosis, const rh_result *result, int ranks, int digits);
void rh_diagnosis_clear(rh_diagnosis *diagnosis);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(rh_diagnosis, rh_diagnosis_clear)

const char *rh_part_name(rh_path_part part);

/* A part, a cause or a limit, as a sentence has it. For g_free. */
char *rh_name_in_words(const char *name);

/* Tables leave out I/O, noise and the parts of the node model, unless the run has them. */
bool rh_part_is_shown(const rh_result *result, rh_path_part part);

const char *rh_wait_cause_name(rh_wait_cause cause);

/* One rank's or one call's share of the critical path. A message counts for its sender. */
typedef struct {
    int rank;
    const char *call;
    double seconds;
    double parts[RH_PART_COUNT];
    double from; /* of a period, whose `call` is its label */
} rh_path_share;

/* Arrays of those, the longest first. They need a journal. */
GArray *rh_path_by_rank(const rh_result *result);
GArray *rh_path_by_call(const rh_result *result);

/* The same for the periods between the changes of --at, in their order. NULL without any, or without a
 * journal. */
GArray *rh_path_by_period(const rh_result *result, const rh_scenario *scenario);

#endif
