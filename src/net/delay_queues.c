#include "net/delay_queues.h"

#include "base/heap.h"

typedef struct rh_delay_queue {
    rh_event first_is_due;
    rh_delay_queues *all;
    double delay;
    rh_single_flow *first, *last;
    LIST_ENTRY(rh_delay_queue) among_all;
} delay_queue;

void rh_delay_queues_init(rh_delay_queues *queues, rh_event_queue *event_queue,
                          void (*begin)(rh_single_flow *flow)) {
    *queues = (rh_delay_queues){event_queue, begin, .pool.item_size = sizeof(delay_queue)};
}

void rh_delay_queues_clear(rh_delay_queues *queues) {
    rh_pool_clear(&queues->pool);
}

static delay_queue **place_for(rh_delay_queues *queues, double delay) {
    uint64_t hash = (uint64_t)rh_heap_rank_of(delay) * UINT64_C(0x9E3779B97F4A7C15);
    return &queues->by_delay[hash >> (64 - RH_DELAY_HASH_BITS)];
}

static void begin_due_flows(rh_event *event) {
    delay_queue *queue = RH_CONTAINER_OF(event, delay_queue, first_is_due);
    rh_delay_queues *queues = queue->all;
    rh_event_queue *event_queue = queues->event_queue;
    while (queue->first != NULL && queue->first->begins_at - event_queue->now < event_queue->precision) {
        rh_single_flow *due = queue->first;
        queue->first = due->next;
        const rh_single_flow *ahead = due->next != NULL ? due->next->next : NULL;
        if (ahead != NULL) {
            rh_prefetch(ahead->aggregate, 8);
            rh_prefetch(ahead->next, 1);
        }
        queues->begin(due);
    }
    if (queue->first != NULL) {
        rh_event_queue_at(event_queue, event, queue->first->begins_at);
        return;
    }
    delay_queue **place = place_for(queues, queue->delay);
    *place = *place != queue ? *place : NULL;
    LIST_REMOVE(queue, among_all);
    rh_pool_return(&queues->pool, queue);
}

/* If another delay has its place in the table, the flow gets a queue to itself. */
void rh_delay_queues_add(rh_delay_queues *queues, rh_single_flow *flow, double delay) {
    delay_queue **place = place_for(queues, delay);
    flow->begins_at = queues->event_queue->now + delay;
    if (*place != NULL && (*place)->delay == delay) {
        (*place)->last = (*place)->last->next = flow;
        return;
    }
    delay_queue *queue = rh_pool_take(&queues->pool);
    *queue = (delay_queue){{.fire = begin_due_flows}, queues, delay, flow, .last = flow};
    LIST_INSERT_HEAD(&queues->in_use, queue, among_all);
    *place = *place != NULL ? *place : queue;
    rh_event_queue_at(queues->event_queue, &queue->first_is_due, flow->begins_at);
}

void rh_delay_queues_drain(rh_delay_queues *queues, void (*visit)(const rh_single_flow *flow, void *context),
                           void *context) {
    for (const delay_queue *queue = LIST_FIRST(&queues->in_use); queue != NULL;
         queue = LIST_NEXT(queue, among_all)) {
        for (const rh_single_flow *flow = queue->first; flow != NULL; flow = flow->next)
            visit(flow, context);
    }
    LIST_INIT(&queues->in_use);
}
