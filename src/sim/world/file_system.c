#include "sim/world/file_system.h"

#include "net/route.h"

enum {
    /* On a platform that is known only by its routes, this many other hosts are tried for a route. */
    MOST_PARTNERS = 16,
    /* So many hosts stand for all, in the search for a typical one. */
    MOST_SAMPLES = 16,
    /* A cable for each port, a limiter, and the file system's own. */
    MOST_LINKS = RH_MAX_PORTS + 2,
};

typedef struct {
    rh_file_system interface;
    const rh_machine *machine;
    const rh_net_model *model;
    rh_network *network;
    const rh_ports *ports;
    rh_event_queue *event_queue;
    GError **error;
    rh_link *own_link; /* NULL until it is needed, and if the bandwidth has no limit */
    double penalty;    /* 0 until it is needed */
} file_system;

/* The links of one flow, while they are collected. */
typedef struct {
    rh_flow_link links[MOST_LINKS];
    uint32_t count;
} link_set;

static void add_link(link_set *set, rh_link *link, double part) {
    uint32_t at = 0;
    while (at < set->count && set->links[at].link != link)
        at++;
    g_assert(at < MOST_LINKS);
    if (at == set->count)
        set->links[set->count++] = (rh_flow_link){link, 0};
    set->links[at].weight += part;
}

static void add_machine_link(const file_system *system, link_set *set, uint32_t link, double part) {
    rh_hop hop = rh_machine_hop(system->machine, link);
    add_link(set, system->network->shared_link(system->network, &hop), part);
}

/* A port may have several cables, as in a torus. The first that starts at the host is its own, so no two
 * hosts have the same. Failing that, any that is not removed will do. NULL if there is none. */
static const rh_cable *cable_of(const rh_machine *machine, const rh_graph *graph, rh_port port) {
    const rh_cable *other = NULL;
    for (uint32_t arc = graph->first_arc[port.host]; arc < graph->first_arc[port.host + 1]; arc++) {
        const rh_cable *cable = rh_graph_cable(graph, graph->arcs[arc].cable);
        if (rh_machine_link_is_removed(machine, cable->links[0]))
            continue;
        if (cable->port == port.port && cable->ends[0] == port.host)
            return cable;
        other = other != NULL ? other : cable;
    }
    return other;
}

static bool has_lost_all_cables(const rh_machine *machine, const rh_graph *graph, uint32_t host) {
    return graph->first_arc[host] < graph->first_arc[host + 1] &&
           cable_of(machine, graph, (rh_port){host, 0}) == NULL;
}

/* The ports are those that a message of this size would leave by. */
static void add_cables(const file_system *system, const rh_graph *graph, const rh_file_accesses *accesses,
                       link_set *set) {
    uint32_t host = (uint32_t)accesses->host;
    rh_net_transfer like = {.message = {accesses->rank, accesses->rank,
                                        .bytes = (uint64_t)(accesses->bytes / (double)accesses->count)},
                            .from = accesses->host,
                            .to = accesses->host};
    uint32_t stripes = rh_ports_stripes(system->ports, &like);
    for (uint32_t stripe = 0; stripe < stripes; stripe++) {
        rh_port port;
        rh_ports_of_stripe(system->ports, &like, stripe, &port, &(rh_port){0});
        const rh_cable *cable = cable_of(system->machine, graph, port);
        if (cable != NULL)
            add_machine_link(system, set, cable->links[(cable->ends[0] == host) != accesses->is_write],
                             1.0 / stripes);
    }
    if (host < graph->limiters)
        add_machine_link(system, set, graph->first_limiter + host, 1);
}

/* The route between the host and the next one that it has a route to, or from. It is empty if there is none.
 */
static rh_path route_to_neighbour(const rh_machine *machine, int host, bool is_outward) {
    int hosts = 0;
    rh_machine_hosts(machine, &hosts);
    rh_router router = rh_machine_router(machine);
    rh_path path = {0};
    for (int step = 1; step < hosts && step <= MOST_PARTNERS && path.count == 0; step++) {
        int other = (host + step) % hosts;
        router.find(router.context, is_outward ? host : other, is_outward ? other : host, false, &path, NULL);
    }
    return path;
}

/* The host's link is the one at its end of a route. In a cluster of SimGrid's, a limiter may come before it.
 */
static void add_end_of_route(const file_system *system, const rh_file_accesses *accesses, link_set *set) {
    rh_path path = route_to_neighbour(system->machine, accesses->host, accesses->is_write);
    for (size_t i = 0; i < MIN(path.count, 2); i++) {
        uint32_t link = path.hops[accesses->is_write ? i : path.count - 1 - i].link;
        add_machine_link(system, set, link, 1);
        if (!g_str_has_suffix(rh_machine_link(system->machine, link).name, "_limiter"))
            return;
    }
}

/* A host that never had a link is not cut off. */
static bool is_cut_off(const rh_machine *machine, const rh_file_accesses *accesses) {
    if (!rh_machine_has_removed_links(machine))
        return false;
    const rh_graph *graph = rh_machine_graph(machine);
    if (graph != NULL)
        return has_lost_all_cables(machine, graph, (uint32_t)accesses->host);
    return route_to_neighbour(machine, accesses->host, accesses->is_write).count == 0 &&
           route_to_neighbour(rh_machine_before_run(machine), accesses->host, accesses->is_write).count > 0;
}

static void report_no_route(const file_system *system, const rh_file_accesses *accesses) {
    const char *name = rh_machine_hosts(system->machine, &(int){0})[accesses->host].name;
    if (is_cut_off(rh_machine_before_run(system->machine), accesses))
        (void)rh_refuse(system->error, ((rh_place){"--set", 0}),
                        "there is no route from host '%s' to the file system once the links are removed; "
                        "place the ranks elsewhere with --hostfile",
                        name);
    else
        (void)rh_program_failed(system->error, RH_NOWHERE,
                                "the route from host '%s' to the file system fails", name);
}

static double penalty_of_path(const file_system *system, const rh_path *path) {
    return path->latency > 0 ? rh_path_penalty(system->model, path) : 1;
}

static double penalty_of_hop(const file_system *system, const rh_hop *hop) {
    return rh_path_penalty(system->model,
                           &(rh_path){hop, 1, rh_machine_link_delay(system->machine, hop->link)});
}

static int count_equal(const double *values, int count, double value) {
    int equal = 0;
    for (int i = 0; i < count; i++)
        equal += values[i] == value;
    return equal;
}

/* Of the routes between neighbours, the shortest among those whose first and last links are of the most
 * common kinds. So a host with an odd link does not set the share of the others. */
static double typical_penalty(const file_system *system) {
    int hosts = 0;
    rh_machine_hosts(system->machine, &hosts);
    int samples = MIN(hosts, MOST_SAMPLES);
    double whole[MOST_SAMPLES];
    double first[MOST_SAMPLES];
    double last[MOST_SAMPLES];
    int count = 0;
    for (int i = 0; i < samples; i++) {
        rh_path path = route_to_neighbour(system->machine, i * (hosts / samples), true);
        if (path.count == 0)
            continue;
        whole[count] = penalty_of_path(system, &path);
        first[count] = penalty_of_hop(system, &path.hops[0]);
        last[count++] = penalty_of_hop(system, &path.hops[path.count - 1]);
    }
    double typical = 1;
    int most_alike = 0;
    for (int i = 0; i < count; i++) {
        int alike = count_equal(first, count, first[i]) + count_equal(last, count, last[i]);
        if (alike > most_alike || (alike == most_alike && whole[i] < typical)) {
            most_alike = alike;
            typical = whole[i];
        }
    }
    return typical;
}

/* All accesses have one penalty, so they share the file system evenly. It is that of a message between
 * typical neighbours, so they also share a host's link evenly with those. */
static double penalty_of(file_system *system) {
    if (system->penalty == 0)
        system->penalty = typical_penalty(system);
    return system->penalty;
}

static void collect_links(file_system *system, const rh_file_accesses *accesses, link_set *set) {
    const rh_graph *graph = rh_machine_graph(system->machine);
    double bandwidth = rh_machine_storage(system->machine)->bandwidth;
    if (graph != NULL)
        add_cables(system, graph, accesses, set);
    else
        add_end_of_route(system, accesses, set);
    if (bandwidth > 0 && system->own_link == NULL)
        system->own_link = rh_sharing_add_link(rh_flows_sharing(system->network->flows), bandwidth, false);
    if (bandwidth > 0)
        add_link(set, system->own_link, 1);
}

static void access_files(rh_file_system *interface, const rh_file_accesses *accesses, rh_event *end) {
    file_system *system = RH_CONTAINER_OF(interface, file_system, interface);
    g_assert(accesses->count > 0 && accesses->bytes >= 0);
    if (is_cut_off(system->machine, accesses)) {
        report_no_route(system, accesses);
        return;
    }
    double delay =
        MAX(0, (double)accesses->count * rh_machine_storage(system->machine)->latency - accesses->waited);
    link_set set;
    set.count = 0;
    if (accesses->bytes > 0)
        collect_links(system, accesses, &set);
    if (set.count == 0) {
        rh_event_queue_after(system->event_queue, end, delay);
        return;
    }
    rh_flow flow = {set.links,
                    set.count,
                    accesses->bytes,
                    delay,
                    rh_lone_share(set.links, set.count, INFINITY),
                    penalty_of(system),
                    1,
                    NULL};
    for (const rh_flow_link *use = set.links; use < set.links + set.count; use++)
        use->link->carried += use->weight * accesses->bytes;
    rh_network_announce_flow(system->network, &flow, end);
    rh_flows_start(system->network->flows, &flow, end);
}

static void free_system(rh_file_system *interface) {
    g_free(RH_CONTAINER_OF(interface, file_system, interface));
}

rh_file_system *rh_file_system_new(const rh_machine *machine, const rh_net_model *model, rh_network *network,
                                   const rh_ports *ports, rh_event_queue *event_queue, GError **error) {
    file_system *system = g_new(file_system, 1);
    *system = (file_system){{access_files, free_system}, machine,       model, network, ports,
                            .event_queue = event_queue,  .error = error};
    return &system->interface;
}
