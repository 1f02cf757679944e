#include "sim/collectives/rounds.h"

#include "sim/collectives/part_store.h"
#include "sim/data/memory.h"
#include "sim/loggops/loggops.h"

enum {
    USUAL_STEPS = 3 /* an exchange, and a reduction */
};

struct rh_rounds {
    const rh_job_context *job;
    rh_transfers *transfers;
    rh_part_store *parts;      /* of running_part */
    rh_request_table deferred; /* transfers that are due in a later round, by that round */
};

typedef struct {
    rh_task task;
    rh_counter due; /* the transfers that end this round */
    rh_rounds *owner;
    rh_data_buffers *buffers;

    int rank;
    int round, round_count;
    rh_steps steps; /* of this round */
    size_t next_step, first_transfer;
    bool is_posting;        /* some of the round's transfers are yet to be posted */
    bool has_paid_for_step; /* the send overhead of the next step */
    bool is_in_last_turn;   /* under LogGOPS */
    bool has_deferred, runs_plugin;
    rh_local_work unpaid; /* with the call's working set */

    rh_counter blocking_send;
    rh_counter *launch;     /* the stream's, until a non-blocking call has posted its first messages */
    rh_counter *completion; /* the stream's or the request's */
    rh_request_owner as_owner;
    rh_collective_part part;
} running_part;

/* The steps are allocated now, so that they lie next to their block and are freed with it. */
static void init_part(void *part) {
    ((running_part *)part)->steps = (rh_steps){g_new(rh_step, USUAL_STEPS), .room = USUAL_STEPS};
}

static void clear_part(void *part) {
    running_part *running = part;
    rh_steps_clear(&running->steps);
    rh_call_lists_clear(&running->part.lists);
}

rh_rounds *rh_rounds_new(const rh_job_context *job, rh_transfers *transfers) {
    rh_rounds *rounds = g_new(rh_rounds, 1);
    *rounds =
        (rh_rounds){job, transfers,
                    .parts = rh_part_store_new((rh_part_type){sizeof(running_part), init_part, clear_part},
                                               rh_most_ranks(job->scenario->placement))};
    rh_request_table_init(&rounds->deferred);
    return rounds;
}

void rh_rounds_free(rh_rounds *rounds) {
    rh_part_store_free(rounds->parts);
    rh_request_table_clear(&rounds->deferred);
    g_free(rounds);
}

rh_collective_part *rh_rounds_take_part(rh_rounds *rounds, int rank) {
    running_part *taken = rh_part_store_take(rounds->parts, rank);
    taken->owner = rounds;
    taken->rank = rank;
    return &taken->part;
}

void rh_rounds_give_back(rh_rounds *rounds, rh_collective_part *part) {
    running_part *running = RH_CONTAINER_OF(part, running_part, part);
    rh_part_store_give_back(rounds->parts, running->rank, running);
}

static void do_local_step(running_part *running, const rh_step *step) {
    rh_data *data = running->owner->job->data;
    rh_local_work_add(&running->unpaid, &running->part.call, step);
    data->apply(data, running->buffers, step);
}

/* All but the envelope, the message and the data. */
static inline void prepare_post(running_part *running, const rh_step *step, rh_post *post) {
    post->is_of_collective = true;
    post->call = running->part.name;
    post->place = running->part.place;
    post->counter = step->kind == RH_STEP_BLOCKING_SEND ? &running->blocking_send : &running->due;
    post->request = NULL;
    if (step->due > running->round) {
        post->request = rh_request_open(&running->owner->deferred, &running->as_owner, (uint64_t)step->due);
        running->has_deferred = true;
    }
}

static inline void post_receive(running_part *running, const rh_step *step) {
    const rh_collective_part *part = &running->part;
    rh_data *data = running->owner->job->data;
    rh_post post;
    post.envelope =
        (rh_envelope){part->world_ranks[step->peer], rh_task_rank(&running->task), part->tag, part->context};
    post.message = (rh_sending){.bytes = step->to.bytes};
    prepare_post(running, step, &post);
    post.data = data->receive_range(data, running->buffers, step->to);
    rh_transfers_receive(running->owner->transfers, &post);
}

/* False if the task first has to pay the overhead. It then calls this again. */
static inline bool post_send(running_part *running, const rh_step *step) {
    const rh_collective_part *part = &running->part;
    const rh_job_context *job = running->owner->job;
    int peer = part->world_ranks[step->peer];
    rh_post post;
    post.envelope = (rh_envelope){rh_task_rank(&running->task), peer, part->tag, part->context};
    rh_describe_sending(job, post.envelope.source, peer, step->from.bytes, RH_SEND_STANDARD,
                        running->unpaid.working_set, &post.message);
    if (!running->has_paid_for_step)
        job->hosts->prepare_send(job->hosts, &running->task, &post.message,
                                 step->kind == RH_STEP_BLOCKING_SEND);
    running->has_paid_for_step = rh_task_is_asleep(&running->task);
    if (running->has_paid_for_step)
        return false;
    prepare_post(running, step, &post);
    rh_data_message message = {peer, step->from.bytes, rh_protocol_frees_sender(post.message.protocol),
                               part->place};
    post.data = job->data->send_range(job->data, running->buffers, step->from, &message);
    rh_transfers_send(running->owner->transfers, &post);
    return true;
}

static inline bool is_skipped(const running_part *running, const rh_range *range) {
    return rh_call_skips(running->owner->job->scenario->selection.rules, &running->part.call, range);
}

/* False if the task has to wait before the step is done. */
static inline bool take_transfer_step(running_part *running, const rh_step *step) {
    if (step->kind != RH_STEP_RECV)
        return is_skipped(running, &step->from) || post_send(running, step);
    if (is_skipped(running, &step->to))
        return true;
    rh_loggops *loggops = running->owner->job->loggops;
    if (loggops != NULL && rh_loggops_waits_to_receive(loggops, &running->task))
        return false;
    post_receive(running, step);
    return true;
}

/* A plug-in has passed the checker on some cases, which need not include this one. */
static void check_steps(running_part *running) {
    const rh_collective_part *part = &running->part;
    uint64_t bytes[RH_BUFFER_COUNT];
    for (int buffer = 0; buffer < RH_BUFFER_COUNT; buffer++)
        bytes[buffer] = rh_buffer_bytes(&part->call, part->member, buffer);
    for (size_t i = 0; i < running->steps.count; i++) {
        g_autofree char *fault = rh_step_fault(&running->steps.list[i], part->call.ranks, bytes);
        if (fault == NULL)
            continue;
        (void)rh_program_failed(
            running->owner->job->error, part->place, "%s=%s on %d ranks: in round %d, rank %d %s", part->name,
            rh_choice_label(part->call.choice), part->call.ranks, running->round, part->member, fault);
        running->steps.count = 0;
    }
}

/* False if the task has to wait for it. */
static bool pay_for_local_work(running_part *running) {
    rh_host_model *hosts = running->owner->job->hosts;
    if (running->unpaid.copied + running->unpaid.reduced > 0 && !rh_task_is_asleep(&running->task)) {
        running->owner->job->result->work.copied += (double)running->unpaid.copied;
        running->owner->job->result->work.reduced += (double)running->unpaid.reduced;
        if (running->unpaid.may_overlap)
            running->owner->job->result->work.overlappable += (double)running->unpaid.reduced;
        hosts->work_locally(hosts, &running->task, &running->unpaid);
        running->unpaid.copied = running->unpaid.reduced = running->unpaid.pieces = 0;
    }
    return !rh_task_is_asleep(&running->task);
}

/* Local steps before the round's first transfer happen now, and the others when the round is complete. */
static void begin_round(running_part *running) {
    const rh_collective_part *part = &running->part;
    running->steps.count = 0;
    part->call.choice->algorithm->round(&part->call, part->member, running->round, &running->steps);
    if (running->runs_plugin)
        check_steps(running);
    size_t step = 0;
    for (; step < running->steps.count && !rh_step_is_transfer(&running->steps.list[step]); step++)
        do_local_step(running, &running->steps.list[step]);
    running->first_transfer = running->next_step = step;
    running->is_posting = true;
}

static void collect_deferred(running_part *running) {
    rh_request_table *table = &running->owner->deferred;
    for (rh_request *due;
         (due = rh_request_find(table, &running->as_owner, (uint64_t)running->round)) != NULL;)
        rh_request_hand_over(table, due, &running->due);
}

/* False if the task has to wait before all the round's transfers are posted. */
static bool post_round(running_part *running) {
    while (rh_counter_settle(&running->blocking_send) && !rh_job_has_failed(running->owner->job)) {
        if (running->next_step == running->steps.count) {
            if (running->has_deferred)
                collect_deferred(running);
            running->is_posting = false;
            return true;
        }
        const rh_step *step = &running->steps.list[running->next_step];
        if (rh_step_is_transfer(step) && !take_transfer_step(running, step))
            return false;
        running->next_step++;
    }
    return false;
}

/* The overheads of the last receives of a non-blocking call fall to the rank, when it waits. */
static bool round_is_complete(running_part *running) {
    if (rh_task_is_in_background(&running->task) && running->round == running->round_count - 1)
        return !rh_task_is_asleep(&running->task) && running->due.pending == 0;
    return rh_counter_settle(&running->due);
}

static void release_stream(running_part *running) {
    if (running->launch != NULL)
        rh_counter_complete(g_steal_pointer(&running->launch), 0, 0);
}

static void finish(running_part *running) {
    rh_data *data = running->owner->job->data;
    g_assert(running->due.pending == 0 && running->blocking_send.pending == 0);
    data->close_buffers(data, running->buffers);
    release_stream(running);
    if (running->owner->job->loggops != NULL && running->part.call.nonblocking)
        rh_loggops_end_background(running->owner->job->loggops, &running->task);
    rh_counter_complete(g_steal_pointer(&running->completion), running->due.owed,
                        MAX(rh_task_ideal_time(&running->task), running->due.ideal_time));
    rh_rounds_give_back(running->owner, &running->part);
}

static inline void end_round(running_part *running) {
    if (running->owner->job->loggops != NULL)
        rh_loggops_follow_matches(running->owner->job->loggops, &running->task);
    for (size_t step = running->first_transfer; step < running->steps.count; step++) {
        if (!rh_step_is_transfer(&running->steps.list[step]))
            do_local_step(running, &running->steps.list[step]);
    }
    if (++running->round < running->round_count)
        begin_round(running);
}

static bool follows_blocking_send(const running_part *running) {
    return running->is_posting && running->next_step > 0 &&
           running->steps.list[running->next_step - 1].kind == RH_STEP_BLOCKING_SEND;
}

/* A call in the background ends as it began, with a turn on a CPU. So it does in its GOAL form too. */
static bool waits_to_finish(running_part *running, rh_loggops *loggops) {
    if (!rh_task_is_in_background(&running->task))
        return rh_loggops_waits_for_cpu(loggops, &running->task);
    running->is_in_last_turn = !running->is_in_last_turn;
    if (running->is_in_last_turn)
        rh_loggops_take_turn(loggops, &running->task);
    return running->is_in_last_turn;
}

static void resume(rh_task *task) {
    running_part *running = RH_CONTAINER_OF(task, running_part, task);
    rh_loggops *loggops = running->owner->job->loggops;
    if (loggops != NULL && follows_blocking_send(running))
        rh_loggops_follow_matches(loggops, task);
    while (pay_for_local_work(running) && running->round < running->round_count) {
        if (running->is_posting && !post_round(running)) {
            if (running->blocking_send.pending > 0)
                release_stream(running);
            return;
        }
        if (running->due.pending > 0 || running->due.owed > 0)
            release_stream(running);
        if (!round_is_complete(running))
            return;
        end_round(running);
    }
    if (!rh_task_is_asleep(task) && (loggops == NULL || !waits_to_finish(running, loggops)))
        finish(running);
}

static void report_to_request(running_part *running, rh_request *request) {
    rh_task_set_in_background(&running->task, true);
    running->launch = running->completion;
    rh_request_attach(request, &running->completion);
    rh_counter_add(running->completion);
    request->collective = &running->task;
    request->activity = RH_IN_COLLECTIVES;
}

static void choose_cpu(running_part *running) {
    const rh_job_context *job = running->owner->job;
    const rh_task *caller = rh_scheduler_running_task(job->scheduler);
    if (caller != NULL)
        rh_task_set_units(&running->task, rh_task_cpu(caller), rh_task_nic(caller));
    if (job->loggops != NULL && running->launch != NULL) {
        rh_loggops_launch(job->loggops, &running->task);
        release_stream(running);
    }
}

static void start(rh_collective_part *part, rh_counter *completion, rh_request *request) {
    running_part *running = RH_CONTAINER_OF(part, running_part, part);
    int rank = running->rank;
    const rh_job_context *job = running->owner->job;
    g_assert(running->completion == NULL && running->launch == NULL);
    running->buffers = job->data->open_buffers(job->data, rank, &part->call, part->member, part->place);
    if (rh_job_has_failed(job))
        return;
    rh_task_init(&running->task, job->scheduler, resume, rank, part->name);
    running->runs_plugin = rh_choice_has_plugin(part->call.choice);
    running->blocking_send = running->due = (rh_counter){.waiter = &running->task};
    running->has_deferred = false;
    running->unpaid = (rh_local_work){.may_overlap = request != NULL,
                                      .working_set = rh_call_working_set(&part->call, part->member)};
    running->completion = completion;
    rh_counter_add(running->completion);
    if (request != NULL)
        report_to_request(running, request);
    if (job->cpus != NULL)
        choose_cpu(running);
    running->round = 0;
    running->is_posting = false;
    running->round_count = rh_call_rounds(job->scenario->selection.rules, &part->call, part->member);
    if (running->round_count > 0)
        begin_round(running);
    rh_task_wake(&running->task);
}

void rh_rounds_start(rh_collective_part *part, rh_stream *stream, rh_request *request) {
    start(part, rh_stream_operations(stream), request);
}

void rh_rounds_start_for_task(rh_collective_part *part, rh_counter *completion) {
    start(part, completion, NULL);
}
