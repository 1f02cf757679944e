#include "machine/paths.h"

/* The part of a spread message that is at a node. */
typedef struct {
    uint32_t node;
    double part;
} portion;

struct rh_paths {
    const rh_graph *graph;
    rh_next_hops *steps;
    bool is_whole; /* any two ports are known to have a path */
    rh_link_list tried_route;
    GArray *parts;                /* of rh_link_part */
    GArray *front, *next, *ended; /* of portion */
    uint32_t *place_in_next;      /* by node; right only if that portion is the node's */
};

rh_paths *rh_paths_new(const rh_graph *graph, const bool *is_removed) {
    rh_paths *paths = g_new(rh_paths, 1);
    *paths = (rh_paths){graph,
                        rh_next_hops_new(graph, is_removed),
                        .parts = g_array_new(FALSE, FALSE, sizeof(rh_link_part)),
                        .front = g_array_new(FALSE, FALSE, sizeof(portion)),
                        .next = g_array_new(FALSE, FALSE, sizeof(portion)),
                        .ended = g_array_new(FALSE, FALSE, sizeof(portion)),
                        .place_in_next = g_new0(uint32_t, rh_graph_nodes(graph))};
    paths->is_whole = rh_next_hops_join_all_ports(paths->steps);
    return paths;
}

void rh_paths_free(rh_paths *paths) {
    rh_next_hops_free(paths->steps);
    g_free(paths->tried_route.links);
    g_array_unref(paths->parts);
    g_array_unref(paths->front);
    g_array_unref(paths->next);
    g_array_unref(paths->ended);
    g_free(paths->place_in_next);
    g_free(paths);
}

static bool is_torus(const rh_paths *paths) {
    return paths->graph->sides->len > 0;
}

static uint32_t group_of(const rh_paths *paths, rh_port port) {
    return rh_next_hops_group(paths->steps, rh_next_hops_entrance(paths->steps, port));
}

uint32_t rh_paths_detours(const rh_paths *paths, rh_port from, rh_port to) {
    uint32_t first = rh_next_hops_entrance(paths->steps, from);
    uint32_t last = rh_next_hops_entrance(paths->steps, to);
    uint32_t group = rh_next_hops_group(paths->steps, first);
    if (group != rh_next_hops_group(paths->steps, last))
        return paths->graph->groups - 2;
    if (first == last || !rh_next_hops_lead_sideways(paths->steps, first) ||
        !rh_next_hops_lead_sideways(paths->steps, last))
        return 0;
    return rh_next_hops_members(paths->steps, group)->len;
}

bool rh_paths_cross_groups(const rh_paths *paths, rh_port from, rh_port to) {
    return group_of(paths, from) != group_of(paths, to);
}

uint32_t rh_paths_origin(const rh_paths *paths, rh_port from, rh_port to) {
    return rh_paths_cross_groups(paths, from, to) ? group_of(paths, from)
                                                  : rh_next_hops_entrance(paths->steps, from);
}

/* Fills in one waypoint, or two for a detour, and returns their number. */
static int list_waypoints(const rh_paths *paths, const rh_journey *journey, bool ignores_groups,
                          rh_waypoint waypoints[2]) {
    uint32_t port = is_torus(paths) ? journey->from.port : journey->to.port;
    int count = 0;
    if (journey->detour != RH_NO_DETOUR) {
        uint32_t own = group_of(paths, journey->from);
        uint32_t last = group_of(paths, journey->to);
        uint32_t group = journey->detour + (journey->detour >= MIN(own, last));
        if (own != last)
            waypoints[count++] = (rh_waypoint){RH_TO_GROUP, .target = group + (group >= MAX(own, last))};
        else
            waypoints[count++] = (rh_waypoint){
                RH_TO_NODE, g_array_index(rh_next_hops_members(paths->steps, own), uint32_t, journey->detour),
                .port = port};
    }
    waypoints[count++] = (rh_waypoint){RH_TO_PORT, journey->to.host, port, ignores_groups};
    return count;
}

/* A detour whose minimal legs are cut is simply not taken. */
static bool has_way_round(const rh_paths *paths, const rh_journey *journey) {
    return paths->graph->groups > 0 && journey->detour == RH_NO_DETOUR;
}

/* The link that all traffic through the node crosses, or RH_NO_LINK. */
static uint32_t inner_link(const rh_graph *graph, uint32_t node) {
    if (node < graph->limiters)
        return graph->first_limiter + node;
    return node >= graph->hosts ? graph->backbone : RH_NO_LINK;
}

static void cross_node(const rh_paths *paths, uint32_t node, rh_link_list *route) {
    uint32_t link = inner_link(paths->graph, node);
    if (link != RH_NO_LINK)
        rh_link_list_add(route, link);
}

/* Returns the node that the step leads to. */
static uint32_t take_step(const rh_paths *paths, uint32_t node, const rh_next_hop *steps, size_t count,
                          rh_chooser chooser, rh_link_list *route) {
    if (count == 0)
        return RH_NO_NODE;
    rh_next_hop taken = steps[count > 1 ? chooser.choose(chooser.context, node, steps, count) : 0];
    rh_link_list_add(route, taken.link);
    cross_node(paths, taken.to, route);
    return taken.to;
}

static bool walk(rh_paths *paths, const rh_journey *journey, bool ignores_groups, rh_chooser chooser,
                 rh_link_list *route) {
    rh_waypoint waypoints[2];
    int waypoint_count = list_waypoints(paths, journey, ignores_groups, waypoints);
    const rh_next_hop *steps = NULL;
    uint32_t node = journey->from.host;
    route->count = 0;
    cross_node(paths, node, route);
    if (!is_torus(paths)) {
        size_t count = rh_next_hops_from_port(paths->steps, journey->from, waypoints, &steps);
        node = take_step(paths, node, steps, count, chooser, route);
    }
    for (const rh_waypoint *waypoint = waypoints; waypoint < waypoints + waypoint_count; waypoint++) {
        while (node != RH_NO_NODE && !rh_next_hops_have_reached(paths->steps, node, waypoint)) {
            size_t count = rh_next_hops_from_node(paths->steps, node, waypoint, &steps);
            node = take_step(paths, node, steps, count, chooser, route);
        }
    }
    return node != RH_NO_NODE;
}

bool rh_paths_walk(rh_paths *paths, const rh_journey *journey, rh_chooser chooser, rh_link_list *route) {
    return walk(paths, journey, false, chooser, route) ||
           (has_way_round(paths, journey) && walk(paths, journey, true, chooser, route));
}

enum {
    LEVELS_KEPT = 16
};

/* Each choice among switches uses up a digit of the destination's number ("D mod k"). The way down reads the
 * digits that the way up read at that level, so it spreads over parallel cables just as evenly. */
typedef struct {
    const rh_graph *graph;
    uint32_t unused[LEVELS_KEPT]; /* by level, what is left of the number */
} static_choice;

static uint32_t apart(uint32_t one, uint32_t other) {
    return MAX(one, other) - MIN(one, other);
}

/* A HyperX is travelled dimension by dimension. The first has the routers with the nearest numbers. */
static size_t nearest_step(uint32_t node, const rh_next_hop *steps, size_t count) {
    size_t nearest = 0;
    for (size_t i = 1; i < count; i++)
        nearest = apart(steps[i].to, node) < apart(steps[nearest].to, node) ? i : nearest;
    return nearest;
}

static size_t end_of_parallels(const rh_next_hop *steps, size_t count, size_t first) {
    size_t end = first + 1;
    while (end < count && steps[end].to == steps[first].to)
        end++;
    return end;
}

static size_t choose_statically(void *context, uint32_t node, const rh_next_hop *steps, size_t count) {
    g_assert(count > 0);
    static_choice *choice = context;
    uint32_t level = MIN(rh_graph_level(choice->graph, node), LEVELS_KEPT - 1);
    uint32_t number = choice->unused[level];
    size_t first = 0;
    if (choice->graph->switch_sides->len > 0) {
        first = nearest_step(node, steps, count);
    } else {
        uint32_t neighbours = 0;
        for (size_t i = 0; i < count; i = end_of_parallels(steps, count, i))
            neighbours++;
        for (uint32_t skipped = 0; skipped < number % neighbours; skipped++)
            first = end_of_parallels(steps, count, first);
        number /= neighbours;
    }
    uint32_t next_level = rh_graph_level(choice->graph, steps[first].to);
    for (uint32_t above = next_level; next_level >= level && above < LEVELS_KEPT; above++)
        choice->unused[above] = number;
    return first + number % (end_of_parallels(steps, count, first) - first);
}

bool rh_paths_walk_statically(rh_paths *paths, rh_port from, rh_port to, rh_link_list *route) {
    static_choice choice = {.graph = paths->graph};
    uint32_t number = rh_next_hops_port_number(paths->steps, to);
    for (int level = 0; level < LEVELS_KEPT; level++)
        choice.unused[level] = number;
    return rh_paths_walk(paths, &(rh_journey){from, to, RH_NO_DETOUR},
                         (rh_chooser){choose_statically, &choice}, route);
}

static void add_part(rh_paths *paths, uint32_t link, double part) {
    if (link != RH_NO_LINK)
        g_array_append_vals(paths->parts, &(rh_link_part){link, part}, 1);
}

static void divide(rh_paths *paths, double part, const rh_next_hop *steps, size_t count) {
    GArray *next = paths->next;
    for (const rh_next_hop *step = steps; step < steps + count; step++) {
        uint32_t *place = &paths->place_in_next[step->to];
        if (*place >= next->len || g_array_index(next, portion, *place).node != step->to) {
            *place = next->len;
            g_array_append_vals(next, &(portion){step->to, 0}, 1);
        }
        g_array_index(next, portion, *place).part += part / (double)count;
        add_part(paths, step->link, part / (double)count);
        add_part(paths, inner_link(paths->graph, step->to), part / (double)count);
    }
}

static void swap(GArray **one, GArray **other) {
    GArray *kept = *one;
    *one = *other;
    *other = kept;
}

/* Moves the portions in `next` to the waypoint, all of them a hop at a time, and leaves them in `next`. */
static bool spread_to(rh_paths *paths, const rh_waypoint *waypoint) {
    g_array_set_size(paths->ended, 0);
    while (paths->next->len > 0) {
        swap(&paths->front, &paths->next);
        g_array_set_size(paths->next, 0);
        for (guint i = 0; i < paths->front->len; i++) {
            portion here = g_array_index(paths->front, portion, i);
            if (rh_next_hops_have_reached(paths->steps, here.node, waypoint)) {
                g_array_append_val(paths->ended, here);
                continue;
            }
            const rh_next_hop *steps = NULL;
            size_t count = rh_next_hops_from_node(paths->steps, here.node, waypoint, &steps);
            if (count == 0)
                return false;
            divide(paths, here.part, steps, count);
        }
    }
    swap(&paths->ended, &paths->next);
    return true;
}

static bool spread(rh_paths *paths, const rh_journey *journey, bool ignores_groups) {
    rh_waypoint waypoints[2];
    int waypoint_count = list_waypoints(paths, journey, ignores_groups, waypoints);
    g_array_set_size(paths->parts, 0);
    g_array_set_size(paths->next, 0);
    add_part(paths, inner_link(paths->graph, journey->from.host), 1);
    if (is_torus(paths)) {
        g_array_append_vals(paths->next, &(portion){journey->from.host, 1}, 1);
    } else {
        const rh_next_hop *steps = NULL;
        size_t count = rh_next_hops_from_port(paths->steps, journey->from, waypoints, &steps);
        divide(paths, 1, steps, count);
    }
    return paths->next->len > 0 && spread_to(paths, &waypoints[0]) &&
           (waypoint_count == 1 || spread_to(paths, &waypoints[1]));
}

const GArray *rh_paths_spread(rh_paths *paths, const rh_journey *journey) {
    bool has_path =
        spread(paths, journey, false) || (has_way_round(paths, journey) && spread(paths, journey, true));
    return has_path ? paths->parts : NULL;
}

static bool try_ports(rh_paths *paths, rh_port *from, rh_port *to, uint32_t from_port, uint32_t to_port) {
    rh_port start = {from->host, from_port % paths->graph->ports[from->host]};
    rh_port end = {to->host, to_port % paths->graph->ports[to->host]};
    if (!rh_paths_walk_statically(paths, start, end, &paths->tried_route))
        return false;
    *from = start;
    *to = end;
    return true;
}

/* The sender's port on the receiver's rail comes first, as GPU libraries have it. */
bool rh_paths_connect(rh_paths *paths, rh_port *from, rh_port *to) {
    if (paths->is_whole || try_ports(paths, from, to, from->port, to->port) ||
        try_ports(paths, from, to, to->port, to->port))
        return true;
    for (uint32_t in = 0; in < paths->graph->ports[to->host]; in++) {
        for (uint32_t out = 0; out < paths->graph->ports[from->host]; out++) {
            if (try_ports(paths, from, to, from->port + out, to->port + in))
                return true;
        }
    }
    return false;
}
