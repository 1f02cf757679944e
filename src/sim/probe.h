/* A blocking probe lasts until a message that it accepts has been sent. SMPI's kind polls for that. */
#ifndef RH_SIM_PROBE_H
#define RH_SIM_PROBE_H

#include "sim/state.h"

/* These are about the `recv` side of the rank's current action. */
bool rh_probe_succeeds(const rh_rank *rank);
void rh_probe_start(rh_rank *rank);

#endif
