/* Finds how far a cost can rise before a run is slower by a given share. */
#ifndef RH_ANALYSIS_TOLERANCE_H
#define RH_ANALYSIS_TOLERANCE_H

#include "base/error.h"

#define RH_MOST_TOLERANCE 1e9

typedef struct {
    bool (*time_at)(void *context, double factor, double *seconds, GError **error);
    void *context;
    double seconds; /* at a factor of 1 */
} rh_tolerance_search;

/* The factor is infinite if even RH_MOST_TOLERANCE does not slow the run so much. */
bool rh_find_tolerance(const rh_tolerance_search *search, double slowdown, double *factor, GError **error);

#endif
