/* What the two halves of the node model share. Private to this folder. */
#ifndef RH_SIM_NODES_STATE_H
#define RH_SIM_NODES_STATE_H

#include "sim/nodes/message_cost.h"
#include "sim/nodes/work.h"
#include "sim/schedule/task.h"

typedef struct rh_changing_speeds rh_changing_speeds;

typedef struct {
    const rh_scenario *scenario;
    rh_scheduler *scheduler;
    rh_core *cores;
    rh_loopback *loopbacks; /* by host */
    rh_resources *resources;
    int *last_partner; /* by rank: the last that it sent to or received from; at first, itself */
    rh_changing_speeds *changing_speeds; /* NULL if all hosts stay as they are */
} rh_node_state;

static inline rh_message_cost rh_cost_on_nodes(const rh_node_state *nodes, const rh_sending *message) {
    const rh_core *sender = &nodes->cores[message->sender];
    return rh_message_cost_of(sender, &nodes->cores[message->receiver], &nodes->loopbacks[sender->host],
                              message);
}

/* For a rank that has its NUMA domain to itself. */
static inline double rh_seconds_in_memory(const rh_core *core, double bytes) {
    double bandwidth = core->node->memory_bandwidth / core->node->numa_domains;
    return bandwidth > 0 ? bytes / bandwidth : 0;
}

static inline rh_work rh_computing_work(const rh_core *core, int rank, double on_core, double bytes,
                                        double threads) {
    double in_memory = rh_seconds_in_memory(core, bytes);
    return (rh_work){.seconds = MAX(on_core, in_memory),
                     .worker = rank,
                     .further_threads = threads - 1,
                     .from = rank,
                     .to = rank,
                     .read = in_memory > 0 ? bytes : 0};
}

/* Copying from memory reads the source, reads the target's lines before it writes them, and writes those
 * back. */
static inline rh_work rh_copy_work(int worker, int from, int to, double seconds, double bytes,
                                   double miss_ratio) {
    return (rh_work){.seconds = seconds,
                     .worker = worker,
                     .from = from,
                     .to = to,
                     .read = miss_ratio * bytes,
                     .written = 2 * miss_ratio * bytes,
                     .copied = bytes};
}

#endif
