#include "net/multipath.h"

void rh_multipath_init(rh_multipath *multipath, const rh_machine *machine, const rh_net_model *model,
                       rh_sharing *sharing, rh_bundles *bundles) {
    *multipath = (rh_multipath){machine, model, sharing, bundles,
                                .links = g_new0(rh_link_state, rh_machine_link_count(machine))};
}

void rh_multipath_clear(rh_multipath *multipath) {
    g_clear_pointer(&multipath->bundles, rh_bundles_free);
    g_free(multipath->links);
    g_free(multipath->parts);
    g_free(multipath->route);
}

void rh_multipath_meet_link(rh_multipath *multipath, uint32_t link) {
    const rh_graph *graph = rh_machine_graph(multipath->machine);
    rh_hop hop = rh_machine_hop(multipath->machine, link);
    uint32_t size = multipath->bundles != NULL ? rh_bundle_size(multipath->bundles, link) : 1;
    multipath->links[link] =
        (rh_link_state){rh_sharing_add_link(multipath->sharing, size * hop.bandwidth, hop.is_fatpipe),
                        1 / hop.bandwidth, rh_machine_link_delay(multipath->machine, link),
                        .is_inner = rh_machine_link_joins_switches(multipath->machine, link) ||
                                    (graph->sides->len > 0 && rh_graph_cable_of(graph, link) != NULL)};
    rh_link_set_number(multipath->links[link].shared, link);
}

void rh_multipath_add_link(rh_multipath *multipath, uint32_t link, double part) {
    rh_link_state *state = rh_multipath_link(multipath, link);
    if (state->place < multipath->count && multipath->parts[state->place].link == link) {
        double *known = &multipath->parts[state->place].part;
        *known += part;
        return;
    }
    if (multipath->count == multipath->room) {
        multipath->room = 2 * multipath->room + 16;
        multipath->parts = g_renew(rh_link_part, multipath->parts, multipath->room);
        multipath->route =
            g_realloc(multipath->route, sizeof(rh_route) + multipath->room * sizeof(rh_flow_link));
    }
    state->place = multipath->count++;
    multipath->parts[state->place] = (rh_link_part){link, part};
}

void rh_multipath_add_path(rh_multipath *multipath, const rh_link_list *path, double part) {
    for (size_t i = 0; i < path->count; i++)
        rh_multipath_add_link(multipath, path->links[i], part);
}

/* Acknowledgements come back over the cables that the message took. */
static void add_way_back(rh_multipath *multipath) {
    const rh_graph *graph = rh_machine_graph(multipath->machine);
    for (uint32_t i = 0, count = multipath->count; i < count; i++) {
        uint32_t link = multipath->parts[i].link;
        const rh_cable *cable = rh_graph_cable_of(graph, link);
        if (!multipath->links[link].shared->is_fatpipe)
            rh_multipath_add_link(multipath, cable != NULL ? cable->links[link == cable->links[0]] : link,
                                  RH_CROSS_TRAFFIC_WEIGHT * multipath->route->links[i].weight);
    }
}

rh_route *rh_multipath_finish(rh_multipath *multipath, double bytes) {
    const rh_net_model *model = multipath->model;
    g_assert(multipath->count > 0);
    double latency = 0;
    double seconds_per_byte = 0;
    for (uint32_t i = 0; i < multipath->count; i++) {
        double part = multipath->route->links[i].weight = multipath->parts[i].part;
        const rh_link_state *state = &multipath->links[multipath->parts[i].link];
        latency += part * state->delay;
        seconds_per_byte += part * state->seconds_per_byte;
        state->shared->carried += part * bytes;
    }
    if (model->cross_traffic)
        add_way_back(multipath);
    double cap = rh_tcp_cap(model, latency);
    rh_route *route = multipath->route;
    *route = (rh_route){
        latency, latency + model->weight_s * seconds_per_byte, cap, cap, bytes, NULL, true, multipath->count};
    for (uint32_t i = 0; i < multipath->count; i++) {
        rh_link_part each = multipath->parts[i];
        route->links[i] = (rh_flow_link){multipath->links[each.link].shared, each.part};
    }
    route->lone_share = rh_lone_share(route->links, route->count, cap);
    multipath->count = 0;
    return route;
}

void rh_multipath_visit_loads(const rh_multipath *multipath, rh_load_visitor *visit, void *context) {
    const rh_bundles *bundles = multipath->bundles;
    for (uint32_t link = 0; link < rh_machine_link_count(multipath->machine); link++) {
        const rh_link *shared = multipath->links[bundles != NULL ? rh_bundle_of(bundles, link) : link].shared;
        if (shared != NULL && shared->carried > 0)
            visit(link, shared->carried / (bundles != NULL ? rh_bundle_size(bundles, link) : 1), context);
    }
}
