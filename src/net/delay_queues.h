/* Flows that wait for their delay. Those with the same delay end their wait in order, so only the first of
 * them needs a place in the event queue. Private to this folder. */
#ifndef RH_NET_DELAY_QUEUES_H
#define RH_NET_DELAY_QUEUES_H

#include "base/pool.h"
#include "net/flow_order.h"

#include <sys/queue.h>

enum {
    RH_DELAY_HASH_BITS = 7
};

typedef struct {
    rh_event_queue *event_queue;
    void (*begin)(rh_single_flow *flow);
    rh_pool pool;
    LIST_HEAD(, rh_delay_queue) in_use;
    struct rh_delay_queue *by_delay[1 << RH_DELAY_HASH_BITS];
} rh_delay_queues;

/* `begin` is called at the end of each wait. */
void rh_delay_queues_init(rh_delay_queues *queues, rh_event_queue *event_queue,
                          void (*begin)(rh_single_flow *flow));
void rh_delay_queues_clear(rh_delay_queues *queues);

/* The flow has no `next` yet. */
void rh_delay_queues_add(rh_delay_queues *queues, rh_single_flow *flow, double delay);

/* Visits and forgets all the flows. The event queue must not be advanced again. */
void rh_delay_queues_drain(rh_delay_queues *queues, void (*visit)(const rh_single_flow *flow, void *context),
                           void *context);

#endif
