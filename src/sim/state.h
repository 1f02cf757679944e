/* The state of one simulation. Private to this folder. */
#ifndef RH_SIM_STATE_H
#define RH_SIM_STATE_H

#include "base/pool.h"
#include "net/flows.h"
#include "sim/matching.h"
#include "sim/sim.h"
#include "sim/task.h"

typedef struct rh_sim rh_sim;
typedef struct rh_rank rh_rank;

struct rh_rank {
    rh_task task;
    rh_tally tally;              /* what the current action waits for */
    void (*then)(rh_rank *rank); /* the rest of that action, once the tally has settled */
    rh_action action;
    rh_sim *sim;
    int number, host;
    const rh_overheads *overheads;
    GQueue requests; /* the open ones */
    uint64_t collectives_entered;
    rh_activity activity;
    double activity_since;
    bool is_probing, has_ended;
    bool is_parked; /* until a message is sent to it */
};

/* Stored once for all its members. */
typedef struct {
    uint32_t id;
    int size;
    rh_layout layout;
    GArray *open_calls; /* collectives that some members have yet to enter, oldest first, from `first_open` */
    guint first_open;
    uint64_t calls_closed;
} rh_comm;

struct rh_sim {
    rh_scenario scenario;
    const rh_settings *settings;
    const rh_host *hosts;
    rh_result *result;
    GError *error; /* once set, nothing more happens */

    rh_scheduler scheduler;
    rh_flows *flows; /* NULL when SimGrid moves the data */
    rh_fold *fold;
    rh_matching matching;
    rh_comm world;

    rh_rank *ranks;
    int ended_ranks, probing_ranks;
    uint64_t actions_taken;
    /* SMPI counts failed polls in a row across all ranks. */
    double failed_tests, failed_probes;
    bool polls_are_hopeless;

    rh_keyed_queues requests;
    rh_pool transfer_pool, request_pool;
    GPtrArray *runs, *idle_runs;
    GPtrArray *host_overheads;
};

static inline uint32_t rh_message_context(uint32_t comm) {
    return 2 * comm;
}

static inline uint32_t rh_collective_context(uint32_t comm) {
    return 2 * comm + 1;
}

/* NULL, with the simulation's error set, when the memory is not to be had. */
void *rh_sim_buffer(rh_sim *sim, uint64_t bytes, rh_place place);

void rh_rank_init(rh_rank *rank, rh_sim *sim, int number);
void rh_rank_compute(rh_rank *rank, double flops);

static inline bool rh_rank_has_own_core(const rh_rank *rank) {
    return rank->sim->scenario.placement->ranks_on_host[rank->host] <= rank->sim->hosts[rank->host].cores;
}

/* When nothing more can happen: finds the ranks and the messages that are left over. */
void rh_sim_check_ending(rh_sim *sim);

#endif
