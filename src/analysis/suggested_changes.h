/* The changes that are most worth a try after a run. */
#ifndef RH_ANALYSIS_SUGGESTED_CHANGES_H
#define RH_ANALYSIS_SUGGESTED_CHANGES_H

#include "platform/edits.h"
#include "sim/sim.h"

typedef struct {
    const char *change; /* in words */
    const char *edit;   /* for --set */
    double gain;        /* the most seconds that it can save */
} rh_suggested_change;

/* What follows a further --set, for a shell, to multiply the latency or bandwidth of all links after `edits`,
 * an array of rh_edit. A value that those give by name hides a plain factor, so it is given anew. Interned.
 */
const char *rh_edit_that_scales_links(const GArray *edits, rh_dimension dimension, double factor);

/* Up to three rh_suggested_change, the largest gain first. For g_array_unref. */
GArray *rh_suggest_changes(const rh_scenario *scenario, const rh_result *result, const GArray *edits);

#endif
