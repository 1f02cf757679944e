/* Tells the user of costs that the platform leaves out, where they would matter to this run. */
#ifndef RH_SIM_JOB_OMISSIONS_H
#define RH_SIM_JOB_OMISSIONS_H

#include "sim/rank/context.h"

/* After the run. It gives at most one note on storage, and one on all other costs. */
void rh_note_omissions(const rh_job_context *job);

#endif
