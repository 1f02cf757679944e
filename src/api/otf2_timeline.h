/* OTF2 has no record for the order between a rank's streams, nor for the work behind a computation's time.
 * Where a replay needs those, the archive of a run gets the run's trace too. */
#ifndef RH_API_OTF2_TIMELINE_H
#define RH_API_OTF2_TIMELINE_H

#include "sim/sim.h"

/* Of a run that kept its calls: whether a replay of its events, with the same options, would go wrong. */
bool rh_otf2_events_fall_short(const rh_scenario *scenario, const rh_result *result);

/* A run that was stopped has not done all that its trace holds. */
static inline bool rh_timeline_needs_trace(const rh_scenario *scenario, const rh_result *result) {
    return scenario->keeps_calls && !result->was_stopped && rh_otf2_events_fall_short(scenario, result);
}

/* The archive has been written. The trace stays unread. */
bool rh_add_trace_to_timeline(const rh_source *trace, const char *anchor, GError **error);

#endif
