#include "sim/queue/shared_machine.h"

#include "sim/job/job.h"
#include "sim/queue/relay.h"
#include "sim/world/driving.h"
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
    GList among_running; /* or among the draining */
    GList among_stirred;
    bool is_stirred;
    bool awaits_all; /* its ranks have ended, but what is under way may yet move their ends */
} running_job;

struct rh_shared_machine {
    const rh_scenario *scenario;
    rh_ports *ports;
    rh_shared_resources shared;
    rh_energy_meter *meter;
    GQueue running;
    GQueue draining; /* those that have ended, and of which only the relay is left, with messages under way */
    GQueue stirred;  /* those to which something has happened in this instant */
    bool is_stopped;
    rh_instants instants;
    GError **error;
    rh_event_queue event_queue;
};

rh_shared_machine *rh_shared_machine_new(const rh_scenario *scenario, int jobs, int ranks, GError **error) {
    rh_shared_machine *machine = g_new0(rh_shared_machine, 1);
    machine->scenario = scenario;
    machine->ports = rh_ports_new_for_jobs(scenario->machine, ranks);
    machine->meter = jobs > 0 ? rh_energy_meter_new(scenario->machine, &scenario->conditions) : NULL;
    machine->instants = rh_no_instants();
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
    own->relay.is_closed = true;
    if (own->relay.under_way > 0)
        g_queue_push_tail_link(&machine->draining, &own->among_running);
    else
        g_free(own);
}

static void free_drained(rh_relay *relay) {
    running_job *own = RH_CONTAINER_OF(relay, running_job, relay);
    g_queue_unlink(&own->machine->draining, &own->among_running);
    g_free(own);
}

void rh_shared_machine_free(rh_shared_machine *machine) {
    for (GList *link = machine->running.head; link != NULL;) {
        running_job *own = link->data;
        link = link->next;
        free_running(own);
    }
    rh_shared_resources_clear(&machine->shared);
    while (machine->draining.head != NULL)
        g_free(g_queue_pop_head_link(&machine->draining)->data);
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

rh_source *rh_copy_trace_of_job(const rh_source *source, int job) {
    rh_source *copy = source->copy(source);
    copy->seed += (uint32_t)job;
    return copy;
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
    own->scenario.source = rh_copy_trace_of_job(run->scenario.source, run->job);
    rh_relay_init(&own->relay, &machine->shared, run->job, run->first_rank,
                  (rh_relay_owner){stir_by_relay, free_drained});
    own->relay.hosts.is_crowded = run->crowded_hosts;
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
    if (own->awaits_all && time_of(own) > run->result.whole_time + own->machine->event_queue.precision)
        rh_note(
            own->scenario.notes, RH_NOWHERE,
            "the job keeps its hosts after its last rank has ended, until its messages have arrived. That "
            "delays the jobs that wait for them, and adds to the energy");
    if (*error == NULL)
        rh_result_end(&run->result, &own->scenario, error);
    run->has_failed = *error != NULL;
    run->has_unlisted_encounters = own->relay.has_crossed_fatpipe || own->relay.under_way > 0;
    free_running(own);
}

static bool frees_requests(const rh_source *unread) {
    if (unread->graphs != NULL)
        return false;
    rh_source *source = unread->copy(unread);
    g_autoptr(GError) failure = NULL;
    rh_action action;
    bool frees = false;
    source->notes = NULL;
    for (int index = 0; index < rh_source_stream_total(source) && failure == NULL; index++) {
        while (!frees && source->next(source, index, &action, &failure))
            frees = action.kind == RH_ACTION_REQUEST_FREE;
    }
    source->free(source);
    return frees;
}

/* A job does not wait for a message that nobody receives. It does for a freed request or a one-sided access,
 * as MPI_Finalize would. Few runs have anything under way at their end, so only those look for either. */
static bool has_ended(running_job *own) {
    if (own->look_at < 0 && own->relay.under_way == 0)
        return true;
    if (own->awaits_all || !rh_job_ranks_have_ended(own->job))
        return false;
    own->awaits_all = own->run->result.rma_operations > 0 || frees_requests(own->run->scenario.source);
    return !own->awaits_all;
}

static void step(running_job *own) {
    rh_shared_machine *machine = own->machine;
    rh_job_run *run = own->run;
    own->is_stirred = false;
    own->look_at = rh_world_step(own->world);
    if (*machine->error != NULL) {
        run->has_failed = true;
    } else if (has_ended(own)) {
        conclude(own);
        if (!run->has_failed)
            run->ended(run);
    } else if (own->look_at >= 0) {
        rh_event_queue_at(&machine->event_queue, &own->look,
                          MAX(machine->event_queue.now, own->scenario.start + own->look_at));
    } else {
        rh_event_queue_cancel(&machine->event_queue, &own->look);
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
    if (goes_on(machine) && rh_count_instant(&machine->instants))
        network->check(network);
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
    rh_engine_client client = {machine, &machine->event_queue, start_no_rank, next_time,
                               advance, needs_no_host,         false};
    if (is_on_engine)
        rh_run_on_engine(machine->scenario, &client, machine->error);
    else
        advance(machine, next_time(machine));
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
