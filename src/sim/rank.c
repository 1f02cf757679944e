/* A rank takes its actions one after another. An action that must wait leaves the rest of itself in `then`.
 */
#include "sim/collective.h"
#include "sim/probe.h"
#include "sim/transfer.h"

enum {
    ACTIONS_PER_REPORT = 1024
};

void rh_rank_compute(rh_rank *rank, double flops) {
    rh_sim *sim = rank->sim;
    const rh_host *host = &sim->hosts[rank->host];
    if (flops <= 0)
        return;
    rh_event *done = rh_task_sleep_until_fired(&rank->task);
    /* With a core to itself a rank needs no CPU model, and its actor need not wake. */
    if (sim->flows != NULL && rh_rank_has_own_core(rank))
        rh_agenda_after(&sim->scheduler.agenda, done, flops / host->speed);
    else
        rh_engine_compute(sim->scenario.engine, rank->number, flops, done);
}

static rh_request *open_request(rh_rank *rank) {
    if (rank->action.request == RH_BLOCKING)
        return NULL;
    rh_request *request = rh_request_open(rank->sim, &rank->task, rank->action.request);
    request->is_listed = !rh_action_is(&rank->action, RH_OUTLIVES_WAIT_ALL);
    if (request->is_listed)
        g_queue_push_tail_link(&rank->requests, &request->in_order);
    return request;
}

static void post(rh_rank *rank, bool is_send) {
    const rh_action *action = &rank->action;
    const rh_side *side = is_send ? &action->send : &action->recv;
    rh_request *request = open_request(rank);
    if (side->peer == RH_PROC_NULL)
        return;
    rh_transfer *transfer = rh_transfer_new(rank, is_send, side, rh_message_context(action->comm),
                                            request != NULL ? &request->tally : &rank->tally);
    transfer->place = action->place;
    transfer->mode = action->mode;
    if (request != NULL)
        request->reporter = &transfer->tally;
    rh_transfer_post(transfer);
}

static void post_send(rh_rank *rank) {
    post(rank, true);
}

static void post_both(rh_rank *rank) {
    post(rank, true);
    post(rank, false);
}

static void pay_for_send(rh_rank *rank, bool is_blocking, void (*then)(rh_rank *rank)) {
    const rh_action *action = &rank->action;
    if (action->send.peer != RH_PROC_NULL)
        rh_task_sleep(&rank->task, rh_send_overhead(rank, action->send.bytes, action->mode, is_blocking));
    rank->then = then;
}

static void send_and_receive(rh_rank *rank) {
    const rh_action *action = &rank->action;
    bool is_local_copy = action->send.peer == rank->number && action->recv.peer == rank->number &&
                         action->send.bytes <= action->recv.bytes && !rh_probe_succeeds(rank);
    if (is_local_copy)
        rh_count_message(rank->sim, action->send.bytes, false, action->place);
    else
        pay_for_send(rank, false, post_both);
}

static rh_request *named_request(rh_rank *rank) {
    rh_request *request = rh_request_find(rank->sim, &rank->task, rank->action.request);
    if (request == NULL && !rh_action_is(&rank->action, RH_MAY_BE_COMPLETE))
        (void)rh_program_failed(&rank->sim->error, rank->action.place,
                                "rank %d waits for nothing: the request is not open", rank->number);
    return request;
}

static void wait_for(rh_rank *rank, rh_request *request) {
    if (request == NULL)
        return;
    if (request->is_collective)
        rank->activity = RH_IN_COLLECTIVES;
    if (request->is_listed)
        g_queue_unlink(&rank->requests, &request->in_order);
    rh_request_hand_over(rank->sim, request, &rank->tally);
}

static void wait_for_all(rh_rank *rank) {
    while (rank->requests.head != NULL)
        wait_for(rank, rank->requests.head->data);
}

static void reset_tests(rh_rank *rank) {
    rank->sim->failed_tests = 0;
}

/* As in SMPI's replay, a tested request goes behind the others with its id. A completed one stays there until
 * one more wait or test has named it, since the recorded run may have needed that call. */
static void end_test(rh_rank *rank) {
    rh_request *request = named_request(rank);
    rh_request_make_newest(rank->sim, request);
    if (request->is_listed) {
        g_queue_unlink(&rank->requests, &request->in_order);
        g_queue_push_tail_link(&rank->requests, &request->in_order);
    }
    if (request->tally.pending > 0) {
        rank->sim->failed_tests += rank->sim->settings->polls_grow;
        return;
    }
    request->was_completed_by_test = true;
    rank->tally.owed += request->tally.owed;
    request->tally.owed = 0;
    rank->then = reset_tests;
}

static void test(rh_rank *rank) {
    rh_request *request = named_request(rank);
    if (request == NULL || request->was_completed_by_test) {
        wait_for(rank, request);
        return;
    }
    rh_task_sleep(&rank->task, (rank->sim->failed_tests + 1) * rank->sim->settings->test_seconds);
    rank->then = end_test;
}

static void perform(rh_rank *rank) {
    const rh_action *action = &rank->action;
    rank->activity = RH_IN_MESSAGES;
    switch (action->kind) {
    case RH_ACTION_COMPUTE:
        rank->activity = RH_COMPUTING;
        rh_rank_compute(rank, rank->sim->settings->simulates_computation ? action->amount : 0);
        break;
    case RH_ACTION_SLEEP:
        rank->activity = RH_SLEEPING;
        rh_task_sleep(&rank->task, action->amount);
        break;
    case RH_ACTION_SEND:
        pay_for_send(rank, action->request == RH_BLOCKING, post_send);
        break;
    case RH_ACTION_RECV:
        post(rank, false);
        break;
    case RH_ACTION_SENDRECV:
        send_and_receive(rank);
        break;
    case RH_ACTION_SMPI_PROBE:
        rh_probe_start(rank);
        break;
    case RH_ACTION_WAIT:
        wait_for(rank, named_request(rank));
        break;
    case RH_ACTION_WAIT_ALL:
        wait_for_all(rank);
        break;
    case RH_ACTION_SMPI_TEST:
        test(rank);
        break;
    case RH_ACTION_COLLECTIVE:
        rank->activity = RH_IN_COLLECTIVES;
        rh_collective_start(rank, open_request(rank));
        break;
    default:
        (void)rh_refuse(&rank->sim->error, action->place, "this action cannot be replayed");
    }
}

static void account_for_time(rh_rank *rank) {
    double now = rank->sim->scheduler.agenda.now;
    rank->sim->result->times[rank->number].spent[rank->activity] += now - rank->activity_since;
    rank->activity_since = now;
}

static void end(rh_rank *rank) {
    rh_sim *sim = rank->sim;
    account_for_time(rank);
    rank->has_ended = true;
    sim->ended_ranks++;
    sim->result->simulated_time = sim->result->times[rank->number].end = sim->scheduler.agenda.now;
}

static void end_with_barrier(rh_rank *rank) {
    account_for_time(rank);
    rank->action =
        (rh_action){.kind = RH_ACTION_COLLECTIVE, .collective = RH_BARRIER, .place = rank->action.place};
    rank->then = end;
    perform(rank);
}

static void take_next_action(rh_rank *rank) {
    rh_sim *sim = rank->sim;
    rh_source *source = sim->scenario.source;
    account_for_time(rank);
    if (!source->next(source, rank->number, &rank->action, &sim->error)) {
        rank->action = (rh_action){.kind = RH_ACTION_WAIT_ALL, .place = rank->action.place};
        rank->then = sim->settings->ends_with_barrier ? end_with_barrier : end;
    } else if (++sim->actions_taken % ACTIONS_PER_REPORT == 0) {
        rh_progress_report(sim->scenario.progress, "replaying",
                           (double)sim->actions_taken / (double)source->actions);
    }
    perform(rank);
}

static void resume(rh_task *task) {
    rh_rank *rank = RH_CONTAINER_OF(task, rh_rank, task);
    while (!rank->has_ended && rank->sim->error == NULL && rh_task_has_settled(task, &rank->tally)) {
        void (*step)(rh_rank *) = rank->then != NULL ? rank->then : take_next_action;
        rank->then = NULL;
        rank->is_parked = false;
        step(rank);
        if (rank->is_parked)
            return;
    }
}

void rh_rank_init(rh_rank *rank, rh_sim *sim, int number) {
    *rank = (rh_rank){
        .tally.waiter = &rank->task,
        .sim = sim,
        .number = number,
        .host = sim->scenario.placement->host_of_rank[number],
    };
    rh_task_init(&rank->task, &sim->scheduler, resume);
}
