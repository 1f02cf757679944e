/* Runs a sweep's points as a Slurm job array. */
#ifndef RH_API_SWEEP_SLURM_H
#define RH_API_SWEEP_SLURM_H

#include "api/sweep/state.h"

/* Refuses an input that the tasks could not read again, such as a pipe. */
bool rh_slurm_check_inputs(const rh_sweep_request *request, GError **error);

/* Deals with an array that an earlier command left queued or running for this folder. If that is this very
 * sweep's, this waits for it and sets `has_waited`. Any other is an error. */
bool rh_slurm_rejoin(const rh_sweep_state *state, bool *has_waited, GError **error);

/* Submits the array, and waits for it. */
bool rh_slurm_run(const rh_sweep_state *state, GError **error);

#endif
