#include "net/multipath_network.h"

#include "base/pool.h"
#include "net/adaptive.h"
#include "net/flow_network.h"
#include "net/link_queues.h"

enum {
    ROUTE_HASH_BITS = 16
};

typedef struct {
    rh_network interface;
    const rh_machine *machine;
    const rh_ports *ports;
    rh_flows *flows;
    rh_multipath multipath;
    rh_oblivious *oblivious;
    rh_adaptive *adaptive;  /* NULL unless the routing is that, and links are not bundled */
    rh_link_queues *queues; /* NULL if each message keeps to one path, or to bundles */
    rh_link_list path;
    GError **error;
    rh_size_factors factors;
    rh_aggregate **last_aggregates; /* by a hash of a route's links */
} multipath_network;

static multipath_network *own_state(const rh_network *interface) {
    return RH_CONTAINER_OF(interface, multipath_network, interface);
}

static size_t hash_of_links(const rh_multipath *multipath, uint32_t count) {
    uint64_t hash = 0;
    for (uint32_t i = 0; i < count; i++)
        hash = (hash + multipath->parts[i].link + 1) * UINT64_C(0x9E3779B97F4A7C15);
    return hash >> (64 - ROUTE_HASH_BITS);
}

static void start_flow(void *context, rh_net_transfer *transfer) {
    multipath_network *network = context;
    const rh_size_factors *factors =
        rh_factors_for(&network->factors, network->multipath.model, transfer->bytes);
    rh_route *route = rh_multipath_finish(&network->multipath, (double)transfer->bytes);
    rh_route_estimate(route, factors, transfer);
    rh_flow flow = rh_route_flow(route, factors, transfer);
    flow.last_alike = &network->last_aggregates[hash_of_links(&network->multipath, route->count)];
    rh_network_announce_flow(&network->interface, &flow, &transfer->arrival);
    if (network->queues != NULL && transfer->from != transfer->to)
        rh_link_queues_start(network->queues, flow, &transfer->arrival);
    else
        rh_flows_start(network->flows, &flow, &transfer->arrival);
}

/* Returns their number, or 0 after an error. */
static uint32_t cut_stripes(multipath_network *network, const rh_net_transfer *transfer, rh_stripe *stripes) {
    uint32_t count = rh_ports_stripes(network->ports, transfer);
    for (uint32_t i = 0; i < count; i++) {
        rh_stripe *stripe = &stripes[i];
        *stripe = (rh_stripe){transfer, .part = 1.0 / count};
        rh_ports_of_stripe(network->ports, transfer, i, &stripe->from, &stripe->to);
        if (network->multipath.bundles == NULL &&
            !rh_machine_connect(network->machine, &stripe->from, &stripe->to, network->error))
            return 0;
    }
    return count;
}

static void start_within_host(multipath_network *network, rh_net_transfer *transfer) {
    rh_port port = {(uint32_t)transfer->from, 0};
    if (!rh_machine_route_ports(network->machine, port, port, &network->path, network->error))
        return;
    const rh_bundles *bundles = network->multipath.bundles;
    for (const uint32_t *link = network->path.links; link < network->path.links + network->path.count; link++)
        rh_multipath_add_link(&network->multipath, bundles != NULL ? rh_bundle_of(bundles, *link) : *link, 1);
    start_flow(network, transfer);
}

static void start(rh_network *interface, rh_net_transfer *transfer) {
    multipath_network *network = own_state(interface);
    if (*network->error != NULL)
        return;
    if (transfer->from == transfer->to) {
        start_within_host(network, transfer);
        return;
    }
    rh_stripe stripes[RH_MAX_PORTS];
    uint32_t count = cut_stripes(network, transfer, stripes);
    if (count == 0)
        return;
    if (network->adaptive != NULL) {
        rh_adaptive_add(network->adaptive, transfer, stripes, count);
        return;
    }
    for (uint32_t i = 0; i < count; i++)
        rh_oblivious_route(network->oblivious, rh_machine_routing(network->machine), &stripes[i]);
    start_flow(network, transfer);
}

static void settle(rh_network *interface) {
    multipath_network *network = own_state(interface);
    if (network->adaptive != NULL && rh_adaptive_is_busy(network->adaptive))
        rh_adaptive_start_all(network->adaptive, start_flow, network);
    if (network->queues != NULL)
        rh_link_queues_settle(network->queues);
    rh_flows_reschedule(network->flows);
}

static bool is_busy(const rh_network *interface) {
    const multipath_network *network = own_state(interface);
    return rh_flows_in_progress(network->flows) > 0 ||
           (network->queues != NULL && rh_link_queues_are_busy(network->queues)) ||
           (network->adaptive != NULL && rh_adaptive_is_busy(network->adaptive));
}

static void cut_short(rh_network *interface, rh_progress_visitor *visit, void *context) {
    if (own_state(interface)->queues != NULL)
        rh_link_queues_cut_short(own_state(interface)->queues, visit, context);
    else
        rh_flows_cut_short(interface->flows, true, visit, context);
}

static void visit_loads(rh_network *interface, rh_load_visitor *visit, void *context) {
    cut_short(interface, NULL, NULL);
    rh_multipath_visit_loads(&own_state(interface)->multipath, visit, context);
}

static void check(const rh_network *interface) {
    g_assert(own_state(interface)->multipath.count == 0);
    rh_flows_check(own_state(interface)->flows);
}

static rh_link *shared_link(rh_network *interface, const rh_hop *hop) {
    rh_multipath *multipath = &own_state(interface)->multipath;
    uint32_t link = multipath->bundles != NULL ? rh_bundle_of(multipath->bundles, hop->link) : hop->link;
    return rh_multipath_link(multipath, link)->shared;
}

static bool is_slow_to_share(const rh_network *interface) {
    return rh_flows_are_slow_to_share(interface->flows);
}

static void free_network(rh_network *interface) {
    multipath_network *network = own_state(interface);
    g_clear_pointer(&network->adaptive, rh_adaptive_free);
    g_clear_pointer(&network->queues, rh_link_queues_free);
    rh_oblivious_free(network->oblivious);
    rh_multipath_clear(&network->multipath);
    rh_flows_free(network->flows);
    g_free(network->path.links);
    g_free(network->last_aggregates);
    g_free(network);
}

rh_network *rh_network_of_machine(const rh_net_model *model, const rh_machine *machine, const rh_ports *ports,
                                  rh_event_queue *event_queue, GError **error) {
    rh_routing routing = rh_machine_routing(machine);
    if (routing == RH_ROUTING_STATIC && !rh_machine_has_several_ports(machine))
        return rh_flow_network_new(model, rh_machine_router(machine), event_queue, error);
    multipath_network *network = g_new(multipath_network, 1);
    *network = (multipath_network){{false, start, settle, is_busy, visit_loads, check, free_network, NULL,
                                    shared_link, is_slow_to_share, .cut_short = cut_short},
                                   machine,
                                   ports,
                                   rh_flows_new(event_queue, model->precision),
                                   .error = error,
                                   .last_aggregates = g_new0(rh_aggregate *, 1 << ROUTE_HASH_BITS)};
    network->interface.flows = network->flows;
    /* In an even tree no choice of paths beats spraying, so adaptive routing comes to that, as does
     * Valiant's. */
    bool keeps_one_path = routing == RH_ROUTING_STATIC || routing == RH_ROUTING_ECMP;
    rh_bundles *bundles = keeps_one_path ? NULL : rh_bundles_new(machine);
    rh_multipath_init(&network->multipath, machine, model, rh_flows_sharing(network->flows), bundles);
    network->oblivious = rh_oblivious_new(&network->multipath);
    if (routing == RH_ROUTING_ADAPTIVE && bundles == NULL)
        network->adaptive = rh_adaptive_new(&network->multipath, event_queue);
    if (!keeps_one_path && bundles == NULL)
        network->queues = rh_link_queues_new(&network->multipath, network->flows, event_queue);
    return &network->interface;
}
