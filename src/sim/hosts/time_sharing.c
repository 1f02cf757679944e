/* All the computations of a host move at one speed. So the host counts the flops that each has been given,
 * and a computation ends at a count that is known when it starts. */
#include "sim/hosts/time_sharing.h"

#include "base/heap.h"
#include "base/pool.h"

typedef struct {
    rh_heap_node end;
    rh_event *done;
    double threads;
} computation;

typedef struct {
    rh_event first_ends;
    rh_time_sharing *sharing;
    const rh_host *host;
    rh_work_clock clock;
    double flops, as_of; /* on that clock */
    rh_heap computations;
    double threads; /* of them all */
} shared_host;

struct rh_time_sharing {
    const rh_scenario *scenario;
    rh_event_queue *event_queue;
    const rh_host *hosts;
    GHashTable *shared_hosts; /* by rh_host */
    rh_pool pool;
    size_t unscheduled;
};

static void free_host(void *shared) {
    rh_heap_clear(&((shared_host *)shared)->computations);
    g_free(shared);
}

rh_time_sharing *rh_time_sharing_new(const rh_scenario *scenario, rh_event_queue *event_queue) {
    rh_time_sharing sharing = {scenario, event_queue, rh_machine_hosts(scenario->machine, &(int){0}),
                               g_hash_table_new_full(NULL, NULL, NULL, free_host),
                               .pool.item_size = sizeof(computation)};
    return g_memdup2(&sharing, sizeof sharing);
}

void rh_time_sharing_free(rh_time_sharing *sharing) {
    g_hash_table_unref(sharing->shared_hosts);
    rh_pool_clear(&sharing->pool);
    g_free(sharing);
}

static double speed_of_each(const shared_host *shared) {
    return shared->host->speed * MIN(1, shared->host->cores / shared->threads);
}

static void catch_up(shared_host *shared) {
    double now = rh_work_clock_reading(shared->clock, shared->sharing->event_queue->now);
    shared->flops =
        shared->computations.count > 0 ? shared->flops + speed_of_each(shared) * (now - shared->as_of) : 0;
    shared->as_of = now;
}

static double flops_to_first_end(const shared_host *shared) {
    return MAX(0, rh_heap_least_key(&shared->computations) - shared->flops);
}

static void schedule_first_end(shared_host *shared) {
    rh_event_queue *event_queue = shared->sharing->event_queue;
    double seconds = flops_to_first_end(shared) / speed_of_each(shared);
    rh_event_queue_after(event_queue, &shared->first_ends,
                         rh_work_clock_duration(shared->clock, event_queue->now, seconds));
}

static void end_first_computations(rh_event *event) {
    shared_host *shared = RH_CONTAINER_OF(event, shared_host, first_ends);
    rh_time_sharing *sharing = shared->sharing;
    catch_up(shared);
    double flops_in_instant = speed_of_each(shared) * sharing->event_queue->precision;
    do {
        computation *ended = RH_CONTAINER_OF(rh_heap_pop(&shared->computations), computation, end);
        sharing->unscheduled -= shared->computations.count > 0;
        shared->threads = shared->computations.count > 0 ? shared->threads - ended->threads : 0;
        ended->done->fire(ended->done);
        rh_pool_return(&sharing->pool, ended);
    } while (shared->computations.count > 0 && flops_to_first_end(shared) < flops_in_instant);
    if (shared->computations.count > 0)
        schedule_first_end(shared);
}

void rh_time_sharing_start(rh_time_sharing *sharing, int host, double flops, double threads, rh_event *done) {
    shared_host *shared = g_hash_table_lookup(sharing->shared_hosts, &sharing->hosts[host]);
    if (shared == NULL) {
        shared = g_new(shared_host, 1);
        *shared = (shared_host){{.fire = end_first_computations},
                                sharing,
                                .host = &sharing->hosts[host],
                                .clock = rh_work_clock_of(sharing->scenario, host)};
        g_hash_table_insert(sharing->shared_hosts, (void *)shared->host, shared);
    }
    catch_up(shared);
    computation *started = rh_pool_take(&sharing->pool);
    *started = (computation){.done = done, .threads = threads};
    shared->threads += threads;
    sharing->unscheduled += shared->computations.count > 0;
    rh_heap_set(&shared->computations, &started->end, shared->flops + flops);
    schedule_first_end(shared);
}

size_t rh_time_sharing_unscheduled(const rh_time_sharing *sharing) {
    return sharing->unscheduled;
}
