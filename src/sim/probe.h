/* A blocking probe polls, as SMPI's does, until a message that it accepts has been sent. */
#ifndef RH_SIM_PROBE_H
#define RH_SIM_PROBE_H

#include "sim/state.h"

/* These are about the `recv` side of the rank's current action. */
bool rh_probe_succeeds(const rh_rank *rank);
void rh_probe_start(rh_rank *rank);

#endif
