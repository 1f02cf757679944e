/* What every part of a job works with. The job owns or borrows all of it, and it outlives the parts. */
#ifndef RH_SIM_RANK_CONTEXT_H
#define RH_SIM_RANK_CONTEXT_H

#include "sim/data/data.h"
#include "sim/observe/result.h"
#include "sim/schedule/cpus.h"
#include "sim/world/world.h"

typedef struct rh_ranks rh_ranks;
struct rh_stream;

/* Is told each time that a stream runs. No time passes between the two calls. */
typedef struct rh_stream_observer {
    void (*before)(struct rh_stream_observer *observer, struct rh_stream *stream);
    void (*after)(struct rh_stream_observer *observer, struct rh_stream *stream);
} rh_stream_observer;
typedef struct rh_loggops rh_loggops;

typedef struct {
    rh_world *world;
    rh_scheduler *scheduler; /* the world's */
    rh_host_model *hosts;    /* the world's, or that of LogGOPS */
    GError **error;          /* the world's: once it is set, nothing more happens */
    const rh_scenario *scenario;
    const rh_settings *settings;
    const rh_definitions *definitions;
    rh_result *result;
    rh_data *data;
    rh_ranks *ranks;
    rh_stream_observer *observer; /* may be NULL */
    rh_loggops *loggops;          /* NULL on any other network */
    rh_cpus *cpus;                /* NULL without that, unless the trace is a graph */
} rh_job_context;

static inline bool rh_job_has_failed(const rh_job_context *job) {
    return *job->error != NULL;
}

#endif
