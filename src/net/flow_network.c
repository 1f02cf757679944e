#include "net/flow_network.h"

#include "base/pool.h"
#include "net/routes.h"

/* Transfers start in batches, so that their routes are fetched from memory at the same time. */
enum {
    BATCH_SIZE = 16
};

typedef struct {
    rh_network interface;
    rh_event_queue *event_queue;
    rh_flows *flows;
    rh_routes *routes;
    GError **error;
    size_t batched;
    rh_net_transfer *batch[BATCH_SIZE];
} flow_network;

static flow_network *own_state(const rh_network *interface) {
    return RH_CONTAINER_OF(interface, flow_network, interface);
}

static void start_flow(flow_network *network, rh_net_transfer *transfer) {
    rh_route *route = rh_routes_estimate(network->routes, transfer, network->error);
    if (route == NULL)
        return;
    if (!route->has_links) {
        rh_event_queue_after(network->event_queue, &transfer->arrival, MAX(0, rh_transfer_delay(transfer)));
        return;
    }
    rh_flow flow = rh_route_flow(route, rh_routes_last_factors(network->routes), transfer);
    rh_network_announce_flow(&network->interface, &flow, &transfer->arrival);
    rh_flows_start(network->flows, &flow, &transfer->arrival);
}

static void start_batch(flow_network *network) {
    for (size_t i = 0; i < network->batched && network->batched > 1; i++)
        rh_routes_prefetch(network->routes, network->batch[i]->from, network->batch[i]->to, true);
    for (size_t i = 0; i < network->batched && *network->error == NULL; i++)
        start_flow(network, network->batch[i]);
    network->batched = 0;
}

static void start(rh_network *interface, rh_net_transfer *transfer) {
    flow_network *network = own_state(interface);
    network->batch[network->batched++] = transfer;
    rh_routes_prefetch(network->routes, transfer->from, transfer->to, false);
    if (network->batched == BATCH_SIZE)
        start_batch(network);
}

static void settle(rh_network *interface) {
    start_batch(own_state(interface));
    rh_flows_reschedule(own_state(interface)->flows);
}

static bool is_busy(const rh_network *interface) {
    return own_state(interface)->batched > 0 || rh_flows_in_progress(own_state(interface)->flows) > 0;
}

static void cut_short(rh_network *interface, rh_progress_visitor *visit, void *context) {
    rh_flows_cut_short(interface->flows, false, visit, context);
}

static void visit_loads(rh_network *interface, rh_load_visitor *visit, void *context) {
    cut_short(interface, NULL, NULL);
    rh_routes_visit_loads(own_state(interface)->routes, visit, context);
}

static void check(const rh_network *interface) {
    g_assert(own_state(interface)->batched == 0);
    rh_flows_check(own_state(interface)->flows);
}

static rh_link *shared_link(rh_network *interface, const rh_hop *hop) {
    return rh_routes_link(own_state(interface)->routes, hop);
}

static bool is_slow_to_share(const rh_network *interface) {
    return rh_flows_are_slow_to_share(interface->flows);
}

static void free_network(rh_network *interface) {
    rh_routes_free(own_state(interface)->routes);
    rh_flows_free(own_state(interface)->flows);
    g_free(own_state(interface));
}

rh_network *rh_flow_network_new(const rh_net_model *model, rh_router router, rh_event_queue *event_queue,
                                GError **error) {
    flow_network *network = g_new(flow_network, 1);
    *network = (flow_network){
        .interface = {false, start, settle, is_busy, visit_loads, check, free_network, NULL, shared_link,
                      is_slow_to_share, .cut_short = cut_short},
        .event_queue = event_queue,
        .flows = rh_flows_new(event_queue, model->precision),
        .error = error,
    };
    network->interface.flows = network->flows;
    network->routes = rh_routes_new(model, router, rh_flows_sharing(network->flows), RH_ROUTE_CACHE_BYTES);
    return &network->interface;
}
