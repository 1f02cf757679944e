/* What a finished run has taken for granted, told to the user as notes. */
#ifndef RH_SIM_JOB_ASSUMPTIONS_H
#define RH_SIM_JOB_ASSUMPTIONS_H

#include "sim/job/computation.h"
#include "sim/messages/polls.h"

void rh_note_assumptions(const rh_job_context *job, const rh_computation *computation, const rh_polls *polls);

/* Notes an `until` that the run has not reached. */
void rh_note_idle_until(const rh_scenario *scenario, const rh_result *result);

#endif
