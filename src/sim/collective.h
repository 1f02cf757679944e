/* Runs one rank's part of a collective, round by round. */
#ifndef RH_SIM_COLLECTIVE_H
#define RH_SIM_COLLECTIVE_H

#include "sim/request.h"

/* Starts the rank's current action. A blocking call holds the rank until it is complete. A non-blocking one
 * holds it while the first messages are posted, and then goes on by itself, counted by `request`. */
void rh_collective_start(rh_rank *rank, rh_request *request);

/* For the simulation's list of runs. */
void rh_collective_run_free(void *finished);

#endif
