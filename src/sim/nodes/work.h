/* What the ranks of a host compete for: their cores, the memory of each NUMA domain, their caches, the links
 * between dies, and the ports of a fabric.
 *
 * A piece of work is a flow over those. Its level is the fraction of its full speed at which it runs, and
 * each resource is shared max-min fairly among those fractions. */
#ifndef RH_SIM_NODES_WORK_H
#define RH_SIM_NODES_WORK_H

#include "net/flows.h"
#include "sim/nodes/cores.h"

typedef struct rh_resources rh_resources;

enum {
    RH_NO_CORE = -1
};

typedef struct {
    double seconds;         /* at full speed */
    double delay;           /* before it starts */
    int worker;             /* the rank whose core it takes; RH_NO_CORE for a message over the fabric */
    double further_threads; /* that take more of that rank's cores */
    int from, to;           /* the ranks whose data it reads and writes, on one host */
    double copied;          /* the bytes that it moves from the one to the other */
    double read, written;   /* the bytes that it moves in the memory of each */
    bool is_single_copy;    /* straight from one process's buffer into another's */
} rh_work;

/* The arguments must outlive the resources. */
rh_resources *rh_resources_new(const rh_scenario *scenario, const rh_core *cores,
                               rh_event_queue *event_queue);
void rh_resources_free(rh_resources *resources);

/* Whether it needs anything but its own core that could be short. */
bool rh_work_is_shared(const rh_resources *resources, const rh_work *work);

/* Fires `done` at its end. Until then, the result is its flow, for rh_flows_stop. */
rh_aggregate *rh_work_start(rh_resources *resources, const rh_work *work, rh_event *done);

/* As those of a network. */
void rh_resources_settle(rh_resources *resources);
bool rh_resources_are_busy(const rh_resources *resources);
bool rh_resources_are_slow_to_share(const rh_resources *resources);
void rh_resources_check(const rh_resources *resources);

#endif
