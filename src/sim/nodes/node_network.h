/* The node model as a network: it moves messages within a host itself, and hands the others to the network
 * between hosts, once their ports can take them. */
#ifndef RH_SIM_NODES_NODE_NETWORK_H
#define RH_SIM_NODES_NODE_NETWORK_H

#include "net/ports.h"
#include "sim/nodes/state.h"

/* It takes `between_hosts` over. `nodes` must outlive it. */
rh_network *rh_node_network_new(const rh_node_state *nodes, rh_network *between_hosts, rh_router router,
                                const rh_ports *ports);

#endif
