/* Turns the ranks' commands into actions for the simulator. */
#ifndef RH_LIVE_FEEDER_H
#define RH_LIVE_FEEDER_H

#include "live/feeder_state.h"

/* Sets `live` and what it owns up. The caller has filled in the other fields. `edits` is an array of
 * rh_compute_edit, which must outlive the feeder. */
void rh_feeder_init(rh_feeder *feeder, const GArray *edits, bool filters_jitter);
void rh_feeder_clear(rh_feeder *feeder);

#endif
