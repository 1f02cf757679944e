/* Runs several jobs on one machine. A job that names its hosts starts when it arrives. The others are
 * allotted hosts in the order of their arrival, and wait while the first of them finds no room. */
#ifndef RH_SIM_QUEUE_JOB_QUEUE_H
#define RH_SIM_QUEUE_JOB_QUEUE_H

#include "sim/queue/allotment.h"
#include "sim/queue/queued_job.h"

enum {
    RH_MOST_JOBS = 10000
};

/* It starts as zeros, but for the first three fields. It owns its jobs. */
typedef struct {
    rh_queued_job *jobs;
    int count;
    rh_allotment allotment;

    rh_result whole;    /* of the machine: the time, the traffic, the links and the energy */
    int *ranks_on_host; /* of all the jobs that have had it */
    int hosts_used;
    const rh_result *failed; /* that of a job that has failed, or NULL */
} rh_job_queue;

/* The scenario gives all but the jobs, and its placement is that of one rank. */
bool rh_job_queue_run(rh_job_queue *queue, const rh_scenario *scenario, GError **error);
void rh_job_queue_clear(rh_job_queue *queue);

#endif
