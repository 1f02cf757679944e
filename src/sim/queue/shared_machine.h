/* A machine on which several jobs run at once.
 *
 * Each running job has a world of its own, with a clock that starts when the job does. So a job runs, and is
 * analysed, just as one that is alone. The worlds share the network, the file system, and any hosts that
 * their jobs share. Those are here, on the machine's clock. */
#ifndef RH_SIM_QUEUE_SHARED_MACHINE_H
#define RH_SIM_QUEUE_SHARED_MACHINE_H

#include "sim/observe/result.h"
#include "sim/queue/interference.h"
#include "sim/scenario.h"

typedef struct rh_shared_machine rh_shared_machine;

/* One run of a job. The caller owns it, and keeps it until `ended` is called or the machine is stopped. */
typedef struct rh_job_run {
    rh_scenario scenario;      /* its source is copied, and so stays unread */
    int job;                   /* its number */
    int first_rank;            /* the ranks of all jobs are numbered one after another */
    const bool *crowded_hosts; /* as `is_crowded` in rh_shared_hosts */
    rh_result result;          /* which the machine fills, and the caller clears */
    bool has_failed;
    /* It has crossed a fat pipe, or has left messages under way that its own next round may meet. */
    bool has_unlisted_encounters;
    void (*ended)(struct rh_job_run *run); /* not after a failure, or a stop */
} rh_job_run;

/* The scenario gives all but the jobs, and must outlive the machine. `ranks` counts those of all jobs. With
 * `jobs` at 0, neither the energy nor the jobs' encounters are kept. */
rh_shared_machine *rh_shared_machine_new(const rh_scenario *scenario, int jobs, int ranks, GError **error);
void rh_shared_machine_free(rh_shared_machine *machine);

/* For the caller's own events. */
rh_event_queue *rh_shared_machine_event_queue(rh_shared_machine *machine);

/* The job starts now. */
void rh_shared_machine_start(rh_shared_machine *machine, rh_job_run *run);

/* Returns when nothing more can happen, at the scenario's `until`, or after rh_shared_machine_stop. Runs that
 * have not ended by then are concluded as they stand. SimGrid runs only once in a process, so only one
 * machine can be `on_engine`. */
void rh_shared_machine_run(rh_shared_machine *machine, bool is_on_engine);
void rh_shared_machine_stop(rh_shared_machine *machine);

/* After the run: gives the result, which has its whole time, the links' loads and the energy. Returns what
 * each job has met, as rh_interference_sum_up does. */
rh_encounters *rh_shared_machine_sum_up(rh_shared_machine *machine, const int *ranks_on_host,
                                        rh_result *result);

/* What the job of that number runs, for the caller to free. Equal random patterns draw apart in each job. */
rh_source *rh_copy_trace_of_job(const rh_source *source, int job);

#endif
