#include "live/spawned_trace.h"

#include "base/arrays.h"
#include "base/pool.h"

#include <string.h>

typedef struct {
    bool has_started;
    double slept; /* before MPI_Init, and not yet given */
} spawned_rank;

typedef struct {
    rh_source source; /* has taken over the definitions of `stored` */
    rh_source *stored;
    uint32_t first_world;
    int first_spawned;
    spawned_rank *spawned;
} whole_trace;

static bool next_stored(const whole_trace *trace, int index, rh_action *action, GError **error) {
    if (!trace->stored->next(trace->stored, index, action, error))
        return false;
    if (rh_kind_is_on_comm(action->kind) && action->comm == RH_COMM_WORLD)
        action->comm = trace->first_world;
    return true;
}

/* What a spawned rank sleeps before MPI_Init has to come after the wait for its parent. */
static bool next_action(rh_source *source, int index, rh_action *action, GError **error) {
    const whole_trace *trace = RH_CONTAINER_OF(source, whole_trace, source);
    if (index < trace->first_spawned || index >= source->ranks)
        return next_stored(trace, index, action, error);
    spawned_rank *rank = &trace->spawned[index - trace->first_spawned];
    if (rank->has_started && rank->slept > 0) {
        *action = (rh_action){.kind = RH_ACTION_SLEEP, .amount = rank->slept};
        rank->slept = 0;
        return true;
    }
    bool has_next = false;
    while ((has_next = next_stored(trace, index, action, error)) && !rank->has_started &&
           action->kind == RH_ACTION_SLEEP)
        rank->slept += action->amount;
    rank->has_started = rank->has_started || (has_next && !rh_kind_is_time(action->kind));
    return has_next;
}

static void free_trace(rh_source *source) {
    whole_trace *trace = RH_CONTAINER_OF(source, whole_trace, source);
    trace->stored->free(trace->stored);
    g_free(trace->spawned);
    g_free(trace);
}

static rh_source *copy_trace(const rh_source *source) {
    whole_trace *copy = g_memdup2(RH_CONTAINER_OF(source, whole_trace, source), sizeof(whole_trace));
    copy->stored = copy->stored->copy(copy->stored);
    copy->spawned = g_new0(spawned_rank, (size_t)(source->ranks - copy->first_spawned));
    return &copy->source;
}

static bool is_placed_alike(const rh_scenario *scenario) {
    const rh_placement *live = scenario->placement;
    int host_count = 0;
    const rh_host *hosts = rh_machine_hosts(scenario->machine, &host_count);
    g_autoptr(rh_notes) unwanted = rh_notes_new();
    g_autoptr(GError) misfit = NULL;
    g_auto(rh_placement) replayed = {0};
    size_t bytes = (size_t)live->ranks * sizeof(int);
    return rh_placement_make(&replayed, live->ranks, hosts, host_count, live->usable_hosts, &live->rule,
                             unwanted, &misfit) &&
           memcmp(replayed.host_of_rank, live->host_of_rank, bytes) == 0 &&
           memcmp(replayed.core_of_rank, live->core_of_rank, bytes) == 0 &&
           live->ranks - g_array_index(live->spawned, rh_spawned_ranks, 0).first_rank <= live->free_slots;
}

static bool has_inner_levels(const rh_node *node) {
    return node != NULL && (node->cache_bytes > 0 || node->caches > 1 || node->numa_domains > 1);
}

/* A rank's share of its node depends on who else is there. */
static bool has_spawned_onto_used_node(const rh_scenario *scenario) {
    const rh_placement *placement = scenario->placement;
    int host_count = 0;
    const rh_host *hosts = rh_machine_hosts(scenario->machine, &host_count);
    g_autofree int *first_rank_on = rh_new_zeroed(int, (size_t)host_count);
    for (int rank = placement->ranks - 1; rank >= 0; rank--)
        first_rank_on[placement->host_of_rank[rank]] = rank;
    for (guint i = 0; i < placement->spawned->len && scenario->network != RH_NETWORK_SIMGRID; i++) {
        const rh_spawned_ranks *spawned = &g_array_index(placement->spawned, rh_spawned_ranks, i);
        for (int rank = spawned->first_rank; rank < spawned->first_rank + spawned->ranks; rank++) {
            int host = placement->host_of_rank[rank];
            if (has_inner_levels(hosts[host].node) && first_rank_on[host] < spawned->first_of_world)
                return true;
        }
    }
    return false;
}

static void warn_of_differences(const rh_scenario *scenario, rh_origin *origin) {
    if (!is_placed_alike(scenario))
        rh_origin_warn(origin,
                       "the run's spawned ranks took over slots, or went to hosts of their own choice. A "
                       "replay holds all %d ranks at once and places them in order, so its time may differ",
                       scenario->placement->ranks);
    if (has_spawned_onto_used_node(scenario))
        rh_origin_warn(origin, "the run spawned ranks onto a node that had others. In a replay they share "
                               "its caches from the start, so its time may differ");
}

void rh_make_trace_of_all_ranks(rh_scenario *scenario) {
    warn_of_differences(scenario, &scenario->source->origin);
    rh_source *stored = scenario->source;
    int first_spawned = g_array_index(scenario->placement->spawned, rh_spawned_ranks, 0).first_rank;
    uint32_t first_world = rh_definitions_widen_world(&stored->definitions);
    whole_trace *trace = g_new(whole_trace, 1);
    *trace = (whole_trace){*stored, stored, first_world, first_spawned,
                           g_new0(spawned_rank, (size_t)(stored->ranks - first_spawned))};
    trace->source.next = next_action;
    trace->source.free = free_trace;
    trace->source.copy = copy_trace;
    scenario->source = &trace->source;
}
