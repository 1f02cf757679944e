#include "sim/nodes/node_hosts.h"

#include "base/pool.h"
#include "sim/hosts/smpi_rules.h"
#include "sim/nodes/changing_speeds.h"
#include "sim/nodes/eager_queue.h"
#include "sim/nodes/local_work.h"

typedef struct {
    rh_host_model interface;
    const rh_node_state *nodes;
    const rh_host *hosts;
    rh_smpi_rules *smpi_rules;
    rh_eager_queue *eager_queues; /* by rank */
    rh_pool task_works;
} node_hosts;

/* Work that a task sleeps on. */
typedef struct {
    rh_event done;
    node_hosts *model;
    rh_task *task;
    rh_event *alarm;
    double due; /* at full speed */
    bool uses_memory;
} task_work;

static node_hosts *own_state(const rh_host_model *interface) {
    return RH_CONTAINER_OF(interface, node_hosts, interface);
}

static double now_of(const node_hosts *model) {
    return rh_scheduler_now(model->nodes->scheduler);
}

static void end_work(rh_event *done) {
    task_work *work = RH_CONTAINER_OF(done, task_work, done);
    double delay = now_of(work->model) - work->due;
    if (work->uses_memory && delay > work->model->nodes->scenario->settings->precision)
        rh_task_charge_memory(work->task, delay);
    work->alarm->fire(work->alarm);
    rh_pool_return(&work->model->task_works, work);
}

/* `due` is when the work would end if nothing but the core limited it. */
static void work_on_core(node_hosts *model, rh_task *task, const rh_work *work, double due) {
    task_work *started = rh_pool_take(&model->task_works);
    *started = (task_work){{.fire = end_work},           model, task, rh_task_sleep_until_fired(task), due,
                           work->read + work->copied > 0};
    rh_work_start(model->nodes->resources, work, &started->done);
}

/* A rank in a blocking call does one thing at a time, so its work needs a flow only to share something else.
 */
static void work_in_call(node_hosts *model, rh_task *task, const rh_work *work, bool may_overlap) {
    if (work->seconds > 0 && (may_overlap || rh_work_is_shared(model->nodes->resources, work)))
        work_on_core(model, task, work, now_of(model) + work->delay + work->seconds);
    else
        rh_task_sleep(task, work->delay + work->seconds);
}

/* Copies for a rank may take its core while it computes. */
static bool has_steady_speed(const rh_host_model *interface, int rank) {
    return false;
}

static void compute(rh_host_model *interface, rh_task *task, rh_computing computing) {
    node_hosts *model = own_state(interface);
    int rank = rh_task_rank(task);
    const rh_core *core = &model->nodes->cores[rank];
    double on_core = computing.flops / model->hosts[core->host].speed;
    rh_work work = rh_computing_work(core, rank, on_core, computing.bytes, computing.threads);
    if (work.seconds <= 0)
        return;
    if (rh_work_clock_of(model->nodes->scenario, core->host).speed != NULL)
        rh_changing_speeds_compute(model->nodes->changing_speeds, task, on_core, computing.bytes,
                                   computing.threads);
    else
        work_on_core(model, task, &work, now_of(model) + on_core);
}

static void leave_mpi(rh_host_model *interface, int rank, double seconds, double bytes) {
    node_hosts *model = own_state(interface);
    rh_eager_queue_leave(&model->eager_queues[rank], now_of(model),
                         MAX(seconds, rh_seconds_in_memory(&model->nodes->cores[rank], bytes)));
}

/* A poll takes no core either. */
static void sleep_for(rh_host_model *interface, rh_task *task, double seconds) {
    rh_task_sleep(task, seconds);
}

static void work_locally(rh_host_model *interface, rh_task *task, const rh_local_work *work) {
    node_hosts *model = own_state(interface);
    int rank = rh_task_rank(task);
    rh_work on_core = rh_local_work_on_core(model->nodes->scenario, &model->nodes->cores[rank], rank, work);
    work_in_call(model, task, &on_core, work->may_overlap);
}

static bool has_met_another(const rh_node_state *nodes, int rank, int partner) {
    return nodes->last_partner[rank] != partner && nodes->last_partner[rank] != rank;
}

static void classify(const rh_host_model *interface, rh_sending *message) {
    const node_hosts *model = own_state(interface);
    const rh_node_state *nodes = model->nodes;
    const rh_core *sender = &nodes->cores[message->sender];
    double limit = rh_node_eager_limit(sender->node, rh_level_of(sender, &nodes->cores[message->receiver]));
    if (limit < 0)
        message->protocol = rh_smpi_protocol(model->smpi_rules, message->bytes);
    else
        message->protocol = (double)message->bytes < limit ? RH_EAGER : RH_RENDEZVOUS;
    message->is_cold = has_met_another(nodes, message->sender, message->receiver) ||
                       has_met_another(nodes, message->receiver, message->sender);
}

static void prepare_send(rh_host_model *interface, rh_task *task, const rh_sending *message,
                         bool is_blocking) {
    node_hosts *model = own_state(interface);
    rh_message_cost cost = rh_cost_on_nodes(model->nodes, message);
    double seconds = cost.send + rh_smpi_send_overhead(model->smpi_rules, message, is_blocking);
    bool is_copied = cost.medium == RH_THROUGH_MEMORY && message->protocol == RH_EAGER;
    rh_work work =
        rh_copy_work(message->sender, message->sender, is_copied ? message->receiver : message->sender,
                     seconds, is_copied ? (double)message->bytes : 0, cost.miss_ratio);
    /* A message is about four moves of a cache line between the cores. Taking a place in the queue is one of
     * them. */
    if (cost.medium == RH_THROUGH_MEMORY && message->protocol != RH_ONE_SIDED)
        work.delay = rh_eager_queue_take_turn(&model->eager_queues[message->receiver], now_of(model),
                                              cost.empty * 0.25);
    work_in_call(model, task, &work, rh_task_is_in_background(task));
}

static double receive_overhead(const rh_host_model *interface, const rh_sending *message) {
    const node_hosts *model = own_state(interface);
    return rh_cost_on_nodes(model->nodes, message).receive +
           rh_smpi_receive_overhead(model->smpi_rules, message);
}

static double wait_for_room(rh_host_model *interface, const rh_sending *message) {
    node_hosts *model = own_state(interface);
    const rh_core *sender = &model->nodes->cores[message->sender];
    rh_level level = rh_level_of(sender, &model->nodes->cores[message->receiver]);
    if (rh_node_eager_limit(sender->node, level) < 0)
        return 0;
    return rh_eager_queue_add(&model->eager_queues[message->receiver], now_of(model),
                              receive_overhead(interface, message), level == RH_LEVEL_NETWORK);
}

/* Its work is flows, which keep the network busy. */
static size_t unscheduled_work(const rh_host_model *interface) {
    return 0;
}

static void free_model(rh_host_model *interface) {
    node_hosts *model = own_state(interface);
    rh_smpi_rules_free(model->smpi_rules);
    rh_pool_clear(&model->task_works);
    g_free(model->eager_queues);
    g_free(model);
}

rh_host_model *rh_node_hosts_new(const rh_node_state *nodes) {
    const rh_scenario *scenario = nodes->scenario;
    node_hosts *model = g_new(node_hosts, 1);
    *model = (node_hosts){
        .interface = {false, true, has_steady_speed, compute, sleep_for, sleep_for, work_locally, classify,
                      prepare_send, wait_for_room, receive_overhead, unscheduled_work, free_model, leave_mpi},
        .nodes = nodes,
        .hosts = rh_machine_hosts(scenario->machine, &(int){0}),
        .smpi_rules = rh_smpi_rules_new(scenario->machine, scenario->placement, scenario->settings),
        .eager_queues = g_new0(rh_eager_queue, rh_most_ranks(scenario->placement)),
        .task_works.item_size = sizeof(task_work),
    };
    return &model->interface;
}
