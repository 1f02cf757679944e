#include "machine/next_hops.h"

#include <stdlib.h>
#include <string.h>

#define TABLE_BYTES ((size_t)512 << 20)
#define UNREACHABLE UINT32_MAX

/* A cable that is not removed, as seen from one end. */
typedef struct {
    uint32_t to, link;
    uint32_t tag; /* of a global cable, the group that it leads to; of any other, its host's port */
    uint32_t link_back;
} way;

/* A node's ways within its group come first, and then the global ones. A switch lists none to hosts. */
typedef struct {
    uint32_t first_way, first_global;
    uint32_t group, place; /* among the members of that group */
    bool leads_sideways;
} node_facts;

/* Goals that start from the same forwarder take turns at a table, and the signature tells them apart. */
typedef struct {
    uint64_t signature;
    uint32_t hops[];
} table;

struct rh_next_hops {
    const rh_graph *graph;
    uint32_t first_forwarder, forwarders;
    node_facts *nodes; /* and one more, which ends the last one's ways */
    way *ways;
    uint32_t *port_numbers; /* by way, for those of hosts */
    GPtrArray *members;     /* by group */
    const GArray *sides;    /* of a grid with no cable removed, or NULL */
    uint32_t *coordinates;  /* on that grid, by forwarder and dimension */
    /* For each forwarder the distances within its group, and then those in the whole graph. After them, for
     * each pair of groups, the distances in the one to its cables to the other. */
    table **tables;
    size_t table_count, table_bytes;
    uint32_t *queue;
    rh_next_hop *found;
};

static bool is_torus(const rh_next_hops *steps) {
    return steps->graph->sides->len > 0;
}

static int compare_ways(const void *one, const void *other) {
    const way *a = one;
    const way *b = other;
    return a->to != b->to ? (a->to > b->to) - (a->to < b->to) : (a->link > b->link) - (a->link < b->link);
}

/* Appends the node's global ways or its others at `end`, and returns the new end. */
static uint32_t list_ways(rh_next_hops *steps, uint32_t node, bool is_global, const bool *is_removed,
                          uint32_t end) {
    const rh_graph *graph = steps->graph;
    uint32_t first = end;
    for (uint32_t i = graph->first_arc[node]; i < graph->first_arc[node + 1]; i++) {
        rh_arc arc = graph->arcs[i];
        const rh_cable *cable = rh_graph_cable(graph, arc.cable);
        if (cable->is_global != is_global || arc.to < steps->first_forwarder ||
            (is_removed != NULL && is_removed[cable->links[0]]))
            continue;
        int side = cable->ends[0] != node;
        steps->ways[end++] =
            (way){arc.to, cable->links[side], is_global ? rh_graph_switch(graph, arc.to)->group : cable->port,
                  cable->links[!side]};
        if (!is_global && rh_graph_level(graph, arc.to) == rh_graph_level(graph, node))
            steps->nodes[node].leads_sideways = true;
    }
    qsort(steps->ways + first, end - first, sizeof(way), compare_ways);
    return end;
}

static void list_members(rh_next_hops *steps) {
    const rh_graph *graph = steps->graph;
    for (uint32_t group = 0; group < MAX(1, graph->groups); group++)
        g_ptr_array_add(steps->members, g_array_new(FALSE, FALSE, sizeof(uint32_t)));
    for (uint32_t node = steps->first_forwarder; node < rh_graph_nodes(graph); node++) {
        node_facts *facts = &steps->nodes[node];
        facts->group = graph->groups > 0 ? rh_graph_switch(graph, node)->group : 0;
        GArray *members = steps->members->pdata[facts->group];
        facts->place = members->len;
        g_array_append_val(members, node);
    }
}

/* Removed cables keep their numbers, so that the others' routes stay as they were. */
static void number_ports(rh_next_hops *steps) {
    const rh_graph *graph = steps->graph;
    uint32_t number = 0;
    steps->port_numbers = g_new0(uint32_t, steps->nodes[graph->hosts].first_way + 1);
    for (uint32_t i = graph->first_arc[graph->hosts]; i < graph->first_arc[rh_graph_nodes(graph)]; i++) {
        uint32_t host = graph->arcs[i].to;
        if (host >= graph->hosts)
            continue;
        for (uint32_t own = steps->nodes[host].first_way; own < steps->nodes[host + 1].first_way; own++) {
            if (steps->ways[own].link == rh_graph_cable(graph, graph->arcs[i].cable)->links[0])
                steps->port_numbers[own] = number;
        }
        number++;
    }
}

static void lay_out_grid(rh_next_hops *steps, const GArray *sides) {
    steps->sides = sides;
    steps->coordinates = g_new(uint32_t, (size_t)steps->forwarders * sides->len);
    uint32_t *coordinate = steps->coordinates;
    for (uint32_t forwarder = 0; forwarder < steps->forwarders; forwarder++) {
        for (uint32_t dimension = 0, rest = forwarder; dimension < sides->len; dimension++) {
            *coordinate++ = rest % g_array_index(sides, uint32_t, dimension);
            rest /= g_array_index(sides, uint32_t, dimension);
        }
    }
}

rh_next_hops *rh_next_hops_new(const rh_graph *graph, const bool *is_removed) {
    uint32_t nodes = rh_graph_nodes(graph);
    rh_next_hops *steps = g_new(rh_next_hops, 1);
    *steps = (rh_next_hops){graph, graph->sides->len > 0 ? 0 : graph->hosts,
                            .nodes = g_new0(node_facts, nodes + 1),
                            .ways = g_new(way, graph->first_arc[nodes] + 1),
                            .members = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref)};
    steps->forwarders = nodes - steps->first_forwarder;
    uint32_t end = 0;
    uint32_t most_arcs = 1;
    for (uint32_t node = 0; node < nodes; node++) {
        steps->nodes[node].first_way = end;
        steps->nodes[node].first_global = end = list_ways(steps, node, false, is_removed, end);
        end = list_ways(steps, node, true, is_removed, end);
        most_arcs = MAX(most_arcs, graph->first_arc[node + 1] - graph->first_arc[node]);
    }
    steps->nodes[nodes].first_way = end;
    list_members(steps);
    number_ports(steps);
    if (is_removed == NULL && (is_torus(steps) || graph->switch_sides->len > 0))
        lay_out_grid(steps, is_torus(steps) ? graph->sides : graph->switch_sides);
    steps->table_count = 2 * (size_t)steps->forwarders + (size_t)graph->groups * graph->groups;
    steps->tables = g_new0(table *, steps->table_count);
    steps->queue = g_new(uint32_t, steps->forwarders);
    steps->found = g_new(rh_next_hop, most_arcs);
    return steps;
}

static void drop_tables(rh_next_hops *steps) {
    for (size_t i = 0; i < steps->table_count; i++)
        g_clear_pointer(&steps->tables[i], g_free);
    steps->table_bytes = 0;
}

void rh_next_hops_free(rh_next_hops *steps) {
    drop_tables(steps);
    g_free(steps->nodes);
    g_free(steps->ways);
    g_free(steps->port_numbers);
    g_ptr_array_unref(steps->members);
    g_free(steps->coordinates);
    g_free(steps->tables);
    g_free(steps->queue);
    g_free(steps->found);
    g_free(steps);
}

static const way *first_way(const rh_next_hops *steps, uint32_t node) {
    return steps->ways + steps->nodes[node].first_way;
}

static const way *first_global(const rh_next_hops *steps, uint32_t node) {
    return steps->ways + steps->nodes[node].first_global;
}

static const way *first_way_of_port(const rh_next_hops *steps, rh_port port) {
    for (const way *each = first_way(steps, port.host); each < first_way(steps, port.host + 1); each++) {
        if (each->tag == port.port)
            return each;
    }
    return NULL;
}

uint32_t rh_next_hops_entrance(const rh_next_hops *steps, rh_port port) {
    if (is_torus(steps))
        return port.host;
    const way *first = first_way_of_port(steps, port);
    return first != NULL ? first->to : RH_NO_NODE;
}

uint32_t rh_next_hops_port_number(const rh_next_hops *steps, rh_port port) {
    const way *first = first_way_of_port(steps, port);
    return first == NULL || is_torus(steps) ? port.host : steps->port_numbers[first - steps->ways];
}

uint32_t rh_next_hops_group(const rh_next_hops *steps, uint32_t node) {
    return steps->nodes[node].group;
}

bool rh_next_hops_lead_sideways(const rh_next_hops *steps, uint32_t node) {
    return steps->nodes[node].leads_sideways;
}

const GArray *rh_next_hops_members(const rh_next_hops *steps, uint32_t group) {
    return steps->members->pdata[group];
}

bool rh_next_hops_have_reached(const rh_next_hops *steps, uint32_t node, const rh_waypoint *waypoint) {
    return waypoint->kind == RH_TO_GROUP ? steps->nodes[node].group == waypoint->target
                                         : node == waypoint->target;
}

/* The part of a route that one table guides. */
typedef struct {
    const rh_waypoint *waypoint;
    uint32_t end;        /* the forwarder, or the first of several; RH_NO_NODE if the leg ends at gateways */
    uint32_t group;      /* that it lies in, unless it is whole */
    uint32_t next_group; /* that the gateways lead to */
    bool is_whole;
    bool ends_at_port;
} leg;

static uint32_t place_in(const rh_next_hops *steps, const leg *part, uint32_t node) {
    return part->is_whole ? node - steps->first_forwarder : steps->nodes[node].place;
}

static const way *end_of_ways(const rh_next_hops *steps, const leg *part, uint32_t node) {
    return part->is_whole ? first_way(steps, node + 1) : first_global(steps, node);
}

static bool may_take(const rh_next_hops *steps, const rh_waypoint *waypoint, const way *next) {
    return steps->first_forwarder > 0 || next->tag == waypoint->port;
}

static bool is_gateway(const rh_next_hops *steps, uint32_t node, uint32_t group) {
    for (const way *each = first_global(steps, node); each < first_way(steps, node + 1); each++) {
        if (each->tag == group)
            return true;
    }
    return false;
}

/* Queues the forwarders at which the leg ends, and returns their number. */
static size_t queue_ends(rh_next_hops *steps, const leg *part) {
    size_t count = 0;
    if (part->end == RH_NO_NODE) {
        const GArray *members = rh_next_hops_members(steps, part->group);
        for (guint i = 0; i < members->len; i++) {
            if (is_gateway(steps, g_array_index(members, uint32_t, i), part->next_group))
                steps->queue[count++] = g_array_index(members, uint32_t, i);
        }
        return count;
    }
    steps->queue[count++] = part->end;
    uint32_t host = part->waypoint->target;
    for (const way *each = first_way(steps, host); part->ends_at_port && each < first_way(steps, host + 1);
         each++) {
        if (each->tag == part->waypoint->port && each->to != steps->queue[count - 1] &&
            (part->is_whole || steps->nodes[each->to].group == part->group))
            steps->queue[count++] = each->to;
    }
    return count;
}

/* A search by breadth, backwards from the ends. */
static table *make_table(rh_next_hops *steps, const leg *part, uint64_t signature) {
    size_t size = part->is_whole ? steps->forwarders : rh_next_hops_members(steps, part->group)->len;
    table *made = g_malloc(sizeof(table) + size * sizeof(uint32_t));
    steps->table_bytes += sizeof(table) + size * sizeof(uint32_t);
    made->signature = signature;
    memset(made->hops, 0xff, size * sizeof(uint32_t));
    size_t queued = queue_ends(steps, part);
    for (size_t i = 0; i < queued; i++)
        made->hops[place_in(steps, part, steps->queue[i])] = 0;
    for (size_t i = 0; i < queued && queued < size; i++) {
        uint32_t node = steps->queue[i];
        uint32_t further = made->hops[place_in(steps, part, node)] + 1;
        for (const way *each = first_way(steps, node), *end = end_of_ways(steps, part, node); each < end;
             each++) {
            uint32_t *hops = &made->hops[place_in(steps, part, each->to)];
            if (*hops == UNREACHABLE && may_take(steps, part->waypoint, each)) {
                *hops = further;
                steps->queue[queued++] = each->to;
            }
        }
    }
    return made;
}

static uint64_t signature_of(rh_next_hops *steps, const leg *part) {
    uint64_t signature = is_torus(steps) ? part->waypoint->port : 0;
    for (size_t i = part->ends_at_port ? queue_ends(steps, part) : 0; i-- > 1;)
        signature = (signature + steps->queue[i]) * UINT64_C(0x9E3779B97F4A7C15);
    return signature;
}

/* The distances last until the next call. */
static const uint32_t *distances(rh_next_hops *steps, const leg *part) {
    size_t slot = part->end != RH_NO_NODE ? 2 * (size_t)(part->end - steps->first_forwarder) + part->is_whole
                                          : 2 * (size_t)steps->forwarders +
                                                (size_t)part->group * steps->graph->groups + part->next_group;
    uint64_t signature = signature_of(steps, part);
    if (steps->tables[slot] == NULL || steps->tables[slot]->signature != signature) {
        if (steps->table_bytes > TABLE_BYTES)
            drop_tables(steps);
        g_free(steps->tables[slot]);
        steps->tables[slot] = make_table(steps, part, signature);
    }
    return steps->tables[slot]->hops;
}

bool rh_next_hops_join_all_ports(rh_next_hops *steps) {
    const rh_graph *graph = steps->graph;
    if (steps->sides != NULL || is_torus(steps) || steps->forwarders == 0)
        return steps->sides != NULL;
    const uint32_t *hops = distances(
        steps, &(leg){&(rh_waypoint){.kind = RH_TO_NODE}, steps->first_forwarder, .is_whole = true});
    for (uint32_t host = 0; host < graph->hosts; host++) {
        for (uint32_t port = 0; port < graph->ports[host]; port++) {
            uint32_t entrance = rh_next_hops_entrance(steps, (rh_port){host, port});
            if (entrance == RH_NO_NODE || hops[entrance - steps->first_forwarder] == UNREACHABLE)
                return false;
        }
    }
    return true;
}

/* False if the waypoint is a port without cables. */
static bool find_leg(const rh_next_hops *steps, uint32_t node, const rh_waypoint *waypoint, leg *part) {
    *part = (leg){waypoint, waypoint->target, steps->nodes[node].group, waypoint->target,
                  .is_whole = waypoint->ignores_groups || steps->graph->groups == 0};
    if (waypoint->kind == RH_TO_PORT)
        part->end = rh_next_hops_entrance(steps, (rh_port){waypoint->target, waypoint->port});
    if (part->end == RH_NO_NODE)
        return false;
    if (waypoint->kind != RH_TO_GROUP)
        part->next_group = steps->nodes[part->end].group;
    g_assert(waypoint->kind != RH_TO_GROUP || !part->is_whole);
    if (!part->is_whole && part->next_group != part->group)
        part->end = RH_NO_NODE;
    else
        part->ends_at_port = waypoint->kind == RH_TO_PORT && !is_torus(steps);
    return true;
}

static uint32_t grid_distance(const rh_next_hops *steps, uint32_t one, uint32_t other) {
    size_t dimensions = steps->sides->len;
    const uint32_t *a = steps->coordinates + (one - steps->first_forwarder) * dimensions;
    const uint32_t *b = steps->coordinates + (other - steps->first_forwarder) * dimensions;
    uint32_t hops = 0;
    for (size_t i = 0; i < dimensions; i++) {
        uint32_t apart = a[i] > b[i] ? a[i] - b[i] : b[i] - a[i];
        hops += steps->first_forwarder == 0 ? MIN(apart, g_array_index(steps->sides, uint32_t, i) - apart)
                                            : apart > 0;
    }
    return hops;
}

/* From the end of a leg: across to the next group, or down to the host. */
static size_t last_steps(rh_next_hops *steps, uint32_t node, const leg *part) {
    size_t count = 0;
    if (part->ends_at_port) {
        uint32_t host = part->waypoint->target;
        for (const way *each = first_way(steps, host); each < first_way(steps, host + 1); each++) {
            if (each->to == node && each->tag == part->waypoint->port)
                steps->found[count++] = (rh_next_hop){host, each->link_back};
        }
        return count;
    }
    for (const way *each = first_global(steps, node), *end = first_way(steps, node + 1); each < end; each++) {
        if (each->tag == part->next_group)
            steps->found[count++] = (rh_next_hop){each->to, each->link};
    }
    return count;
}

size_t rh_next_hops_from_node(rh_next_hops *steps, uint32_t node, const rh_waypoint *waypoint,
                              const rh_next_hop **found) {
    leg part;
    *found = steps->found;
    if (!find_leg(steps, node, waypoint, &part))
        return 0;
    const uint32_t *hops = steps->sides == NULL ? distances(steps, &part) : NULL;
    uint32_t left = hops != NULL ? hops[place_in(steps, &part, node)] : grid_distance(steps, node, part.end);
    if (left == 0)
        return last_steps(steps, node, &part);
    size_t count = 0;
    for (const way *each = first_way(steps, node), *end = end_of_ways(steps, &part, node); each < end;
         each++) {
        uint32_t then =
            hops != NULL ? hops[place_in(steps, &part, each->to)] : grid_distance(steps, each->to, part.end);
        if (then < left && may_take(steps, waypoint, each))
            steps->found[count++] = (rh_next_hop){each->to, each->link};
    }
    return count;
}

/* Of a port's cables to several switches, those from which the waypoint is nearest. */
static size_t keep_nearest(rh_next_hops *steps, size_t count, const rh_waypoint *waypoint) {
    leg part;
    if (!find_leg(steps, steps->found[0].to, waypoint, &part) || !part.is_whole)
        return count;
    const uint32_t *hops = distances(steps, &part);
    uint32_t least = UNREACHABLE;
    for (size_t i = 0; i < count; i++)
        least = MIN(least, hops[place_in(steps, &part, steps->found[i].to)]);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (hops[place_in(steps, &part, steps->found[i].to)] == least)
            steps->found[kept++] = steps->found[i];
    }
    return kept;
}

size_t rh_next_hops_from_port(rh_next_hops *steps, rh_port from, const rh_waypoint *waypoint,
                              const rh_next_hop **found) {
    g_assert(!is_torus(steps));
    size_t count = 0;
    *found = steps->found;
    for (const way *each = first_way(steps, from.host); each < first_way(steps, from.host + 1); each++) {
        if (each->tag == from.port)
            steps->found[count++] = (rh_next_hop){each->to, each->link};
    }
    return count > 1 ? keep_nearest(steps, count, waypoint) : count;
}
