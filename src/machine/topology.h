/* What a machine needs to know of its network: the links, their names, and the route between two hosts. A new
 * kind of network is a file that fills in an rh_topology. */
#ifndef RH_MACHINE_TOPOLOGY_H
#define RH_MACHINE_TOPOLOGY_H

#include "machine/graph.h"
#include "machine/routing.h"

G_BEGIN_DECLS

/* Links with consecutive numbers and the same figures. A large network is a few of these. */
typedef struct {
    uint32_t first, count;
    double bandwidth, latency;
    double switch_latency; /* what a route also waits here, for the switches at the link's ends */
    bool joins_switches;
    bool is_fatpipe;
    bool is_loopback;
    bool adds_no_latency; /* even if an edit gives these links a latency */
} rh_link_group;

typedef struct {
    int from, to;
    bool is_required; /* if not, a route may be empty */
    uint32_t from_port, to_port;
} rh_route_request;

/* A route while a topology writes it. */
typedef struct {
    uint32_t *links;
    size_t count, room;
    bool has_own_latency; /* otherwise the latency is the sum over the links */
    double latency;
    bool is_left_to_graph; /* the topology has no rule for it, so the machine looks for a shortest path */
} rh_link_list;

typedef struct rh_topology rh_topology;

/* The first member of each kind's own struct, which is allocated with g_malloc. */
struct rh_topology {
    bool (*route)(const rh_topology *topology, const rh_route_request *request, rh_link_list *route,
                  GError **error);
    /* Appends the name. Names are made on demand, since a large network has millions. */
    void (*name_link)(const rh_topology *topology, uint32_t link, GString *name);
    void (*clear)(rh_topology *topology); /* frees what the kind's own fields hold; may be NULL */
    bool routes_are_cheap;
    /* Gives a reference to a finished graph. NULL for a network that is known only by its routes. */
    rh_graph *(*make_graph)(const rh_topology *topology);
    rh_routing routing;
    bool states_routing;
    bool has_several_ports; /* on some host */
    uint64_t stripe_bytes;  /* from this size a message uses all ports; 0 for never */
    GArray *groups;         /* of rh_link_group, in order */
    uint32_t link_count;
};

/* Gives the group the next free numbers, and returns the first of them. */
uint32_t rh_topology_add_links(rh_topology *topology, rh_link_group group);
const rh_link_group *rh_topology_group_of(const rh_topology *topology, uint32_t link);
void rh_topology_free(rh_topology *topology);

void rh_link_list_grow(rh_link_list *list);

static inline void rh_link_list_add(rh_link_list *list, uint32_t link) {
    if (list->count == list->room)
        rh_link_list_grow(list);
    list->links[list->count++] = link;
}

G_END_DECLS

#endif
