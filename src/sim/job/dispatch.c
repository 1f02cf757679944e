#include "sim/job/dispatch.h"

#include "sim/loggops/loggops.h"
#include "sim/rank/completion.h"
#include "sim/rank/order.h"
#include "trace/native/verbs.h"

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
        rh_sleep(context, stream);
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

rh_stream_step *rh_choose_dispatch(const rh_job_context *job) {
    return job->loggops != NULL && job->scenario->source->graphs == NULL ? take_action_when_cpu_is_free
                                                                         : take_next_action;
}

void rh_cut_rank_short(rh_job *job, rh_stream *first) {
    for (rh_stream *each = first; each != NULL; each = rh_stream_next_sibling(each)) {
        if (rh_stream_blocked_on(each)->kind != RH_AT_END) {
            rh_stream_end_action(each);
            rh_feed_cut_short(job->feed, each);
            leave_regions(job, each);
        }
    }
    end_rank(job, first);
}
