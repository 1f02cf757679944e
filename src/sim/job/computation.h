/* The handlers of computation and sleep, and the speed at which measured seconds become flops. */
#ifndef RH_SIM_JOB_COMPUTATION_H
#define RH_SIM_JOB_COMPUTATION_H

#include "sim/job/shared_core.h"
#include "sim/rank/rank.h"

typedef struct {
    const rh_job_context *job;
    rh_shared_cores *shared_cores; /* borrowed */
    double recorded_speed;         /* 0 until an action needs it */
    double flops;                  /* of all ranks so far */
    struct {
        double saved, unsaved; /* the flops that several cores have taken off the time, and that more would */
        double longest, of_longest; /* the flops of the longest parallel computation, and its threads */
    } threads;
} rh_computation;

void rh_compute(rh_computation *computation, rh_stream *stream);
void rh_sleep(const rh_job_context *job, rh_stream *stream);

/* The simulated seconds that a measured second of the rank takes; negative if that depends on others. */
double rh_computation_pace(rh_computation *computation, const rh_rank *rank);

/* After the run: notes the speed that was assumed, or a given one that had no effect. */
void rh_computation_note_speed(const rh_computation *computation);

/* The same for threads that lack cores, and for cores that lack threads. */
void rh_computation_note_threads(const rh_computation *computation);

/* The same for reducing that takes no core, where the cores would be short. */
void rh_computation_note_reducing(const rh_computation *computation);

#endif
