/* What a finished run's links have carried. */
#ifndef RH_SIM_WORLD_LINK_CENSUS_H
#define RH_SIM_WORLD_LINK_CENSUS_H

#include "net/network.h"
#include "sim/observe/result.h"

/* Gives the result, which has its whole time, the links' loads. Notes it if static routing made them uneven.
 */
void rh_count_link_loads(rh_network *network, const rh_machine *machine, rh_result *result, rh_notes *notes);

#endif
