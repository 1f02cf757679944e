/* One of several jobs: what it asks for, and what becomes of it. */
#ifndef RH_SIM_QUEUE_QUEUED_JOB_H
#define RH_SIM_QUEUE_QUEUED_JOB_H

#include "sim/queue/shared_machine.h"

#include <math.h>

/* Its texts are interned. */
typedef struct {
    const char *name, *trace;
    const char *hosts; /* a set; NULL to have some allotted */
    const char *order; /* as for --placement; may be NULL */
    rh_place place;
    double arrival;
    int ranks_per_host; /* 0 for that of the options */
    bool repeats;       /* until the others end */
    bool shares_hosts;
} rh_job_request;

/* It starts as zeros, but for the request and the source. It owns all but the source. */
typedef struct {
    rh_job_request request;
    rh_source *source; /* stays unread, since each run reads a copy */

    GArray *hosts;     /* of int; NULL until it has some */
    bool names_a_node; /* among its hosts. The node model then has them all */
    rh_placement_rule rule;
    rh_placement placement;
    rh_notes *notes;
    bool has_started;
    double start, end;    /* on the machine's clock */
    rh_job_run run;       /* of a job that repeats, the slowest whole round, if it has one */
    int rounds;           /* whole ones */
    double mean_seconds;  /* of those */
    double seconds_alone; /* on the same hosts from the same time; 0 if it has no whole round */
    rh_encounters encounters;
    bool has_unlisted_encounters; /* in any of its rounds; see rh_job_run */
} rh_queued_job;

static inline double rh_slowdown_of(const rh_queued_job *job) {
    return job->seconds_alone > 0 ? job->run.result.simulated_time / job->seconds_alone
           : job->rounds > 0      ? 1
                                  : NAN;
}

#endif
