/* The cores of hosts on which jobs with shared=yes have ranks. Private to this folder. */
#ifndef RH_SIM_QUEUE_SHARERS_H
#define RH_SIM_QUEUE_SHARERS_H

#include "sim/queue/queued_job.h"

typedef struct rh_sharers rh_sharers;

/* The jobs have been admitted. The machine must outlive the result. */
rh_sharers *rh_sharers_new(const rh_queued_job *jobs, int count, const rh_machine *machine);
void rh_sharers_free(rh_sharers *sharers);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rh_sharers, rh_sharers_free)

/* By host: whether its jobs would want more cores than it has, if they all ran at once. */
const bool *rh_sharers_crowded_hosts(const rh_sharers *sharers);

/* When such a job starts: moves each of its ranks to the first of its host's least occupied cores. */
void rh_sharers_take_cores(rh_sharers *sharers, rh_placement *placement);
void rh_sharers_leave_cores(rh_sharers *sharers, const rh_placement *placement);

#endif
