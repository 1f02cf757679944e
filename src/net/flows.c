#include "net/flows.h"

#include "net/delay_queues.h"

enum {
    /* Fewer flows than this are solved quickly enough one by one. */
    LEAST_FLOWS_TO_AGGREGATE = 256,
    MANY_FLOWS = 1024, /* outgrow the nearest caches */
    /* About a second of the solver's visits, and ten times what the rest of a message costs. */
    MANY_VISITS = 100000000,
    MANY_VISITS_A_FLOW = 1000,
};

/* The part of the precision that is spent on leaving levels where they are. The rest lets solves wait. */
static const double PRECISION_OF_LEVELS = 0.25;

/* The clock of a bottleneck is the integral of its level. So the end of a lazy flow does not move on it when
 * the level does. */
typedef struct bottleneck_clock {
    rh_event next_end;
    rh_flows *flows;
    double reading, as_of, level;
    rh_heap ends; /* of aggregates */
    bool is_changed;
    struct bottleneck_clock *next_changed;
} bottleneck_clock;

struct rh_aggregate {
    rh_event first_ends; /* unless it is lazy */
    rh_flows *flows;
    rh_single_flow *first;   /* of those that move */
    rh_single_flow *joining; /* those that have begun in this instant */
    double remaining, as_of; /* of the first flow's size, at that time */
    double rate, rate_per_level;
    double penalty;
    size_t unfinished;       /* flows, whether they wait or move; 0 once it is back in its pool */
    bottleneck_clock *clock; /* NULL unless it is lazy */
    rh_heap_node on_clock;
    rh_share share; /* with no flows while all of them wait */
    rh_use uses[];
};

struct rh_flows {
    rh_event_queue *event_queue;
    size_t in_progress;
    uint64_t started;
    rh_pool single_flows;
    rh_pool *aggregates; /* by their number of links */
    uint32_t aggregate_sizes;
    GPtrArray *clocks; /* by the bottlenecks' numbers */
    bottleneck_clock *changed_clocks;
    double wait_for_solve; /* the part of its size that a flow may move meanwhile */
    double solve_by;       /* with a precision: how long the flows that began and ended let a solve wait */
    rh_event solve_is_due;
    rh_sharing sharing;
    rh_delay_queues delay_queues;
};

static inline void prefetch_links(const rh_aggregate *aggregate) {
    for (const rh_use *use = aggregate->uses; use < aggregate->uses + aggregate->share.use_count; use++)
        __builtin_prefetch(use->link);
}

/* It takes its place among the others when they are rescheduled. */
static void begin_moving(rh_single_flow *flow) {
    rh_aggregate *aggregate = flow->aggregate;
    const rh_single_flow *flow_after = flow->next; /* in its delay queue */
    flow->next = aggregate->joining;
    aggregate->joining = flow;
    if (flow_after != NULL && aggregate->flows->in_progress > MANY_FLOWS)
        prefetch_links(flow_after->aggregate);
    if (aggregate->share.flows == 0)
        rh_sharing_join(&aggregate->flows->sharing, &aggregate->share);
    else
        rh_sharing_add_flows(&aggregate->flows->sharing, &aggregate->share, 1);
}

static void free_clock(void *clock) {
    rh_heap_clear(&((bottleneck_clock *)clock)->ends);
    g_free(clock);
}

static void call_for_solve(rh_event *event) {
    RH_CONTAINER_OF(event, rh_flows, solve_is_due)->solve_by = 0;
}

rh_flows *rh_flows_new(rh_event_queue *event_queue, double precision) {
    rh_flows *flows = g_new(rh_flows, 1);
    *flows = (rh_flows){.event_queue = event_queue,
                        .single_flows.item_size = sizeof(rh_single_flow),
                        .clocks = g_ptr_array_new_with_free_func(free_clock),
                        .wait_for_solve = precision * (1 - PRECISION_OF_LEVELS),
                        .solve_by = INFINITY,
                        .solve_is_due.fire = call_for_solve};
    rh_sharing_init(&flows->sharing);
    rh_delay_queues_init(&flows->delay_queues, event_queue, begin_moving);
    flows->sharing.tolerance = MAX(RH_TOLERANCE, precision * PRECISION_OF_LEVELS);
    return flows;
}

void rh_flows_free(rh_flows *flows) {
    rh_delay_queues_clear(&flows->delay_queues);
    rh_sharing_clear(&flows->sharing);
    g_ptr_array_unref(flows->clocks);
    rh_pool_clear(&flows->single_flows);
    for (uint32_t links = 0; links < flows->aggregate_sizes; links++)
        rh_pool_clear(&flows->aggregates[links]);
    g_free(flows->aggregates);
    g_free(flows);
}

rh_sharing *rh_flows_sharing(rh_flows *flows) {
    return &flows->sharing;
}

static void mark_clock(bottleneck_clock *clock) {
    double now = clock->flows->event_queue->now;
    if (clock->is_changed)
        return;
    clock->reading = clock->ends.count > 0 ? clock->reading + clock->level * (now - clock->as_of) : 0;
    clock->as_of = now;
    clock->is_changed = true;
    clock->next_changed = clock->flows->changed_clocks;
    clock->flows->changed_clocks = clock;
}

/* Brings `remaining` up to date, and takes the aggregate off its clock. */
static inline void catch_up(rh_aggregate *aggregate, double now) {
    bottleneck_clock *clock = g_steal_pointer(&aggregate->clock);
    if (clock != NULL) {
        mark_clock(clock);
        aggregate->remaining =
            (rh_heap_key_of(&clock->ends, &aggregate->on_clock) - clock->reading) * aggregate->rate_per_level;
        aggregate->rate = clock->level * aggregate->rate_per_level;
        rh_heap_remove(&clock->ends, &aggregate->on_clock);
    } else {
        aggregate->remaining -= aggregate->rate * (now - aggregate->as_of);
    }
    aggregate->as_of = now;
}

static void limit_wait_for_solve(const rh_aggregate *aggregate, double size, double now) {
    rh_flows *flows = aggregate->flows;
    flows->solve_by = MIN(flows->solve_by, now + flows->wait_for_solve * size / aggregate->rate);
}

/* Returns those that end now, as a list, and their number in `count`. */
static inline rh_single_flow *take_ended_flows(rh_aggregate *aggregate, size_t *count) {
    const rh_event_queue *event_queue = aggregate->flows->event_queue;
    rh_single_flow *ended = aggregate->first;
    rh_single_flow *last = ended;
    *count = 1;
    aggregate->first = NULL;
    while (last->child != NULL) {
        rh_single_flow *next = rh_flow_order_drop_first(last);
        aggregate->remaining += next->end - last->end;
        if (aggregate->remaining >= aggregate->rate * event_queue->precision) {
            aggregate->first = next;
            break;
        }
        last = last->next = next;
        ++*count;
    }
    last->next = NULL;
    return ended;
}

static void end_first_flows(rh_event *event);

/* NULL unless that event is the end of flows. */
static inline const rh_aggregate *upcoming_aggregate(const rh_flows *flows, size_t places) {
    const rh_event *event = rh_event_queue_upcoming(flows->event_queue, places);
    return event != NULL && event->fire == end_first_flows ? RH_CONTAINER_OF(event, rh_aggregate, first_ends)
                                                           : NULL;
}

/* Each step of this chain of pointers is fetched one event ahead of the next. */
static inline void prefetch_upcoming_ends(const rh_flows *flows) {
    const rh_aggregate *far = upcoming_aggregate(flows, 3);
    const rh_aggregate *near = upcoming_aggregate(flows, 2);
    if (far == NULL || near == NULL)
        return;
    rh_prefetch(far->first, 1);
    rh_prefetch(near->first->arrival, 4);
    prefetch_links(near);
}

static void end_first_flows(rh_event *event) {
    rh_aggregate *aggregate = RH_CONTAINER_OF(event, rh_aggregate, first_ends);
    rh_flows *flows = aggregate->flows;
    rh_prefetch(aggregate->first->arrival, 4);
    if (flows->in_progress > MANY_FLOWS)
        prefetch_upcoming_ends(flows);
    catch_up(aggregate, flows->event_queue->now);
    size_t count = 0;
    rh_single_flow *ended = take_ended_flows(aggregate, &count);
    if (flows->wait_for_solve > 0)
        limit_wait_for_solve(aggregate, ended->size, flows->event_queue->now);
    if (aggregate->first != NULL || aggregate->joining != NULL) {
        rh_sharing_add_flows(&flows->sharing, &aggregate->share, -(double)count);
    } else {
        rh_sharing_leave(&flows->sharing, &aggregate->share);
        aggregate->share.flows = 0;
    }
    flows->in_progress -= count;
    aggregate->unfinished -= count;
    if (aggregate->unfinished == 0)
        rh_pool_return(&flows->aggregates[aggregate->share.use_count], aggregate);
    for (rh_single_flow *next; ended != NULL; ended = next) {
        rh_event *arrival = ended->arrival;
        next = ended->next;
        if (next != NULL)
            rh_prefetch(next->arrival, 4);
        rh_pool_return(&flows->single_flows, ended);
        arrival->fire(arrival);
    }
}

static void add_aggregate_sizes(rh_flows *flows, uint32_t most_links) {
    flows->aggregates = g_renew(rh_pool, flows->aggregates, most_links + 1);
    for (; flows->aggregate_sizes <= most_links; flows->aggregate_sizes++)
        flows->aggregates[flows->aggregate_sizes] =
            (rh_pool){.item_size = sizeof(rh_aggregate) + flows->aggregate_sizes * sizeof(rh_use)};
}

static inline rh_aggregate *new_aggregate(rh_flows *flows, const rh_flow *wanted) {
    uint32_t count = wanted->link_count;
    if (count >= flows->aggregate_sizes)
        add_aggregate_sizes(flows, count);
    rh_aggregate *made = rh_pool_take(&flows->aggregates[count]);
    /* Field by field, since clearing the whole struct would be most of this function. */
    made->first_ends = (rh_event){.fire = end_first_flows};
    made->flows = flows;
    made->first = made->joining = NULL;
    made->rate_per_level = wanted->efficiency / wanted->penalty;
    made->penalty = wanted->penalty;
    made->unfinished = 0;
    made->clock = NULL;
    made->on_clock = (rh_heap_node){0};
    made->share = (rh_share){.cap = wanted->most * wanted->penalty, .uses = made->uses, .use_count = count};
    double per_penalty = 1 / wanted->penalty;
    for (uint32_t i = 0; i < count; i++) {
        made->uses[i].link = wanted->links[i].link;
        made->uses[i].share = &made->share;
        made->uses[i].weight = wanted->links[i].weight * per_penalty;
    }
    return made;
}

/* The aggregate may have ended, and its memory may be another's by now. */
static inline bool can_join(const rh_aggregate *aggregate, const rh_flow *wanted) {
    if (aggregate == NULL || aggregate->unfinished == 0 || aggregate->penalty != wanted->penalty ||
        aggregate->share.cap != wanted->most * wanted->penalty ||
        aggregate->share.use_count != wanted->link_count)
        return false;
    double per_penalty = 1 / wanted->penalty;
    for (uint32_t i = 0; i < wanted->link_count; i++) {
        if (aggregate->uses[i].link != wanted->links[i].link ||
            aggregate->uses[i].weight != wanted->links[i].weight * per_penalty)
            return false;
    }
    return true;
}

void rh_flows_start(rh_flows *flows, const rh_flow *wanted, rh_event *arrival) {
    g_assert(wanted->link_count > 0);
    rh_single_flow *flow = rh_pool_take(&flows->single_flows);
    flow->size = wanted->size;
    if (flows->in_progress >= LEAST_FLOWS_TO_AGGREGATE && wanted->last_alike != NULL &&
        can_join(*wanted->last_alike, wanted)) {
        flow->aggregate = *wanted->last_alike;
        /* A flow of another efficiency counts as so much longer or shorter. */
        flow->size *= flow->aggregate->rate_per_level / (wanted->efficiency / wanted->penalty);
    } else {
        flow->aggregate = new_aggregate(flows, wanted);
        if (wanted->last_alike != NULL)
            *wanted->last_alike = flow->aggregate;
    }
    flow->aggregate->unfinished++;
    flow->arrival = arrival;
    flow->next = NULL;
    flow->number = flows->started++;
    flows->in_progress++;
    if (wanted->delay > 0)
        rh_delay_queues_add(&flows->delay_queues, flow, wanted->delay);
    else
        begin_moving(flow);
}

double rh_flows_stop(rh_aggregate *aggregate) {
    rh_flows *flows = aggregate->flows;
    rh_single_flow *flow = aggregate->first;
    g_assert(aggregate->unfinished == 1 && flow != NULL);
    catch_up(aggregate, flows->event_queue->now);
    double part_left = CLAMP(aggregate->remaining / flow->size, 0, 1);
    if (flows->wait_for_solve > 0)
        limit_wait_for_solve(aggregate, (1 - part_left) * flow->size, flows->event_queue->now);
    rh_event_queue_cancel(flows->event_queue, &aggregate->first_ends);
    rh_sharing_leave(&flows->sharing, &aggregate->share);
    flows->in_progress--;
    aggregate->unfinished = 0;
    rh_pool_return(&flows->aggregates[aggregate->share.use_count], aggregate);
    rh_pool_return(&flows->single_flows, flow);
    return part_left;
}

size_t rh_flows_in_progress(const rh_flows *flows) {
    return flows->in_progress;
}

static double seconds_to_next_end(const bottleneck_clock *clock) {
    return MAX(0, rh_heap_least_key(&clock->ends) - clock->reading) / clock->level;
}

static void end_lazy_flows(rh_event *event) {
    bottleneck_clock *clock = RH_CONTAINER_OF(event, bottleneck_clock, next_end);
    mark_clock(clock);
    do
        end_first_flows(&RH_CONTAINER_OF(rh_heap_least(&clock->ends), rh_aggregate, on_clock)->first_ends);
    while (clock->ends.count > 0 && seconds_to_next_end(clock) < clock->flows->event_queue->precision);
}

/* It is marked as changed, and so shows the present. */
static bottleneck_clock *clock_of(rh_flows *flows, const rh_bottleneck *bottleneck) {
    while (flows->clocks->len <= bottleneck->number) {
        bottleneck_clock fresh = {.next_end.fire = end_lazy_flows, .flows = flows};
        g_ptr_array_add(flows->clocks, g_memdup2(&fresh, sizeof fresh));
    }
    bottleneck_clock *clock = flows->clocks->pdata[bottleneck->number];
    mark_clock(clock);
    return clock;
}

static inline void take_in_joining_flows(rh_aggregate *aggregate, double now) {
    double moved = aggregate->first != NULL ? aggregate->first->end - aggregate->remaining : 0;
    for (rh_single_flow *flow = g_steal_pointer(&aggregate->joining), *next; flow != NULL; flow = next) {
        next = flow->next;
        if (!rh_sharing_is_solved(&aggregate->flows->sharing))
            limit_wait_for_solve(aggregate, flow->size, now);
        flow->end = moved + flow->size;
        aggregate->first = rh_flow_order_add(aggregate->first, flow);
        aggregate->remaining = aggregate->first == flow ? flow->size : aggregate->remaining;
    }
}

static inline void reschedule(rh_flows *flows, rh_aggregate *aggregate) {
    rh_event_queue *event_queue = flows->event_queue;
    const rh_bottleneck *bottleneck = aggregate->share.bottleneck;
    if (aggregate->first != NULL) {
        catch_up(aggregate, event_queue->now);
        aggregate->remaining = MAX(0, aggregate->remaining);
    }
    aggregate->as_of = event_queue->now;
    aggregate->rate =
        (bottleneck != NULL ? bottleneck->level : aggregate->share.level) * aggregate->rate_per_level;
    if (aggregate->joining != NULL)
        take_in_joining_flows(aggregate, event_queue->now);
    if (bottleneck == NULL) {
        rh_event_queue_after(event_queue, &aggregate->first_ends, aggregate->remaining / aggregate->rate);
        return;
    }
    rh_event_queue_cancel(event_queue, &aggregate->first_ends);
    aggregate->clock = clock_of(flows, bottleneck);
    rh_heap_set(&aggregate->clock->ends, &aggregate->on_clock,
                aggregate->clock->reading + aggregate->remaining / aggregate->rate_per_level);
}

static void reschedule_changed(rh_flows *flows) {
    for (rh_share *share; (share = rh_sharing_next_changed(&flows->sharing)) != NULL;)
        reschedule(flows, RH_CONTAINER_OF(share, rh_aggregate, share));
    for (const rh_bottleneck *moved; (moved = rh_sharing_next_changed_bottleneck(&flows->sharing)) != NULL;)
        clock_of(flows, moved)->level = moved->level;
    for (bottleneck_clock *clock; (clock = flows->changed_clocks) != NULL;) {
        flows->changed_clocks = clock->next_changed;
        clock->is_changed = false;
        if (clock->ends.count > 0)
            rh_event_queue_after(flows->event_queue, &clock->next_end, seconds_to_next_end(clock));
        else
            rh_event_queue_cancel(flows->event_queue, &clock->next_end);
    }
}

/* New flows go at the rates that their links now give, and the others keep theirs. False if the solve cannot
 * wait even an instant. */
static bool put_off_solve(rh_flows *flows) {
    rh_event_queue *event_queue = flows->event_queue;
    reschedule_changed(flows);
    bool can_wait = flows->solve_by - event_queue->now > event_queue->precision && flows->in_progress > 0;
    if (can_wait && flows->solve_by < INFINITY && !rh_sharing_is_solved(&flows->sharing)) {
        rh_event_queue_at(event_queue, &flows->solve_is_due, flows->solve_by);
        return true;
    }
    rh_event_queue_cancel(event_queue, &flows->solve_is_due);
    flows->solve_by = INFINITY;
    return false;
}

void rh_flows_reschedule(rh_flows *flows) {
    if (flows->wait_for_solve > 0 && put_off_solve(flows))
        return;
    if (!rh_sharing_is_solved(&flows->sharing))
        rh_sharing_solve(&flows->sharing);
    reschedule_changed(flows);
    if (flows->in_progress == 0)
        rh_pool_trim(&flows->single_flows);
}

typedef struct {
    bool has_parts;
    rh_progress_visitor *visit;
    void *context;
} cutting;

static void cut_flow(const cutting *cut, const rh_aggregate *aggregate, const rh_single_flow *flow,
                     double unsent) {
    for (const rh_use *use = aggregate->uses; use < aggregate->uses + aggregate->share.use_count; use++) {
        double weight = use->weight * aggregate->penalty;
        use->link->carried -= unsent * (cut->has_parts ? weight : floor(weight + RH_TOLERANCE));
    }
    if (cut->visit != NULL)
        cut->visit(flow->arrival, flow->size > 0 ? unsent / flow->size : 0, cut->context);
}

static void cut_waiting_flow(const rh_single_flow *flow, void *cut) {
    cut_flow(cut, flow->aggregate, flow, flow->size);
}

static void cut_aggregates(const cutting *cut, const rh_use_list *uses) {
    for (uint32_t i = 0; i < uses->count; i++) {
        rh_aggregate *aggregate = RH_CONTAINER_OF(uses->at[i]->share, rh_aggregate, share);
        for (; aggregate->joining != NULL; aggregate->joining = aggregate->joining->next)
            cut_flow(cut, aggregate, aggregate->joining, aggregate->joining->size);
        if (aggregate->first == NULL)
            continue;
        catch_up(aggregate, aggregate->flows->event_queue->now);
        double moved = aggregate->first->end - aggregate->remaining;
        for (const rh_single_flow *flow; (flow = aggregate->first) != NULL;) {
            aggregate->first = rh_flow_order_drop_first(flow);
            cut_flow(cut, aggregate, flow, CLAMP(flow->end - moved, 0, flow->size));
        }
    }
}

void rh_flows_cut_short(rh_flows *flows, bool has_parts, rh_progress_visitor *visit, void *context) {
    cutting cut = {has_parts, visit, context};
    rh_delay_queues_drain(&flows->delay_queues, cut_waiting_flow, &cut);
    for (guint number = 0; number < flows->sharing.links->len && flows->in_progress > 0; number++) {
        const rh_link *link = flows->sharing.links->pdata[number];
        cut_aggregates(&cut, &link->uses);
        for (const rh_crossing_shares *crossing = link->lazy; crossing != NULL; crossing = crossing->next)
            cut_aggregates(&cut, &crossing->uses);
    }
    flows->in_progress = 0;
}

bool rh_flows_are_slow_to_share(const rh_flows *flows) {
    return flows->wait_for_solve == 0 &&
           flows->sharing.visits > MAX(MANY_VISITS, MANY_VISITS_A_FLOW * flows->started);
}

void rh_flows_check(const rh_flows *flows) {
    if (!rh_event_is_scheduled(&flows->solve_is_due))
        rh_sharing_check(&flows->sharing);
}
