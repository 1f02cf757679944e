/* The time that ranks spend in the trace's named regions. */
#ifndef RH_SIM_REGIONS_H
#define RH_SIM_REGIONS_H

#include "sim/state.h"

void rh_region_enter(rh_rank *rank);
void rh_region_leave(rh_rank *rank);
void rh_regions_leave_all(rh_rank *rank);

#endif
