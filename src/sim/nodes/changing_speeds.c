#include "sim/nodes/changing_speeds.h"

#include "base/pool.h"

#include <float.h>
#include <math.h>

struct rh_changing_speeds {
    const rh_node_state *nodes;
    rh_pool computations;
    GPtrArray *interrupted; /* the computations whose speed has changed in this instant */
};

typedef struct {
    rh_event done, change;
    rh_changing_speeds *all;
    rh_task *task;
    rh_event *alarm;       /* NULL once it has ended */
    double seconds, bytes; /* that were left when the present piece began */
    double threads;
    double stalled; /* the seconds that the earlier pieces took beyond their time on the core */

    /* Of the present piece: */
    rh_aggregate *flow; /* NULL while the speed is 0 */
    double since, on_core;
    double changes_at; /* on the machine's clock */
} computation;

static double now_of(const computation *work) {
    return rh_scheduler_now(work->all->nodes->scheduler);
}

static void start_piece(computation *work) {
    const rh_node_state *nodes = work->all->nodes;
    int rank = rh_task_rank(work->task);
    rh_work_clock clock = rh_work_clock_of(nodes->scenario, nodes->cores[rank].host);
    work->since = now_of(work);
    /* The event of a change may fire a little before its time. */
    double time = fmax(clock.start + work->since, work->changes_at);
    double speed = rh_step_function_at(clock.speed, time + nodes->scenario->settings->precision);
    work->changes_at = rh_step_function_next(clock.speed, time + nodes->scenario->settings->precision);
    work->flow = NULL;
    if (speed > 0) {
        work->on_core = work->seconds / speed;
        rh_work piece =
            rh_computing_work(&nodes->cores[rank], rank, work->on_core, work->bytes, work->threads);
        work->flow = rh_work_start(nodes->resources, &piece, &work->done);
    }
    if (work->changes_at < INFINITY)
        rh_event_queue_at(rh_scheduler_event_queue(nodes->scheduler), &work->change,
                          fmax(work->since, work->changes_at - clock.start));
}

static void end_piece(computation *work, double part_left) {
    work->stalled += now_of(work) - work->since - (1 - part_left) * work->on_core;
    work->seconds *= part_left;
    work->bytes *= part_left;
}

static void end_computation(rh_event *done) {
    computation *work = RH_CONTAINER_OF(done, computation, done);
    const rh_node_state *nodes = work->all->nodes;
    bool uses_memory = rh_seconds_in_memory(&nodes->cores[rh_task_rank(work->task)], work->bytes) > 0;
    end_piece(work, 0);
    if (uses_memory && work->stalled > nodes->scenario->settings->precision)
        rh_task_charge_memory(work->task, work->stalled);
    rh_event *alarm = g_steal_pointer(&work->alarm);
    alarm->fire(alarm);
    /* A change in this same instant can no longer be cancelled, so settling frees the computation. */
    if (work->changes_at < INFINITY && !rh_event_is_scheduled(&work->change))
        return;
    rh_event_queue_cancel(rh_scheduler_event_queue(nodes->scheduler), &work->change);
    rh_pool_return(&work->all->computations, work);
}

/* The flow may be about to end in this instant, so it is not stopped yet. */
static void interrupt(rh_event *change) {
    computation *work = RH_CONTAINER_OF(change, computation, change);
    g_ptr_array_add(work->all->interrupted, work);
}

void rh_changing_speeds_settle(rh_changing_speeds *speeds) {
    for (guint i = 0; i < speeds->interrupted->len; i++) {
        computation *work = speeds->interrupted->pdata[i];
        if (work->alarm == NULL) {
            rh_pool_return(&speeds->computations, work);
            continue;
        }
        /* Rounding may leave nothing, but it takes a flow to end the computation. */
        if (work->flow != NULL)
            end_piece(work, fmax(rh_flows_stop(work->flow), DBL_EPSILON));
        start_piece(work);
    }
    g_ptr_array_set_size(speeds->interrupted, 0);
}

void rh_changing_speeds_compute(rh_changing_speeds *speeds, rh_task *task, double seconds, double bytes,
                                double threads) {
    computation *work = rh_pool_take(&speeds->computations);
    *work = (computation){.done.fire = end_computation,
                          .change.fire = interrupt,
                          .all = speeds,
                          .task = task,
                          .alarm = rh_task_sleep_until_fired(task),
                          .seconds = seconds,
                          .bytes = bytes,
                          .threads = threads};
    start_piece(work);
}

rh_changing_speeds *rh_changing_speeds_new(const rh_node_state *nodes) {
    rh_changing_speeds speeds = {nodes, {.item_size = sizeof(computation)}, g_ptr_array_new()};
    return g_memdup2(&speeds, sizeof speeds);
}

void rh_changing_speeds_free(rh_changing_speeds *speeds) {
    rh_pool_clear(&speeds->computations);
    g_ptr_array_unref(speeds->interrupted);
    g_free(speeds);
}
