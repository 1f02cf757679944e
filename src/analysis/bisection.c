/* The upper bound is the narrowest of a few natural cuts. A lower bound is a rate at which every host of one
 * half can send to the other half, whichever the halves are; each shape has its own argument for one. */
#include "analysis/bisection.h"

#include "analysis/cable_levels.h"
#include "analysis/min_cut.h"
#include "base/arrays.h"
#include "base/ordering.h"
#include "machine/cluster.h"

#include <math.h>
#include <stdlib.h>

enum {
    MOST_GROUPS = 2048
};

static const double ROUNDING = 1e-9;

typedef struct {
    const rh_graph *graph;
    double *bandwidths; /* by cable and end */
    double half;        /* of the hosts, rounded down */
} network;

static double both_ways(const network *net, uint32_t cable) {
    return fmin(net->bandwidths[2 * (size_t)cable], net->bandwidths[2 * (size_t)cable + 1]);
}

static bool leads_up(const rh_graph *graph, uint32_t node, const rh_arc *arc) {
    return rh_graph_level(graph, arc->to) > rh_graph_level(graph, node);
}

static int by_level(const void *a, const void *b, void *graph) {
    return (int)rh_graph_level(graph, *(const uint32_t *)a) -
           (int)rh_graph_level(graph, *(const uint32_t *)b);
}

static double bandwidth_upwards(const network *net, uint32_t node, uint32_t arc) {
    const rh_arc *step = &net->graph->arcs[arc];
    return leads_up(net->graph, node, step) ? both_ways(net, step->cable) : 0;
}

/* A tree. Each node spreads what it sends over its cables upwards, by their bandwidth. If that gives each top
 * switch the same share of every host's traffic, then any traffic can come down as it went up. To compare the
 * shares, each top switch gets a random mark, and each node the mean of those above it. */
static double bound_of_tree(const network *net) {
    const rh_graph *graph = net->graph;
    uint32_t nodes = rh_graph_nodes(graph);
    g_autofree uint32_t *order = rh_new_zeroed(uint32_t, nodes);
    g_autofree double *upwards = rh_new_zeroed(double, nodes);
    g_autofree double *senders = rh_new_zeroed(double, nodes);
    g_autofree double *marks = rh_new_zeroed(double, nodes);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (uint32_t node = 0; node < nodes; node++) {
        order[node] = node;
        senders[node] = node < graph->hosts;
        for (uint32_t arc = graph->first_arc[node]; arc < graph->first_arc[node + 1]; arc++)
            upwards[node] += bandwidth_upwards(net, node, arc);
        marks[node] = upwards[node] > 0 ? 0 : g_rand_double(random);
    }
    qsort_r(order + graph->hosts, nodes - graph->hosts, sizeof *order, by_level, (void *)graph);
    double rate = INFINITY;
    for (uint32_t i = 0; i < 2 * nodes; i++) {
        bool climbs = i < nodes;
        uint32_t node = order[climbs ? i : 2 * nodes - 1 - i];
        for (uint32_t arc = graph->first_arc[node]; upwards[node] > 0 && arc < graph->first_arc[node + 1];
             arc++) {
            const rh_arc *step = &graph->arcs[arc];
            double share = bandwidth_upwards(net, node, arc) / upwards[node];
            if (climbs)
                senders[step->to] += share * senders[node];
            else
                marks[node] += share * marks[step->to];
        }
        if (upwards[node] > 0 && senders[node] > 0)
            rate = fmin(rate, upwards[node] / senders[node]);
    }
    for (uint32_t host = 0; host < graph->hosts; host++) {
        if (fabs(marks[host] - marks[0]) > ROUNDING / 1000)
            return 0;
    }
    return net->half * rate;
}

/* For switches that all have as many hosts' cables: what half of the hosts send over the narrowest of those.
 * Otherwise 0. */
static double bound_of_ports(const network *net) {
    const rh_graph *graph = net->graph;
    g_autofree uint32_t *counts = rh_new_zeroed(uint32_t, graph->switches->len);
    double narrowest = INFINITY;
    for (uint32_t arc = 0; arc < graph->first_arc[graph->hosts]; arc++) {
        counts[graph->arcs[arc].to - graph->hosts]++;
        narrowest = fmin(narrowest, both_ways(net, graph->arcs[arc].cable));
    }
    for (guint i = 0; i < graph->switches->len; i++) {
        if (counts[i] != counts[0])
            return 0;
    }
    return net->half * narrowest * graph->first_arc[1];
}

/* The share of all ordered pairs of hosts that lead from one half to the other: about a quarter. */
static double share_across(const network *net) {
    double hosts = net->graph->hosts;
    return net->half * (hosts - net->half) / (hosts * hosts);
}

/* A torus or a HyperX. Traffic between all pairs loads a dimension's cables evenly, for a known mean
 * distance. That gives 2N/k cables for a torus whose longest side k is even, and a quarter of k for each
 * switch of a HyperX. */
static double bound_of_grid(const network *net) {
    const rh_graph *graph = net->graph;
    double narrowest[RH_MAX_DIMENSIONS] = {0};
    double cables[RH_MAX_DIMENSIONS] = {0};
    for (guint cable = 0; cable < graph->cables->len; cable++) {
        int dimension = rh_cable_dimension(graph, rh_graph_cable(graph, cable));
        if (dimension >= 0)
            narrowest[dimension] =
                fmin(cables[dimension]++ > 0 ? narrowest[dimension] : INFINITY, both_ways(net, cable));
    }
    bool is_torus = graph->sides->len > 0;
    double bound = is_torus ? INFINITY : bound_of_ports(net);
    for (guint dimension = 0; dimension < rh_grid_sides(graph)->len; dimension++) {
        double side = g_array_index(rh_grid_sides(graph), uint32_t, dimension);
        double distance = (is_torus ? floor(side * side / 4) : side - 1) / side;
        if (side > 1)
            bound = fmin(bound, share_across(net) * 2 * cables[dimension] * narrowest[dimension] / distance);
    }
    return bound;
}

/* A dragonfly whose groups each join all of their `size` routers, under minimal routes between all pairs of
 * routers. Two groups' cables carry size^2 such routes. A cable within a group carries its own, and those
 * that leave or enter the group by the global cables at its two ends. */
static double bound_of_dragonfly(const network *net) {
    const rh_graph *graph = net->graph;
    size_t groups = graph->groups;
    double routers = graph->switches->len;
    double size = routers / (double)groups;
    g_autofree double *between = rh_new_zeroed(double, groups *groups);
    g_autofree double *global_at = rh_new_zeroed(double, rh_graph_nodes(graph));
    double local_pairs = 0;
    double local = INFINITY;
    double most_global = 0;
    for (guint i = 0; i < graph->cables->len; i++) {
        const rh_cable *cable = rh_graph_cable(graph, i);
        for (int end = 0; end < 2 && cable->is_global; end++) {
            between[rh_graph_switch(graph, cable->ends[end])->group * groups +
                    rh_graph_switch(graph, cable->ends[!end])->group] += both_ways(net, i);
            most_global = fmax(most_global, global_at[cable->ends[end]] += both_ways(net, i));
        }
        if (!cable->is_global && cable->ends[0] >= graph->hosts) {
            local_pairs += cable->parallel == 0;
            local = fmin(local, both_ways(net, i));
        }
    }
    double global = INFINITY;
    for (size_t pair = 0; pair < groups * groups; pair++)
        global = pair / groups != pair % groups ? fmin(global, between[pair]) : global;
    if (global == 0 || local_pairs != routers * (size - 1) / 2)
        return 0;
    double rate = fmin(global / (size * size), local / (1 + 2 * size * most_global / global));
    return fmin(bound_of_ports(net), share_across(net) * routers * routers * rate);
}

static double lower_bound(const network *net) {
    if (rh_grid_sides(net->graph)->len > 0)
        return bound_of_grid(net);
    if (net->graph->groups > 0)
        return net->graph->groups <= MOST_GROUPS ? bound_of_dragonfly(net) : 0;
    return bound_of_tree(net);
}

/* Halves each run of `period` hosts. With the period of a dimension, that cuts across it. */
static double cut_by_period(const network *net, uint32_t period) {
    uint32_t hosts = net->graph->hosts;
    g_autofree bool *is_sender = rh_new_zeroed(bool, hosts);
    for (uint32_t offset = 0, taken = 0; taken < hosts / 2; offset++) {
        for (uint32_t host = offset; host < hosts && taken < hosts / 2; host += period, taken++)
            is_sender[host] = true;
    }
    return rh_min_cut(net->graph, net->bandwidths, is_sender);
}

/* Cuts off the half that is nearest to the first host, for a fabric whose names do not follow its cables. */
static double cut_by_distance(const network *net) {
    const rh_graph *graph = net->graph;
    g_autofree bool *is_reached = rh_new_zeroed(bool, rh_graph_nodes(graph));
    g_autofree uint32_t *queue = rh_new_zeroed(uint32_t, rh_graph_nodes(graph));
    uint32_t taken = 1;
    is_reached[0] = true;
    for (size_t i = 0, end = 1; i < end && taken < graph->hosts / 2; i++) {
        for (uint32_t arc = graph->first_arc[queue[i]]; arc < graph->first_arc[queue[i] + 1]; arc++) {
            uint32_t to = graph->arcs[arc].to;
            if (is_reached[to] || (to < graph->hosts && taken == graph->hosts / 2))
                continue;
            is_reached[to] = true;
            taken += to < graph->hosts;
            queue[end++] = to;
        }
    }
    return taken == graph->hosts / 2 ? rh_min_cut(graph, net->bandwidths, is_reached) : INFINITY;
}

static bool meets(double least, double most) {
    return most <= least * (1 + ROUNDING);
}

static double upper_bound(const network *net, double least) {
    const rh_graph *graph = net->graph;
    double most = cut_by_period(net, graph->hosts);
    uint32_t period = graph->hosts;
    for (guint dimension = rh_grid_sides(graph)->len; dimension-- > 1 && !meets(least, most);) {
        period /= g_array_index(rh_grid_sides(graph), uint32_t, dimension);
        most = fmin(most, cut_by_period(net, MAX(1, period)));
    }
    if (graph->groups > 0 && !meets(least, most))
        most = fmin(most, cut_by_period(net, MAX(1, graph->hosts / graph->groups)));
    return meets(least, most) ? most : fmin(most, cut_by_distance(net));
}

/* Of the half whose cables are the narrowest. */
static double injection_of_half(const network *net) {
    const rh_graph *graph = net->graph;
    g_autofree double *sends = rh_new_zeroed(double, graph->hosts);
    for (uint32_t host = 0; host < graph->hosts; host++) {
        for (uint32_t arc = graph->first_arc[host]; arc < graph->first_arc[host + 1]; arc++)
            sends[host] += both_ways(net, graph->arcs[arc].cable);
    }
    qsort(sends, graph->hosts, sizeof *sends, rh_order_doubles);
    double sum = 0;
    for (uint32_t host = 0; host < graph->hosts / 2; host++)
        sum += sends[host];
    return sum;
}

rh_bisection rh_find_bisection(const rh_machine *machine) {
    const rh_graph *graph = rh_machine_graph(machine);
    if (graph->hosts < 2)
        return (rh_bisection){0};
    g_autofree double *bandwidths = rh_new_zeroed(double, 2 * (size_t)graph->cables->len + 1);
    for (guint i = 0; i < 2 * graph->cables->len; i++)
        bandwidths[i] = rh_cable_bandwidth(machine, rh_graph_cable(graph, i / 2), (int)(i % 2));
    network net = {graph, bandwidths, floor(graph->hosts / 2.0)};
    rh_bisection found = {.least = lower_bound(&net), .full = injection_of_half(&net)};
    found.most =
        meets(found.least, found.full) ? found.full : fmin(found.full, upper_bound(&net, found.least));
    if (graph->backbone != RH_NO_LINK) {
        rh_hop backbone = rh_machine_hop(machine, graph->backbone);
        found.most = fmin(found.most, backbone.bandwidth * (backbone.is_fatpipe ? net.half : 1));
    }
    found.least = meets(found.least, found.most) ? found.most : found.least;
    return found;
}
