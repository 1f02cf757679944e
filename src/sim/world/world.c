#include "sim/world/world.h"

#include "sim/nodes/nodes.h"
#include "sim/world/changing_links.h"
#include "sim/world/driving.h"
#include "sim/world/simgrid_network.h"

enum {
    INSTANTS_PER_LOOK_AT_SPEED = 256
};

struct rh_world {
    const rh_scenario *scenario;
    rh_ports *ports;
    rh_network *network;
    rh_file_system *file_system;
    rh_host_model *host_model;
    const rh_shared_hosts *shared_hosts; /* NULL unless the job is one of several */
    rh_energy_meter *meter;
    rh_nodes *nodes; /* the state of those two, if they are the node model */
    rh_engine *engine;
    const rh_host *hosts;
    const rh_placement *placement;
    GError **error;
    rh_workload workload;
    bool gives_engine_work; /* SimGrid's own network or CPU model is in use */
    rh_instants instants;
    double until;
    double next_outage; /* of a host that has ranks */
    bool was_stopped, has_suggested_precision;
    rh_scheduler scheduler;
};

static rh_interconnect choose_interconnect(rh_world *world, const rh_scenario *scenario) {
    const rh_settings *settings = scenario->settings;
    rh_router router = rh_machine_router(scenario->machine);
    if (scenario->network != RH_NETWORK_SIMGRID)
        return rh_interconnect_of_scenario(scenario, world->ports,
                                           rh_scheduler_event_queue(&world->scheduler), world->error);
    const rh_net_model *factors = settings->network_has_factors ? &settings->network : NULL;
    return (rh_interconnect){rh_simgrid_network_new(world->engine, factors, router, world->error), NULL,
                             router};
}

static void choose_models(rh_world *world, const rh_surroundings *surroundings) {
    const rh_scenario *scenario = world->scenario;
    world->network = surroundings->interconnect.network;
    world->file_system = surroundings->interconnect.file_system;
    world->shared_hosts = surroundings->hosts;
    world->meter = surroundings->meter;
    if (!world->network->runs_in_engine && rh_scenario_has_nodes(scenario)) {
        world->nodes = rh_nodes_new(scenario, &world->scheduler);
        world->network =
            rh_nodes_network(world->nodes, world->network, surroundings->interconnect.router, world->ports);
        world->host_model = rh_nodes_host_model(world->nodes);
    } else {
        world->host_model =
            rh_plain_hosts_new(scenario, rh_scheduler_event_queue(&world->scheduler), surroundings->hosts);
    }
    world->gives_engine_work = world->network->runs_in_engine || world->host_model->runs_in_engine;
}

static double noisy_end(const void *context, int rank, double since, double seconds) {
    const rh_scenario *scenario = context;
    return rh_noise_end_of_work(scenario->conditions.noise, scenario->placement->host_of_rank[rank],
                                scenario->placement->core_of_rank[rank], scenario->start + since, seconds) -
           scenario->start;
}

/* Has the hosts checked at the next step. On its own back end, SimGrid does that. */
static double unknown_outage(const rh_scenario *scenario) {
    return scenario->conditions.hosts != NULL && scenario->network != RH_NETWORK_SIMGRID ? -1 : INFINITY;
}

/* Field by field, since most of the event queue is never touched. */
static rh_world *new_world(const rh_scenario *scenario, rh_journal *journal, GError **error) {
    const rh_placement *placement = scenario->placement;
    rh_world *world = g_new0(rh_world, 1);
    world->scenario = scenario;
    world->engine = scenario->engine;
    world->hosts = rh_machine_hosts(scenario->machine, &(int){0});
    world->placement = placement;
    world->error = error;
    world->until = scenario->until > 0 ? scenario->until : G_MAXDOUBLE;
    world->next_outage = unknown_outage(scenario);
    world->instants = rh_no_instants();
    rh_scheduler_init(&world->scheduler, scenario->settings->precision, journal);
    if (scenario->conditions.noise != NULL)
        rh_scheduler_set_noise(&world->scheduler, noisy_end, scenario);
    world->ports =
        rh_ports_new(scenario->machine, placement->ranks, placement->host_of_rank, placement->core_of_rank);
    rh_ports_note_idle(world->ports, scenario->notes);
    return world;
}

rh_world *rh_world_new(const rh_scenario *scenario, rh_journal *journal, GError **error) {
    rh_world *world = new_world(scenario, journal, error);
    choose_models(world, &(rh_surroundings){choose_interconnect(world, scenario), NULL,
                                            rh_energy_meter_new(scenario->machine, &scenario->conditions)});
    return world;
}

rh_world *rh_world_new_within(const rh_scenario *scenario, const rh_surroundings *surroundings,
                              rh_journal *journal, GError **error) {
    g_assert(scenario->shares_machine);
    rh_world *world = new_world(scenario, journal, error);
    choose_models(world, surroundings);
    return world;
}

void rh_world_free(rh_world *world) {
    world->host_model->free(world->host_model);
    rh_interconnect_clear(&(rh_interconnect){world->network, .file_system = world->file_system});
    if (!world->scenario->shares_machine)
        g_clear_pointer(&world->meter, rh_energy_meter_free);
    g_clear_pointer(&world->nodes, rh_nodes_free);
    rh_ports_free(world->ports);
    rh_scheduler_clear(&world->scheduler);
    g_free(world);
}

/* Before the clock moves on to `now`: fails if a host goes down by then under a rank that has not ended. */
static void check_hosts(rh_world *world, double now) {
    const rh_scenario *scenario = world->scenario;
    double since = scenario->start + rh_world_now(world);
    double first = INFINITY;
    int failed = -1;
    for (int rank = 0; rank < world->placement->ranks; rank++) {
        int host = world->placement->host_of_rank[rank];
        const rh_step_function *state = rh_history_of_host(&scenario->conditions, host).state;
        double down = state != NULL ? rh_step_function_next_zero(state, since) : INFINITY;
        if (down < first && world->workload.needs_host(world->workload.context, host)) {
            first = down;
            failed = host;
        }
    }
    world->next_outage = first - scenario->start;
    if (world->next_outage < now)
        (void)rh_program_failed(
            world->error, RH_NOWHERE,
            "host '%s' is down at %g s, as its state profile says; an MPI program does not "
            "survive that",
            world->hosts[failed].name, first);
}

static void suggest_precision(rh_world *world) {
    static const char ADVICE[] =
        "this run is slow because its flows all slow one another, and are shared out "
        "exactly. --precision 1% would be several times faster";
    const rh_network *network = world->network;
    if (world->has_suggested_precision || network->is_slow_to_share == NULL ||
        !network->is_slow_to_share(network))
        return;
    world->has_suggested_precision = true;
    rh_note(world->scenario->notes, RH_NOWHERE, "%s", ADVICE);
    if (world->scenario->progress != NULL)
        world->scenario->progress->advise(ADVICE);
}

/* Ends an instant. False after an error. */
static inline bool settle(rh_world *world) {
    world->network->settle(world->network);
    if (*world->error != NULL)
        return false;
    if (rh_count_instant(&world->instants)) {
        world->network->check(world->network);
        world->workload.check(world->workload.context);
    }
    if (world->instants.count % INSTANTS_PER_LOOK_AT_SPEED == 0)
        suggest_precision(world);
    return true;
}

static bool revive(rh_world *world) {
    return world->workload.revive != NULL && rh_world_pending_work(world) == 0 &&
           world->workload.revive(world->workload.context);
}

static double next_time(void *context) {
    rh_world *world = context;
    if (*world->error != NULL)
        return -1;
    if (rh_scheduler_has_ready_tasks(&world->scheduler))
        return rh_world_now(world);
    if (!settle(world))
        return -1;
    double time = rh_event_queue_next_time(rh_scheduler_event_queue(&world->scheduler));
    return time < 0 && revive(world) ? rh_world_now(world) : time;
}

/* Every part already comes to rest after an error, so one stands in for the stop until the run has returned.
 */
static void stop(rh_world *world) {
    world->was_stopped = true;
    (void)rh_refuse(world->error, RH_NOWHERE, "stopped");
    rh_scheduler_event_queue(&world->scheduler)->now = world->until;
}

static void advance(void *context, double now) {
    rh_world *world = context;
    if (*world->error != NULL || now < rh_world_now(world))
        return;
    /* While SimGrid has nothing to do, its clock need not stop at each of our events. */
    do {
        if (G_UNLIKELY(now > world->next_outage))
            check_hosts(world, MIN(now, world->until));
        if (*world->error != NULL)
            return;
        if (now > world->until) {
            stop(world);
            return;
        }
        rh_event_queue_advance(rh_scheduler_event_queue(&world->scheduler), now);
        rh_scheduler_run(&world->scheduler);
    } while (!world->gives_engine_work && (now = next_time(world)) >= 0);
}

static void start_rank(void *context, int rank) {
    const rh_workload *workload = &((rh_world *)context)->workload;
    workload->start_rank(workload->context, rank);
}

static bool needs_host(void *context, int host) {
    const rh_workload *workload = &((rh_world *)context)->workload;
    return workload->needs_host(workload->context, host);
}

void rh_world_run(rh_world *world, rh_workload workload) {
    world->workload = workload;
    rh_engine_client client = {world,
                               rh_scheduler_event_queue(&world->scheduler),
                               start_rank,
                               next_time,
                               advance,
                               needs_host,
                               world->gives_engine_work};
    rh_run_on_engine(world->scenario, &client, world->error);
    if (world->was_stopped)
        g_clear_error(world->error);
}

void rh_world_begin(rh_world *world, rh_workload workload) {
    world->workload = workload;
    for (int rank = 0; rank < world->placement->ranks; rank++)
        start_rank(world, rank);
}

void rh_world_catch_up(rh_world *world, double now) {
    if (now > world->next_outage)
        check_hosts(world, now);
    rh_scheduler_event_queue(&world->scheduler)->now = MAX(now, rh_world_now(world));
}

double rh_world_step(rh_world *world) {
    rh_event_queue *event_queue = rh_scheduler_event_queue(&world->scheduler);
    if (rh_event_queue_is_due(event_queue))
        rh_event_queue_advance(event_queue, event_queue->now);
    rh_scheduler_run(&world->scheduler);
    if (*world->error != NULL || !settle(world))
        return -1;
    return event_queue->count == 0 && revive(world) ? event_queue->now
                                                    : rh_event_queue_next_look(event_queue);
}

void rh_world_stop(rh_world *world, double now) {
    rh_world_catch_up(world, now);
    world->was_stopped = true;
}

bool rh_world_was_stopped(const rh_world *world) {
    return world->was_stopped;
}

void rh_world_follow_placement(rh_world *world, const rh_machine *machine) {
    const rh_placement *placement = world->placement;
    rh_ports_add_ranks(world->ports, machine, placement->ranks, placement->host_of_rank,
                       placement->core_of_rank);
    world->next_outage = unknown_outage(world->scenario);
    if (world->nodes != NULL)
        rh_nodes_follow_placement(world->nodes);
}

double rh_world_now(const rh_world *world) {
    return rh_scheduler_now(&world->scheduler);
}

rh_scheduler *rh_world_scheduler(rh_world *world) {
    return &world->scheduler;
}

rh_network *rh_world_network(const rh_world *world) {
    return world->network;
}

rh_file_system *rh_world_file_system(rh_world *world) {
    return world->file_system;
}

const rh_ports *rh_world_ports(const rh_world *world) {
    return world->ports;
}

rh_energy_meter *rh_world_energy_meter(const rh_world *world) {
    return world->meter;
}

rh_host_model *rh_world_host_model(const rh_world *world) {
    return world->host_model;
}

GError **rh_world_error(const rh_world *world) {
    return world->error;
}

const rh_host *rh_world_host(const rh_world *world, int host) {
    return &world->hosts[host];
}

bool rh_world_has_enough_cores(const rh_world *world, int host) {
    return rh_host_has_enough_cores(world->placement, world->shared_hosts, &world->hosts[host], host);
}

size_t rh_world_pending_work(const rh_world *world) {
    if (rh_scheduler_has_ready_tasks(&world->scheduler) || world->network->is_busy(world->network))
        return SIZE_MAX;
    return world->scheduler.event_queue.count + world->host_model->unscheduled_work(world->host_model) +
           rh_engine_work_in_progress(world->engine);
}
