#include "sim/loggops/loggops.h"

#include "action/graph.h"
#include "sim/rank/rank.h"

enum {
    BACKGROUND_CPU = 1
};

struct rh_loggops {
    rh_host_model hosts;
    rh_network network;
    rh_host_model *plain; /* all CPU time is spent through it */
    const rh_job_context *job;
    const rh_loggops_parameters *parameters;
    rh_pool claims;
    int arriving_cpu; /* while a message arrives; otherwise -1 */
};

/* A claim on a CPU, by a task or by a message. */
typedef struct {
    rh_claim claim;
    rh_loggops *model;
    rh_cpu *cpu;
    rh_task *task;
    rh_net_transfer *transfer;
    rh_event first_byte;
    double since;
    union {
        struct {
            double flops, bytes;
        } work;
        struct {
            rh_stream *stream;
            rh_stream_step *post;
            void *context;
        } receive;
        rh_sending message;
    };
} cpu_claim;

/* What holds one CPU. It does the caller's part first, and then the rest, while the caller goes on. */
typedef struct {
    rh_task task;
    rh_loggops *model;
    rh_cpu *cpu;
    enum {
        BEGINNING,
        IN_FIRST_PART,
        IN_REST,
    } stage;
    double flops, bytes, seconds; /* of the first part */
    double rest;
    rh_path_part part_of_rest;
    rh_task *caller;       /* may be NULL */
    uint64_t message_turn; /* in which the last send began */
    /* LogGOPSim queues an operation when the one before it starts, or when the last that it waits for is
     * matched. A stream learns of its next action later, so these keep the turn for it. */
    uint64_t own_turn, match_turn;
    bool is_due; /* the CPU has been free since then */
} holder;

static rh_loggops *model_of_hosts(const rh_host_model *hosts) {
    return RH_CONTAINER_OF(hosts, rh_loggops, hosts);
}

static holder *holder_of(rh_cpu *cpu) {
    void **state = rh_cpu_model_state(cpu);
    if (*state == NULL)
        *state = g_new0(holder, 1);
    return *state;
}

static void hold(rh_task *task) {
    holder *holding = RH_CONTAINER_OF(task, holder, task);
    rh_host_model *plain = holding->model->plain;
    if (holding->stage != BEGINNING) {
        rh_cpus_prefetch(holding->model->job->cpus, rh_task_rank(task));
        rh_prefetch(rh_ranks_stream(holding->model->job->ranks, rh_task_rank(task)), 8);
    }
    if (holding->stage == BEGINNING && holding->caller == NULL &&
        holding->model->job->scenario->conditions.noise == NULL) {
        /* Nobody waits for the first part, so one sleep serves for both. Noise would miss what is charged
         * ahead. */
        rh_task_charge_ahead(task, RH_PART_OVERHEAD, holding->seconds);
        holding->rest += holding->seconds;
        holding->stage = IN_FIRST_PART;
    } else if (holding->stage == BEGINNING) {
        holding->stage = IN_FIRST_PART;
        if (holding->flops > 0)
            plain->compute(plain, task, (rh_computing){holding->flops, holding->bytes, 1});
        else
            plain->poll(plain, task, holding->seconds);
    }
    if (holding->stage == IN_FIRST_PART && !rh_task_is_asleep(task)) {
        holding->stage = IN_REST;
        if (holding->caller != NULL) {
            rh_task_follow(holding->caller, rh_task_ideal_time(task));
            rh_task_end_suspension(holding->caller);
        }
        rh_task_set_part(task, holding->part_of_rest);
        plain->poll(plain, task, holding->rest);
    }
    if (!rh_task_is_asleep(task))
        rh_cpu_release(holding->cpu);
}

/* The CPU has been granted. The holder starts along the present cause, with no work yet. */
static holder *start_holder(rh_loggops *model, rh_cpu *cpu, int rank, const char *call, rh_task *caller) {
    holder *holding = holder_of(cpu);
    rh_task_init(&holding->task, model->job->scheduler, hold, rank, call);
    holding->model = model;
    holding->cpu = cpu;
    holding->stage = BEGINNING;
    holding->flops = holding->seconds = holding->rest = 0;
    holding->part_of_rest = RH_PART_OVERHEAD;
    holding->caller = caller;
    if (caller != NULL) {
        rh_task_follow(&holding->task, rh_task_ideal_time(caller));
        holding->own_turn = rh_cpus_turn(model->job->cpus);
        holding->is_due = false;
    }
    rh_task_wake(&holding->task);
    return holding;
}

static double later_bytes(const rh_sending *message) {
    return message->bytes > 0 ? (double)(message->bytes - 1) : 0;
}

static rh_gate *gate_of(const rh_loggops *model, const rh_sending *message, bool is_receiving) {
    return rh_cpus_gate(model->job->cpus, is_receiving ? message->receiver : message->sender, message->nic,
                        is_receiving);
}

static void close_gate(const rh_loggops *model, const rh_sending *message, bool is_receiving) {
    double for_bytes = later_bytes(message) * model->parameters->gap_per_byte;
    rh_gate_close(gate_of(model, message, is_receiving), model->parameters->gap + for_bytes,
                  for_bytes > model->parameters->gap ? RH_PART_BANDWIDTH : RH_PART_MESSAGE_RATE);
}

static cpu_claim *new_claim(rh_loggops *model, int rank, int number, void (*grant)(rh_claim *, rh_task *)) {
    cpu_claim *made = rh_pool_take(&model->claims);
    made->claim.grant = grant;
    made->model = model;
    made->cpu = rh_cpus_at(model->job->cpus, rank, number);
    made->since = rh_scheduler_now(model->job->scheduler);
    return made;
}

static cpu_claim *new_claim_in_turn(rh_loggops *model, rh_task *task, rh_operation_type type,
                                    void (*grant)(rh_claim *, rh_task *)) {
    cpu_claim *made = new_claim(model, rh_task_rank(task), rh_task_cpu(task), grant);
    made->task = task;
    made->claim.seniority =
        rh_cpus_seniority(model->job->cpus, holder_of(made->cpu)->own_turn, rh_task_rank(task), type);
    return made;
}

/* Suspends the task until its claim has been served. */
static cpu_claim *new_claim_of_task(rh_loggops *model, rh_task *task, rh_operation_type type,
                                    void (*grant)(rh_claim *, rh_task *)) {
    rh_task_suspend(task);
    return new_claim_in_turn(model, task, type, grant);
}

/* The CPU was taking messages in, so that time was no computation. */
static void count_as_waiting(const rh_job_context *job, int rank, double seconds) {
    rh_rank_times *times = &job->result->times[rank];
    const rh_stream *stream = rh_ranks_stream(job->ranks, rank);
    if (times->is_left_out || rh_stream_has_siblings(stream) || rh_stream_activity(stream) != RH_COMPUTING)
        return;
    times->spent[RH_COMPUTING] -= seconds;
    times->spent[RH_IN_MESSAGES] += seconds;
    job->result->waiting[RH_WAIT_TRANSFERS] += seconds;
}

static void begin_computing(rh_claim *claim, rh_task *running) {
    cpu_claim *granted = RH_CONTAINER_OF(claim, cpu_claim, claim);
    rh_loggops *model = granted->model;
    int rank = rh_task_rank(granted->task);
    holder *holding = start_holder(model, granted->cpu, rank, rh_task_call(granted->task), granted->task);
    rh_task_set_part(&holding->task, RH_PART_COMPUTATION);
    holding->flops = granted->work.flops;
    holding->bytes = granted->work.bytes;
    count_as_waiting(model->job, rank, rh_scheduler_now(model->job->scheduler) - granted->since);
    rh_pool_return(&model->claims, granted);
}

static void claim_for_work(rh_loggops *model, rh_task *task, double flops, double bytes) {
    cpu_claim *made = new_claim_of_task(model, task, RH_OPERATION_WORK, begin_computing);
    made->work.flops = flops;
    made->work.bytes = bytes;
    rh_cpu_claim(made->cpu, &made->claim, NULL);
}

static void compute(rh_host_model *hosts, rh_task *task, rh_computing computing) {
    rh_loggops *model = model_of_hosts(hosts);
    if (rh_task_holds_cpu(task))
        model->plain->compute(model->plain, task, computing);
    else
        claim_for_work(model, task, computing.flops, computing.bytes);
}

void rh_loggops_take_turn(rh_loggops *model, rh_task *task) {
    claim_for_work(model, task, 0, 0);
}

static void occupy_sender(rh_loggops *model, rh_cpu *cpu, rh_task *caller, const rh_sending *message) {
    holder *holding =
        start_holder(model, cpu, message->sender, caller != NULL ? rh_task_call(caller) : "send", caller);
    holding->seconds = model->parameters->overhead;
    holding->rest = later_bytes(message) * model->parameters->overhead_per_byte;
    holding->message_turn = rh_cpus_turn(model->job->cpus);
    close_gate(model, message, false);
}

static void begin_sending(rh_claim *claim, rh_task *running) {
    cpu_claim *granted = RH_CONTAINER_OF(claim, cpu_claim, claim);
    occupy_sender(granted->model, granted->cpu, granted->task, &granted->message);
    rh_pool_return(&granted->model->claims, granted);
}

/* The task posts the message after o. The messages of windows are not all prepared, so they pay as they
 * start. */
static void prepare_send(rh_host_model *hosts, rh_task *task, const rh_sending *message, bool is_blocking) {
    rh_loggops *model = model_of_hosts(hosts);
    if (message->protocol == RH_ONE_SIDED)
        return;
    if (rh_task_holds_cpu(task)) {
        rh_task_set_holds_cpu(task, false);
        rh_task_suspend(task);
        occupy_sender(model, rh_cpus_at(model->job->cpus, message->sender, message->cpu), task, message);
        return;
    }
    cpu_claim *made = new_claim_of_task(model, task, RH_OPERATION_SEND, begin_sending);
    made->message = *message;
    rh_cpu_claim(made->cpu, &made->claim, gate_of(model, message, false));
}

static void take_in(rh_claim *claim, rh_task *running) {
    cpu_claim *granted = RH_CONTAINER_OF(claim, cpu_claim, claim);
    rh_loggops *model = granted->model;
    const rh_loggops_parameters *parameters = model->parameters;
    rh_scheduler *scheduler = model->job->scheduler;
    rh_sending message = granted->transfer->message;
    bool has_waited = rh_scheduler_now(scheduler) - granted->since >= model->job->settings->precision;
    model->arriving_cpu = message.cpu;
    granted->transfer->arrival.fire(&granted->transfer->arrival);
    model->arriving_cpu = -1;
    /* The arrival has made the message's path the cause. One that has waited was not the last to be ready. */
    if (has_waited)
        rh_scheduler_set_cause(scheduler, rh_task_path(running));
    holder *holding = start_holder(model, granted->cpu, message.receiver, "recv", NULL);
    holding->seconds = parameters->overhead;
    holding->rest = later_bytes(&message) * MAX(parameters->overhead_per_byte, parameters->gap_per_byte);
    holding->part_of_rest =
        parameters->overhead_per_byte > parameters->gap_per_byte ? RH_PART_OVERHEAD : RH_PART_BANDWIDTH;
    close_gate(model, &message, true);
    rh_pool_return(&model->claims, granted);
}

static void reach_receiver(rh_event *first_byte) {
    cpu_claim *arrived = RH_CONTAINER_OF(first_byte, cpu_claim, first_byte);
    const rh_job_context *job = arrived->model->job;
    const rh_sending *message = &arrived->transfer->message;
    rh_cpus_prefetch(job->cpus, message->receiver);
    arrived->since = rh_scheduler_now(job->scheduler);
    rh_result_count_in_flight(job->result, message->sender, message->receiver, arrived->since, -1);
    rh_cpu_claim_without_path(arrived->cpu, &arrived->claim, gate_of(arrived->model, message, true));
}

static void depart(rh_loggops *model, rh_net_transfer *transfer, double seconds) {
    const rh_job_context *job = model->job;
    const rh_sending *message = &transfer->message;
    cpu_claim *made = new_claim(model, message->receiver, message->cpu, take_in);
    made->claim.seniority =
        (rh_seniority){holder_of(rh_cpus_at(job->cpus, message->sender, message->cpu))->message_turn, 0};
    made->transfer = transfer;
    made->first_byte = (rh_event){.fire = reach_receiver};
    transfer->lone = (rh_lone_times){seconds, 0, G_MAXDOUBLE};
    rh_result_count_in_flight(job->result, message->sender, message->receiver, made->since, 1);
    /* An event would come only after this instant's claims have been granted. */
    if (seconds == 0)
        reach_receiver(&made->first_byte);
    else
        rh_event_queue_after(rh_scheduler_event_queue(job->scheduler), &made->first_byte, seconds);
}

static void begin_one_sided(rh_claim *claim, rh_task *running) {
    cpu_claim *granted = RH_CONTAINER_OF(claim, cpu_claim, claim);
    rh_loggops *model = granted->model;
    occupy_sender(model, granted->cpu, NULL, &granted->transfer->message);
    depart(model, granted->transfer, model->parameters->overhead + model->parameters->latency);
    rh_pool_return(&model->claims, granted);
}

static void start_transfer(rh_network *network, rh_net_transfer *transfer) {
    rh_loggops *model = RH_CONTAINER_OF(network, rh_loggops, network);
    const rh_sending *message = &transfer->message;
    if (message->protocol != RH_ONE_SIDED) {
        depart(model, transfer, model->parameters->latency);
        return;
    }
    cpu_claim *made = new_claim(model, message->sender, message->cpu, begin_one_sided);
    made->transfer = transfer;
    made->claim.seniority = rh_cpus_seniority(model->job->cpus, holder_of(made->cpu)->own_turn,
                                              message->sender, RH_OPERATION_SEND);
    rh_cpu_claim(made->cpu, &made->claim, gate_of(model, message, false));
}

static void classify(const rh_host_model *hosts, rh_sending *message) {
    message->protocol =
        message->bytes <= model_of_hosts(hosts)->parameters->largest_eager ? RH_EAGER : RH_RENDEZVOUS;
    message->leaves_at_once = true;
}

/* Taking the message in has been paid for. This is called as it is matched. */
static double receive_overhead(const rh_host_model *hosts, const rh_sending *message) {
    rh_cpus *cpus = model_of_hosts(hosts)->job->cpus;
    holder_of(rh_cpus_at(cpus, message->receiver, message->cpu))->match_turn = rh_cpus_turn(cpus);
    if (!rh_protocol_frees_sender(message->protocol))
        holder_of(rh_cpus_at(cpus, message->sender, message->cpu))->match_turn = rh_cpus_turn(cpus);
    return 0;
}

static bool has_steady_speed(const rh_host_model *hosts, int rank) {
    return false;
}

static void sleep_for(rh_host_model *hosts, rh_task *task, double seconds) {
    model_of_hosts(hosts)->plain->sleep(model_of_hosts(hosts)->plain, task, seconds);
}

static void poll_for(rh_host_model *hosts, rh_task *task, double seconds) {
    model_of_hosts(hosts)->plain->poll(model_of_hosts(hosts)->plain, task, seconds);
}

/* The model has no cost for copying and reducing, and no limit on unexpected messages. */
static void work_locally(rh_host_model *hosts, rh_task *task, const rh_local_work *work) {
}

static double wait_for_room(rh_host_model *hosts, const rh_sending *message) {
    return 0;
}

rh_loggops *rh_loggops_new(const rh_job_context *job) {
    rh_loggops *model = g_new(rh_loggops, 1);
    *model = (rh_loggops){.hosts = {.keeps_rank_to_its_cores = true,
                                    .has_steady_speed = has_steady_speed,
                                    .compute = compute,
                                    .sleep = sleep_for,
                                    .poll = poll_for,
                                    .work_locally = work_locally,
                                    .classify = classify,
                                    .prepare_send = prepare_send,
                                    .wait_for_room = wait_for_room,
                                    .receive_overhead = receive_overhead},
                          .network = {.start = start_transfer},
                          .plain = job->hosts,
                          .job = job,
                          .parameters = &job->settings->loggops,
                          .claims.item_size = sizeof(cpu_claim),
                          .arriving_cpu = -1};
    return model;
}

void rh_loggops_free(rh_loggops *model) {
    rh_pool_clear(&model->claims);
    g_free(model);
}

rh_host_model *rh_loggops_hosts(rh_loggops *model) {
    return &model->hosts;
}

rh_network *rh_loggops_network(rh_loggops *model) {
    return &model->network;
}

static void end_waiting(rh_claim *claim, rh_task *running) {
    cpu_claim *granted = RH_CONTAINER_OF(claim, cpu_claim, claim);
    holder_of(granted->cpu)->is_due = true;
    rh_task_end_suspension(granted->task);
    rh_pool_return(&granted->model->claims, granted);
}

static void await(rh_loggops *model, rh_task *task, rh_cpu *cpu) {
    rh_cpu_await(cpu, &new_claim_of_task(model, task, RH_OPERATION_RECEIVE, end_waiting)->claim);
}

static rh_cpu *cpu_of(const rh_loggops *model, const rh_task *task) {
    return rh_cpus_at(model->job->cpus, rh_task_rank(task), rh_task_cpu(task));
}

/* The task's next claim counts from now. */
static void begin_turn(const rh_loggops *model, holder *holding) {
    holding->own_turn = rh_cpus_turn(model->job->cpus);
    holding->is_due = false;
}

static void post_in_turn(rh_claim *claim, rh_task *running) {
    cpu_claim *granted = RH_CONTAINER_OF(claim, cpu_claim, claim);
    begin_turn(granted->model, holder_of(granted->cpu));
    rh_task_follow(running, rh_task_ideal_time(granted->task));
    granted->receive.post(granted->receive.context, granted->receive.stream);
    rh_pool_return(&granted->model->claims, granted);
}

void rh_loggops_receive_in_turn(rh_loggops *model, rh_stream *stream, rh_stream_step *post, void *context) {
    cpu_claim *made = new_claim_in_turn(model, rh_stream_task(stream), RH_OPERATION_RECEIVE, post_in_turn);
    made->receive.stream = stream;
    made->receive.post = post;
    made->receive.context = context;
    rh_cpu_await(made->cpu, &made->claim);
}

void rh_loggops_follow_matches(rh_loggops *model, const rh_task *task) {
    holder *holding = holder_of(cpu_of(model, task));
    if (holding->match_turn == 0 || holding->match_turn < holding->own_turn)
        return;
    holding->own_turn = holding->match_turn;
    holding->match_turn = 0;
    holding->is_due = false;
}

void rh_loggops_launch(rh_loggops *model, rh_task *collective) {
    rh_task_set_units(collective, BACKGROUND_CPU, 0);
    begin_turn(model, holder_of(cpu_of(model, collective)));
}

void rh_loggops_end_background(rh_loggops *model, const rh_task *collective) {
    holder_of(rh_cpus_at(model->job->cpus, rh_task_rank(collective), 0))->match_turn =
        rh_cpus_turn(model->job->cpus);
}

bool rh_loggops_waits_for_cpu(rh_loggops *model, rh_task *task) {
    rh_cpu *cpu = cpu_of(model, task);
    bool waits = !holder_of(cpu)->is_due && rh_cpu_is_held(cpu);
    if (waits)
        await(model, task, cpu);
    return waits;
}

bool rh_loggops_waits_to_receive(rh_loggops *model, rh_task *task) {
    holder *holding = holder_of(cpu_of(model, task));
    if (!holding->is_due) {
        await(model, task, cpu_of(model, task));
        return true;
    }
    begin_turn(model, holding);
    return false;
}

bool rh_loggops_waits_for_all_cpus(rh_loggops *model, rh_task *task) {
    rh_cpu *cpu = rh_cpus_held_by(model->job->cpus, rh_task_rank(task));
    if (cpu != NULL)
        await(model, task, cpu);
    return cpu != NULL;
}

int rh_loggops_receiving_cpu(const rh_loggops *model) {
    return model->arriving_cpu;
}
