/* What the simulator asks of a network model. A new model is a file that fills in this table. */
#ifndef RH_NET_NETWORK_H
#define RH_NET_NETWORK_H

#include "base/event_queue.h"
#include "machine/machine.h"
#include "net/flows.h"

typedef enum {
    RH_EAGER,       /* the data leaves at once, and the sender goes on */
    RH_DETACHED,    /* the sender goes on, but the data leaves only when the receive is posted */
    RH_RENDEZVOUS,  /* the sender waits, and the data leaves when the receive is posted */
    RH_SYNCHRONOUS, /* the same, because the program asks for it */
    RH_ONE_SIDED,   /* the data leaves at once, and no receive takes it */
} rh_protocol;

static inline bool rh_protocol_frees_sender(rh_protocol protocol) {
    return protocol == RH_EAGER || protocol == RH_DETACHED;
}

/* A message, as the models of hosts and of networks see it. */
typedef struct {
    int sender, receiver; /* world ranks */
    uint64_t bytes;       /* without the envelope */
    double posted_at;
    float working_set; /* the bytes that each side's call works on, which may or may not fit its cache */
    rh_protocol protocol : 8;
    uint8_t cpu, nic;         /* that a graph names; otherwise 0 */
    bool is_reply : 1;        /* of a one-sided access: from its target to its origin */
    bool is_cold : 1;         /* one of its ranks has talked to a third since the two last met */
    bool leaves_at_once : 1;  /* whatever its protocol, the data does not wait for the receive */
    bool ends_on_arrival : 1; /* nor does the sender */
} rh_sending;

/* What a transfer would take with the network to itself. */
typedef struct {
    double latency, sending;
    double bandwidth; /* of its route, without the factor for its size */
} rh_lone_times;

/* A message on its way from one host to another. The caller owns it, and keeps it until `arrival` fires. */
typedef struct {
    rh_event arrival;
    rh_sending message;
    int from, to;
    uint64_t bytes; /* with the envelope */
    double waited;  /* seconds behind earlier messages of its connection, which count towards its latency */

    /* A model that knows these fills them in before the arrival. */
    rh_lone_times lone;
    double added_latency; /* by its protocol and its hosts, beyond the route's */
    double queued;        /* seconds that it waited for a port's message rate */
    bool is_copy;         /* it moves through a host's memory, and not over links */
} rh_net_transfer;

/* Once those are filled in: the seconds until its bytes begin to move. */
static inline double rh_transfer_delay(const rh_net_transfer *transfer) {
    return transfer->queued + MAX(0, transfer->lone.latency + transfer->added_latency - transfer->waited);
}

typedef void rh_load_visitor(uint32_t link, double bytes, void *context);

typedef struct rh_network rh_network;

/* A model reports a failure, such as a missing route, in the error that it was made with. */
struct rh_network {
    /* Whether SimGrid's own models do the work, so that its clock has to stop at every event. */
    bool runs_in_engine;

    void (*start)(rh_network *network, rh_net_transfer *transfer);

    /* Called once for each instant, after its events: schedules what the new transfers lead to. */
    void (*settle)(rh_network *network);

    /* Whether a transfer is under way that neither the event queue nor the engine may know of. */
    bool (*is_busy)(const rh_network *network);

    /* After the run: visits each link that has carried anything, by its number in the machine. */
    void (*visit_loads)(rh_network *network, rh_load_visitor *visit, void *context);

    /* After `settle`: aborts if the model's state is not consistent. */
    void (*check)(const rh_network *network);

    void (*free)(rh_network *network);

    /* For flows that are no messages, such as those of I/O: the model's flows, and what they share for one of
     * the machine's links. Both are NULL in a model that has no flows of its own. */
    rh_flows *flows;
    rh_link *(*shared_link)(rh_network *network, const rh_hop *hop);

    /* As rh_flows_are_slow_to_share, of all the model's flows. NULL in a model that has none. */
    bool (*is_slow_to_share)(const rh_network *network);

    /* As rh_flows_cut_short, after `settle`. NULL in a model whose transfers cannot be started again. */
    void (*cut_short)(rh_network *network, rh_progress_visitor *visit, void *context);

    /* The owner may set this, to see each flow before it starts, and to change it. */
    void (*on_flow)(void *context, rh_flow *flow, rh_event *arrival);
    void *flow_context;
};

static inline void rh_network_announce_flow(const rh_network *network, rh_flow *flow, rh_event *arrival) {
    if (G_UNLIKELY(network->on_flow != NULL))
        network->on_flow(network->flow_context, flow, arrival);
}

#endif
