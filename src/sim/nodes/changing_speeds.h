/* Computation on hosts whose speed changes during the run. Others may stretch it, so which changes it will
 * meet is not known when it starts. It is therefore cut at each one, and the rest starts anew at the new
 * speed. */
#ifndef RH_SIM_NODES_CHANGING_SPEEDS_H
#define RH_SIM_NODES_CHANGING_SPEEDS_H

#include "sim/nodes/state.h"

/* The state must outlive the result. */
rh_changing_speeds *rh_changing_speeds_new(const rh_node_state *nodes);
void rh_changing_speeds_free(rh_changing_speeds *speeds);

/* Puts the running task to sleep for work that takes each of its threads `seconds` at the host's first speed,
 * and has `bytes` of memory traffic. */
void rh_changing_speeds_compute(rh_changing_speeds *speeds, rh_task *task, double seconds, double bytes,
                                double threads);

/* Call once per instant, before the resources settle. */
void rh_changing_speeds_settle(rh_changing_speeds *speeds);

#endif
