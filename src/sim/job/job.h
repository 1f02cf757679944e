/* A job is one program or trace in a world: its ranks, their messages, communicators and windows, and its
 * result. */
#ifndef RH_SIM_JOB_JOB_H
#define RH_SIM_JOB_JOB_H

#include "sim/rank/context.h"

/* Makes a result for the scenario's job to fill. It needs clearing even after an error. */
bool rh_result_begin(rh_result *result, const rh_scenario *scenario, GError **error);

/* After a job that has not failed: makes what the result has kept in files ready to read. */
void rh_result_end(rh_result *result, const rh_scenario *scenario, GError **error);

/* The arguments must outlive the job. */
rh_job *rh_job_new(rh_world *world, const rh_scenario *scenario, rh_result *result);
void rh_job_free(rh_job *job);

rh_workload rh_job_workload(rh_job *job);

/* After the world has run without a failure: reports a deadlock, or completes the result. */
void rh_job_conclude(rh_job *job);

#endif
