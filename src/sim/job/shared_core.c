/* The node model shares a rank's core by itself. At a steady speed, the ends of the computations follow from
 * arithmetic. On a crowded host, or in SimGrid, the plain model would give each a core of the host, so there
 * they take turns on the rank's cores. */
#include "sim/job/shared_core.h"

#include "action/parallelism.h"
#include "sim/rank/rank.h"

#define SECONDS_IN_A_TURN 1e-3

typedef struct {
    rh_stream *stream;
    double flops; /* that are left to each of its threads */
    double threads;
    rh_event *alarm; /* at a steady speed, with the time on its host's work clock for which it is set */
    double due;
    double rings_at; /* the same time, on the job's clock */
} work;

typedef struct {
    const rh_job_context *job;
    double speed, count; /* of each of the rank's cores, and how many they are */
    GArray *works;       /* at a steady speed, the shortest first; otherwise in the order of their turns */
    double since;        /* when their flops were left */
} core;

struct rh_shared_cores {
    const rh_job_context *job;
    GHashTable *by_rank; /* from an rh_rank to its core */
    int crowded_rank;    /* or -1 */
    double crowded_cores;
    bool was_used;
};

static void free_core(void *freed) {
    g_array_unref(((core *)freed)->works);
    g_free(freed);
}

rh_shared_cores *rh_shared_cores_new(const rh_job_context *job) {
    rh_shared_cores cores = {job, g_hash_table_new_full(NULL, NULL, NULL, free_core), -1, 0, false};
    return g_memdup2(&cores, sizeof cores);
}

void rh_shared_cores_free(rh_shared_cores *cores) {
    g_hash_table_unref(cores->by_rank);
    g_free(cores);
}

static double count_cores(const rh_job_context *job, const rh_rank *rank) {
    int host = rh_rank_host(rank);
    return rh_cores_of_rank_on(job->scenario->placement, rh_world_host(job->world, host), host);
}

/* The speed of each of so many threads. */
static double speed_among(const core *shared, double threads) {
    return shared->speed * MIN(shared->count, threads) / threads;
}

static core *core_of(rh_shared_cores *cores, rh_rank *rank) {
    core *found = g_hash_table_lookup(cores->by_rank, rank);
    if (found == NULL) {
        found = g_new(core, 1);
        *found = (core){cores->job, rh_world_host(cores->job->world, rh_rank_host(rank))->speed,
                        count_cores(cores->job, rank), g_array_new(FALSE, FALSE, sizeof(work)), 0};
        g_hash_table_insert(cores->by_rank, rank, found);
    }
    return found;
}

static work *work_at(const core *shared, guint index) {
    return &g_array_index(shared->works, work, index);
}

static double count_threads(const core *shared) {
    double threads = 0;
    for (guint i = 0; i < shared->works->len; i++)
        threads += work_at(shared, i)->threads;
    return threads;
}

static bool has_ended(const core *shared, const work *first, double now) {
    return first->due <= now + shared->job->settings->precision ||
           first->rings_at <= rh_world_now(shared->job->world) + shared->job->settings->precision;
}

/* Drops the works that have ended, and takes what each of the others has done off its flops. */
static void advance(core *shared, double now) {
    double done = 0;
    while (shared->works->len > 0 && has_ended(shared, work_at(shared, 0), now)) {
        done = work_at(shared, 0)->flops;
        shared->since = work_at(shared, 0)->due;
        g_array_remove_index(shared->works, 0);
    }
    double threads = count_threads(shared);
    for (guint i = 0; i < shared->works->len; i++)
        work_at(shared, i)->flops -= done + (now - shared->since) * speed_among(shared, threads);
    shared->since = now;
}

static void share_steadily(core *shared, rh_stream *stream, rh_computing computing) {
    rh_work_clock clock = rh_work_clock_of(shared->job->scenario, rh_rank_host(rh_stream_rank(stream)));
    double time = rh_world_now(shared->job->world);
    double now = rh_work_clock_reading(clock, time);
    advance(shared, now);
    guint place = 0;
    while (place < shared->works->len && work_at(shared, place)->flops <= computing.flops)
        place++;
    work added = {stream, computing.flops, computing.threads,
                  .alarm = rh_task_sleep_until_fired(rh_stream_task(stream))};
    g_array_insert_val(shared->works, place, added);
    double seconds = 0;
    double done = 0;
    double threads = count_threads(shared);
    for (guint i = 0; i < shared->works->len; i++) {
        work *next = work_at(shared, i);
        seconds += MAX(next->flops - done, 0) / speed_among(shared, threads);
        threads -= next->threads;
        done = next->flops;
        next->due = now + seconds;
        next->rings_at = time + rh_work_clock_duration(clock, time, seconds);
        rh_event_queue_at(rh_scheduler_event_queue(shared->job->scheduler), next->alarm, next->rings_at);
    }
}

static void end_turn(void *context, rh_stream *stream);

/* SimGrid computes only one thing at a time for a rank. */
static guint turns_at_once(const rh_job_context *job, double cores) {
    return job->scenario->shares_machine ? (guint)cores : 1;
}

static guint place_of(const core *shared, const rh_stream *stream) {
    guint place = 0;
    while (work_at(shared, place)->stream != stream)
        place++;
    return place;
}

static void await_turn(void *context, rh_stream *stream) {
    core *shared = context;
    guint place = place_of(shared, stream);
    if (place >= turns_at_once(shared->job, shared->count)) {
        rh_stream_block(stream, (rh_blocked_on){.kind = RH_ON_CORE}, await_turn, shared);
        return;
    }
    work *own = work_at(shared, place);
    double flops = MIN(own->flops, SECONDS_IN_A_TURN * shared->speed);
    own->flops -= flops;
    shared->job->hosts->compute(shared->job->hosts, rh_stream_task(stream),
                                (rh_computing){flops, 0, own->threads});
    rh_stream_then(stream, end_turn, shared);
}

static void end_turn(void *context, rh_stream *stream) {
    core *shared = context;
    guint place = place_of(shared, stream);
    guint at_once = turns_at_once(shared->job, shared->count);
    work ended = *work_at(shared, place);
    g_array_remove_index(shared->works, place);
    if (shared->works->len >= at_once)
        rh_stream_wake(work_at(shared, at_once - 1)->stream, RH_ON_CORE);
    if (ended.flops > 0) {
        g_array_append_val(shared->works, ended);
        await_turn(shared, stream);
    }
}

static double count_threads_of_siblings(rh_stream *stream, double cores) {
    double count = 0;
    for (rh_stream *other = rh_stream_sibling(stream, 0); other != NULL;
         other = rh_stream_next_sibling(other)) {
        const rh_action *action = rh_stream_action(other);
        if (rh_stream_activity(other) == RH_COMPUTING && rh_task_is_asleep(rh_stream_task(other)))
            count += rh_action_is_parallel(action) ? 1 / rh_action_time_on(action, cores) : 1;
    }
    return count;
}

void rh_shared_cores_compute(rh_shared_cores *cores, rh_stream *stream, rh_computing computing) {
    rh_host_model *hosts = cores->job->hosts;
    int rank = rh_stream_rank_number(stream);
    bool is_steady = hosts->has_steady_speed(hosts, rank);
    double usable = count_cores(cores->job, rh_stream_rank(stream));
    if (!is_steady && !hosts->keeps_rank_to_its_cores)
        usable = turns_at_once(cores->job, usable);
    cores->was_used = true;
    if (cores->crowded_rank < 0 && computing.flops > 0 &&
        count_threads_of_siblings(stream, usable) + MIN(computing.threads, usable) > usable) {
        cores->crowded_rank = rank;
        cores->crowded_cores = usable;
    }
    if (computing.flops <= 0 || hosts->keeps_rank_to_its_cores) {
        hosts->compute(hosts, rh_stream_task(stream), computing);
        return;
    }
    core *shared = core_of(cores, rh_stream_rank(stream));
    if (is_steady) {
        share_steadily(shared, stream, computing);
    } else {
        g_array_append_vals(shared->works,
                            &(work){.stream = stream, .flops = computing.flops, .threads = computing.threads},
                            1);
        await_turn(shared, stream);
    }
}

void rh_shared_cores_note(const rh_shared_cores *cores) {
    if (cores->crowded_rank >= 0)
        rh_note(cores->job->scenario->notes, RH_NOWHERE,
                "%s of rank %d compute at the same time. They share the rank's %s, so they would be faster "
                "with a "
                "core each; see --cores-per-rank",
                cores->job->settings->is_live ? "threads" : "streams", cores->crowded_rank,
                cores->crowded_cores > 1 ? "cores" : "one core");
}

bool rh_shared_cores_were_used(const rh_shared_cores *cores) {
    return cores->was_used;
}
