/* The steps that lead from a node of a graph one hop closer to a waypoint.
 *
 * A forwarder is a node that passes messages on: a switch, or a host of a torus. On a grid, distances between
 * forwarders come by arithmetic. Elsewhere each waypoint has a table of them, made when it is first needed.
 * In a dragonfly a table covers one group, as a minimal route crosses just one global cable. */
#ifndef RH_MACHINE_NEXT_HOPS_H
#define RH_MACHINE_NEXT_HOPS_H

#include "machine/graph.h"

#define RH_NO_NODE UINT32_MAX

typedef struct {
    uint32_t host, port;
} rh_port;

typedef struct {
    uint32_t to, link;
} rh_next_hop;

typedef struct {
    enum {
        RH_TO_PORT,
        RH_TO_NODE,
        RH_TO_GROUP,
    } kind;
    uint32_t target;     /* a host, a forwarder or a group */
    uint32_t port;       /* of that host. In a torus, the port whose cables the route keeps to */
    bool ignores_groups; /* the shortest way through the whole graph, for when a minimal route is cut */
} rh_waypoint;

typedef struct rh_next_hops rh_next_hops;

/* The graph must outlive the steps. `is_removed` is by link, and may be NULL. */
rh_next_hops *rh_next_hops_new(const rh_graph *graph, const bool *is_removed);
void rh_next_hops_free(rh_next_hops *steps);

/* Each of these returns how many steps there are, or 0 if no way leads on. The steps are in the order of the
 * nodes that they lead to, and last until the next call. `node` is a forwarder that is not at the waypoint.
 */
size_t rh_next_hops_from_port(rh_next_hops *steps, rh_port from, const rh_waypoint *waypoint,
                              const rh_next_hop **found);
size_t rh_next_hops_from_node(rh_next_hops *steps, uint32_t node, const rh_waypoint *waypoint,
                              const rh_next_hop **found);

/* Whether a path is sure to join any two ports. */
bool rh_next_hops_join_all_ports(rh_next_hops *steps);

bool rh_next_hops_have_reached(const rh_next_hops *steps, uint32_t node, const rh_waypoint *waypoint);

/* The forwarder that a port leads to, or the first of several; RH_NO_NODE if its cables are removed. */
uint32_t rh_next_hops_entrance(const rh_next_hops *steps, rh_port port);

/* The port's place among all ports, counted switch by switch. */
uint32_t rh_next_hops_port_number(const rh_next_hops *steps, rh_port port);

/* A forwarder's group; 0 where no global cables join groups. */
uint32_t rh_next_hops_group(const rh_next_hops *steps, uint32_t node);

/* Whether a cable joins it to a forwarder of its own level and group. Without one, as in a fat tree, a detour
 * only goes up and down once more. */
bool rh_next_hops_lead_sideways(const rh_next_hops *steps, uint32_t node);

/* A group's forwarders, as an array of uint32_t that `steps` owns. */
const GArray *rh_next_hops_members(const rh_next_hops *steps, uint32_t group);

#endif
