/* The streams of a rank have its cores between them. While they keep more threads busy than it has
 * cores, each thread gets an equal share. */
#ifndef RH_SIM_JOB_SHARED_CORE_H
#define RH_SIM_JOB_SHARED_CORE_H

#include "sim/hosts/host_model.h"
#include "sim/rank/stream.h"

typedef struct rh_shared_cores rh_shared_cores;

rh_shared_cores *rh_shared_cores_new(const rh_job_context *job);
void rh_shared_cores_free(rh_shared_cores *cores);

/* In place of the host model's `compute`, for a stream that has siblings. */
void rh_shared_cores_compute(rh_shared_cores *cores, rh_stream *stream, rh_computing computing);

/* After the run: notes the first rank whose streams lacked cores, if there is one. */
void rh_shared_cores_note(const rh_shared_cores *cores);

bool rh_shared_cores_were_used(const rh_shared_cores *cores);

#endif
