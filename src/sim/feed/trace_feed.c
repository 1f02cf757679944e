#include "base/pool.h"
#include "sim/data/replay_data.h"
#include "sim/feed/feed.h"

enum {
    ACTIONS_PER_REPORT = 1024
};

typedef struct {
    rh_feed interface;
    const rh_job_context *job;
    rh_source *source;
    uint64_t actions_taken;
} trace_feed;

static void count_outcome(rh_outcomes *held, const rh_action *action) {
    held->wildcards += rh_action_is(action, RH_WAS_ANY_SOURCE);
    held->choices += rh_action_is(action, RH_WAS_CHOSEN);
    held->spins += rh_action_is(action, RH_WAS_POLLED) || action->kind == RH_ACTION_WIN_AWAIT;
    held->cancellations += rh_action_is(action, RH_WAS_CANCELLED);
}

static rh_fed next(rh_feed *interface, rh_stream *stream, rh_action *action) {
    trace_feed *feed = RH_CONTAINER_OF(interface, trace_feed, interface);
    const rh_job_context *job = feed->job;
    if (!rh_source_next(feed->source, rh_stream_rank_number(stream), rh_stream_number(stream), action,
                        job->error))
        return RH_FED_END;
    if (++feed->actions_taken % ACTIONS_PER_REPORT == 0)
        rh_progress_report(job->scenario->progress, "replaying",
                           (double)feed->actions_taken / (double)feed->source->actions);
    if (action->flags != 0 || action->kind == RH_ACTION_WIN_AWAIT)
        count_outcome(&job->result->held, action);
    return RH_FED_ACTION;
}

static void free_feed(rh_feed *interface) {
    interface->data->free(interface->data);
    g_free(RH_CONTAINER_OF(interface, trace_feed, interface));
}

rh_data *rh_replay_data_new(const rh_job_context *job) {
    bool folds = job->scenario->buffers == RH_BUFFERS_FOLDED && rh_fold_is_available();
    return folds ? rh_folded_data_new(job->error) : rh_private_data_new(job->error);
}

rh_feed *rh_trace_feed_new(const rh_job_context *job) {
    trace_feed *feed = g_new(trace_feed, 1);
    *feed =
        (trace_feed){{rh_replay_data_new(job), next, free_feed, NULL, NULL}, job, job->scenario->source, 0};
    return &feed->interface;
}
