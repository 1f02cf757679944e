/* A job is one program or trace in a world: its ranks, their messages, communicators and windows, and its
 * result. */
#ifndef RH_SIM_JOB_JOB_H
#define RH_SIM_JOB_JOB_H

#include "sim/job/results.h"
#include "sim/rank/context.h"

/* The arguments must outlive the job. */
rh_job *rh_job_new(rh_world *world, const rh_scenario *scenario, rh_result *result);
void rh_job_free(rh_job *job);

rh_workload rh_job_workload(rh_job *job);

/* A freed request or a one-sided access may yet move the end of such a rank. */
bool rh_job_ranks_have_ended(const rh_job *job);

/* After the world has run without a failure: reports a deadlock, or completes the result. */
void rh_job_conclude(rh_job *job);

#endif
