/* A rank takes its actions one after another. An action that must wait leaves the rest of itself in `then`.
 */
#include "sim/collective.h"
#include "sim/transfer.h"

enum {
    ACTIONS_PER_REPORT = 1024
};

static void compute(rh_rank *rank, double flops) {
    rh_sim *sim = rank->sim;
    const rh_host *host = &sim->hosts[rank->host];
    if (flops <= 0)
        return;
    rh_event *done = rh_task_sleep_until_fired(&rank->task);
    /* With a core to itself a rank needs no CPU model, and its actor need not wake. */
    if (sim->flows != NULL && sim->scenario.placement->ranks_on_host[rank->host] <= host->cores)
        rh_agenda_after(&sim->scheduler.agenda, done, flops / host->speed);
    else
        rh_engine_compute(sim->scenario.engine, rank->number, flops, done);
}

static rh_request *open_request(rh_rank *rank) {
    if (rank->action.request == RH_BLOCKING)
        return NULL;
    rh_request *request = rh_request_open(rank->sim, &rank->task, rank->action.request);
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
                         action->send.bytes <= action->recv.bytes;
    if (is_local_copy)
        rh_count_message(rank->sim, action->send.bytes, false, action->place);
    else
        pay_for_send(rank, false, post_both);
}

static bool probe_succeeds(const rh_rank *rank) {
    const rh_action *action = &rank->action;
    rh_envelope wanted = {action->recv.peer, rank->number, action->recv.tag,
                          rh_message_context(action->comm)};
    return action->recv.peer == RH_PROC_NULL || rh_matching_probe(&rank->sim->matching, &wanted) != NULL;
}

/* Polls would otherwise keep a deadlocked simulation alive for ever. */
static bool only_hopeless_probes_are_left(const rh_sim *sim) {
    size_t scheduled = sim->scheduler.agenda.events.count + rh_engine_work_in_progress(sim->scenario.engine);
    if (scheduled >= (size_t)sim->probing_ranks ||
        (sim->flows != NULL && rh_flows_in_progress(sim->flows) > 0))
        return false;
    for (const rh_task *task = sim->scheduler.first_ready; task != NULL; task = task->next_ready)
        scheduled++;
    size_t polling = 0;
    for (const rh_rank *rank = sim->ranks; rank < sim->ranks + sim->world.size; rank++) {
        if (rank->is_probing && probe_succeeds(rank))
            return false;
        polling += rank->is_probing && rank->task.state != RH_TASK_IDLE;
    }
    return scheduled < polling;
}

static void end_probe(rh_rank *rank);

static void poll_for_message(rh_rank *rank) {
    const rh_sim *sim = rank->sim;
    compute(rank, (sim->failed_probes + 1) * sim->settings->probe_seconds * sim->hosts[rank->host].speed);
    rank->then = end_probe;
}

/* A rank that stays awake here with `then` still set sleeps until a send wakes it. */
static void end_probe(rh_rank *rank) {
    rh_sim *sim = rank->sim;
    if (probe_succeeds(rank)) {
        sim->failed_probes = 0;
        sim->probing_ranks--;
        rank->is_probing = false;
        return;
    }
    sim->failed_probes += sim->settings->polls_grow;
    if (only_hopeless_probes_are_left(sim))
        rank->then = end_probe;
    else
        poll_for_message(rank);
}

static void probe(rh_rank *rank) {
    rank->sim->probing_ranks++;
    rank->is_probing = true;
    poll_for_message(rank);
}

static rh_request *named_request(rh_rank *rank) {
    rh_request *request = rh_request_find(rank->sim, &rank->task, rank->action.request);
    if (request == NULL && !rank->action.may_be_complete)
        (void)rh_program_failed(&rank->sim->error, rank->action.place,
                                "rank %d waits for nothing: the request is not open", rank->number);
    return request;
}

static void wait_for(rh_rank *rank, rh_request *request) {
    if (request == NULL)
        return;
    if (request->is_collective)
        rank->activity = RH_IN_COLLECTIVES;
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
    g_queue_unlink(&rank->requests, &request->in_order);
    g_queue_push_tail_link(&rank->requests, &request->in_order);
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
        compute(rank, rank->sim->settings->simulates_computation ? action->amount : 0);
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
    case RH_ACTION_PROBE:
        probe(rank);
        break;
    case RH_ACTION_WAIT:
        wait_for(rank, named_request(rank));
        break;
    case RH_ACTION_WAIT_ALL:
        wait_for_all(rank);
        break;
    case RH_ACTION_TEST:
        test(rank);
        break;
    case RH_ACTION_COLLECTIVE:
        rank->activity = RH_IN_COLLECTIVES;
        rh_collective_start(rank, open_request(rank));
        break;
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
        step(rank);
        if (step == end_probe && rank->is_probing)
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
