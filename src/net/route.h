/* What a flow between two hosts loads and waits for. */
#ifndef RH_NET_ROUTE_H
#define RH_NET_ROUTE_H

#include "net/flows.h"
#include "net/model.h"
#include "net/network.h"

#include <math.h>

/* The load that a flow's acknowledgements put on the way back. */
#define RH_CROSS_TRAFFIC_WEIGHT 0.05

typedef struct {
    double latency;
    double penalty; /* a flow's share is its level divided by this */
    double cap;     /* on its share */
    double lone_share;
    double bytes; /* that its user has sent */
    rh_aggregate *last_aggregate;
    bool has_links; /* false for a route that is only a delay */
    uint32_t count; /* of links, each named once */
    rh_flow_link links[];
} rh_route;

static inline double rh_path_penalty(const rh_net_model *model, const rh_path *path) {
    double penalty = path->latency;
    for (size_t i = 0; i < path->count; i++)
        penalty += model->weight_s / path->hops[i].bandwidth;
    return penalty;
}

/* The rate at which TCP's window is sent once in each round trip. */
static inline double rh_tcp_cap(const rh_net_model *model, double latency) {
    return model->tcp_gamma > 0 && latency > 0 ? model->tcp_gamma / (2 * latency) : INFINITY;
}

/* The share of a flow that has its links to itself. */
static inline double rh_lone_share(const rh_flow_link *links, uint32_t count, double cap) {
    for (const rh_flow_link *use = links; use < links + count; use++)
        cap = MIN(cap, use->link->capacity / use->weight);
    return cap;
}

/* The model's factors for one size. Messages come in runs of one size, so the last are kept. */
typedef struct {
    bool is_set;
    uint64_t bytes;
    double latency, bandwidth;
} rh_size_factors;

static inline const rh_size_factors *rh_factors_for(rh_size_factors *last, const rh_net_model *model,
                                                    uint64_t bytes) {
    if (!last->is_set || last->bytes != bytes)
        *last = (rh_size_factors){true, bytes, rh_size_table_factor(&model->latency_factor, (double)bytes),
                                  rh_size_table_factor(&model->bandwidth_factor, (double)bytes)};
    return last;
}

/* Fills in what the transfer would take alone. */
static inline void rh_route_estimate(const rh_route *route, const rh_size_factors *factors,
                                     rh_net_transfer *transfer) {
    transfer->lone = (rh_lone_times){route->latency * factors->latency,
                                     (double)transfer->bytes / (route->lone_share * factors->bandwidth),
                                     route->lone_share};
}

/* After the estimate, for a route that has links. */
static inline rh_flow rh_route_flow(rh_route *route, const rh_size_factors *factors,
                                    const rh_net_transfer *transfer) {
    /* SimGrid applies a route's penalty when the latency ends, so a flow without one keeps the default. */
    double penalty = transfer->lone.latency > 0 ? route->penalty : 1;
    return (rh_flow){route->links,      route->count, (double)transfer->bytes, rh_transfer_delay(transfer),
                     route->lone_share, penalty,      factors->bandwidth,      &route->last_aggregate};
}

#endif
