/* Predicts several jobs on one platform. */
#ifndef RH_API_JOBS_H
#define RH_API_JOBS_H

#include "api/prediction.h"

/* Simulates the jobs of a setup that has been started, and leaves the answer there. Each job gets a timeline
 * and a table of traffic of its own, with its name before the file's ending. */
bool rh_replay_jobs(rh_setup *setup, const rh_outputs *outputs, GError **error);

#endif
