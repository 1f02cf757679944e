#include "sim/world/world.h"

#include "net/multipath_network.h"
#include "sim/hosts/plain_hosts.h"
#include "sim/nodes/nodes.h"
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
    rh_nodes *nodes; /* the state of those two, if they are the node model */
    rh_engine *engine;
    const rh_host *hosts;
    const rh_placement *placement;
    GError **error;
    rh_workload workload;
    bool gives_engine_work; /* SimGrid's own network or CPU model is in use */
    uint64_t instants, next_check;
    double until;
    bool was_stopped, has_suggested_precision;
    rh_scheduler scheduler;
};

static void choose_models(rh_world *world, const rh_scenario *scenario) {
    const rh_settings *settings = scenario->settings;
    rh_event_queue *event_queue = rh_scheduler_event_queue(&world->scheduler);
    rh_router router = rh_machine_router(scenario->machine);
    const rh_placement *placement = scenario->placement;
    world->ports =
        rh_ports_new(scenario->machine, placement->ranks, placement->host_of_rank, placement->core_of_rank);
    rh_ports_note_idle(world->ports, scenario->notes);
    if (scenario->network != RH_NETWORK_SIMGRID)
        world->network = rh_network_of_machine(&settings->network, scenario->machine, world->ports,
                                               event_queue, world->error);
    else
        world->network = rh_simgrid_network_new(
            world->engine, settings->network_has_factors ? &settings->network : NULL, router, world->error);
    if (world->network->flows != NULL)
        world->file_system = rh_file_system_new(scenario->machine, &settings->network, world->network,
                                                world->ports, event_queue);
    if (!world->network->runs_in_engine && rh_scenario_has_nodes(scenario)) {
        world->nodes = rh_nodes_new(scenario, &world->scheduler);
        world->network = rh_nodes_network(world->nodes, world->network, world->ports);
        world->host_model = rh_nodes_host_model(world->nodes);
    } else {
        world->host_model = rh_plain_hosts_new(scenario, event_queue);
    }
}

rh_world *rh_world_new(const rh_scenario *scenario, rh_journal *journal, GError **error) {
    rh_world *world = g_new(rh_world, 1);
    *world = (rh_world){
        .scenario = scenario,
        .engine = scenario->engine,
        .hosts = rh_machine_hosts(scenario->machine, &(int){0}),
        .placement = scenario->placement,
        .error = error,
        .until = scenario->until > 0 ? scenario->until : G_MAXDOUBLE,
        .next_check = g_getenv("REHEARSE_CHECK_INVARIANTS") != NULL ? 0 : UINT64_MAX,
    };
    rh_scheduler_init(&world->scheduler, scenario->settings->precision, journal);
    choose_models(world, scenario);
    world->gives_engine_work = world->network->runs_in_engine || world->host_model->runs_in_engine;
    return world;
}

void rh_world_free(rh_world *world) {
    world->host_model->free(world->host_model);
    g_clear_pointer(&world->file_system, rh_file_system_free);
    world->network->free(world->network);
    g_clear_pointer(&world->nodes, rh_nodes_free);
    rh_ports_free(world->ports);
    rh_scheduler_clear(&world->scheduler);
    g_free(world);
}

/* A check reads the whole state, so checks grow rarer as the run goes on. */
static void check_invariants(rh_world *world) {
    world->network->check(world->network);
    world->workload.check(world->workload.context);
    world->next_check = world->instants + world->instants / 16;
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

static double next_time(void *context) {
    rh_world *world = context;
    if (*world->error != NULL)
        return -1;
    if (rh_scheduler_has_ready_tasks(&world->scheduler))
        return rh_world_now(world);
    world->network->settle(world->network);
    if (*world->error != NULL)
        return -1;
    if (++world->instants > world->next_check)
        check_invariants(world);
    if (world->instants % INSTANTS_PER_LOOK_AT_SPEED == 0)
        suggest_precision(world);
    double time = rh_event_queue_next_time(rh_scheduler_event_queue(&world->scheduler));
    bool is_revived = time < 0 && world->workload.revive != NULL && rh_world_pending_work(world) == 0 &&
                      world->workload.revive(world->workload.context);
    return is_revived ? rh_world_now(world) : time;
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
    g_autoptr(GError) failure = NULL;
    if (!rh_engine_run(world->engine, world->placement->host_of_rank, &client, &failure) &&
        *world->error == NULL)
        *world->error = g_steal_pointer(&failure);
    if (world->was_stopped)
        g_clear_error(world->error);
}

bool rh_world_was_stopped(const rh_world *world) {
    return world->was_stopped;
}

void rh_world_follow_placement(rh_world *world, const rh_machine *machine) {
    const rh_placement *placement = world->placement;
    rh_ports_add_ranks(world->ports, machine, placement->ranks, placement->host_of_rank,
                       placement->core_of_rank);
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
    return world->placement->ranks_on_host[host] <= world->hosts[host].cores;
}

size_t rh_world_pending_work(const rh_world *world) {
    if (rh_scheduler_has_ready_tasks(&world->scheduler) || world->network->is_busy(world->network))
        return SIZE_MAX;
    return world->scheduler.event_queue.count + world->host_model->unscheduled_work(world->host_model) +
           rh_engine_work_in_progress(world->engine);
}
