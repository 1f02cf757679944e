/* Predicts a sweep's point from a program: by running it, or by replaying a run that other points share. */
#ifndef RH_API_SWEEP_PROGRAM_RUNS_H
#define RH_API_SWEEP_PROGRAM_RUNS_H

#include "api/sweep/state.h"

/* The point has been chosen, and the setup has not been started. It gets the answer. From here on, the
 * process's standard output and error go to `log`. */
bool rh_predict_program(const rh_sweep_state *state, const char *log, GError **error);

#endif
