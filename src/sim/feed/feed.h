/* A feed gives a job's streams their actions: from a trace, or from a running program. */
#ifndef RH_SIM_FEED_FEED_H
#define RH_SIM_FEED_FEED_H

#include "sim/data/data.h"
#include "sim/rank/stream.h"

typedef enum {
    RH_FED_ACTION,
    RH_FED_PAUSE, /* no action: the feed has blocked the stream, and will be asked again when that is over */
    RH_FED_END,   /* also after an error */
} rh_fed;

typedef struct rh_feed rh_feed;

struct rh_feed {
    rh_data *data; /* the model for the bytes of its actions. The feed owns it */
    rh_fed (*next)(rh_feed *feed, rh_stream *stream, rh_action *action);
    void (*free)(rh_feed *feed);
    /* When every stream is stuck: whether one can go on after all. May be NULL. */
    bool (*revive)(rh_feed *feed);
    /* The stream's current action ends now, unfinished, and is its last. May be NULL. */
    void (*cut_short)(rh_feed *feed, rh_stream *stream);
};

static inline bool rh_feed_revive(rh_feed *feed) {
    return feed->revive != NULL && feed->revive(feed);
}

static inline void rh_feed_cut_short(rh_feed *feed, rh_stream *stream) {
    if (feed->cut_short != NULL)
        feed->cut_short(feed, stream);
}

/* For the scenario's source, and for its live program. The arguments must outlive the feed. */
rh_feed *rh_trace_feed_new(const rh_job_context *job);
rh_feed *rh_live_feed_new(const rh_job_context *job, rh_job *owner);

/* The model that the scenario asks for. The caller frees it. */
rh_data *rh_replay_data_new(const rh_job_context *job);

/* Takes another feed over, and accounts for the time of its actions by site. */
rh_feed *rh_site_feed_new(const rh_job_context *job, rh_feed *inner);

#endif
