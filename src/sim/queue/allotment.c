#include "sim/queue/allotment.h"

#include "base/random_bits.h"

struct rh_host_pool {
    const rh_host *hosts;
    int count;
    int *in_order;
    bool *is_taken; /* by the machine's numbers */
    rh_allotment allotment;
    rh_random generator;
};

rh_host_pool *rh_host_pool_new(const rh_machine *machine, int usable, rh_allotment allotment, uint32_t seed) {
    int count = 0;
    const rh_host *hosts = rh_machine_hosts(machine, &count);
    rh_host_pool pool = {hosts,
                         usable > 0 ? usable : count,
                         rh_hosts_in_natural_order(hosts, count),
                         g_new0(bool, (size_t)count),
                         allotment,
                         {seed}};
    return g_memdup2(&pool, sizeof pool);
}

void rh_host_pool_free(rh_host_pool *pool) {
    g_free(pool->in_order);
    g_free(pool->is_taken);
    g_free(pool);
}

void rh_host_pool_mark(rh_host_pool *pool, const GArray *hosts, bool are_free) {
    for (guint i = 0; i < hosts->len; i++)
        pool->is_taken[g_array_index(hosts, int, i)] = !are_free;
}

static int slots_of(const rh_host *host, const rh_placement_rule *rule) {
    return rule->ranks_per_host > 0 ? rule->ranks_per_host : rh_room_of_host(host, rule);
}

int64_t rh_slots_of_hosts(const rh_machine *machine, const GArray *hosts, const rh_placement_rule *rule) {
    const rh_host *all = rh_machine_hosts(machine, &(int){0});
    int64_t slots = 0;
    for (guint i = 0; i < hosts->len; i++)
        slots += slots_of(&all[g_array_index(hosts, int, i)], rule);
    return slots;
}

int64_t rh_host_pool_room(const rh_host_pool *pool, const rh_placement_rule *rule) {
    int64_t most = 0;
    int64_t slots = 0;
    for (const int *host = pool->in_order; host < pool->in_order + pool->count; host++) {
        if (!pool->is_taken[*host])
            slots += slots_of(&pool->hosts[*host], rule);
        else if (pool->allotment == RH_ALLOT_CONTIGUOUS)
            slots = 0;
        most = MAX(most, slots);
    }
    return most;
}

/* A job while it is given hosts, by their places in natural order. */
typedef struct {
    rh_host_pool *pool;
    const rh_placement_rule *rule;
    int ranks;
    GArray *places;
    int64_t slots;
} request;

static void add_place(request *job, int place) {
    g_array_append_val(job->places, place);
    job->slots += slots_of(&job->pool->hosts[job->pool->in_order[place]], job->rule);
}

static void start_over(request *job) {
    g_array_set_size(job->places, 0);
    job->slots = 0;
}

static void choose_stretch(request *job) {
    for (int place = 0; job->slots < job->ranks; place++) {
        if (job->pool->is_taken[job->pool->in_order[place]])
            start_over(job);
        else
            add_place(job, place);
    }
}

/* Hosts may differ in their slots, so each try takes as many more as the last one suggests. */
static void choose_evenly(request *job, const GArray *free_places) {
    for (int64_t count = 1; job->slots < job->ranks;) {
        start_over(job);
        for (int64_t i = 0; i < count; i++)
            add_place(job, g_array_index(free_places, int, i * free_places->len / count));
        count = MIN(MAX(count + 1, count * job->ranks / MAX(job->slots, 1)), free_places->len);
    }
}

static int in_rising_order(const void *a, const void *b) {
    return *(const int *)a - *(const int *)b;
}

static void choose_at_random(request *job, GArray *free_places) {
    while (job->slots < job->ranks) {
        guint chosen = rh_random_below(&job->pool->generator, free_places->len);
        add_place(job, g_array_index(free_places, int, chosen));
        g_array_remove_index_fast(free_places, chosen);
    }
    g_array_sort(job->places, in_rising_order);
}

GArray *rh_host_pool_take(rh_host_pool *pool, int ranks, const rh_placement_rule *rule) {
    if (rh_host_pool_room(pool, rule) < ranks)
        return NULL;
    request job = {pool, rule, ranks, g_array_new(FALSE, FALSE, sizeof(int)), 0};
    g_autoptr(GArray) free_places = g_array_new(FALSE, FALSE, sizeof(int));
    for (int place = 0; pool->allotment != RH_ALLOT_CONTIGUOUS && place < pool->count; place++) {
        if (!pool->is_taken[pool->in_order[place]])
            g_array_append_val(free_places, place);
    }
    if (pool->allotment == RH_ALLOT_CONTIGUOUS)
        choose_stretch(&job);
    else if (pool->allotment == RH_ALLOT_SCATTERED)
        choose_evenly(&job, free_places);
    else
        choose_at_random(&job, free_places);
    for (guint i = 0; i < job.places->len; i++)
        g_array_index(job.places, int, i) = pool->in_order[g_array_index(job.places, int, i)];
    rh_host_pool_mark(pool, job.places, false);
    return job.places;
}
