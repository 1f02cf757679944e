/* The computations on a host that has more threads than cores. The threads share its cores evenly, and none
 * gets more than one, as in SimGrid's CPU model. */
#ifndef RH_SIM_HOSTS_TIME_SHARING_H
#define RH_SIM_HOSTS_TIME_SHARING_H

#include "base/event_queue.h"
#include "sim/scenario.h"

typedef struct rh_time_sharing rh_time_sharing;

/* The arguments must outlive it. */
rh_time_sharing *rh_time_sharing_new(const rh_scenario *scenario, rh_event_queue *event_queue);
void rh_time_sharing_free(rh_time_sharing *sharing);

/* The computation keeps so many `threads` busy, each for `flops`. Fires `done` at its end. */
void rh_time_sharing_start(rh_time_sharing *sharing, int host, double flops, double threads, rh_event *done);

/* How many computations have no event yet, since another on their host ends before them. */
size_t rh_time_sharing_unscheduled(const rh_time_sharing *sharing);

#endif
