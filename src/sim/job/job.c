#include "sim/job/job.h"

#include "sim/graph/graph_feed.h"
#include "sim/job/assumptions.h"
#include "sim/job/dispatch.h"
#include "sim/job/ending.h"
#include "sim/job/stopping.h"
#include "sim/job/watch.h"
#include "sim/loggops/loggops.h"

static void add_cpus(rh_job_context *context) {
    const rh_scenario *scenario = context->scenario;
    if (scenario->network == RH_NETWORK_LOGGOPS || scenario->source->graphs != NULL)
        context->cpus = rh_cpus_new(context->scheduler, rh_most_ranks(scenario->placement));
    if (scenario->network == RH_NETWORK_LOGGOPS) {
        context->loggops = rh_loggops_new(context);
        context->hosts = rh_loggops_hosts(context->loggops);
    }
}

rh_job *rh_job_new(rh_world *world, const rh_scenario *scenario, rh_result *result) {
    rh_job *job = g_new0(rh_job, 1);
    rh_job_context *context = &job->context;
    *context = (rh_job_context){.world = world,
                                .scheduler = rh_world_scheduler(world),
                                .hosts = rh_world_host_model(world),
                                .error = rh_world_error(world),
                                .scenario = scenario,
                                .settings = scenario->settings,
                                .definitions = &scenario->source->definitions,
                                .result = result};
    add_cpus(context);
    bool is_graph = scenario->source->graphs != NULL;
    job->feed = scenario->live != NULL ? rh_live_feed_new(context, job)
                : is_graph             ? rh_graph_feed_new(context, &job->point_to_point)
                                       : rh_trace_feed_new(context);
    if (scenario->live != NULL || (scenario->source->features & RH_USES_SITES) != 0)
        job->feed = rh_site_feed_new(context, job->feed);
    job->focus = scenario->only != NULL ? rh_focus_new(result, rh_most_ranks(scenario->placement)) : NULL;
    context->data = job->feed->data;
    context->observer = rh_watch_new(context);
    context->ranks = rh_ranks_new(context, rh_choose_dispatch(context), job);
    result->buffers = context->data->buffer_mode;
    job->computation = (rh_computation){.job = context, .shared_cores = rh_shared_cores_new(context)};
    job->regions = g_ptr_array_new_with_free_func((GDestroyNotify)rh_regions_free);
    job->transport = rh_transport_new(context);
    job->transfers = rh_transfers_new(context, job->transport);
    job->point_to_point = (rh_point_to_point){context, job->transfers};
    job->polls = rh_polls_new(context, job->transfers);
    job->communicators = rh_communicators_new(context);
    job->collectives = rh_collectives_new(context, job->transfers, job->communicators);
    job->windows = rh_windows_new(context, job->transport, job->communicators, job->collectives);
    job->files = rh_files_new(context, job->transport, job->transfers, job->communicators);
    return job;
}

void rh_job_free(rh_job *job) {
    rh_files_free(job->files);
    rh_windows_free(job->windows);
    rh_collectives_free(job->collectives);
    rh_communicators_free(job->communicators);
    rh_polls_free(job->polls);
    rh_transfers_free(job->transfers);
    rh_transport_free(job->transport);
    g_ptr_array_unref(job->regions);
    g_clear_pointer(&job->focus, rh_focus_free);
    rh_shared_cores_free(job->computation.shared_cores);
    rh_ranks_free(job->context.ranks);
    g_clear_pointer(&job->context.observer, rh_watch_free);
    job->feed->free(job->feed);
    g_clear_pointer(&job->context.loggops, rh_loggops_free);
    g_clear_pointer(&job->context.cpus, rh_cpus_free);
    g_free(job);
}

static void start_rank(void *context, int rank) {
    const rh_job_context *job = &((const rh_job *)context)->context;
    rh_stream *first = rh_ranks_stream(job->ranks, rank);
    rh_stream_start(first);
    const rh_source *source = job->scenario->source;
    int streams = job->scenario->live != NULL ? 1
                  : source->graphs != NULL    ? rh_graph_streams(source->graphs, rank)
                                              : rh_source_streams(source, rank);
    for (int number = 1; number < streams; number++)
        rh_stream_start(rh_stream_add_sibling(first));
}

static bool needs_host(void *context, int host) {
    const rh_job_context *job = &((const rh_job *)context)->context;
    for (int rank = 0; rank < job->definitions->ranks; rank++) {
        if (rh_rank_host(rh_ranks_at(job->ranks, rank)) == host && !rh_ranks_has_ended(job->ranks, rank))
            return true;
    }
    return false;
}

static void check(const void *context) {
    const rh_job_context *job = &((const rh_job *)context)->context;
    for (int rank = 0; rank < job->definitions->ranks; rank++) {
        const rh_stream *stream = rh_ranks_stream(job->ranks, rank);
        for (const rh_stream *each = stream; each != NULL; each = rh_stream_next_sibling(each))
            rh_stream_check(each);
        g_assert(rh_ranks_has_ended(job->ranks, rank) == (rh_stream_blocked_on(stream)->kind == RH_AT_END));
    }
}

static bool revive(void *context) {
    rh_job *job = context;
    return rh_ranks_not_ended(job->context.ranks) > 0 && rh_feed_revive(job->feed);
}

rh_workload rh_job_workload(rh_job *job) {
    return (rh_workload){
        .context = job, .start_rank = start_rank, .needs_host = needs_host, .check = check, .revive = revive};
}

bool rh_job_ranks_have_ended(const rh_job *job) {
    return rh_ranks_not_ended(job->context.ranks) == 0;
}

/* The partners of its last calls were never recorded. */
static void end_incomplete_trace(rh_job *job) {
    const rh_job_context *context = &job->context;
    int stuck = rh_ranks_not_ended(context->ranks);
    for (int rank = 0; rank < context->definitions->ranks; rank++) {
        if (rh_ranks_has_ended(context->ranks, rank))
            continue;
        rh_stream *stream = rh_ranks_stream(context->ranks, rank);
        if (rh_ranks_not_ended(context->ranks) == stuck)
            rh_note(context->scenario->notes, rh_stream_action(stream)->place,
                    "the replay ends with %d of %d ranks waiting for calls that the incomplete trace lacks; "
                    "rank %d is one",
                    stuck, context->definitions->ranks, rank);
        rh_cut_rank_short(job, stream);
    }
}

static void end_stopped_run(rh_job *job) {
    const rh_job_context *context = &job->context;
    rh_path_sums path = rh_extend_paths_to_stop(context);
    context->result->was_stopped = rh_ranks_not_ended(context->ranks) > 0;
    for (int rank = 0; rank < context->definitions->ranks; rank++) {
        if (!rh_ranks_has_ended(context->ranks, rank))
            rh_cut_rank_short(job, rh_ranks_stream(context->ranks, rank));
    }
    context->result->path = path;
}

static char *describe_missed_call(const rh_job *job) {
    char *text = rh_communicators_describe_missed_call(job->communicators);
    return text != NULL ? text : rh_windows_describe_missed_call(job->windows);
}

void rh_job_conclude(rh_job *job) {
    if (rh_world_was_stopped(job->context.world)) {
        end_stopped_run(job);
    } else if (job->context.scenario->source->origin.is_incomplete) {
        end_incomplete_trace(job);
    } else {
        g_autofree char *missed_call = describe_missed_call(job);
        rh_check_ending(&job->context, job->transfers, missed_call);
    }
    job->context.result->whole_time = job->context.result->simulated_time;
    if (job->context.observer != NULL)
        rh_watch_conclude(job->context.observer);
    if (!rh_job_has_failed(&job->context))
        rh_note_assumptions(&job->context, &job->computation, job->polls);
    if (!rh_job_has_failed(&job->context) && job->focus != NULL)
        rh_focus_narrow_result(job->focus, job->context.definitions->ranks);
}
