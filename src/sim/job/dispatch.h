/* Takes a stream through its actions, handing each to the part that handles it, and then to its end. */
#ifndef RH_SIM_JOB_DISPATCH_H
#define RH_SIM_JOB_DISPATCH_H

#include "sim/job/state.h"

/* What a stream does when it has no step left. Its context is the rh_job. */
rh_stream_step *rh_choose_dispatch(const rh_job_context *job);

/* Ends the rank of that first stream now, whatever it is doing. */
void rh_cut_rank_short(rh_job *job, rh_stream *first);

#endif
