/* What each stream of a running program is doing. */
#ifndef RH_LIVE_STREAM_FEED_H
#define RH_LIVE_STREAM_FEED_H

#include "action/codec.h"
#include "action/streams.h"
#include "live/comm_creation.h"
#include "live/core_probe.h"

typedef struct {
    int rank, stream;
    uint64_t taken; /* the bytes of the queue that have been read */
    bool is_busy;   /* the simulator is carrying out `command` */
    rh_command command;
    rh_action action;
    rh_list_storage lists;
    double began;
    rh_shared_comm_view created; /* by the latest command that makes a communicator */

    /* Only with the jitter filter. */
    rh_core_state core; /* during the stream's latest turn */
    uint32_t latest_site;

    /* Only with --set compute. */
    GArray *edited_regions; /* as rh_compute_editor_cross keeps them; NULL until the first */
    uint64_t skipped_edits; /* the set of those that some computation since the last call has not had */

    /* Only where threads take turns. */
    GByteArray *queue; /* a copy, since the next thread to run uses the rank's */
    GQueue wakes;      /* of rh_stream_mark: the RH_WAKE that no RH_STEP_OUT has taken yet */
    bool is_new, was_woken;

    /* Of a rank's first stream, for the whole rank. */
    uint64_t turns; /* how often the process has run */
    bool has_started;
    double pace;              /* before any edit */
    GPtrArray *later_streams; /* owns their feeds; NULL until there is one */
} rh_feed;

static inline rh_stream_name rh_feed_name(const rh_feed *feed) {
    return (rh_stream_name){feed->rank, feed->stream};
}

static inline int rh_feed_count_streams(const rh_feed *first) {
    return first->later_streams != NULL ? 1 + (int)first->later_streams->len : 1;
}

static inline rh_feed *rh_feed_of_stream(rh_feed *first, int stream) {
    return stream == 0 ? first : first->later_streams->pdata[stream - 1];
}

/* The feed of the rank's next stream, which starts by waiting to be woken. */
rh_feed *rh_feed_add_stream(rh_feed *first);

/* Takes the commands that the rank has queued during this stream's turn. */
void rh_feed_copy_queue(rh_feed *feed, const uint8_t *queue, uint64_t bytes);

void rh_feed_clear(rh_feed *feed);

#endif
