/* The CPUs of a job's ranks, for graphs and for LogGOPS. Each does one thing at a time.
 *
 * A claim on a CPU may also need a gate, which is one side of a NIC. Once an instant's tasks have run, the
 * oldest claim of any rank that can be met is granted, and the tasks that this wakes run before the next one
 * is. So ties fall as they do in LogGOPSim's one queue. */
#ifndef RH_SIM_SCHEDULE_CPUS_H
#define RH_SIM_SCHEDULE_CPUS_H

#include "sim/schedule/claims.h"

typedef struct rh_cpus rh_cpus;
typedef struct rh_cpu rh_cpu;
typedef struct rh_gate rh_gate;

rh_cpus *rh_cpus_new(rh_scheduler *scheduler, size_t most_ranks);
void rh_cpus_free(rh_cpus *cpus);

/* `cpus` owns these, and makes each when it is first asked for. */
rh_cpu *rh_cpus_at(rh_cpus *cpus, int rank, int number);
rh_gate *rh_cpus_gate(rh_cpus *cpus, int rank, int nic, bool is_receiving);

void rh_cpus_prefetch(const rh_cpus *cpus, int rank);

/* Any of the rank's that is held, or NULL. */
rh_cpu *rh_cpus_held_by(const rh_cpus *cpus, int rank);

uint64_t rh_cpus_turn(const rh_cpus *cpus);

/* For a claim of that turn. Those of one turn go by rank, then by `order`, which is below 4, and then in the
 * order of these calls. */
rh_seniority rh_cpus_seniority(rh_cpus *cpus, uint64_t turn, int rank, unsigned order);

/* From its grant, the claim holds the CPU until that is released. `gate` may be NULL. The task that grants it
 * has the path of whatever came last: the claim, the release, or the gate's opening. */
void rh_cpu_claim(rh_cpu *cpu, rh_claim *claim, rh_gate *gate);

/* The same for a claim that brings no path. That of its grant holds only if it has had to wait. */
void rh_cpu_claim_without_path(rh_cpu *cpu, rh_claim *claim, rh_gate *gate);

/* The claim is granted once the CPU's present holder is done, even if another has taken over. It holds
 * nothing. */
void rh_cpu_await(rh_cpu *cpu, rh_claim *claim);

void rh_cpu_release(rh_cpu *cpu);
bool rh_cpu_is_held(const rh_cpu *cpu);

/* Room for the state of a model, which is given to g_free in the end. */
void **rh_cpu_model_state(rh_cpu *cpu);

/* On the critical path, that time follows the present cause and counts as `part`. */
void rh_gate_close(rh_gate *gate, double seconds, rh_path_part part);

#endif
