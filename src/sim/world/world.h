/* The world is what ranks run in: the clock, the machine's cores and its network. It knows nothing of MPI. */
#ifndef RH_SIM_WORLD_WORLD_H
#define RH_SIM_WORLD_WORLD_H

#include "sim/hosts/plain_hosts.h"
#include "sim/observe/energy.h"
#include "sim/scenario.h"
#include "sim/world/interconnect.h"

typedef struct rh_world rh_world;

/* What the world asks of the job that runs in it. */
typedef struct {
    void *context;
    void (*start_rank)(void *context, int rank);
    bool (*needs_host)(void *context, int host); /* whether a rank that has not ended is on it */
    void (*check)(const void *context); /* between instants: aborts if the job's state is not consistent */
    /* When nothing more can happen: whether it has found a task to wake after all. May be NULL. */
    bool (*revive)(void *context);
} rh_workload;

/* The arguments must outlive the world, and the journal may be NULL. The first failure of any part is put in
 * `error`, and nothing happens after it. With REHEARSE_CHECK_INVARIANTS in the environment, the world checks
 * the network and the job as it runs. */
rh_world *rh_world_new(const rh_scenario *scenario, rh_journal *journal, GError **error);
void rh_world_free(rh_world *world);

/* Has SimGrid start the ranks, and returns when nothing more can happen. */
void rh_world_run(rh_world *world, rh_workload workload);

/* What the world of one job among several has in common with the others. */
typedef struct {
    rh_interconnect interconnect;
    rh_shared_hosts *hosts;
    rh_energy_meter *meter; /* may be NULL */
} rh_surroundings;

/* Such a world is not run, but begun, and then stepped whenever something is due in it or has come to it. */
rh_world *rh_world_new_within(const rh_scenario *scenario, const rh_surroundings *surroundings,
                              rh_journal *journal, GError **error);
void rh_world_begin(rh_world *world, rh_workload workload);

/* Moves the clock on to that time, unless it is there. Nothing may be due before it. */
void rh_world_catch_up(rh_world *world, double now);

/* Does all that is due. Returns when to step it again; negative if it has nothing scheduled. */
double rh_world_step(rh_world *world);

/* Ends its run there, as `until` would. */
void rh_world_stop(rh_world *world, double now);

/* Whether the run has returned because it reached the scenario's `until`. */
bool rh_world_was_stopped(const rh_world *world);

/* Call it when a live run has placed spawned ranks, or a job has given its slots back. */
void rh_world_follow_placement(rh_world *world, const rh_machine *machine);

double rh_world_now(const rh_world *world);

/* The world owns what these return. */
rh_scheduler *rh_world_scheduler(rh_world *world);
rh_network *rh_world_network(const rh_world *world);
rh_file_system *rh_world_file_system(rh_world *world); /* NULL on SimGrid's network, which has none */
const rh_ports *rh_world_ports(const rh_world *world);
rh_energy_meter *rh_world_energy_meter(const rh_world *world); /* NULL if the machine has no power */
rh_host_model *rh_world_host_model(const rh_world *world);
GError **rh_world_error(const rh_world *world);
const rh_host *rh_world_host(const rh_world *world, int host);

/* Whether the host has a core for each of its ranks, even beside those of other jobs. */
bool rh_world_has_enough_cores(const rh_world *world, int host);

/* How many alarms and computations are outstanding. SIZE_MAX while a task is ready or the network is busy. */
size_t rh_world_pending_work(const rh_world *world);

#endif
