#include "sim/hosts/plain_hosts.h"

#include "base/pool.h"
#include "sim/hosts/smpi_rules.h"
#include "sim/hosts/time_sharing.h"

/* SimGrid's CPU model visits all of a host's computations at each change. Ours does not, but it may round a
 * time differently, by under a nanosecond. So ours takes over only where that of SimGrid would be slow. */
enum {
    MOST_RANKS_FOR_SIMGRID = 64 /* on a host with fewer cores than ranks */
};

typedef struct {
    rh_host_model interface;
    const rh_scenario *scenario;
    const rh_host *hosts;
    rh_event_queue *event_queue;
    rh_smpi_rules *rules;
    rh_time_sharing *crowded_hosts;
    rh_shared_hosts *shared_hosts;
} plain_hosts;

static plain_hosts *own_state(const rh_host_model *interface) {
    return RH_CONTAINER_OF(interface, plain_hosts, interface);
}

static bool has_steady_speed(const rh_host_model *interface, int rank) {
    const plain_hosts *model = own_state(interface);
    const rh_placement *placement = model->scenario->placement;
    int host = placement->host_of_rank[rank];
    return model->scenario->network != RH_NETWORK_SIMGRID &&
           rh_host_has_enough_cores(placement, model->shared_hosts, &model->hosts[host], host);
}

static void compute(rh_host_model *interface, rh_task *task, rh_computing computing) {
    const plain_hosts *model = own_state(interface);
    double flops = computing.flops;
    int rank = rh_task_rank(task);
    if (flops <= 0)
        return;
    rh_event *done = rh_task_sleep_until_fired(task);
    int host = model->scenario->placement->host_of_rank[rank];
    if (has_steady_speed(interface, rank))
        rh_event_queue_after(model->event_queue, done,
                             rh_work_clock_duration(rh_work_clock_of(model->scenario, host),
                                                    model->event_queue->now,
                                                    flops / model->hosts[host].speed));
    else if (interface->runs_in_engine)
        rh_engine_compute(model->scenario->engine, rank, flops, done);
    else if (model->shared_hosts != NULL)
        model->shared_hosts->compute(model->shared_hosts, host, computing, done);
    else
        rh_time_sharing_start(model->crowded_hosts, host, flops, computing.threads, done);
}

static void sleep_for(rh_host_model *interface, rh_task *task, double seconds) {
    rh_task_sleep(task, seconds);
}

/* A poll is computation, so it shares the host's cores, and follows a profile as in SMPI. But it is given in
 * seconds, which --at leaves alone as --set does. */
static void poll_for(rh_host_model *interface, rh_task *task, double seconds) {
    const plain_hosts *model = own_state(interface);
    const rh_scenario *scenario = model->scenario;
    int host = scenario->placement->host_of_rank[rh_task_rank(task)];
    rh_host_history history = rh_history_of_host(&scenario->conditions, host);
    if (history.speed != NULL && !history.has_speed_profile) {
        if (has_steady_speed(interface, rh_task_rank(task))) {
            rh_task_sleep(task, seconds);
            return;
        }
        seconds *= rh_step_function_at(history.speed, scenario->start + model->event_queue->now);
    }
    compute(interface, task, (rh_computing){seconds * model->hosts[host].speed, 0, 1});
}

static void work_locally(rh_host_model *interface, rh_task *task, const rh_local_work *work) {
    double rate = own_state(interface)->scenario->reduce_rate;
    if (rate > 0)
        rh_task_sleep(task, (double)work->reduced / rate);
}

static void classify(const rh_host_model *interface, rh_sending *message) {
    message->protocol = rh_smpi_protocol(own_state(interface)->rules, message->bytes);
}

static void prepare_send(rh_host_model *interface, rh_task *task, const rh_sending *message,
                         bool is_blocking) {
    rh_task_sleep(task, rh_smpi_send_overhead(own_state(interface)->rules, message, is_blocking));
}

/* SMPI's receivers have room for any number of messages. */
static double wait_for_room(rh_host_model *interface, const rh_sending *message) {
    return 0;
}

static double receive_overhead(const rh_host_model *interface, const rh_sending *message) {
    return rh_smpi_receive_overhead(own_state(interface)->rules, message);
}

static size_t unscheduled_work(const rh_host_model *interface) {
    const plain_hosts *model = own_state(interface);
    return model->shared_hosts != NULL ? model->shared_hosts->computations
                                       : rh_time_sharing_unscheduled(model->crowded_hosts);
}

static void free_model(rh_host_model *interface) {
    rh_time_sharing_free(own_state(interface)->crowded_hosts);
    rh_smpi_rules_free(own_state(interface)->rules);
    g_free(own_state(interface));
}

/* SimGrid knows nothing of other jobs, nor of the speeds that we change. */
static bool needs_engine(const rh_scenario *scenario) {
    if (scenario->shares_machine || scenario->conditions.hosts != NULL)
        return scenario->network == RH_NETWORK_SIMGRID;
    int count = 0;
    const rh_host *hosts = rh_machine_hosts(scenario->machine, &count);
    int most_ranks = 0;
    for (int host = 0; host < count; host++) {
        int ranks = scenario->placement->ranks_on_host[host];
        most_ranks = ranks > hosts[host].cores ? MAX(most_ranks, ranks) : most_ranks;
    }
    return scenario->network == RH_NETWORK_SIMGRID ||
           (most_ranks > 0 && most_ranks <= MOST_RANKS_FOR_SIMGRID);
}

rh_host_model *rh_plain_hosts_new(const rh_scenario *scenario, rh_event_queue *event_queue,
                                  rh_shared_hosts *shared) {
    plain_hosts *model = g_new(plain_hosts, 1);
    *model = (plain_hosts){
        .interface = {needs_engine(scenario), false, has_steady_speed, compute, sleep_for, poll_for,
                      work_locally, classify, prepare_send, wait_for_room, receive_overhead, unscheduled_work,
                      free_model, NULL},
        .scenario = scenario,
        .hosts = rh_machine_hosts(scenario->machine, &(int){0}),
        .event_queue = event_queue,
        .rules = rh_smpi_rules_new(scenario->machine, scenario->placement, scenario->settings),
        .crowded_hosts = rh_time_sharing_new(scenario, event_queue),
        .shared_hosts = shared,
    };
    return &model->interface;
}
