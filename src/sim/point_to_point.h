/* A rank's sends, receives and probes. */
#ifndef RH_SIM_POINT_TO_POINT_H
#define RH_SIM_POINT_TO_POINT_H

#include "sim/state.h"

/* From here on, the peers of the rank's action are world ranks. */
void rh_point_to_point_start(rh_rank *rank);

#endif
