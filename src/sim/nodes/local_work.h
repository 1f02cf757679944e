/* What the copying and reducing within a collective asks of a rank's core. */
#ifndef RH_SIM_NODES_LOCAL_WORK_H
#define RH_SIM_NODES_LOCAL_WORK_H

#include "sim/hosts/host_model.h"
#include "sim/nodes/cores.h"
#include "sim/nodes/work.h"

/* `core` is the rank's. */
rh_work rh_local_work_on_core(const rh_scenario *scenario, const rh_core *core, int rank,
                              const rh_local_work *work);

/* The time that it takes while the rank has its host to itself. */
double rh_local_work_alone(const rh_scenario *scenario, const rh_core *core, const rh_local_work *work);

#endif
