/* The checks that jobs pass before any runs. Private to this folder. */
#ifndef RH_SIM_QUEUE_ADMISSION_H
#define RH_SIM_QUEUE_ADMISSION_H

#include "sim/queue/allotment.h"
#include "sim/queue/queued_job.h"

/* Gives each job its rule of placement. Places those that name their hosts, and takes these out of the pool.
 * Refuses hosts that overlap, and a job that could never fit. */
bool rh_admit_jobs(rh_queued_job *jobs, int count, const rh_scenario *scenario, rh_host_pool *pool,
                   GError **error);

/* Places the ranks of a job that has its hosts. */
bool rh_place_job(rh_queued_job *job, const rh_machine *machine, GError **error);

#endif
