/* What a sweep finds out before it touches a file. */
#ifndef RH_API_SWEEP_CHECKS_H
#define RH_API_SWEEP_CHECKS_H

#include "api/sweep/state.h"

/* Refuses a key for which no value can be taken. This needs no trace. */
bool rh_sweep_check_keys(rh_sweep_state *state, GError **error);

/* Refuses a sweep in which no point can be set up. The first that can gives the state its reference speed. */
bool rh_sweep_check_platforms(rh_sweep_state *state, GError **error);

/* Notes the keys of a spec that an axis replaces, and marks each axis that another setting overrides. */
void rh_sweep_note_hidden_keys(rh_sweep_request *request);

#endif
