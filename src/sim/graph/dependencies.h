/* Follows a graph's edges as operations start and end, and queues those that become ready for their CPUs.
 * Receives need no stream, so they run here. */
#ifndef RH_SIM_GRAPH_DEPENDENCIES_H
#define RH_SIM_GRAPH_DEPENDENCIES_H

#include "sim/graph/state.h"

/* Queues the operations that wait for nothing. */
void rh_graph_rank_begin(rh_graph_rank *rank);

/* The next two only collect the operations that become ready, and this queues them. */
void rh_graph_rank_queue_ready(rh_graph_rank *rank);

void rh_active_started(rh_active_operation *active);

/* Frees the operations of one CPU, or of RH_EVERY_CPU, that wait only for this one's end, before it has
 * ended. LogGOPSim queues them so early, which decides ties. They cannot start while it holds the CPU. */
void rh_active_release_early(rh_active_operation *active, int cpu);

/* Queues all that waited only for it, and frees it. */
void rh_active_ended(rh_active_operation *active);

/* For its `message`: ends it, once any overhead is paid. */
void rh_active_message_completes(rh_counter *message);

#endif
