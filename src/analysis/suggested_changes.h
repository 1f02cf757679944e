/* The changes that are most worth a try after a run. */
#ifndef RH_ANALYSIS_SUGGESTED_CHANGES_H
#define RH_ANALYSIS_SUGGESTED_CHANGES_H

#include "sim/sim.h"

typedef struct {
    const char *change; /* in words */
    const char *edit;   /* for --set */
    double gain;        /* the most seconds that it can save */
} rh_suggested_change;

/* Up to three rh_suggested_change, the largest gain first. For g_array_unref. */
GArray *rh_suggest_changes(const rh_scenario *scenario, const rh_result *result);

#endif
