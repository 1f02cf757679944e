#include "sim/sim.h"

#include "sim/job/job.h"
#include "sim/world/link_census.h"

static void run(const rh_scenario *scenario, rh_result *result, GError **error) {
    rh_world *world = rh_world_new(scenario, result->journal, error);
    rh_job *job = rh_job_new(world, scenario, result);
    rh_world_run(world, rh_job_workload(job));
    if (*error == NULL)
        rh_job_conclude(job);
    if (*error == NULL)
        rh_count_link_loads(rh_world_network(world), scenario->machine, result, scenario->notes);
    rh_job_free(job);
    rh_world_free(world);
}

bool rh_simulate(const rh_scenario *scenario, rh_result *result, GError **error) {
    GError *failure = NULL;
    if (rh_result_begin(result, scenario, &failure))
        run(scenario, result, &failure);
    if (failure == NULL)
        rh_result_end(result, scenario, &failure);
    if (failure != NULL)
        g_propagate_error(error, failure);
    return failure == NULL;
}
