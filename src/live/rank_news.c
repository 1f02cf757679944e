#include "live/rank_news.h"

#include "live/late_threads.h"
#include "live/packed_messages.h"

#include <string.h>

static void sent(rh_live *live, int receiver, void *packed_message, double now) {
    if (packed_message != NULL)
        ((rh_packed_message *)packed_message)->sent_at = now;
    rh_feeder_of(live)->segment->channels[receiver].news_at = now;
    rh_feeder_of(live)->segment->channels[receiver].news++;
}

/* The rank's first stream, unless another is in a blocking call with this completion record. */
static rh_stream_name stream_that_awaits(const rh_feeder *feeder, int rank, const rh_completion *completion) {
    for (int stream = rh_feed_count_streams(&feeder->feeds[rank]) - 1; stream > 0; stream--) {
        const rh_feed *feed = rh_feed_of_stream(&feeder->feeds[rank], stream);
        if (feed->is_busy && feed->command.completion == rh_feeder_offset(feeder, completion))
            return rh_feed_name(feed);
    }
    return (rh_stream_name){rank, 0};
}

static void matched(rh_live *live, int receiver, void *sent_packed_message, void *its_completion,
                    GError **error) {
    rh_feeder *feeder = rh_feeder_of(live);
    const rh_packed_message *packed_message = sent_packed_message;
    rh_completion *completion = its_completion;
    g_assert(completion->packed_message == 0);
    completion->packed_message = rh_feeder_offset(feeder, packed_message);
    if (packed_message->sender != 0)
        rh_single_copies_add(feeder->copies, receiver, completion);
    if (feeder->recording != NULL)
        rh_recording_match(feeder->recording, stream_that_awaits(feeder, receiver, completion),
                           completion->request,
                           (rh_side){packed_message->source, packed_message->tag, packed_message->bytes});
}

static void completed(rh_live *live, int rank, void *its_completion, double now) {
    rh_completion *completion = its_completion;
    completion->is_complete = true;
    completion->completed_at = now;
    rh_feeder_of(live)->segment->channels[rank].news++;
}

static bool have_rank_reduce(rh_feeder *feeder, int rank, const rh_completion *completion,
                             rh_operands operands, GError **error) {
    char *left = rh_segment_take(feeder->segment, operands.bytes, error);
    char *right = rh_segment_take(feeder->segment, operands.bytes, error);
    if (left == NULL || right == NULL)
        return false;
    rh_rank_channel *channel = &feeder->segment->channels[rank];
    channel->reduction.completion = rh_feeder_offset(feeder, completion);
    channel->reduction.left = rh_feeder_offset(feeder, memcpy(left, operands.left, operands.bytes));
    channel->reduction.right = rh_feeder_offset(feeder, memcpy(right, operands.right, operands.bytes));
    channel->reduction.bytes = operands.bytes;
    bool is_well = rh_processes_have_obey(feeder->processes, rank, RH_APPLY, 0, error);
    memcpy(operands.result, right, operands.bytes);
    rh_arena_return(&feeder->segment->arena, left);
    rh_arena_return(&feeder->segment->arena, right);
    return is_well;
}

static bool reduce(rh_live *live, int rank, void *its_completion, rh_operands operands, GError **error) {
    const rh_completion *completion = its_completion;
    if (completion->arithmetic.operation == RH_USERS_OPERATION)
        return have_rank_reduce(rh_feeder_of(live), rank, completion, operands, error);
    rh_combine(completion->arithmetic, operands.left, operands.right, operands.result, operands.bytes);
    return true;
}

static void give_output(rh_live *live, void *completion, const rh_sparse *output, GError **error) {
    rh_feeder *feeder = rh_feeder_of(live);
    ((rh_completion *)completion)->packed_message =
        rh_feeder_offset(feeder, rh_packed_message_make(feeder->segment, output, error));
}

static bool serve(rh_live *live, int target, void *access, GError **error) {
    return rh_accesses_add(&rh_feeder_of(live)->accesses, target, access, error);
}

static void written(rh_live *live, int target, const rh_action *await, double now) {
    rh_feeder_of(live)->segment->channels[target].last_write =
        (rh_write){await->window, await->recv.peer, await->send.peer, await->number, now};
}

static bool revive(rh_live *live, rh_job *job, GError **error) {
    rh_feeder *feeder = rh_feeder_of(live);
    int rank = rh_await_late_thread(feeder->segment);
    if (rank < 0)
        return false;
    feeder->segment->channels[rank].has_arrivals = false;
    rh_warnings_add(
        feeder->warnings, rank, RH_NOWHERE,
        "has a thread that something outside the simulation woke, such as a pipe or a real timer. It "
        "went on only when no other could");
    rh_threads_revive(rh_feeder_threads(feeder, job, rank));
    return true;
}

rh_live rh_rank_news(void) {
    return (rh_live){NULL, sent, matched, completed, reduce, give_output, serve, written, revive};
}
