/* What the loop of a world has in common with that of a machine with several jobs. */
#ifndef RH_SIM_WORLD_DRIVING_H
#define RH_SIM_WORLD_DRIVING_H

#include "sim/scenario.h"

typedef struct {
    uint64_t count;
    uint64_t next_check; /* of the invariants */
} rh_instants;

/* Invariants are checked only with REHEARSE_CHECK_INVARIANTS in the environment. */
static inline rh_instants rh_no_instants(void) {
    return (rh_instants){0, g_getenv("REHEARSE_CHECK_INVARIANTS") != NULL ? 0 : UINT64_MAX};
}

/* Counts one, and returns whether to check the invariants now. A check reads the whole state, so checks grow
 * rarer as the run goes on. */
static inline bool rh_count_instant(rh_instants *instants) {
    if (++instants->count <= instants->next_check)
        return false;
    instants->next_check = instants->count + instants->count / 16;
    return true;
}

/* The client may put a failure in `error` meanwhile. That is kept, since the engine's would follow from it.
 */
static inline void rh_run_on_engine(const rh_scenario *scenario, rh_engine_client *client, GError **error) {
    g_autoptr(GError) failure = NULL;
    if (!rh_engine_run(scenario->engine, scenario->placement->host_of_rank, client, &failure) &&
        *error == NULL)
        *error = g_steal_pointer(&failure);
}

#endif
