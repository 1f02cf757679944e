#include "sim/job/job.h"

#include "sim/feed/feed.h"
#include "sim/feed/live_data.h"
#include "sim/graph/graph_feed.h"
#include "sim/job/assumptions.h"
#include "sim/job/ending.h"
#include "sim/job/stopping.h"
#include "sim/job/watch.h"
#include "sim/loggops/loggops.h"
#include "sim/messages/point_to_point.h"
#include "sim/observe/regions.h"
#include "sim/rank/completion.h"
#include "sim/rank/order.h"
#include "sim/storage/files.h"
#include "sim/windows/windows.h"
#include "trace/native/verbs.h"

struct rh_job {
    rh_job_context context;
    rh_feed *feed;
    rh_computation computation;
    GPtrArray *regions; /* of rh_regions, by the number of a stream within its rank */
    rh_focus *focus;    /* NULL unless one region is analysed */
    rh_transport *transport;
    rh_transfers *transfers;
    rh_point_to_point point_to_point;
    rh_polls *polls;
    rh_communicators *communicators;
    rh_collectives *collectives;
    rh_windows *windows;
    rh_files *files;
};

static rh_regions *regions_of(const rh_job *job, const rh_stream *stream) {
    while (job->regions->len <= (guint)rh_stream_number(stream)) {
        rh_regions *regions = rh_regions_new(job->context.definitions, job->context.result);
        rh_regions_set_stream(regions, (int)job->regions->len);
        rh_regions_set_focus(regions, job->focus, job->context.scenario->only);
        g_ptr_array_add(job->regions, regions);
    }
    return job->regions->pdata[rh_stream_number(stream)];
}

static rh_crossing crossing_of(const rh_job *job, rh_stream *stream) {
    const rh_task *task = rh_stream_task(stream);
    return (rh_crossing){rh_stream_rank_number(stream), rh_world_now(job->context.world),
                         rh_task_ideal_time(task), rh_task_path(task)};
}

static void create_communicator(rh_job *job, rh_stream *stream) {
    uint32_t parent = rh_stream_action(stream)->comm;
    rh_comm_view view = rh_rank_view(rh_stream_rank(stream), parent);
    rh_collective_start_for(job->collectives, stream, rh_communicators_find(job->communicators, parent),
                            &view, "comm_create", RH_ALLREDUCE);
}

static void set_activity(rh_stream *stream, rh_action_kind kind) {
    switch (kind) {
    case RH_ACTION_COMPUTE:
    case RH_ACTION_COMPUTE_SECONDS:
        rh_stream_set_activity(stream, RH_COMPUTING, RH_WAIT_TRANSFERS);
        break;
    case RH_ACTION_SLEEP:
        rh_stream_set_activity(stream, RH_SLEEPING, RH_WAIT_TRANSFERS);
        break;
    case RH_ACTION_COLLECTIVE:
    case RH_ACTION_COMM_CREATE:
        rh_stream_set_activity(stream, RH_IN_COLLECTIVES, RH_WAIT_COLLECTIVES);
        break;
    case RH_ACTION_PROBE:
    case RH_ACTION_SMPI_PROBE:
        rh_stream_set_activity(stream, RH_IN_MESSAGES, RH_WAIT_LATE_SENDER);
        break;
    default:
        rh_stream_set_activity(stream, RH_IN_MESSAGES, RH_WAIT_TRANSFERS);
    }
}

/* Calls the handler of the stream's current action. */
static void perform(rh_job *job, rh_stream *stream) {
    const rh_job_context *context = &job->context;
    const rh_action *action = rh_stream_action(stream);
    int rank = rh_stream_rank_number(stream);
    set_activity(stream, action->kind);
    switch (action->kind) {
    case RH_ACTION_COMPUTE:
    case RH_ACTION_COMPUTE_SECONDS:
        rh_compute(&job->computation, stream);
        break;
    case RH_ACTION_SLEEP:
        context->hosts->sleep(context->hosts, rh_stream_task(stream), action->amount);
        break;
    case RH_ACTION_ENTER:
        rh_regions_enter(regions_of(job, stream), crossing_of(job, stream), action);
        break;
    case RH_ACTION_LEAVE:
        rh_regions_leave(regions_of(job, stream), crossing_of(job, stream), action, context->error);
        break;
    case RH_ACTION_MARK:
        rh_pass_mark(context, stream);
        break;
    case RH_ACTION_AFTER:
        rh_wait_for_sibling(context, stream);
        break;
    case RH_ACTION_SEND:
        rh_start_send(&job->point_to_point, stream);
        break;
    case RH_ACTION_RECV:
        rh_start_receive(&job->point_to_point, stream);
        break;
    case RH_ACTION_SENDRECV:
        rh_start_sendrecv(&job->point_to_point, stream);
        break;
    case RH_ACTION_PROBE:
        rh_probe(job->polls, stream);
        break;
    case RH_ACTION_SMPI_PROBE:
        rh_smpi_probe(job->polls, stream);
        break;
    case RH_ACTION_SMPI_TEST:
        rh_smpi_test(job->polls, stream);
        break;
    case RH_ACTION_FAILED_TESTS:
    case RH_ACTION_FAILED_PROBES:
        rh_poll_in_vain(job->polls, stream);
        break;
    case RH_ACTION_COLLECTIVE:
        rh_collective_start(job->collectives, stream);
        break;
    case RH_ACTION_COMM_CREATE:
        create_communicator(job, stream);
        break;
    case RH_ACTION_COMM_FREE:
        rh_communicators_release(job->communicators, action->comm);
        break;
    case RH_ACTION_WAIT:
        rh_wait(context, stream);
        break;
    case RH_ACTION_WAIT_ALL:
        rh_wait_all(stream);
        break;
    case RH_ACTION_CANCEL:
        rh_cancel(context, stream);
        break;
    case RH_ACTION_REQUEST_FREE:
        rh_free_request(context, stream);
        rh_collectives_forget(job->collectives, rank, action->request);
        break;
    default:
        g_assert(rh_kind_is_on_window(action->kind) || rh_kind_is_on_file(action->kind));
        if (rh_kind_is_on_file(action->kind))
            rh_files_perform(job->files, stream);
        else
            rh_windows_perform(job->windows, stream);
    }
}

static void define_persistent(rh_job *job, rh_stream *stream) {
    const rh_action *action = rh_stream_action(stream);
    rh_persistent_define(rh_rank_persistent_requests(rh_stream_rank(stream)), action);
    if (action->kind == RH_ACTION_COLLECTIVE)
        rh_collective_define(job->collectives, stream);
}

/* Handlers see the non-blocking action that the start stands for. */
static void start_persistent(rh_job *job, rh_stream *stream, rh_action *action) {
    if (!rh_resolve_start(&job->context, rh_stream_rank(stream), action))
        return;
    if (action->kind != RH_ACTION_COLLECTIVE) {
        perform(job, stream);
        return;
    }
    set_activity(stream, action->kind);
    rh_collective_start_defined(job->collectives, stream);
}

static void begin_action(rh_job *job, rh_stream *stream, rh_action *action) {
    if (job->context.result->journal != NULL)
        rh_stream_begin_call(stream, rh_text_verb_of(action)->name);
    if (rh_action_is(action, RH_PERSISTENT))
        define_persistent(job, stream);
    else if (action->kind == RH_ACTION_START)
        start_persistent(job, stream, action);
    else
        perform(job, stream);
}

static void leave_regions(const rh_job *job, rh_stream *stream) {
    rh_regions_leave_all(regions_of(job, stream), crossing_of(job, stream));
}

static void end_rank(void *context, rh_stream *stream) {
    rh_stream_end_action(stream);
    leave_regions(context, stream);
    rh_rank_end(rh_stream_rank(stream));
}

static void end_when_cpus_are_free(void *context, rh_stream *stream) {
    rh_loggops *loggops = ((rh_job *)context)->context.loggops;
    if (loggops != NULL && rh_loggops_waits_for_all_cpus(loggops, rh_stream_task(stream)))
        rh_stream_then(stream, end_when_cpus_are_free, context);
    else
        end_rank(context, stream);
}

static void end_with_barrier(void *context, rh_stream *stream) {
    rh_action *action = rh_stream_end_action(stream);
    *action = (rh_action){.kind = RH_ACTION_COLLECTIVE, .collective = RH_BARRIER, .place = action->place};
    rh_stream_then(stream, end_when_cpus_are_free, context);
    begin_action(context, stream, action);
}

/* After its last action, a rank waits for its other streams, and then for the requests that it has left open.
 */
static void finalize(void *context, rh_stream *stream) {
    rh_job *job = context;
    rh_action *action = rh_stream_end_action(stream);
    if (rh_await_end_of_siblings(stream, finalize, job)) {
        rh_stream_begin_call(stream, "finalize");
        return;
    }
    *action = (rh_action){.kind = RH_ACTION_WAIT_ALL, .place = action->place};
    rh_rank_begin_finalizing(rh_stream_rank(stream));
    rh_stream_then(stream,
                   job->context.settings->ends_with_barrier ? end_with_barrier : end_when_cpus_are_free, job);
    begin_action(job, stream, action);
}

static void end_stream(rh_job *job, rh_stream *stream) {
    rh_end_stream(stream);
    if (rh_stream_number(stream) == 0)
        finalize(job, stream);
    else
        leave_regions(job, stream);
}

static void log_call(const rh_job *job, rh_stream *stream, rh_fed fed) {
    /* The feed of a graph carries its sends out itself. */
    if (fed == RH_FED_PAUSE && job->context.scenario->source->graphs != NULL &&
        rh_stream_action(stream)->kind == RH_ACTION_SEND)
        fed = RH_FED_ACTION;
    rh_logged_kind pause = rh_stream_blocked_on(stream)->kind == RH_ON_NEWS ? RH_LOGGED_POLL : RH_LOGGED_IDLE;
    rh_call_log_add(job->context.result->calls,
                    (rh_stream_name){rh_stream_rank_number(stream), rh_stream_number(stream)},
                    rh_job_now(job),
                    fed == RH_FED_ACTION ? RH_LOGGED_ACTION
                    : fed == RH_FED_END  ? RH_LOGGED_END
                                         : pause,
                    rh_stream_action(stream));
}

static void take_next_action(void *context, rh_stream *stream) {
    rh_job *job = context;
    rh_action *action = rh_stream_end_action(stream);
    rh_fed fed = job->feed->next(job->feed, stream, action);
    if (job->context.result->calls != NULL)
        log_call(job, stream, fed);
    if (fed == RH_FED_ACTION)
        begin_action(job, stream, action);
    else if (fed == RH_FED_END)
        end_stream(job, stream);
}

bool rh_result_begin(rh_result *result, const rh_scenario *scenario, GError **error) {
    rh_result_init(result, scenario->source, scenario->counts_pairs);
    if (scenario->placement->spawnable > 0) {
        g_free(result->times);
        result->times = g_new0(rh_rank_times, rh_most_ranks(scenario->placement));
    }
    result->journal = scenario->keeps_journal ? rh_journal_new(error) : NULL;
    result->calls = scenario->keeps_calls && *error == NULL ? rh_call_log_new(error) : NULL;
    return *error == NULL;
}

void rh_result_end(rh_result *result, const rh_scenario *scenario, GError **error) {
    if (result->journal != NULL)
        rh_journal_close(result->journal, error);
    if (*error == NULL && result->calls != NULL)
        rh_call_log_close(result->calls, scenario->source->definitions.ranks, error);
}

/* A graph's operations claim their CPUs themselves. Under LogGOPS, any other action waits for its own here.
 */
static void take_action_when_cpu_is_free(void *context, rh_stream *stream) {
    rh_loggops *loggops = ((rh_job *)context)->context.loggops;
    const rh_action *ended = rh_stream_action(stream);
    if (ended->kind == RH_ACTION_WAIT || (ended->request == RH_BLOCKING && rh_action_is_call(ended)))
        rh_loggops_follow_matches(loggops, rh_stream_task(stream));
    if (rh_loggops_waits_for_cpu(loggops, rh_stream_task(stream)))
        rh_stream_then(stream, take_next_action, context);
    else
        take_next_action(context, stream);
}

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
    context->ranks = rh_ranks_new(
        context, context->loggops != NULL && !is_graph ? take_action_when_cpu_is_free : take_next_action,
        job);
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

static void cut_rank_short(rh_job *job, rh_stream *first) {
    for (rh_stream *each = first; each != NULL; each = rh_stream_next_sibling(each)) {
        if (rh_stream_blocked_on(each)->kind != RH_AT_END) {
            rh_stream_end_action(each);
            rh_feed_cut_short(job->feed, each);
            leave_regions(job, each);
        }
    }
    end_rank(job, first);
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
        cut_rank_short(job, stream);
    }
}

static void end_stopped_run(rh_job *job) {
    const rh_job_context *context = &job->context;
    rh_path_sums path = rh_extend_paths_to_stop(context);
    context->result->was_stopped = rh_ranks_not_ended(context->ranks) > 0;
    for (int rank = 0; rank < context->definitions->ranks; rank++) {
        if (!rh_ranks_has_ended(context->ranks, rank))
            cut_rank_short(job, rh_ranks_stream(context->ranks, rank));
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

double rh_job_now(const rh_job *job) {
    return rh_world_now(job->context.world);
}

void *rh_job_peek(const rh_job *job, int rank, const rh_action *probe) {
    rh_envelope wanted = rh_wanted_envelope(rh_ranks_at(job->context.ranks, rank), probe);
    rh_data_handle *send = NULL;
    return rh_transfers_peek(job->transfers, &wanted, &send) ? rh_live_data_packed_message(send) : NULL;
}

bool rh_job_exposure_is_over(const rh_job *job, int rank, const rh_action *wait) {
    return rh_windows_exposure_is_over(job->windows, rh_ranks_at(job->context.ranks, rank), wait);
}

double rh_job_pace(rh_job *job, int rank) {
    return rh_computation_pace(&job->computation, rh_ranks_at(job->context.ranks, rank));
}

void rh_job_add_ranks(rh_job *job, int first) {
    rh_ranks_catch_up(job->context.ranks);
    for (int rank = first; rank < job->context.definitions->ranks; rank++)
        start_rank(job, rank);
}

void rh_job_notify(rh_job *job, int rank) {
    rh_ranks_interrupt(job->context.ranks, rank, RH_ON_NEWS);
}

void rh_job_add_stream(rh_job *job, int rank) {
    rh_stream_start(rh_stream_add_sibling(rh_ranks_stream(job->context.ranks, rank)));
}

void rh_job_wake_thread(rh_job *job, int rank, int number) {
    rh_stream *stream = rh_stream_sibling(rh_ranks_stream(job->context.ranks, rank), number);
    const rh_task *waker = rh_scheduler_running_task(job->context.scheduler);
    if (waker != NULL && rh_stream_blocked_on(stream)->kind == RH_ON_THREAD)
        rh_task_follow(rh_stream_task(stream), rh_task_ideal_time(waker));
    rh_stream_interrupt(stream, RH_ON_THREAD);
}

rh_world *rh_job_world(rh_job *job) {
    return job->context.world;
}
