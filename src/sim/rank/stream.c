#include "sim/rank/stream.h"

#include "base/pool.h"

struct rh_stream {
    rh_task task;
    rh_counter operations;
    rh_stream_step *step; /* NULL if the current action has no more */
    void *step_context;
    rh_streams *all;
    rh_rank *rank;
    rh_blocked_on blocked_on;
    rh_account account;
    rh_action action;
    rh_stream *next_sibling;
    int number;
    bool is_standing_by;
    double compared_at; /* of a first stream: until when the overlap among its siblings has been counted */
    rh_stream_progress progress;
    rh_any_function *continuation;
};

struct rh_streams {
    const rh_job_context *job;
    rh_stream_step *take_next_action;
    void *context;
    GPtrArray *later_streams; /* owns those that are not their rank's first */
    rh_stream of_rank[];
};

static void take_step(rh_stream *stream) {
    rh_stream_step *step = stream->step;
    stream->step = NULL;
    stream->blocked_on.kind = RH_NOT_BLOCKED;
    if (step != NULL)
        step(stream->step_context, stream);
    else
        stream->all->take_next_action(stream->all->context, stream);
}

static void resume(rh_task *task) {
    rh_stream *stream = RH_CONTAINER_OF(task, rh_stream, task);
    const rh_job_context *job = stream->all->job;
    rh_prefetch(stream->rank, 2);
    while (!rh_job_has_failed(job) && rh_counter_settle(&stream->operations)) {
        take_step(stream);
        if (stream->blocked_on.kind != RH_NOT_BLOCKED)
            return;
    }
    if (stream->blocked_on.kind == RH_NOT_BLOCKED && stream->operations.pending > 0)
        stream->blocked_on.kind = RH_ON_OPERATIONS;
}

static void resume_observed(rh_task *task) {
    rh_stream *stream = RH_CONTAINER_OF(task, rh_stream, task);
    rh_stream_observer *observer = stream->all->job->observer;
    observer->before(observer, stream);
    resume(task);
    observer->after(observer, stream);
}

rh_streams *rh_streams_new(const rh_job_context *job, rh_stream_step *take_next_action, void *context) {
    rh_streams *streams =
        g_malloc(sizeof *streams + rh_most_ranks(job->scenario->placement) * sizeof(rh_stream));
    *streams = (rh_streams){job, take_next_action, context, g_ptr_array_new_with_free_func(g_free)};
    return streams;
}

static void init_stream(rh_stream *stream, rh_streams *streams, rh_rank *rank, int rank_number) {
    rh_scheduler *scheduler = streams->job->scheduler;
    *stream = (rh_stream){.operations.waiter = &stream->task,
                          .all = streams,
                          .rank = rank,
                          .account.since = rh_scheduler_now(scheduler)};
    rh_task_init(&stream->task, scheduler, streams->job->observer != NULL ? resume_observed : resume,
                 rank_number, "start");
}

void rh_streams_add_rank(rh_streams *streams, rh_rank *rank, int number) {
    init_stream(&streams->of_rank[number], streams, rank, number);
}

void rh_streams_free(rh_streams *streams) {
    g_ptr_array_unref(streams->later_streams);
    g_free(streams);
}

rh_stream *rh_streams_at(rh_streams *streams, int rank) {
    return &streams->of_rank[rank];
}

/* Which stream's activity is its rank's: computation comes before MPI, and that before sleep. */
static int precedence_of(const rh_stream *stream) {
    if (stream->blocked_on.kind == RH_AT_END && stream->number > 0)
        return -1;
    if (stream->is_standing_by)
        return 0;
    if (stream->account.activity == RH_SLEEPING)
        return 1;
    return stream->account.activity == RH_COMPUTING ? 3 : 2;
}

/* Each moment counts for one stream of the rank, so that the parts of the rank's time add up. This runs
 * before any of the streams changes its activity. */
static void count_overlap(rh_stream *first) {
    double now = rh_scheduler_now(first->all->job->scheduler);
    double seconds = now - first->compared_at;
    first->compared_at = now;
    if (seconds == 0)
        return;
    const rh_stream *leader = first;
    for (const rh_stream *stream = first; stream != NULL; stream = stream->next_sibling)
        leader = precedence_of(stream) > precedence_of(leader) ? stream : leader;
    for (rh_stream *stream = first; stream != NULL; stream = stream->next_sibling)
        stream->account.overlapped += stream != leader ? seconds : 0;
}

rh_stream *rh_stream_add_sibling(rh_stream *first) {
    g_assert(first->number == 0);
    count_overlap(first);
    rh_stream *last = first;
    while (last->next_sibling != NULL)
        last = last->next_sibling;
    rh_stream *added = last->next_sibling = g_new(rh_stream, 1);
    g_ptr_array_add(first->all->later_streams, added);
    init_stream(added, first->all, first->rank, rh_stream_rank_number(first));
    added->number = added->account.stream = last->number + 1;
    return added;
}

rh_stream *rh_stream_sibling(const rh_stream *stream, int number) {
    rh_stream *sibling = &stream->all->of_rank[rh_stream_rank_number(stream)];
    while (sibling != NULL && sibling->number != number)
        sibling = sibling->next_sibling;
    return sibling;
}

rh_stream *rh_stream_next_sibling(const rh_stream *stream) {
    return stream->next_sibling;
}

bool rh_stream_has_siblings(const rh_stream *stream) {
    return stream->number > 0 || stream->next_sibling != NULL;
}

int rh_stream_number(const rh_stream *stream) {
    return stream->number;
}

void rh_stream_start(rh_stream *stream) {
    g_assert(rh_task_is_idle(&stream->task) && stream->blocked_on.kind == RH_NOT_BLOCKED);
    rh_task_wake(&stream->task);
}

rh_rank *rh_stream_rank(const rh_stream *stream) {
    return stream->rank;
}

int rh_stream_rank_number(const rh_stream *stream) {
    return rh_task_rank(&stream->task);
}

const rh_action *rh_stream_action(const rh_stream *stream) {
    return &stream->action;
}

const rh_blocked_on *rh_stream_blocked_on(const rh_stream *stream) {
    return &stream->blocked_on;
}

rh_stream_progress *rh_stream_progress_of(rh_stream *stream) {
    return &stream->progress;
}

rh_activity rh_stream_activity(const rh_stream *stream) {
    return stream->account.activity;
}

rh_any_function **rh_stream_continuation(rh_stream *stream) {
    return &stream->continuation;
}

rh_task *rh_stream_task(rh_stream *stream) {
    return &stream->task;
}

rh_counter *rh_stream_operations(rh_stream *stream) {
    return &stream->operations;
}

rh_action *rh_stream_end_action(rh_stream *stream) {
    const rh_job_context *job = stream->all->job;
    if (rh_stream_has_siblings(stream)) {
        count_overlap(rh_stream_sibling(stream, 0));
        stream->is_standing_by = false;
    }
    rh_account_charge(&stream->account, job->result, rh_stream_rank_number(stream),
                      rh_task_call(&stream->task), stream->operations.latest_partner,
                      rh_scheduler_now(job->scheduler));
    return &stream->action;
}

void rh_stream_begin_call(rh_stream *stream, const char *call) {
    rh_result *result = stream->all->job->result;
    if (result->journal == NULL)
        return;
    rh_task_set_call(&stream->task, call);
    rh_account_begin_call(&stream->account, result, rh_stream_rank_number(stream), call);
}

void rh_stream_set_activity(rh_stream *stream, rh_activity activity, rh_wait_cause cause) {
    stream->account.activity = activity;
    stream->account.cause = cause;
    rh_task_set_part(&stream->task, activity == RH_COMPUTING  ? RH_PART_COMPUTATION
                                    : activity == RH_SLEEPING ? RH_PART_SLEEP
                                                              : RH_PART_OVERHEAD);
}

double rh_stream_action_start(const rh_stream *stream) {
    return stream->account.since;
}

void rh_stream_then(rh_stream *stream, rh_stream_step *step, void *context) {
    stream->step = step;
    stream->step_context = context;
}

void rh_stream_block(rh_stream *stream, rh_blocked_on reason, rh_stream_step *step, void *context) {
    /* A stream of an incomplete trace is ended wherever it is stuck. */
    g_assert(reason.kind == RH_AT_END ||
             (stream->blocked_on.kind == RH_NOT_BLOCKED && stream->operations.pending == 0));
    g_assert(reason.kind != RH_NOT_BLOCKED && reason.kind != RH_ON_OPERATIONS);
    stream->blocked_on = reason;
    rh_stream_then(stream, step, context);
}

void rh_stream_stand_by(rh_stream *stream, rh_blocked_on reason, rh_stream_step *step, void *context) {
    stream->is_standing_by = true;
    rh_stream_set_activity(stream, RH_SLEEPING, RH_WAIT_TRANSFERS);
    rh_stream_block(stream, reason, step, context);
}

void rh_stream_wake(rh_stream *stream, rh_block_kind kind) {
    if (stream->blocked_on.kind == kind)
        rh_task_wake(&stream->task);
}

void rh_stream_interrupt(rh_stream *stream, rh_block_kind kind) {
    if (stream->blocked_on.kind != kind)
        return;
    rh_task_wake(&stream->task);
    rh_task_cut_sleep_short(&stream->task);
}

void rh_stream_check(const rh_stream *stream) {
    rh_block_kind kind = stream->blocked_on.kind;
    bool is_asleep = rh_task_is_asleep(&stream->task);
    g_assert(is_asleep || rh_task_is_idle(&stream->task));
    g_assert(is_asleep || kind != RH_NOT_BLOCKED);
    g_assert(stream->operations.pending > 0 ? kind == RH_ON_OPERATIONS
                                            : kind != RH_ON_OPERATIONS || is_asleep);
    rh_task_check(&stream->task);
}
