#include "net/link_queues.h"

#include "base/pool.h"

enum {
    SIZE_CLASSES = 32
};

typedef struct {
    uint32_t link;
    bool overtakes;
    double part;
    double end; /* if it waits its turn, less the link's `overtaking` at the time */
} booked_link;

/* A message in flight. */
typedef struct {
    rh_event check;
    rh_link_queues *queues;
    rh_event *arrival;
    double delay;
    double bytes; /* with what its efficiency adds */
    double least_seconds;
    double size, started_at;
    double part_left; /* of its flow, when that is cut short */
    GList among_all;
    bool has_flow; /* over links of the hosts, which those of a torus lack */
    uint32_t count;
    booked_link links[];
} booking;

struct rh_link_queues {
    rh_multipath *multipath;
    rh_flows *flows;
    rh_event_queue *event_queue;
    GQueue all;
    GPtrArray *started;             /* the bookings of this instant */
    rh_pool bookings[SIZE_CLASSES]; /* class c has room for 2^c links */
};

rh_link_queues *rh_link_queues_new(rh_multipath *multipath, rh_flows *flows, rh_event_queue *event_queue) {
    rh_link_queues *queues = g_new(rh_link_queues, 1);
    *queues = (rh_link_queues){multipath, flows, event_queue, .started = g_ptr_array_new()};
    for (int size = 0; size < SIZE_CLASSES; size++)
        queues->bookings[size].item_size = sizeof(booking) + (sizeof(booked_link) << size);
    return queues;
}

void rh_link_queues_free(rh_link_queues *queues) {
    for (int size = 0; size < SIZE_CLASSES; size++)
        rh_pool_clear(&queues->bookings[size]);
    g_ptr_array_unref(queues->started);
    g_free(queues);
}

static rh_pool *pool_for(rh_link_queues *queues, uint32_t links) {
    return &queues->bookings[g_bit_storage(links - 1)];
}

static rh_link_state *state_of(const booking *booked, const booked_link *each) {
    return &booked->queues->multipath->links[each->link];
}

/* It moves later when further messages overtake this one. */
static double end_of(const booking *booked) {
    double end = 0;
    for (const booked_link *each = booked->links; each < booked->links + booked->count; each++) {
        const rh_link_state *link = state_of(booked, each);
        if (link->is_inner)
            end = MAX(end, each->overtakes ? each->end : MIN(link->busy_until, each->end + link->overtaking));
    }
    return end + booked->delay;
}

static void choose_ends(booking *booked, double now) {
    for (booked_link *each = booked->links; each < booked->links + booked->count; each++) {
        rh_link_state *link = state_of(booked, each);
        double seconds = booked->bytes * link->seconds_per_byte;
        each->end = now + seconds * link->parts;
        each->overtakes = each->end < link->busy_until - booked->queues->event_queue->precision;
        link->overtaking += each->overtakes ? seconds * each->part : 0;
    }
}

/* The messages of this instant are in `busy_until` already, so their overtaking delays only earlier ones. */
void rh_link_queues_settle(rh_link_queues *queues) {
    for (guint i = 0; i < queues->started->len; i++)
        choose_ends(queues->started->pdata[i], queues->event_queue->now);
    for (guint i = 0; i < queues->started->len; i++) {
        booking *booked = queues->started->pdata[i];
        for (booked_link *each = booked->links; each < booked->links + booked->count; each++) {
            if (!each->overtakes)
                each->end = state_of(booked, each)->busy_until - state_of(booked, each)->overtaking;
        }
        if (!booked->has_flow)
            rh_event_queue_after(queues->event_queue, &booked->check, booked->least_seconds);
    }
    g_ptr_array_set_size(queues->started, 0);
}

bool rh_link_queues_are_busy(const rh_link_queues *queues) {
    return queues->started->len > 0;
}

static void check(rh_event *event) {
    booking *booked = RH_CONTAINER_OF(event, booking, check);
    rh_link_queues *queues = booked->queues;
    double left = end_of(booked) - queues->event_queue->now;
    if (left > queues->event_queue->precision) {
        rh_event_queue_after(queues->event_queue, event, left);
        return;
    }
    for (const booked_link *each = booked->links; each < booked->links + booked->count; each++) {
        rh_link_state *link = state_of(booked, each);
        link->parts -= each->part;
        if (--link->messages == 0)
            link->parts = 0;
    }
    rh_event *arrival = booked->arrival;
    g_queue_unlink(&queues->all, &booked->among_all);
    rh_pool_return(pool_for(queues, booked->count), booked);
    arrival->fire(arrival);
}

void rh_link_queues_start(rh_link_queues *queues, rh_flow flow, rh_event *arrival) {
    rh_multipath *multipath = queues->multipath;
    double now = queues->event_queue->now;
    booking *booked = rh_pool_take(pool_for(queues, flow.link_count));
    *booked = (booking){{.fire = check},
                        queues,
                        arrival,
                        MAX(0, flow.delay),
                        flow.size / flow.efficiency,
                        .size = flow.size,
                        .started_at = now,
                        .among_all.data = booked,
                        .count = flow.link_count};
    g_queue_push_tail_link(&queues->all, &booked->among_all);
    booked->least_seconds = booked->delay + booked->bytes / flow.most;
    rh_flow_link *outer_links = multipath->route->links;
    flow.link_count = 0;
    for (uint32_t i = 0; i < booked->count; i++) {
        rh_link_part each = multipath->parts[i];
        rh_link_state *link = &multipath->links[each.link];
        booked->links[i] = (booked_link){each.link, .part = each.part};
        rh_link_state_book(link, now, each.part * booked->bytes);
        link->parts += each.part;
        link->messages++;
        if (!link->is_inner)
            outer_links[flow.link_count++] = outer_links[i];
    }
    booked->has_flow = flow.link_count > 0;
    if (booked->has_flow)
        rh_flows_start(queues->flows, &flow, &booked->check);
    g_ptr_array_add(queues->started, booked);
}

typedef struct {
    rh_progress_visitor *visit;
    void *context;
} visitor;

static void take_progress_of_flow(rh_event *arrival, double part_left, void *context) {
    const visitor *outer = context;
    if (arrival->fire == check)
        RH_CONTAINER_OF(arrival, booking, check)->part_left = part_left;
    else if (outer->visit != NULL)
        outer->visit(arrival, part_left, outer->context);
}

/* A message has come as far as the slower of its flow and its bookings, over which it moves evenly. */
static double part_left_of(const booking *booked, double now) {
    double moves_from = booked->started_at + booked->delay;
    double end = MAX(end_of(booked), booked->started_at + booked->least_seconds);
    return now <= moves_from ? 1 : MAX(booked->part_left, end > now ? (end - now) / (end - moves_from) : 0);
}

void rh_link_queues_cut_short(rh_link_queues *queues, rh_progress_visitor *visit, void *context) {
    rh_flows_cut_short(queues->flows, true, take_progress_of_flow, &(visitor){visit, context});
    for (const GList *next; (next = g_queue_pop_head_link(&queues->all)) != NULL;) {
        const booking *booked = next->data;
        double part_left = part_left_of(booked, queues->event_queue->now);
        for (const booked_link *each = booked->links; each < booked->links + booked->count; each++) {
            const rh_link_state *link = state_of(booked, each);
            link->shared->carried -=
                each->part * booked->size * (link->is_inner ? part_left : part_left - booked->part_left);
        }
        if (visit != NULL)
            visit(booked->arrival, part_left, context);
    }
}
