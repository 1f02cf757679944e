/* Makes and closes the result of a job. */
#ifndef RH_SIM_JOB_RESULTS_H
#define RH_SIM_JOB_RESULTS_H

#include "sim/observe/result.h"
#include "sim/scenario.h"

/* Makes a result for the scenario's job to fill. It needs clearing even after an error. */
bool rh_result_begin(rh_result *result, const rh_scenario *scenario, GError **error);

/* After a job that has not failed: makes what the result has kept in files ready to read. */
void rh_result_end(rh_result *result, const rh_scenario *scenario, GError **error);

#endif
