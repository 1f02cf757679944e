/* What a rank does with its requests. Each function takes the rank's current action. */
#ifndef RH_SIM_COMPLETION_H
#define RH_SIM_COMPLETION_H

#include "sim/request.h"

/* NULL if the action blocks. */
rh_request *rh_rank_open_request(rh_rank *rank);

/* Replaces a start by the action that it starts. False on error. */
bool rh_rank_resolve_start(rh_rank *rank);

void rh_rank_wait(rh_rank *rank);
void rh_rank_wait_all(rh_rank *rank);
void rh_rank_test(rh_rank *rank);
void rh_rank_cancel(rh_rank *rank);
void rh_rank_free_request(rh_rank *rank);

#endif
