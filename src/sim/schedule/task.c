#include "sim/schedule/task.h"

#include "base/pool.h"

#include <math.h>

static void make_ready(rh_task *task) {
    rh_scheduler *scheduler = task->scheduler;
    task->state = RH_TASK_READY;
    task->next_ready = NULL;
    *(scheduler->first_ready == NULL ? &scheduler->first_ready : &scheduler->last_ready->next_ready) = task;
    scheduler->last_ready = task;
}

/* NULL if none is ready. */
static inline rh_task *next_to_run(rh_scheduler *scheduler) {
    rh_task *deferred = scheduler->deferred;
    if (scheduler->first_ready == NULL && deferred != NULL) {
        scheduler->deferred = deferred->next_ready;
        make_ready(deferred);
    }
    return scheduler->first_ready;
}

static void extend_path(rh_task *task, rh_path_part part, double until) {
    task->ideal_time += task->part != RH_PART_OVERHEAD ? until - task->path.time : 0;
    rh_path_add_spell(&task->path, task->scheduler->journal, part, task->rank, task->call, until);
}

static void ring(rh_event *alarm) {
    rh_task *task = RH_CONTAINER_OF(alarm, rh_task, alarm);
    g_assert(task->state == RH_TASK_ASLEEP);
    extend_path(task, task->part, task->scheduler->event_queue.now);
    make_ready(task);
}

/* False if the core is free by now. */
static bool sleep_through_detours(rh_task *task, double since, double seconds) {
    rh_scheduler *scheduler = task->scheduler;
    double end = task->is_off_core ? 0 : scheduler->noisy_end(scheduler->noise, task->rank, since, seconds);
    task->is_in_detour = end - rh_scheduler_now(scheduler) > scheduler->event_queue.precision;
    if (task->is_in_detour) {
        task->state = RH_TASK_ASLEEP;
        rh_event_queue_at(&scheduler->event_queue, &task->alarm, end);
    }
    return task->is_in_detour;
}

/* The work has been timed as if there were no noise, and what that adds comes after it. */
static void ring_with_noise(rh_event *alarm) {
    rh_task *task = RH_CONTAINER_OF(alarm, rh_task, alarm);
    double now = rh_scheduler_now(task->scheduler);
    double since = task->path.time - task->scheduler->last_stall;
    bool has_worked = !task->is_in_detour && task->part != RH_PART_SLEEP;
    g_assert(task->state == RH_TASK_ASLEEP);
    task->scheduler->last_stall = 0;
    extend_path(task, task->is_in_detour ? RH_PART_NOISE : task->part, now);
    task->is_in_detour = false;
    if (!has_worked || !sleep_through_detours(task, since, now - since))
        make_ready(task);
}

void rh_scheduler_init(rh_scheduler *scheduler, double precision, rh_journal *journal) {
    static const rh_path_sums NO_CAUSE;
    scheduler->event_queue.precision = precision;
    scheduler->cause = &NO_CAUSE;
    scheduler->journal = journal;
    scheduler->ring = ring;
}

void rh_scheduler_set_noise(rh_scheduler *scheduler, rh_noisy_end *noisy_end, const void *noise) {
    scheduler->ring = ring_with_noise;
    scheduler->noisy_end = noisy_end;
    scheduler->noise = noise;
}

void rh_scheduler_clear(rh_scheduler *scheduler) {
    rh_event_queue_clear(&scheduler->event_queue);
}

void rh_scheduler_run(rh_scheduler *scheduler) {
    bool has_noise = scheduler->noisy_end != NULL;
    for (rh_task *task; (task = next_to_run(scheduler)) != NULL;) {
        g_assert(task->state == RH_TASK_READY);
        scheduler->first_ready = task->next_ready;
        rh_prefetch(task->next_ready, 7);
        if (G_UNLIKELY(has_noise) && sleep_through_detours(task, rh_scheduler_now(scheduler), 0))
            continue;
        scheduler->cause = &task->path;
        scheduler->running = task;
        task->resume(task);
        if (task->state == RH_TASK_READY)
            task->state = RH_TASK_IDLE;
    }
    scheduler->running = NULL;
}

void rh_task_charge_memory(rh_task *task, double seconds) {
    g_assert(task->state == RH_TASK_ASLEEP && seconds >= 0);
    double until = fmin(task->path.time + seconds, task->scheduler->event_queue.now);
    task->scheduler->last_stall = until - task->path.time;
    extend_path(task, RH_PART_MEMORY, until);
}

void rh_task_charge_ahead(rh_task *task, rh_path_part part, double seconds) {
    extend_path(task, part, task->path.time + seconds);
}

void rh_task_init(rh_task *task, rh_scheduler *scheduler, rh_task_body *resume, int rank, const char *call) {
    *task = (rh_task){.scheduler = scheduler,
                      .resume = resume,
                      .alarm.fire = scheduler->ring,
                      .part = RH_PART_OVERHEAD,
                      .ideal_time = scheduler->running != NULL ? scheduler->running->ideal_time : 0,
                      .call = call,
                      .rank = rank};
}

void rh_task_wake(rh_task *task) {
    if (task->state != RH_TASK_IDLE)
        return;
    task->path = *task->scheduler->cause;
    make_ready(task);
}

void rh_task_defer(rh_task *task) {
    if (task->state == RH_TASK_DEFERRED)
        return;
    g_assert(task->state == RH_TASK_IDLE || task == task->scheduler->running);
    task->state = RH_TASK_DEFERRED;
    task->next_ready = task->scheduler->deferred;
    task->scheduler->deferred = task;
}

/* As in SimGrid, no sleep is shorter than the clock's precision. */
void rh_task_sleep(rh_task *task, double seconds) {
    rh_event_queue *event_queue = &task->scheduler->event_queue;
    if (seconds > 0)
        rh_event_queue_after(event_queue, rh_task_sleep_until_fired(task),
                             fmax(seconds, event_queue->precision));
}

rh_event *rh_task_sleep_until_fired(rh_task *task) {
    g_assert(task == task->scheduler->running && task->state == RH_TASK_READY);
    task->state = RH_TASK_ASLEEP;
    return &task->alarm;
}

void rh_task_cut_sleep_short(rh_task *task) {
    if (!rh_event_is_scheduled(&task->alarm))
        return;
    task->path = *task->scheduler->cause;
    rh_event_queue_after(&task->scheduler->event_queue, &task->alarm, 0);
}

void rh_task_suspend(rh_task *task) {
    g_assert(task->state == RH_TASK_IDLE || task == task->scheduler->running);
    task->state = RH_TASK_ASLEEP;
}

void rh_task_end_suspension(rh_task *task) {
    g_assert(task->state == RH_TASK_ASLEEP);
    task->state = RH_TASK_IDLE;
    rh_task_wake(task);
}

void rh_task_extend_path(rh_task *task, rh_path_part part) {
    extend_path(task,
                task->is_in_detour        ? RH_PART_NOISE
                : rh_task_is_asleep(task) ? task->part
                                          : part,
                rh_scheduler_now(task->scheduler));
}

void rh_task_check(const rh_task *task) {
    double sum = 0;
    for (int part = 0; part < RH_PART_COUNT; part++)
        sum += task->path.parts[part];
    g_assert(fabs(sum - task->path.time) <= 1e-6 * task->path.time);
    g_assert(task->path.time <= rh_scheduler_now(task->scheduler));
}
