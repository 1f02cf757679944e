/* What the shapes have in common: cables, loopbacks and limiters, with SimGrid's names. Private to this
 * folder.
 *
 * A node is a host or a switch; the hosts are numbered first. A cable joins two nodes. A limiter is a link
 * that all of one node's traffic crosses. The links are numbered in this order: loopbacks, limiters, cables.
 */
#ifndef RH_MACHINE_SHAPES_WIRING_H
#define RH_MACHINE_SHAPES_WIRING_H

#include "machine/cluster.h"
#include "machine/topology.h"

typedef struct rh_wiring rh_wiring;

/* The first member of each shape's own struct. */
struct rh_wiring {
    rh_topology topology;
    rh_cluster cluster;
    /* Adds the route, unless a loopback serves. It uses the cables of port 0, whichever are asked for. */
    void (*route)(const rh_wiring *wiring, const rh_route_request *request, rh_link_list *route);
    /* Appends the name, without a direction. */
    void (*name_cable)(const rh_wiring *wiring, uint32_t cable, GString *name);
    /* Adds the switches, and the ends of the cables in their order, but for those of further ports. */
    void (*describe)(const rh_wiring *wiring, rh_graph *graph);
    uint32_t first_limiter, first_cable, end_of_cables; /* links */
    /* The first `host_cables` cables are those of port 0. Each further port has a copy, after all others. */
    uint32_t host_cables, first_copy;
};

typedef enum {
    RH_UP,
    RH_DOWN,
} rh_cable_direction;

/* Fills in all but the shape's three functions. The shape then adds the hosts' cables, the switches' cables,
 * the further ports, and last any backbone. */
void rh_wiring_init(rh_wiring *wiring, const rh_cluster *cluster, uint32_t switches);

void rh_wiring_add_host_cables(rh_wiring *wiring, uint32_t count);

/* Each of these has the figures of rh_cluster_cable. */
void rh_wiring_add_cables(rh_wiring *wiring, uint32_t count, uint32_t width, bool is_global);

void rh_wiring_add_ports(rh_wiring *wiring);

/* Tells a graph with the wiring's cables which links are theirs, and which are limiters or a backbone. */
void rh_wiring_number_links(const rh_wiring *wiring, rh_graph *graph);

/* A cable between two nodes, with the cluster's figures. */
rh_cable rh_cluster_cable(const rh_cluster *cluster, uint32_t one, uint32_t other, uint32_t width,
                          bool is_global);

/* A graph that has only the cluster's hosts, with their names. The caller owns it. */
rh_graph *rh_graph_of_hosts(const rh_cluster *cluster);

/* The number that stands for a node in the names of links. SimGrid counts switches down from twice the hosts.
 */
static inline int64_t rh_wiring_node_label(const rh_wiring *wiring, uint32_t node) {
    int64_t hosts = wiring->cluster.shape.hosts;
    return node < hosts ? node : 2 * hosts - 1 - (node - hosts);
}

static inline void rh_cross_cable(const rh_wiring *wiring, uint32_t cable, rh_cable_direction direction,
                                  rh_link_list *route) {
    rh_link_list_add(route,
                     wiring->first_cable + (wiring->cluster.is_split_duplex ? 2 * cable + direction : cable));
}

static inline void rh_cross_limiter(const rh_wiring *wiring, uint32_t node, rh_link_list *route) {
    if (wiring->first_limiter != wiring->first_cable)
        rh_link_list_add(route, wiring->first_limiter + node);
}

/* The shapes. The caller owns the result. */
rh_topology *rh_flat_new(const rh_cluster *cluster);
rh_topology *rh_fat_tree_new(const rh_cluster *cluster);
rh_topology *rh_torus_new(const rh_cluster *cluster);
rh_topology *rh_dragonfly_new(const rh_cluster *cluster);

/* Adds a dragonfly's routers, the cables of its hosts' first ports, and those within its groups. */
void rh_dragonfly_add_groups(const rh_cluster *cluster, rh_graph *graph);

#endif
