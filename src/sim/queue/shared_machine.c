#include "sim/queue/shared_machine.h"

#include "sim/job/job.h"
#include "sim/queue/relay.h"
#include "sim/world/link_census.h"

typedef struct {
    rh_relay relay;
    rh_event look;
    double look_at; /* on the world's own clock */
    rh_shared_machine *machine;
    rh_job_run *run;
    rh_scenario scenario; /* the run's, with the copy of its source */
    rh_world *world;
    rh_job *job;
    GList among_running, among_stirred;
    bool is_stirred;
} running_job;

struct rh_shared_machine {
    const rh_scenario *scenario;
    rh_ports *ports;
    rh_shared_resources shared;
    rh_energy_meter *meter;
    GQueue running;
    GQueue stirred; /* those to which something has happened in this instant */
    bool is_stopped;
    uint64_t instants, next_check;
    GError **error;
    rh_event_queue event_queue;
};

rh_shared_machine *rh_shared_machine_new(const rh_scenario *scenario, int jobs, int ranks, GError **error) {
    rh_shared_machine *machine = g_new0(rh_shared_machine, 1);
    machine->scenario = scenario;
    machine->ports = rh_ports_new_for_jobs(scenario->machine, ranks);
    machine->meter = jobs > 0 ? rh_energy_meter_new(scenario->machine, &scenario->conditions) : NULL;
    machine->next_check = rh_first_check_of_invariants();
    machine->error = error;
    machine->event_queue.precision = scenario->settings->precision;
    rh_shared_resources_init(&machine->shared, scenario, jobs, machine->ports, &machine->event_queue, error);
    return machine;
}

static void free_running(running_job *own) {
    rh_shared_machine *machine = own->machine;
    g_queue_unlink(&machine->running, &own->among_running);
    rh_event_queue_cancel(&machine->event_queue, &own->look);
    rh_job_free(own->job);
    rh_world_free(own->world);
    own->scenario.source->free(own->scenario.source);
    g_free(own);
}

void rh_shared_machine_free(rh_shared_machine *machine) {
    for (GList *link = machine->running.head; link != NULL;) {
        running_job *own = link->data;
        link = link->next;
        free_running(own);
    }
    rh_shared_resources_clear(&machine->shared);
    g_clear_pointer(&machine->meter, rh_energy_meter_free);
    rh_ports_free(machine->ports);
    rh_event_queue_clear(&machine->event_queue);
    g_free(machine);
}

rh_event_queue *rh_shared_machine_event_queue(rh_shared_machine *machine) {
    return &machine->event_queue;
}

static double time_of(const running_job *own) {
    return own->machine->event_queue.now - own->scenario.start;
}

static void catch_up(running_job *own, double time) {
    if (*own->machine->error != NULL)
        return;
    rh_world_catch_up(own->world, time);
    own->run->has_failed = *own->machine->error != NULL;
}

static void stir(running_job *own) {
    if (own->is_stirred)
        return;
    own->is_stirred = true;
    catch_up(own, time_of(own));
    g_queue_push_tail_link(&own->machine->stirred, &own->among_stirred);
}

static void stir_by_relay(rh_relay *relay) {
    stir(RH_CONTAINER_OF(relay, running_job, relay));
}

/* Going from one clock to the other and back may round a late time to before its event. */
static void look(rh_event *event) {
    running_job *own = RH_CONTAINER_OF(event, running_job, look);
    catch_up(own, MAX(own->look_at - own->machine->event_queue.precision / 2, time_of(own)));
    stir(own);
}

void rh_shared_machine_start(rh_shared_machine *machine, rh_job_run *run) {
    run->scenario.start = machine->event_queue.now;
    if (!rh_result_begin(&run->result, &run->scenario, machine->error))
        return;
    running_job *own = g_new(running_job, 1);
    *own = (running_job){.look.fire = look,
                         .machine = machine,
                         .run = run,
                         .scenario = run->scenario,
                         .among_running.data = own,
                         .among_stirred.data = own};
    own->scenario.source = run->scenario.source->copy(run->scenario.source);
    own->scenario.source->seed += (uint32_t)run->job;
    rh_relay_init(&own->relay, &machine->shared, run->job, run->first_rank, stir_by_relay);
    rh_surroundings shared = {
        {&own->relay.network, &own->relay.file_system, machine->shared.interconnect.router},
        &own->relay.hosts,
        machine->meter};
    own->world = rh_world_new_within(&own->scenario, &shared, run->result.journal, machine->error);
    rh_ports_adopt(machine->ports, run->first_rank, rh_world_ports(own->world));
    own->job = rh_job_new(own->world, &own->scenario, &run->result);
    g_queue_push_tail_link(&machine->running, &own->among_running);
    rh_world_begin(own->world, rh_job_workload(own->job));
    stir(own);
}

static void conclude(running_job *own) {
    rh_job_run *run = own->run;
    GError **error = own->machine->error;
    rh_job_conclude(own->job);
    if (*error == NULL)
        rh_result_end(&run->result, &own->scenario, error);
    run->has_failed = *error != NULL;
    free_running(own);
}

static void step(running_job *own) {
    rh_shared_machine *machine = own->machine;
    rh_job_run *run = own->run;
    own->is_stirred = false;
    own->look_at = rh_world_step(own->world);
    if (*machine->error != NULL) {
        run->has_failed = true;
    } else if (own->look_at >= 0) {
        rh_event_queue_at(&machine->event_queue, &own->look,
                          MAX(machine->event_queue.now, own->scenario.start + own->look_at));
    } else if (own->relay.under_way > 0) {
        rh_event_queue_cancel(&machine->event_queue, &own->look);
    } else {
        conclude(own);
        if (!run->has_failed)
            run->ended(run);
    }
}

static bool goes_on(const rh_shared_machine *machine) {
    return *machine->error == NULL && !machine->is_stopped;
}

static double next_time(void *context) {
    rh_shared_machine *machine = context;
    rh_network *network = machine->shared.interconnect.network;
    while (machine->stirred.head != NULL && *machine->error == NULL)
        step(g_queue_pop_head_link(&machine->stirred)->data);
    if (goes_on(machine))
        network->settle(network);
    if (goes_on(machine) && ++machine->instants > machine->next_check) {
        network->check(network);
        machine->next_check = machine->instants + machine->instants / 16;
    }
    return goes_on(machine) ? rh_event_queue_next_time(&machine->event_queue) : -1;
}

/* SimGrid has no work of its own here, so its clock need not stop at each of our events. */
static void advance(void *context, double now) {
    rh_shared_machine *machine = context;
    double until = machine->scenario->until;
    while (now >= machine->event_queue.now && goes_on(machine)) {
        if (until > 0 && now > until) {
            machine->event_queue.now = until;
            rh_shared_machine_stop(machine);
        } else {
            rh_event_queue_advance(&machine->event_queue, now);
        }
        now = next_time(machine);
    }
}

/* Ranks start with their jobs, and each job's world sees to its hosts. */
static void start_no_rank(void *context, int rank) {
}

static bool needs_no_host(void *context, int host) {
    return false;
}

void rh_shared_machine_run(rh_shared_machine *machine, bool is_on_engine) {
    const rh_scenario *scenario = machine->scenario;
    rh_engine_client client = {machine, &machine->event_queue, start_no_rank, next_time,
                               advance, needs_no_host,         false};
    g_autoptr(GError) failure = NULL;
    if (!is_on_engine)
        advance(machine, next_time(machine));
    else if (!rh_engine_run(scenario->engine, scenario->placement->host_of_rank, &client, &failure) &&
             *machine->error == NULL)
        *machine->error = g_steal_pointer(&failure);
    for (GList *link = machine->running.head; link != NULL && *machine->error == NULL;) {
        running_job *own = link->data;
        link = link->next;
        g_assert(machine->is_stopped);
        rh_world_stop(own->world, time_of(own));
        conclude(own);
    }
}

void rh_shared_machine_stop(rh_shared_machine *machine) {
    machine->is_stopped = true;
}

rh_encounters *rh_shared_machine_sum_up(rh_shared_machine *machine, const int *ranks_on_host,
                                        rh_result *result) {
    const rh_scenario *scenario = machine->scenario;
    rh_count_link_loads(machine->shared.interconnect.network, scenario->machine, result, scenario->notes);
    if (machine->meter != NULL)
        result->energy = (rh_energy){rh_energy_meter_read(machine->meter, ranks_on_host, result->whole_time),
                                     rh_energy_meter_read(machine->meter, NULL, result->whole_time)};
    if (machine->shared.interference == NULL)
        machine->shared.interference = rh_interference_new(0, 1);
    return rh_interference_sum_up(machine->shared.interference, machine->event_queue.now);
}
