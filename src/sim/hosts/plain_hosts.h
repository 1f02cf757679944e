/* Hosts as SMPI sees them: cores that compute, and tables of overheads. */
#ifndef RH_SIM_HOSTS_PLAIN_HOSTS_H
#define RH_SIM_HOSTS_PLAIN_HOSTS_H

#include "sim/hosts/host_model.h"
#include "sim/scenario.h"

/* The cores of hosts on which several jobs have ranks. */
typedef struct rh_shared_hosts {
    void (*compute)(struct rh_shared_hosts *hosts, int host, double flops, rh_event *done);
} rh_shared_hosts;

/* SimGrid's CPU model takes over on SimGrid's back end, and for hosts with a few more ranks than cores. The
 * arguments must outlive the model. `shared` is NULL unless the job is one of several. */
rh_host_model *rh_plain_hosts_new(const rh_scenario *scenario, rh_event_queue *event_queue,
                                  rh_shared_hosts *shared);

#endif
