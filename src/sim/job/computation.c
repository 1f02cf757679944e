#include "sim/job/computation.h"

#include "action/parallelism.h"
#include "sim/nodes/nodes.h"

#include <math.h>

/* What makes less difference than this share of the computation, or of the run, gets no note. */
static const double TELLING_SHARE = 0.05;

static const rh_host *first_host(const rh_job_context *job) {
    int count = 0;
    const rh_host *hosts = rh_machine_hosts(job->scenario->machine, &count);
    return rh_first_host(hosts, count);
}

static double recorded_speed(rh_computation *computation) {
    if (computation->recorded_speed == 0)
        computation->recorded_speed = rh_recorded_speed(computation->job->scenario);
    return computation->recorded_speed;
}

/* A rank whose cores span several NUMA domains has the memory of each. */
static double numa_domains_of(const rh_job_context *job, const rh_host *host, double cores) {
    return host->node != NULL ? fmax(1, floor(cores * host->node->numa_domains / host->cores)) : 1;
}

static void divide_among_threads(rh_computation *computation, const rh_stream *stream, rh_computing *work) {
    const rh_job_context *job = computation->job;
    const rh_action *action = rh_stream_action(stream);
    int host = rh_rank_host(rh_stream_rank(stream));
    double cores = rh_cores_of_rank_on(job->scenario->placement, rh_world_host(job->world, host), host);
    double threads = rh_action_threads(action) > 0 ? rh_action_threads(action) : RH_MOST_THREADS;
    double on_its_cores = work->flops * rh_action_time_on(action, cores);
    computation->threads.saved += work->flops - on_its_cores;
    computation->threads.unsaved += on_its_cores - work->flops * rh_action_time_on(action, threads);
    if (work->flops > computation->threads.longest) {
        computation->threads.longest = work->flops;
        computation->threads.of_longest = rh_action_threads(action);
    }
    work->flops = on_its_cores;
    work->threads = fmin(cores, 1 / rh_action_time_on(action, cores));
    work->bytes /= numa_domains_of(job, rh_world_host(job->world, host), fmin(cores, threads));
}

static double seconds_alone(const rh_job_context *job, const rh_stream *stream, double flops) {
    int host = rh_rank_host(rh_stream_rank(stream));
    return rh_work_clock_duration(rh_work_clock_of(job->scenario, host), rh_world_now(job->world),
                                  flops / rh_world_host(job->world, host)->speed);
}

/* Whether the rank is out of MPI while this stream is. Any other stream that is under way may be in MPI, or
 * enter it at any time. */
static bool stands_for_rank(const rh_job_context *job, const rh_stream *stream) {
    if (job->scenario->source->graphs != NULL)
        return rh_stream_number(stream) == 0;
    for (const rh_stream *other = rh_stream_sibling(stream, 0); other != NULL;
         other = rh_stream_next_sibling(other)) {
        rh_block_kind kind = rh_stream_blocked_on(other)->kind;
        if (other != stream && kind != RH_AT_END && kind != RH_ON_STREAM && kind != RH_ON_THREAD)
            return false;
    }
    return true;
}

void rh_sleep(const rh_job_context *job, rh_stream *stream) {
    double seconds = rh_stream_action(stream)->amount;
    if (job->hosts->leave_mpi != NULL && stands_for_rank(job, stream))
        job->hosts->leave_mpi(job->hosts, rh_stream_rank_number(stream), seconds, 0);
    job->hosts->sleep(job->hosts, rh_stream_task(stream), seconds);
}

/* A graph's first CPU is the rank's core. Each other is a device of its own, as fast as that core, which
 * nothing on the host slows. */
static void compute_in_graph(const rh_job_context *job, rh_stream *stream, rh_computing work) {
    if (rh_stream_number(stream) == 0) {
        job->hosts->compute(job->hosts, rh_stream_task(stream), work);
        return;
    }
    if (work.bytes > 0)
        rh_note(job->scenario->notes, RH_NOWHERE,
                "memory traffic slows only a graph's cpu 0; its other CPUs have memory of their own");
    if (job->scenario->conditions.noise != NULL)
        rh_note(job->scenario->notes, RH_NOWHERE,
                "--noise interrupts all of a graph's CPUs, even one that stands for a GPU");
    job->hosts->sleep(job->hosts, rh_stream_task(stream), seconds_alone(job, stream, work.flops));
}

void rh_compute(rh_computation *computation, rh_stream *stream) {
    const rh_job_context *job = computation->job;
    const rh_action *action = rh_stream_action(stream);
    double flops =
        action->kind == RH_ACTION_COMPUTE ? action->amount : action->amount * recorded_speed(computation);
    if (!job->settings->simulates_computation)
        return;
    double bytes = (double)action->recv.bytes;
    if (bytes == 0 && action->kind == RH_ACTION_COMPUTE_SECONDS)
        bytes = action->amount * job->scenario->memory_traffic;
    job->result->work.memory_traffic += bytes;
    computation->flops += flops;
    rh_computing work = {flops, bytes, 1};
    if (rh_action_is_parallel(action))
        divide_among_threads(computation, stream, &work);
    if (job->hosts->leave_mpi != NULL && stands_for_rank(job, stream))
        job->hosts->leave_mpi(job->hosts, rh_stream_rank_number(stream),
                              seconds_alone(job, stream, work.flops), work.bytes);
    if (job->scenario->source->graphs != NULL)
        compute_in_graph(job, stream, work);
    else if (rh_stream_has_siblings(stream))
        rh_shared_cores_compute(computation->shared_cores, stream, work);
    else
        job->hosts->compute(job->hosts, rh_stream_task(stream), work);
}

double rh_computation_pace(rh_computation *computation, const rh_rank *rank) {
    const rh_job_context *job = computation->job;
    if (!job->settings->simulates_computation)
        return 0;
    if (!job->hosts->has_steady_speed(job->hosts, rh_rank_number(rank)) ||
        job->scenario->conditions.noise != NULL ||
        rh_work_clock_of(job->scenario, rh_rank_host(rank)).speed != NULL ||
        rh_stream_has_siblings(rh_ranks_stream(job->ranks, rh_rank_number(rank))))
        return -1;
    return recorded_speed(computation) / rh_world_host(job->world, rh_rank_host(rank))->speed;
}

void rh_computation_note_speed(const rh_computation *computation) {
    const rh_job_context *job = computation->job;
    rh_notes *notes = job->scenario->notes;
    bool has_option = job->scenario->recorded_speed > 0;
    bool has_setting = job->settings->recorded_speed > 0;
    const char *measured = job->settings->is_live ? "measured" : "recorded";
    if (job->scenario->memory_traffic > 0 && computation->recorded_speed == 0)
        rh_note(notes, RH_NOWHERE, "--memory-traffic changes nothing: the %s has no measured computation",
                job->settings->is_live ? "run" : "trace");
    if (computation->recorded_speed == 0 && (has_option || has_setting))
        rh_note(notes, RH_NOWHERE, "%s changes nothing in this %s",
                has_option ? "--recorded-speed" : "smpi/host-speed",
                job->settings->is_live ? "run: no computation is measured"
                                       : "replay: the trace has no computation in seconds");
    else if (computation->recorded_speed > 0 && !has_option && !has_setting)
        rh_note(notes, RH_NOWHERE,
                "a %s second takes a second on host '%s' (%gGf, before any --set); "
                "--recorded-speed changes that",
                measured, first_host(job)->name, computation->recorded_speed / 1e9);
    else if (has_option && has_setting)
        rh_note(notes, RH_NOWHERE, "smpi/host-speed changes nothing, since --recorded-speed overrides it");
}

void rh_computation_note_threads(const rh_computation *computation) {
    const rh_job_context *job = computation->job;
    rh_notes *notes = job->scenario->notes;
    int cores = rh_cores_per_rank(&job->scenario->placement->rule);
    double least = TELLING_SHARE * computation->flops;
    double threads = ceil(computation->threads.of_longest - 0.05);
    g_autofree char *advice =
        threads > cores ? g_strdup_printf(", as with --cores-per-rank %.0f", threads) : NULL;
    if (computation->threads.unsaved > least)
        rh_note(notes, RH_NOWHERE,
                "the ranks' threads outnumber their cores. With a core each they would compute in %.0f%% "
                "less time%s",
                100 * computation->threads.unsaved / (computation->flops - computation->threads.saved),
                advice != NULL ? advice : "; --cores-per-rank gives them more");
    if (computation->threads.saved > least)
        rh_note(notes, RH_NOWHERE,
                "a rank's threads are taken to work side by side, which they do not if they hold one lock by "
                "turns");
    else if (cores > 1 && computation->threads.saved == 0 &&
             !rh_shared_cores_were_used(computation->shared_cores))
        rh_note(notes, RH_NOWHERE,
                "--cores-per-rank only spaces the ranks out: no computation was divided among threads%s",
                job->settings->is_live ? "" : ". Record the program with as many threads as it is to have");
    if (computation->threads.saved > least && threads > 0 && threads <= 0.75 * cores)
        rh_note(notes, RH_NOWHERE, "the ranks' threads keep only about %.0f of their %d cores busy", threads,
                cores);
}

static double most_ranks_on_a_core(const rh_scenario *scenario) {
    int count = 0;
    const rh_host *hosts = rh_machine_hosts(scenario->machine, &count);
    double most = 1;
    for (int host = 0; host < count; host++)
        most = fmax(most, (double)scenario->placement->ranks_on_host[host] / hosts[host].cores);
    return most;
}

void rh_computation_note_reducing(const rh_computation *computation) {
    const rh_job_context *job = computation->job;
    const rh_scenario *scenario = job->scenario;
    if (scenario->reduce_rate == 0 || job->loggops != NULL || scenario->network == RH_NETWORK_SIMGRID ||
        rh_scenario_has_nodes(scenario))
        return;
    const rh_work_totals *work = &job->result->work;
    double crowded = work->reduced * (most_ranks_on_a_core(scenario) - 1);
    double seconds = (crowded + work->overlappable) / job->definitions->ranks / scenario->reduce_rate;
    if (seconds > TELLING_SHARE * job->result->simulated_time)
        rh_note(scenario->notes, RH_NOWHERE,
                "reducing takes no core, since reduce is the only key of a node here, so %s. With another, "
                "as in --set overhead=1ns, it takes the rank's core",
                crowded > work->overlappable
                    ? "ranks that share a core all reduce at the full rate"
                    : "a non-blocking reduction slows nothing else that its rank does");
}
