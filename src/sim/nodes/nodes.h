/* The node model: hosts with caches, memory and ports, whose cores pay for their messages. docs/nodes.md
 * gives its rules. It is a model of hosts and a network at once, since a copy is both a core's work and a
 * message's way. */
#ifndef RH_SIM_NODES_NODES_H
#define RH_SIM_NODES_NODES_H

#include "net/ports.h"
#include "sim/hosts/host_model.h"
#include "sim/scenario.h"

typedef struct rh_nodes rh_nodes;

/* Whether any rank's host describes its node. */
bool rh_scenario_has_nodes(const rh_scenario *scenario);

/* The arguments must outlive the nodes. */
rh_nodes *rh_nodes_new(const rh_scenario *scenario, rh_scheduler *scheduler);
void rh_nodes_free(rh_nodes *nodes);

/* Call it when spawned ranks have come, or a job has left. */
void rh_nodes_follow_placement(rh_nodes *nodes);

/* The caller frees these before the nodes. The network takes `between_hosts` over. */
rh_host_model *rh_nodes_host_model(const rh_nodes *nodes);
rh_network *rh_nodes_network(const rh_nodes *nodes, rh_network *between_hosts, rh_router router,
                             const rh_ports *ports);

#endif
