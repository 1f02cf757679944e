/* The LogGOPS model, as LogGOPSim applies it. It has no links, so it is all in the ranks' CPUs and NICs, and
 * belongs to a job. It stands in for the world's network, and wraps the world's model of hosts.
 *
 * A message is matched when its receiver begins to take it in, which is when it "arrives". Whatever the
 * receiver does next then waits for the CPU. */
#ifndef RH_SIM_LOGGOPS_LOGGOPS_H
#define RH_SIM_LOGGOPS_LOGGOPS_H

#include "sim/rank/stream.h"

/* The job must have its CPUs, and still the world's model of hosts. */
rh_loggops *rh_loggops_new(const rh_job_context *job);
void rh_loggops_free(rh_loggops *model);

/* The model owns these. A task that has claimed a CPU itself says so with rh_task_set_holds_cpu. */
rh_host_model *rh_loggops_hosts(rh_loggops *model);
rh_network *rh_loggops_network(rh_loggops *model);

/* If the running task's CPU is busy, puts the task to sleep until that work is done, and is true. The task
 * then asks again, and may go on. */
bool rh_loggops_waits_for_cpu(rh_loggops *model, rh_task *task);

/* The same before a receive is posted, which also takes its turn among the claims on a free CPU. */
bool rh_loggops_waits_to_receive(rh_loggops *model, rh_task *task);

/* The same for a stream that cannot pause: `post` is called in that turn, while the stream is blocked. */
void rh_loggops_receive_in_turn(rh_loggops *model, rh_stream *stream, rh_stream_step *post, void *context);

/* Puts the task to sleep until it has had its CPU, for no time. */
void rh_loggops_take_turn(rh_loggops *model, rh_task *task);

/* The task has waited for messages. Its next claim counts from when the last was matched. */
void rh_loggops_follow_matches(rh_loggops *model, const rh_task *task);

/* A non-blocking collective goes on beside its rank's computation, so it has a second CPU. Its end counts as
 * a match on the first. */
void rh_loggops_launch(rh_loggops *model, rh_task *collective);
void rh_loggops_end_background(rh_loggops *model, const rh_task *collective);

/* As rh_loggops_waits_for_cpu, for the end of a rank, which waits until all its CPUs are free. */
bool rh_loggops_waits_for_all_cpus(rh_loggops *model, rh_task *task);

/* While a receive completes: the CPU that has yet to take its message in, or -1. */
int rh_loggops_receiving_cpu(const rh_loggops *model);

#endif
