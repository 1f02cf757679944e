#include "sim/collective.h"

#include "sim/comm.h"
#include "sim/transfer.h"

typedef struct {
    rh_task task;
    rh_rank *rank;
    rh_place place;
    rh_call call;
    rh_agreement agreement;
    GArray *send_offsets, *recv_offsets;
    char *buffers[RH_BUFFER_COUNT];

    int round, rounds;
    rh_steps steps;
    size_t next_step, first_transfer;
    bool has_paid_for_step, has_deferred, is_posting;

    rh_tally sending; /* a blocking send */
    rh_tally due;     /* the transfers that end this round */
    rh_tally *launch; /* the rank's, until a non-blocking call has posted its first messages */
    rh_tally *completion;
} run;

/* A trace names no operation, so a replay has nothing to reduce with. */
static void do_local_step(const run *active, const rh_step *step) {
    const rh_fold *fold = active->rank->sim->fold;
    if (step->kind != RH_STEP_COPY)
        return;
    char *to = active->buffers[step->to.buffer] + step->to.offset;
    const char *from = active->buffers[step->from.buffer] + step->from.offset;
    if (rh_fold_contains(fold, to, step->to.bytes))
        return;
    for (int64_t i = 0; i < (int64_t)step->strides.repeats; i++)
        rh_fold_copy(fold, to + i * step->strides.to_stride, from + i * step->strides.from_stride,
                     step->to.bytes);
}

static void post(run *active, const rh_step *step, rh_range range) {
    rh_sim *sim = active->rank->sim;
    rh_side side = {.peer = step->peer, .tag = active->agreement.tag, .bytes = range.bytes};
    rh_transfer *transfer =
        rh_transfer_new(active->rank, step->kind != RH_STEP_RECV, &side, rh_collective_context(sim->world.id),
                        step->kind == RH_STEP_BLOCKING_SEND ? &active->sending : &active->due);
    transfer->data = active->buffers[range.buffer] + range.offset;
    transfer->place = active->place;
    transfer->collective = rh_collective_name(active->call.collective);
    if (step->due > active->round) {
        rh_request *deferred = rh_request_open(sim, &active->task, (uint64_t)step->due);
        transfer->tally = &deferred->tally;
        deferred->reporter = &transfer->tally;
        active->has_deferred = true;
    }
    rh_transfer_post(transfer);
}

static void release_rank(run *active) {
    if (active->launch != NULL)
        rh_tally_complete(g_steal_pointer(&active->launch), 0);
}

/* False if the run has to wait before the step is done. */
static bool take_transfer_step(run *active, const rh_step *step) {
    rh_range range = step->kind == RH_STEP_RECV ? step->to : step->from;
    if (range.bytes == 0 && active->call.collective != RH_BARRIER &&
        active->rank->sim->scenario.selection.rules->skips_empty_messages)
        return true;
    if (step->kind != RH_STEP_RECV && !active->has_paid_for_step) {
        active->has_paid_for_step = true;
        rh_task_sleep(&active->task, rh_send_overhead(active->rank, range.bytes, RH_SEND_STANDARD,
                                                      step->kind == RH_STEP_BLOCKING_SEND));
        if (active->task.state == RH_TASK_ASLEEP)
            return false;
    }
    active->has_paid_for_step = false;
    post(active, step, range);
    return true;
}

static void begin_round(run *active) {
    active->steps.count = 0;
    active->agreement.algorithm->round(&active->call, active->rank->number, active->round, &active->steps);
    size_t step = 0;
    for (; step < active->steps.count && !rh_step_is_transfer(&active->steps.list[step]); step++)
        do_local_step(active, &active->steps.list[step]);
    active->first_transfer = active->next_step = step;
    active->is_posting = true;
}

static bool post_round(run *active) {
    rh_sim *sim = active->rank->sim;
    while (rh_task_has_settled(&active->task, &active->sending) && sim->error == NULL) {
        if (active->next_step == active->steps.count) {
            rh_request *deferred = NULL;
            while (active->has_deferred &&
                   (deferred = rh_request_find(sim, &active->task, (uint64_t)active->round)) != NULL)
                rh_request_hand_over(sim, deferred, &active->due);
            active->is_posting = false;
            return true;
        }
        const rh_step *step = &active->steps.list[active->next_step];
        if (rh_step_is_transfer(step) && !take_transfer_step(active, step))
            return false;
        active->next_step++;
    }
    return false;
}

/* The overheads of the last receives of a non-blocking call fall to the rank, when it waits. */
static bool round_is_complete(run *active) {
    if (active->task.in_background && active->round == active->rounds - 1)
        return active->task.state != RH_TASK_ASLEEP && active->due.pending == 0;
    return rh_task_has_settled(&active->task, &active->due);
}

static void finish(run *active) {
    rh_sim *sim = active->rank->sim;
    for (int buffer = 0; buffer < RH_BUFFER_COUNT; buffer++)
        rh_fold_free(sim->fold, active->buffers[buffer]);
    release_rank(active);
    rh_tally_complete(active->completion, active->due.owed);
    g_ptr_array_add(sim->idle_runs, active);
}

static void resume(rh_task *task) {
    run *active = RH_CONTAINER_OF(task, run, task);
    while (active->round < active->rounds) {
        if (active->is_posting && !post_round(active)) {
            if (active->sending.pending > 0)
                release_rank(active);
            return;
        }
        if (active->due.pending > 0 || active->due.owed > 0)
            release_rank(active);
        if (!round_is_complete(active))
            return;
        for (size_t step = active->first_transfer; step < active->steps.count; step++)
            do_local_step(active, &active->steps.list[step]);
        if (++active->round < active->rounds)
            begin_round(active);
    }
    finish(active);
}

static run *take_run(rh_sim *sim) {
    if (sim->idle_runs->len > 0)
        return g_ptr_array_steal_index_fast(sim->idle_runs, sim->idle_runs->len - 1);
    run *fresh = g_new0(run, 1);
    g_ptr_array_add(sim->runs, fresh);
    return fresh;
}

void rh_collective_run_free(void *finished) {
    run *freed = finished;
    rh_steps_clear(&freed->steps);
    g_clear_pointer(&freed->send_offsets, g_array_unref);
    g_clear_pointer(&freed->recv_offsets, g_array_unref);
    g_free(freed);
}

static rh_blocks blocks_of(const rh_side *side, rh_list sizes, int ranks, GArray **storage) {
    if (sizes.count == 0)
        return (rh_blocks){.each = side->bytes};
    if (*storage == NULL)
        *storage = g_array_new(FALSE, TRUE, sizeof(uint64_t));
    uint64_t *offsets = &g_array_index(g_array_set_size(*storage, (guint)ranks + 1), uint64_t, 0);
    for (int rank = 0; rank < ranks; rank++)
        offsets[rank + 1] = offsets[rank] + sizes.values[rank];
    return (rh_blocks){.offsets = offsets};
}

static bool take_buffers(run *active) {
    const rh_algorithm *algorithm = active->agreement.algorithm;
    int rank = active->rank->number;
    const uint64_t bytes[RH_BUFFER_COUNT] = {
        [RH_INPUT] = rh_call_input_bytes(&active->call, rank),
        [RH_OUTPUT] = rh_call_output_bytes(&active->call, rank),
        [RH_SCRATCH] = algorithm->scratch_bytes != NULL ? algorithm->scratch_bytes(&active->call, rank) : 0,
    };
    for (int buffer = 0; buffer < RH_BUFFER_COUNT; buffer++)
        active->buffers[buffer] = rh_sim_buffer(active->rank->sim, bytes[buffer], active->place);
    return active->rank->sim->error == NULL;
}

void rh_collective_start(rh_rank *rank, rh_request *request) {
    rh_sim *sim = rank->sim;
    rh_comm *comm = &sim->world;
    const rh_action *action = &rank->action;
    run *active = take_run(sim);
    active->rank = rank;
    active->place = action->place;
    active->call = (rh_call){
        .collective = action->collective,
        .ranks = comm->size,
        .root = action->root,
        .send = blocks_of(&action->send, rh_action_list(action, RH_SEND_SIZES), comm->size,
                          &active->send_offsets),
        .recv = blocks_of(&action->recv, rh_action_list(action, RH_RECV_SIZES), comm->size,
                          &active->recv_offsets),
        .element_bytes = MAX(1, action->element_bytes),
        .commutative = true,
        .nonblocking = request != NULL,
        .layout = &comm->layout,
    };
    if (!rh_comm_enter(comm, rank, &active->call, &active->agreement))
        return;
    active->call.element_bytes = active->agreement.element_bytes;
    if (!take_buffers(active))
        return;

    rh_task_init(&active->task, &sim->scheduler, resume);
    active->sending = active->due = (rh_tally){.waiter = &active->task};
    active->has_deferred = false;
    active->completion = &rank->tally;
    rank->tally.pending++;
    if (request != NULL) {
        active->task.in_background = true;
        active->launch = &rank->tally;
        active->completion = &request->tally;
        request->tally.pending = 1;
        request->reporter = &active->completion;
        request->collective = &active->task;
        request->is_collective = true;
    }
    active->round = 0;
    active->rounds = active->agreement.algorithm->rounds(&active->call, rank->number);
    if (active->rounds > 0)
        begin_round(active);
    rh_task_wake(&active->task);
}
