/* Watches a job's streams for what only some runs need: the noise that they meet, and the cores that they
 * keep at work. */
#ifndef RH_SIM_JOB_WATCH_H
#define RH_SIM_JOB_WATCH_H

#include "sim/rank/context.h"

/* NULL if the run has neither noise nor power. The job must outlive it. */
rh_stream_observer *rh_watch_new(const rh_job_context *job);
void rh_watch_free(rh_stream_observer *observer);

/* After the run: gives the result its energy. */
void rh_watch_conclude(rh_stream_observer *observer);

#endif
