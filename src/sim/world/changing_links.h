/* Our flow model on links that change during the run.
 *
 * At each change, the model is made anew for the links as they then are, and all that was under way starts
 * again there with the bytes that it has left. So it finds a new route and a new share, under every routing,
 * and the model itself pays nothing for being changeable. */
#ifndef RH_SIM_WORLD_CHANGING_LINKS_H
#define RH_SIM_WORLD_CHANGING_LINKS_H

#include "sim/scenario.h"
#include "sim/world/interconnect.h"

/* It is the plain model if no link changes. The arguments must outlive it. */
rh_interconnect rh_interconnect_of_scenario(const rh_scenario *scenario, const rh_ports *ports,
                                            rh_event_queue *event_queue, GError **error);

#endif
