#include "live/command_queue.h"

#include <string.h>

bool rh_report_overwriting(int rank, GError **error) {
    return rh_program_failed(error, RH_NOWHERE,
                             "rank %d has written over the memory that it shares with the simulator", rank);
}

static bool has_sound_queue(const rh_feeder *feeder, const rh_rank_channel *channel) {
    uint64_t size = feeder->segment->arena.bytes;
    return channel->queue <= size && channel->queued <= size - channel->queue;
}

uint64_t rh_bytes_queued(const rh_feeder *feeder, const rh_feed *feed) {
    return feed->queue != NULL ? feed->queue->len : feeder->segment->channels[feed->rank].queued;
}

static bool give_turn(rh_feeder *feeder, rh_feed *feed, GError **error) {
    rh_rank_channel *channel = &feeder->segment->channels[feed->rank];
    channel->stream = feed->stream;
    channel->was_woken = feed->was_woken;
    feed->was_woken = false;
    feed->taken = channel->queued = 0;
    feeder->feeds[feed->rank].turns++;
    if (!rh_accesses_serve(&feeder->accesses, error) ||
        !rh_single_copies_finish(feeder->copies, feed->rank, error) ||
        !rh_side_by_side_resume(feeder->side_by_side, feed->rank, error))
        return false;
    if (feeder->jitter != NULL)
        feed->core = rh_side_by_side_probe(feeder->side_by_side);
    if (channel->dispatcher == 0)
        return true;
    if (!has_sound_queue(feeder, channel))
        return rh_report_overwriting(feed->rank, error);
    rh_feed_copy_queue(feed, rh_feeder_at(feeder, channel->queue), channel->queued);
    return true;
}

bool rh_fill_queue(rh_feeder *feeder, rh_job *job, rh_feed *feed, double *sure_seconds, GError **error) {
    rh_rank_channel *channel = &feeder->segment->channels[feed->rank];
    while (feed->taken == rh_bytes_queued(feeder, feed)) {
        if (!rh_side_by_side_sure_seconds(feeder->side_by_side, feed->rank, sure_seconds, error))
            return false;
        if (*sure_seconds > 0)
            return true;
        channel->now = rh_job_now(job);
        if (!rh_processes_check(feeder->processes, feed->rank, error) || channel->phase == RH_FINALIZED ||
            !give_turn(feeder, feed, error))
            return false;
    }
    return true;
}

bool rh_read_command(const rh_feeder *feeder, rh_feed *feed) {
    const rh_rank_channel *channel = &feeder->segment->channels[feed->rank];
    const rh_command *command = &feed->command;
    uint64_t size = feeder->segment->arena.bytes;
    if (!has_sound_queue(feeder, channel) || feed->taken + sizeof *command > rh_bytes_queued(feeder, feed))
        return false;
    const uint8_t *queue = feed->queue != NULL ? feed->queue->data : rh_feeder_at(feeder, channel->queue);
    const uint8_t *end = queue + rh_bytes_queued(feeder, feed);
    const uint8_t *record = queue + feed->taken + sizeof *command;
    uint64_t bytes = 0;
    memcpy(&feed->command, queue + feed->taken, sizeof *command);
    if (!rh_varint_take(&record, end, &bytes) || bytes > (uint64_t)(end - record) ||
        !rh_action_decode(record, bytes, &feed->action, &feed->lists))
        return false;
    feed->taken = (uint64_t)(record - queue) + bytes;
    return command->site < size && command->packed_message < size && command->completion < size &&
           command->input < size && command->output < size &&
           (command->kind != RH_WAKE || (uint32_t)command->key < RH_MAX_STREAMS);
}
