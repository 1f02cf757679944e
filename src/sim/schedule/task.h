/* A task is a state machine that keeps nothing on a stack while it waits. Streams, running collectives and
 * the messages of windows are tasks. The scheduler runs those that are ready, in order.
 *
 * Their owners embed these structs, but use them only through the functions here. */
#ifndef RH_SIM_SCHEDULE_TASK_H
#define RH_SIM_SCHEDULE_TASK_H

#include "base/event_queue.h"
#include "sim/observe/journal.h"

typedef struct rh_task rh_task;

/* When a rank's core has been free for `seconds` since `since`, and is in no detour. */
typedef double rh_noisy_end(const void *context, int rank, double since, double seconds);

typedef struct {
    rh_task *first_ready, *last_ready;
    rh_task *deferred;         /* these run when no other is ready */
    const rh_path_sums *cause; /* the path that led to whatever is happening now */
    const rh_task *running;
    rh_journal *journal; /* may be NULL */
    void (*ring)(rh_event *alarm);
    rh_noisy_end *noisy_end; /* NULL without noise */
    const void *noise;
    double last_stall; /* the seconds that the task which is about to ring has waited for memory */
    rh_event_queue event_queue;
} rh_scheduler;

typedef enum {
    RH_TASK_IDLE,   /* until rh_task_wake */
    RH_TASK_READY,  /* in the scheduler's queue, or running */
    RH_TASK_ASLEEP, /* until its alarm; rh_task_wake does not reach it */
    RH_TASK_DEFERRED,
} rh_task_state;

/* Runs the task until it has to wait. It may be called while the task still has to. */
typedef void rh_task_body(rh_task *task);

struct rh_task {
    rh_scheduler *scheduler;
    rh_task_body *resume;
    int rank;
    rh_task_state state : 8;
    rh_path_part part : 4;     /* of the critical path, that its sleep counts as */
    bool is_in_background : 1; /* no rank is waiting for it yet */
    bool is_off_core : 1;      /* so noise does not hold it up */
    bool is_in_detour : 1;
    /* For graphs and LogGOPS, where work has to claim one of its rank's CPUs. */
    bool holds_cpu : 1;
    uint8_t cpu, nic;
    rh_event alarm;
    rh_task *next_ready;
    double ideal_time; /* what the clock would show if communicating took no time */
    rh_path_sums path;
    const char *call; /* for the journal */
};

_Static_assert(RH_PART_COUNT <= 16, "a task has four bits for its part");

/* The scheduler must be all zeros. The journal may be NULL. */
void rh_scheduler_init(rh_scheduler *scheduler, double precision, rh_journal *journal);
void rh_scheduler_clear(rh_scheduler *scheduler);

/* Before there is any task. Each sleep that counts as computation or overhead then grows by the detours
 * within it, and no task runs during one. */
void rh_scheduler_set_noise(rh_scheduler *scheduler, rh_noisy_end *noisy_end, const void *noise);

/* Runs tasks until none is ready. */
void rh_scheduler_run(rh_scheduler *scheduler);

static inline double rh_scheduler_now(const rh_scheduler *scheduler) {
    return scheduler->event_queue.now;
}

static inline bool rh_scheduler_has_ready_tasks(const rh_scheduler *scheduler) {
    return scheduler->first_ready != NULL || scheduler->deferred != NULL;
}

static inline rh_event_queue *rh_scheduler_event_queue(rh_scheduler *scheduler) {
    return &scheduler->event_queue;
}

static inline const rh_task *rh_scheduler_running_task(const rh_scheduler *scheduler) {
    return scheduler->running;
}

static inline const rh_path_sums *rh_scheduler_cause(const rh_scheduler *scheduler) {
    return scheduler->cause;
}

/* Tasks that are woken from now on continue this path. It must last until the next cause is set. */
static inline void rh_scheduler_set_cause(rh_scheduler *scheduler, const rh_path_sums *cause) {
    scheduler->cause = cause;
}

/* The task starts idle, with the ideal time of the one that is running. `call` may be NULL. */
void rh_task_init(rh_task *task, rh_scheduler *scheduler, rh_task_body *resume, int rank, const char *call);

/* Makes an idle task ready. It does nothing to any other. */
void rh_task_wake(rh_task *task);

/* Has a task that is idle or running run once no other is ready. It keeps its path. */
void rh_task_defer(rh_task *task);

/* Does nothing for 0 seconds. */
void rh_task_sleep(rh_task *task, double seconds);

/* For work of unknown length: the task sleeps until the event fires. */
rh_event *rh_task_sleep_until_fired(rh_task *task);

/* For a task that sleeps until its event fires: counts that many seconds of the sleep as waiting for memory.
 */
void rh_task_charge_memory(rh_task *task, double seconds);

/* For a task that is about to sleep for longer: counts that many seconds at its start as `part`. */
void rh_task_charge_ahead(rh_task *task, rh_path_part part, double seconds);

/* If the task's alarm is set, it rings now, because of whatever is happening. */
void rh_task_cut_sleep_short(rh_task *task);

/* The task sleeps with no alarm, and then goes on along the path of whatever ends the suspension. That is for
 * a wait whose time is accounted elsewhere, as that of a message or of an access to a file. */
void rh_task_suspend(rh_task *task);
void rh_task_end_suspension(rh_task *task);

/* For a run that stops now: extends the path by the task's sleep so far, or if it is waiting, by `part`. */
void rh_task_extend_path(rh_task *task, rh_path_part part);

/* Aborts unless the parts of the task's path add up to a time that has passed. */
void rh_task_check(const rh_task *task);

static inline int rh_task_rank(const rh_task *task) {
    return task->rank;
}

static inline bool rh_task_is_asleep(const rh_task *task) {
    return task->state == RH_TASK_ASLEEP;
}

static inline bool rh_task_is_idle(const rh_task *task) {
    return task->state == RH_TASK_IDLE;
}

static inline double rh_task_ideal_time(const rh_task *task) {
    return task->ideal_time;
}

/* The task has waited for something that ideally ends at `ideal_time`. */
static inline void rh_task_follow(rh_task *task, double ideal_time) {
    task->ideal_time = MAX(task->ideal_time, ideal_time);
}

static inline const rh_path_sums *rh_task_path(const rh_task *task) {
    return &task->path;
}

/* For a task that acts for others by turns. Its ideal time starts again too. */
static inline void rh_task_restart_path(rh_task *task, const rh_path_sums *path) {
    task->path = *path;
    task->ideal_time = 0;
}

static inline uint8_t rh_task_cpu(const rh_task *task) {
    return task->cpu;
}

static inline uint8_t rh_task_nic(const rh_task *task) {
    return task->nic;
}

static inline void rh_task_set_units(rh_task *task, uint8_t cpu, uint8_t nic) {
    task->cpu = cpu;
    task->nic = nic;
}

static inline bool rh_task_holds_cpu(const rh_task *task) {
    return task->holds_cpu;
}

static inline void rh_task_set_holds_cpu(rh_task *task, bool holds_cpu) {
    task->holds_cpu = holds_cpu;
}

static inline void rh_task_set_chain(rh_task *task, uint64_t chain) {
    task->path.chain = chain;
}

static inline void rh_task_set_part(rh_task *task, rh_path_part part) {
    task->part = part;
}

/* For a task that is no work of its rank's core. */
static inline void rh_task_set_off_core(rh_task *task) {
    task->is_off_core = true;
}

static inline const char *rh_task_call(const rh_task *task) {
    return task->call;
}

static inline void rh_task_set_call(rh_task *task, const char *call) {
    task->call = call;
}

static inline bool rh_task_is_in_background(const rh_task *task) {
    return task->is_in_background;
}

static inline void rh_task_set_in_background(rh_task *task, bool is_in_background) {
    task->is_in_background = is_in_background;
}

#endif
