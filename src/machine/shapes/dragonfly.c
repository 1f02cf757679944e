/* A dragonfly as in the Cray XC, whose colours name its cables. Green ones join all the routers of a chassis.
 * Black ones join the routers that have the same slot in the chassis of a group. Blue ones join all groups:
 * the cable to group g leaves from slot g of the first chassis. "Up" is towards the higher number.
 *
 * A route goes to the blue cable if it needs one, then to the destination's slot, then to its chassis. */
#include "machine/shapes/wiring.h"

/* The hosts' own cables come first. */
typedef struct {
    rh_wiring wiring;
    uint32_t first_green, first_black, first_blue;
} dragonfly;

typedef struct {
    uint32_t group, chassis, slot;
} router;

static const rh_dragonfly_size *size_of(const dragonfly *network) {
    return &network->wiring.cluster.shape.dragonfly;
}

static uint32_t pairs_among(uint32_t count) {
    return (uint32_t)((uint64_t)count * (count - 1) / 2);
}

/* Pairs are counted in the order (0,1), (0,2) ... (1,2) ... */
static uint32_t pair_number(uint32_t one, uint32_t other, uint32_t count) {
    uint32_t low = MIN(one, other);
    return pairs_among(count) - pairs_among(count - low) + MAX(one, other) - low - 1;
}

typedef struct {
    uint32_t low, high;
} pair;

static pair pair_numbered(uint32_t number, uint32_t count) {
    uint32_t low = 0;
    for (; number >= count - low - 1; low++)
        number -= count - low - 1;
    return (pair){low, low + 1 + number};
}

static router router_of(const rh_dragonfly_size *size, uint32_t host) {
    uint32_t number = host / size->nodes;
    uint32_t chassis = number / size->routers;
    return (router){chassis / size->chassis, chassis % size->chassis, number % size->routers};
}

static uint32_t number_of(const rh_dragonfly_size *size, router place) {
    return (place.group * size->chassis + place.chassis) * size->routers + place.slot;
}

static void cross_router(const dragonfly *network, router place, rh_link_list *route) {
    const rh_wiring *wiring = &network->wiring;
    rh_cross_limiter(wiring, wiring->cluster.shape.hosts + number_of(size_of(network), place), route);
}

static rh_cable_direction direction(uint32_t from, uint32_t to) {
    return from < to ? RH_UP : RH_DOWN;
}

static void go_to_slot(const dragonfly *network, router *place, uint32_t slot, rh_link_list *route) {
    const rh_dragonfly_size *size = size_of(network);
    if (place->slot == slot)
        return;
    uint32_t cable = (place->group * size->chassis + place->chassis) * pairs_among(size->routers) +
                     pair_number(place->slot, slot, size->routers);
    cross_router(network, *place, route);
    rh_cross_cable(&network->wiring, network->first_green + cable, direction(place->slot, slot), route);
    place->slot = slot;
}

static void go_to_chassis(const dragonfly *network, router *place, uint32_t chassis, rh_link_list *route) {
    const rh_dragonfly_size *size = size_of(network);
    if (place->chassis == chassis)
        return;
    uint32_t bundle =
        place->group * pairs_among(size->chassis) + pair_number(place->chassis, chassis, size->chassis);
    cross_router(network, *place, route);
    rh_cross_cable(&network->wiring, network->first_black + bundle * size->routers + place->slot,
                   direction(place->chassis, chassis), route);
    place->chassis = chassis;
}

static void go_to_group(const dragonfly *network, router *place, uint32_t group, rh_link_list *route) {
    if (place->group == group)
        return;
    go_to_slot(network, place, group, route);
    go_to_chassis(network, place, 0, route);
    rh_cross_cable(&network->wiring,
                   network->first_blue + pair_number(place->group, group, size_of(network)->groups),
                   direction(place->group, group), route);
    cross_router(network, *place, route);
    *place = (router){group, 0, place->group};
}

static void find_route(const rh_wiring *wiring, const rh_route_request *request, rh_link_list *route) {
    uint32_t from = (uint32_t)request->from;
    uint32_t to = (uint32_t)request->to;
    const dragonfly *network = (const dragonfly *)wiring;
    router place = router_of(size_of(network), from);
    router target = router_of(size_of(network), to);
    rh_cross_limiter(wiring, from, route);
    rh_cross_cable(wiring, from, RH_UP, route);
    go_to_group(network, &place, target.group, route);
    if (place.slot != target.slot) {
        go_to_slot(network, &place, target.slot, route);
        /* SimGrid goes on from the first chassis, whichever this hop was in. Predictions must match its own.
         */
        place.chassis = 0;
    }
    go_to_chassis(network, &place, target.chassis, route);
    cross_router(network, target, route);
    rh_cross_cable(wiring, to, RH_DOWN, route);
    rh_cross_limiter(wiring, to, route);
}

static void name_cable(const rh_wiring *wiring, uint32_t cable, GString *name) {
    const dragonfly *network = (const dragonfly *)wiring;
    const rh_dragonfly_size *size = size_of(network);
    if (cable < network->first_green) {
        g_string_append_printf(name, "local_link_from_router_%u_to_node_%u", cable / size->nodes,
                               cable % size->nodes);
    } else if (cable < network->first_black) {
        uint32_t green = cable - network->first_green;
        pair slots = pair_numbered(green % pairs_among(size->routers), size->routers);
        g_string_append_printf(name, "green_link_in_chassis_%u_between_routers_%u_and_%u",
                               green / pairs_among(size->routers) % size->chassis, slots.low, slots.high);
    } else if (cable < network->first_blue) {
        uint32_t black = cable - network->first_black;
        uint32_t bundle = black / size->routers;
        pair chassis = pair_numbered(bundle % pairs_among(size->chassis), size->chassis);
        g_string_append_printf(name, "black_link_in_group_%u_between_chassis_%u_and_%u_blade_%u",
                               bundle / pairs_among(size->chassis), chassis.low, chassis.high,
                               black % size->routers);
    } else {
        pair groups = pair_numbered(cable - network->first_blue, size->groups);
        g_string_append_printf(name, "blue_link_between_group_%u_and_%u_routers_%u_and_%u", groups.low,
                               groups.high, number_of(size, (router){groups.low, 0, groups.high}),
                               number_of(size, (router){groups.high, 0, groups.low}));
    }
    g_string_append_printf(name, "_%u", cable);
}

static void join(const rh_cluster *cluster, rh_graph *graph, router one, router other, uint32_t width) {
    const rh_dragonfly_size *size = &cluster->shape.dragonfly;
    rh_graph_add_cable(graph, rh_cluster_cable(cluster, graph->hosts + number_of(size, one),
                                               graph->hosts + number_of(size, other), width,
                                               one.group != other.group));
}

static void add_black_cables(const rh_cluster *cluster, rh_graph *graph, uint32_t group) {
    const rh_dragonfly_size *size = &cluster->shape.dragonfly;
    for (uint32_t low = 0; low < size->chassis; low++) {
        for (uint32_t high = low + 1; high < size->chassis; high++) {
            for (uint32_t slot = 0; slot < size->routers; slot++)
                join(cluster, graph, (router){group, low, slot}, (router){group, high, slot},
                     size->chassis_cables);
        }
    }
}

void rh_dragonfly_add_groups(const rh_cluster *cluster, rh_graph *graph) {
    const rh_dragonfly_size *size = &cluster->shape.dragonfly;
    for (uint32_t host = 0; host < graph->hosts; host += size->nodes)
        rh_graph_add_switch(graph,
                            (rh_switch){RH_ROLE_ROUTER, .level = 1, .group = router_of(size, host).group});
    for (uint32_t host = 0; host < graph->hosts; host++)
        rh_graph_add_cable(graph,
                           rh_cluster_cable(cluster, host, graph->hosts + host / size->nodes, 1, false));
    for (uint32_t host = 0; host < graph->hosts; host += size->nodes) {
        router low = router_of(size, host);
        for (uint32_t slot = low.slot + 1; slot < size->routers; slot++)
            join(cluster, graph, low, (router){low.group, low.chassis, slot}, size->router_cables);
    }
    for (uint32_t group = 0; group < size->groups; group++)
        add_black_cables(cluster, graph, group);
}

static void describe(const rh_wiring *wiring, rh_graph *graph) {
    const rh_dragonfly_size *size = &wiring->cluster.shape.dragonfly;
    rh_dragonfly_add_groups(&wiring->cluster, graph);
    for (uint32_t low = 0; low < size->groups; low++) {
        for (uint32_t high = low + 1; high < size->groups; high++)
            join(&wiring->cluster, graph, (router){low, 0, high}, (router){high, 0, low}, size->group_cables);
    }
}

rh_topology *rh_dragonfly_new(const rh_cluster *cluster) {
    const rh_dragonfly_size *size = &cluster->shape.dragonfly;
    g_assert(size->groups <= size->routers);
    uint32_t hosts = cluster->shape.hosts;
    uint32_t green = size->groups * size->chassis * pairs_among(size->routers);
    uint32_t black = size->groups * pairs_among(size->chassis) * size->routers;
    dragonfly *network = g_new(dragonfly, 1);
    *network = (dragonfly){{.route = find_route, .name_cable = name_cable, .describe = describe},
                           hosts,
                           hosts + green,
                           hosts + green + black};
    rh_wiring *wiring = &network->wiring;
    rh_wiring_init(wiring, cluster, hosts / size->nodes);
    rh_wiring_add_host_cables(wiring, hosts);
    rh_wiring_add_cables(wiring, green, size->router_cables, false);
    rh_wiring_add_cables(wiring, black, size->chassis_cables, false);
    rh_wiring_add_cables(wiring, pairs_among(size->groups), size->group_cables, true);
    rh_wiring_add_ports(wiring);
    return &wiring->topology;
}
