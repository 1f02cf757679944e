#include "sim/nodes/nodes.h"

#include "sim/nodes/changing_speeds.h"
#include "sim/nodes/node_hosts.h"
#include "sim/nodes/node_network.h"

/* SimGrid's own default, for a host that has no loopback. */
static const rh_loopback DEFAULT_LOOPBACK = {0, 10e9};

struct rh_nodes {
    rh_node_state state;
    int ranks; /* that the state covers */
};

bool rh_scenario_has_nodes(const rh_scenario *scenario) {
    const rh_host *hosts = rh_machine_hosts(scenario->machine, &(int){0});
    for (int rank = 0; rank < scenario->placement->ranks; rank++) {
        if (hosts[scenario->placement->host_of_rank[rank]].node != NULL)
            return true;
    }
    return false;
}

static rh_loopback loopback_of(rh_router router, int host) {
    rh_path path;
    bool has_one = router.find(router.context, host, host, false, &path, NULL) && path.count == 1;
    return has_one ? (rh_loopback){path.latency, path.hops[0].bandwidth} : DEFAULT_LOOPBACK;
}

static void add_new_ranks(rh_nodes *nodes) {
    const rh_scenario *scenario = nodes->state.scenario;
    const rh_host *hosts = rh_machine_hosts(scenario->machine, &(int){0});
    for (; nodes->ranks < scenario->placement->ranks; nodes->ranks++) {
        int host = scenario->placement->host_of_rank[nodes->ranks];
        rh_loopback *loopback = &nodes->state.loopbacks[host];
        if (loopback->bandwidth == 0 && hosts[host].node != NULL && rh_node_copies(hosts[host].node))
            *loopback = loopback_of(rh_machine_router(scenario->machine), host);
        nodes->state.last_partner[nodes->ranks] = nodes->ranks;
    }
}

rh_nodes *rh_nodes_new(const rh_scenario *scenario, rh_scheduler *scheduler) {
    rh_nodes *nodes = g_new0(rh_nodes, 1);
    int host_count = 0;
    rh_machine_hosts(scenario->machine, &host_count);
    rh_core *cores = rh_cores_of_ranks(scenario->machine, scenario->placement);
    nodes->state = (rh_node_state){scenario,
                                   scheduler,
                                   cores,
                                   g_new0(rh_loopback, (size_t)host_count),
                                   rh_resources_new(scenario, cores, rh_scheduler_event_queue(scheduler)),
                                   g_new(int, rh_most_ranks(scenario->placement)),
                                   NULL};
    if (scenario->conditions.hosts != NULL)
        nodes->state.changing_speeds = rh_changing_speeds_new(&nodes->state);
    add_new_ranks(nodes);
    return nodes;
}

void rh_nodes_follow_placement(rh_nodes *nodes) {
    rh_cores_update(nodes->state.cores, nodes->state.scenario->machine, nodes->state.scenario->placement);
    add_new_ranks(nodes);
}

void rh_nodes_free(rh_nodes *nodes) {
    g_clear_pointer(&nodes->state.changing_speeds, rh_changing_speeds_free);
    rh_resources_free(nodes->state.resources);
    g_free(nodes->state.loopbacks);
    g_free(nodes->state.cores);
    g_free(nodes->state.last_partner);
    g_free(nodes);
}

rh_host_model *rh_nodes_host_model(const rh_nodes *nodes) {
    return rh_node_hosts_new(&nodes->state);
}

rh_network *rh_nodes_network(const rh_nodes *nodes, rh_network *between_hosts, rh_router router,
                             const rh_ports *ports) {
    return rh_node_network_new(&nodes->state, between_hosts, router, ports);
}
