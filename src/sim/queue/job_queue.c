#include "sim/queue/job_queue.h"

#include "base/arrays.h"
#include "base/pool.h"
#include "sim/job/assumptions.h"
#include "sim/queue/admission.h"
#include "sim/queue/sharers.h"

typedef struct batch_system batch_system;

typedef struct {
    rh_event arrival;
    rh_job_run round; /* the one that is running */
    rh_queued_job *job;
    batch_system *system;
    GList among_waiting;
} entry;

struct batch_system {
    rh_job_queue *queue;
    const rh_scenario *scenario;
    rh_shared_machine *machine;
    rh_host_pool *pool;
    rh_sharers *sharers;
    rh_notes *of_later_rounds; /* never shown: they repeat those of the first, or judge a part of a round */
    GQueue waiting;
    int not_ended;       /* of the jobs that do not repeat */
    int will_give_hosts; /* running jobs that will leave theirs to the pool */
    GError **error;
};

static double now_of(const batch_system *system) {
    return rh_shared_machine_event_queue(system->machine)->now;
}

static void end_round(rh_job_run *round);

static void start_round(entry *own) {
    rh_queued_job *job = own->job;
    rh_scenario scenario = *own->system->scenario;
    scenario.source = job->source;
    scenario.placement = &job->placement;
    scenario.selection.ports = rh_machine_ports_of(scenario.machine, job->placement.host_of_rank[0]);
    scenario.notes = job->rounds == 0 ? job->notes : own->system->of_later_rounds;
    scenario.progress = NULL;
    scenario.until = 0;
    scenario.shares_machine = true;
    own->round = (rh_job_run){scenario, own->round.job, own->round.first_rank,
                              rh_sharers_crowded_hosts(own->system->sharers), .ended = end_round};
    rh_shared_machine_start(own->system->machine, &own->round);
}

static void start_job(entry *own) {
    own->job->has_started = true;
    own->job->start = now_of(own->system);
    if (own->job->request.shares_hosts)
        rh_sharers_take_cores(own->system->sharers, &own->job->placement);
    start_round(own);
}

static void start_waiting_jobs(batch_system *system) {
    while (system->waiting.head != NULL && *system->error == NULL) {
        entry *first = system->waiting.head->data;
        rh_queued_job *job = first->job;
        job->hosts = rh_host_pool_take(system->pool, job->source->ranks, &job->rule);
        if (job->hosts == NULL) {
            if (system->will_give_hosts == 0)
                (void)rh_refuse(
                    system->error, job->request.place,
                    "job '%s' cannot fit beside the jobs that repeat: it has %d ranks, and they leave "
                    "room for %d",
                    job->request.name, job->source->ranks, (int)rh_host_pool_room(system->pool, &job->rule));
            return;
        }
        g_queue_pop_head_link(&system->waiting);
        system->will_give_hosts += !job->request.repeats;
        if (rh_place_job(job, system->scenario->machine, system->error))
            start_job(first);
    }
}

static void arrive(rh_event *arrival) {
    entry *own = RH_CONTAINER_OF(arrival, entry, arrival);
    if (own->job->hosts != NULL) {
        start_job(own);
        return;
    }
    g_queue_push_tail_link(&own->system->waiting, &own->among_waiting);
    if (own->system->waiting.length == 1)
        start_waiting_jobs(own->system);
}

static void add_traffic(rh_result *whole, const rh_result *round) {
    whole->traffic.messages += round->traffic.messages;
    whole->traffic.bytes = MIN(whole->traffic.bytes + round->traffic.bytes, INT64_MAX);
}

static void keep_round(entry *own, bool is_telling) {
    /* A round that begins in the run's last instant has sent nothing. */
    if (is_telling || own->round.result.whole_time > 0)
        add_traffic(&own->system->queue->whole, &own->round.result);
    own->job->end = own->round.scenario.start + own->round.result.whole_time;
    rh_result_clear(is_telling ? &own->job->run.result : &own->round.result);
    if (is_telling)
        own->job->run = own->round;
    own->job->run.scenario.notes = own->job->notes;
    own->round.result = (rh_result){0};
}

static void end_round(rh_job_run *round) {
    entry *own = RH_CONTAINER_OF(round, entry, round);
    batch_system *system = own->system;
    rh_queued_job *job = own->job;
    double seconds = round->result.whole_time;
    job->has_unlisted_encounters |= round->has_unlisted_encounters;
    job->mean_seconds += (seconds - job->mean_seconds) / ++job->rounds;
    keep_round(own, job->rounds == 1 || seconds > job->run.result.whole_time);
    if (job->request.repeats) {
        if (seconds > 0)
            start_round(own);
        else
            (void)rh_refuse(system->error, job->request.place, "job '%s' takes no time, so it cannot repeat",
                            job->request.name);
        return;
    }
    system->queue->whole.whole_time = MAX(system->queue->whole.whole_time, job->end);
    rh_progress_report(system->scenario->progress, "replaying",
                       1 - (double)--system->not_ended / system->queue->count);
    if (job->request.shares_hosts)
        rh_sharers_leave_cores(system->sharers, &job->placement);
    if (job->request.hosts == NULL) {
        rh_host_pool_mark(system->pool, job->hosts, true);
        system->will_give_hosts--;
    }
    if (system->not_ended == 0)
        rh_shared_machine_stop(system->machine);
    else
        start_waiting_jobs(system);
}

static void count_hosts(rh_job_queue *queue, int host_count) {
    queue->ranks_on_host = g_new0(int, (size_t)host_count);
    for (const rh_queued_job *job = queue->jobs; job < queue->jobs + queue->count; job++) {
        for (int rank = 0; job->has_started && rank < job->placement.ranks; rank++)
            queue->hosts_used += queue->ranks_on_host[job->placement.host_of_rank[rank]]++ == 0;
    }
}

/* If all jobs repeat, none has given the run an end. */
static bool was_stopped(const batch_system *system) {
    double until = system->scenario->until;
    return until > 0 && now_of(system) == until &&
           (system->not_ended > 0 || system->queue->whole.whole_time == 0);
}

static void sum_up(batch_system *system) {
    rh_job_queue *queue = system->queue;
    rh_result *whole = &queue->whole;
    whole->was_stopped = was_stopped(system);
    whole->simulated_time = whole->whole_time = whole->was_stopped ? now_of(system) : whole->whole_time;
    rh_note_idle_until(system->scenario, whole);
    int hosts = 0;
    rh_machine_hosts(system->scenario->machine, &hosts);
    count_hosts(queue, hosts);
    g_autofree rh_encounters *encounters =
        rh_shared_machine_sum_up(system->machine, queue->ranks_on_host, whole);
    for (int job = 0; job < queue->count; job++)
        queue->jobs[job].encounters = encounters[job];
}

static void collect_last_round(entry *own) {
    bool has_failed = own->round.has_failed;
    if (own->round.result.times != NULL)
        keep_round(own, own->job->rounds == 0 || has_failed);
    if (has_failed) {
        own->system->queue->failed = &own->job->run.result;
        g_prefix_error(own->system->error, "job '%s': ", own->job->request.name);
    }
}

static void run_together(batch_system *system, int ranks) {
    rh_job_queue *queue = system->queue;
    g_autofree entry *entries = rh_new_zeroed(entry, (size_t)queue->count);
    system->machine = rh_shared_machine_new(system->scenario, queue->count, ranks, system->error);
    for (int job = 0, first_rank = 0; job < queue->count; first_rank += queue->jobs[job++].source->ranks) {
        entries[job] = (entry){{.fire = arrive},
                               {.job = job, .first_rank = first_rank},
                               &queue->jobs[job],
                               system,
                               {.data = &entries[job]}};
        system->not_ended += !queue->jobs[job].request.repeats;
        rh_event_queue_at(rh_shared_machine_event_queue(system->machine), &entries[job].arrival,
                          queue->jobs[job].request.arrival);
    }
    if (system->not_ended == 0 && system->scenario->until == 0)
        (void)rh_refuse(system->error, ((rh_place){"--job", 0}),
                        "every job repeats, so the run would never end; give --until");
    if (*system->error == NULL)
        rh_shared_machine_run(system->machine, true);
    if (*system->error == NULL)
        sum_up(system);
    rh_shared_machine_free(system->machine);
    for (int job = 0; job < queue->count; job++)
        collect_last_round(&entries[job]);
}

static void end_alone(rh_job_run *run) {
}

/* A job that met no other has run as it would alone. Adaptive routing may have kept it from meeting one. */
static bool has_run_as_if_alone(const rh_job_queue *queue, const rh_queued_job *job) {
    if (job->has_unlisted_encounters)
        return false;
    return queue->count == 1 || (job->encounters.link_count == 0 && !job->request.shares_hosts &&
                                 rh_machine_routing(job->run.scenario.machine) != RH_ROUTING_ADAPTIVE);
}

static bool run_alone(rh_queued_job *job, const rh_scenario *scenario, int ranks, GError **error) {
    g_autoptr(rh_notes) given_before = rh_notes_new();
    rh_scenario whole = *scenario;
    whole.until = 0;
    rh_job_run run = {job->run.scenario, job->run.job, job->run.first_rank,
                      .crowded_hosts = job->run.crowded_hosts, .ended = end_alone};
    run.scenario.notes = given_before;
    run.scenario.keeps_journal = run.scenario.keeps_calls = run.scenario.counts_pairs = false;
    rh_shared_machine *machine = rh_shared_machine_new(&whole, 0, ranks, error);
    rh_shared_machine_event_queue(machine)->now = job->run.scenario.start;
    rh_shared_machine_start(machine, &run);
    rh_shared_machine_run(machine, false);
    rh_shared_machine_free(machine);
    job->seconds_alone = run.result.simulated_time;
    rh_result_clear(&run.result);
    g_prefix_error(error, "job '%s', when run alone for its slowdown: ", job->request.name);
    return *error == NULL;
}

bool rh_job_queue_run(rh_job_queue *queue, const rh_scenario *scenario, GError **error) {
    g_autoptr(rh_host_pool) pool = rh_host_pool_new(scenario->machine, scenario->placement->usable_hosts,
                                                    queue->allotment, scenario->settings->network.seed);
    int ranks = 0;
    for (int job = 0; job < queue->count; job++)
        ranks += queue->jobs[job].source->ranks;
    rh_result_init(&queue->whole, &(rh_source){0}, false);
    if (!rh_admit_jobs(queue->jobs, queue->count, scenario, pool, error))
        return false;
    g_autoptr(rh_sharers) sharers = rh_sharers_new(queue->jobs, queue->count, scenario->machine);
    g_autoptr(rh_notes) unshown = rh_notes_new();
    run_together(&(batch_system){queue, scenario, .pool = pool, .sharers = sharers,
                                 .of_later_rounds = unshown, .error = error},
                 ranks);
    for (rh_queued_job *job = queue->jobs; job < queue->jobs + queue->count && *error == NULL; job++) {
        rh_progress_report(scenario->progress, "replaying each job alone",
                           (double)(job - queue->jobs) / queue->count);
        if (job->rounds > 0 && has_run_as_if_alone(queue, job))
            job->seconds_alone = job->run.result.simulated_time;
        else if (job->rounds > 0)
            run_alone(job, scenario, ranks, error);
    }
    return *error == NULL;
}

void rh_job_queue_clear(rh_job_queue *queue) {
    for (rh_queued_job *job = queue->jobs; job < queue->jobs + queue->count; job++) {
        g_clear_pointer(&job->hosts, g_array_unref);
        g_clear_pointer(&job->notes, rh_notes_free);
        rh_placement_clear(&job->placement);
        rh_result_clear(&job->run.result);
        rh_encounters_clear(&job->encounters);
    }
    rh_result_clear(&queue->whole);
    g_free(queue->ranks_on_host);
    g_free(queue->jobs);
}
