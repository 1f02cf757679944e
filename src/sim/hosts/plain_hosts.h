/* Hosts as SMPI sees them: cores that compute, and tables of overheads. */
#ifndef RH_SIM_HOSTS_PLAIN_HOSTS_H
#define RH_SIM_HOSTS_PLAIN_HOSTS_H

#include "sim/hosts/host_model.h"
#include "sim/scenario.h"

/* The cores of the machine's hosts, as one job among several sees them. */
typedef struct rh_shared_hosts {
    void (*compute)(struct rh_shared_hosts *hosts, int host, rh_computing computing, rh_event *done);
    size_t computations;    /* of this job, that are under way */
    const bool *is_crowded; /* by host: its jobs together may want more cores than it has. NULL if none is */
} rh_shared_hosts;

/* Whether each rank of the host has its cores to itself at all times. `shared` may be NULL. */
static inline bool rh_host_has_enough_cores(const rh_placement *placement, const rh_shared_hosts *shared,
                                            const rh_host *host, int number) {
    return placement->ranks_on_host[number] <= host->cores &&
           (shared == NULL || shared->is_crowded == NULL || !shared->is_crowded[number]);
}

/* SimGrid's CPU model takes over on SimGrid's back end, and for hosts with a few more ranks than cores. The
 * arguments must outlive the model. `shared` is NULL unless the job is one of several. */
rh_host_model *rh_plain_hosts_new(const rh_scenario *scenario, rh_event_queue *event_queue,
                                  rh_shared_hosts *shared);

#endif
