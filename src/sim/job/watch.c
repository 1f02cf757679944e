#include "sim/job/watch.h"

#include "action/parallelism.h"
#include "base/pool.h"
#include "sim/rank/rank.h"

typedef struct {
    double cores;      /* that it keeps at work */
    double rested_at;  /* when its first stream last stopped running */
    double path_noise; /* on that stream's path, then */
} watched_rank;

typedef struct {
    rh_stream_observer interface;
    const rh_job_context *job;
    const rh_noise *noise;
    rh_energy_meter *meter;
    double joules_before;
    watched_rank ranks[];
} watch;

static watch *own_state(rh_stream_observer *interface) {
    return RH_CONTAINER_OF(interface, watch, interface);
}

static double machine_time(const watch *state) {
    return state->job->scenario->start + rh_world_now(state->job->world);
}

static bool is_waiting(rh_activity activity) {
    return activity != RH_COMPUTING && activity != RH_SLEEPING;
}

/* The path of a waiting rank gains the noise of the rank that it has waited for. Where that came while its
 * own core was away too, it has lost nothing more by it. */
static void count_noise(rh_stream_observer *interface, rh_stream *stream) {
    watch *state = own_state(interface);
    const rh_placement *placement = state->job->scenario->placement;
    rh_result *result = state->job->result;
    int rank = rh_stream_rank_number(stream);
    if (state->noise == NULL || rh_stream_number(stream) > 0 || result->times[rank].is_left_out)
        return;
    const watched_rank *own = &state->ranks[rank];
    double now = machine_time(state);
    double since = own->rested_at > 0 ? own->rested_at : state->job->scenario->start;
    double away = rh_noise_between(state->noise, placement->host_of_rank[rank], placement->core_of_rank[rank],
                                   since, now);
    double gained = rh_task_path(rh_stream_task(stream))->parts[RH_PART_NOISE] - own->path_noise;
    result->noise.interrupted += away;
    if (is_waiting(rh_stream_activity(stream)) && gained - away > state->job->settings->precision)
        result->noise.waiting += MIN(gained, now - since) - away;
}

/* A rank that waits for a file sleeps in the kernel. */
static double cores_at_work(const watch *state, const rh_stream *stream, double cores_of_rank) {
    rh_activity activity = rh_stream_activity(stream);
    const rh_action *action = rh_stream_action(stream);
    if (rh_stream_blocked_on(stream)->kind == RH_AT_END)
        return 0;
    if (activity == RH_COMPUTING)
        return rh_action_is_parallel(action) ? 1 / rh_action_time_on(action, cores_of_rank) : 1;
    return is_waiting(activity) && activity != RH_IN_IO && state->job->scenario->waiting_spins;
}

static void count_load(watch *state, const rh_stream *stream) {
    const rh_job_context *job = state->job;
    int host = rh_rank_host(rh_stream_rank(stream));
    double own_cores = rh_cores_of_rank_on(job->scenario->placement, rh_world_host(job->world, host), host);
    double cores = 0;
    for (const rh_stream *each = rh_stream_sibling(stream, 0); each != NULL;
         each = rh_stream_next_sibling(each))
        cores += cores_at_work(state, each, own_cores);
    cores = MIN(cores, own_cores);
    double *counted = &state->ranks[rh_stream_rank_number(stream)].cores;
    if (cores != *counted)
        rh_energy_meter_add_load(state->meter, host, cores - *counted, machine_time(state));
    *counted = cores;
}

static void note_rest(rh_stream_observer *interface, rh_stream *stream) {
    watch *state = own_state(interface);
    watched_rank *own = &state->ranks[rh_stream_rank_number(stream)];
    if (state->meter != NULL)
        count_load(state, stream);
    if (rh_stream_number(stream) == 0) {
        own->rested_at = machine_time(state);
        own->path_noise = rh_task_path(rh_stream_task(stream))->parts[RH_PART_NOISE];
    }
}

static double read_meter(const watch *state, double time) {
    return rh_energy_meter_read(state->meter, state->job->scenario->placement->ranks_on_host, time);
}

rh_stream_observer *rh_watch_new(const rh_job_context *job) {
    rh_energy_meter *meter = rh_world_energy_meter(job->world);
    const rh_noise *noise = job->scenario->conditions.noise;
    if (meter == NULL && noise == NULL)
        return NULL;
    watch *state = g_malloc0(sizeof *state + rh_most_ranks(job->scenario->placement) * sizeof(watched_rank));
    *state = (watch){{count_noise, note_rest}, job, noise, meter, 0};
    state->joules_before = meter != NULL ? read_meter(state, machine_time(state)) : 0;
    return &state->interface;
}

void rh_watch_free(rh_stream_observer *observer) {
    g_free(own_state(observer));
}

void rh_watch_conclude(rh_stream_observer *observer) {
    watch *state = own_state(observer);
    rh_result *result = state->job->result;
    double end = state->job->scenario->start + result->whole_time;
    if (state->meter == NULL)
        return;
    result->energy.joules = read_meter(state, end) - state->joules_before;
    if (!state->job->scenario->shares_machine)
        result->energy.of_all_hosts = rh_energy_meter_read(state->meter, NULL, end);
}
