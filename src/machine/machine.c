#include "machine/machine.h"

/* Holds the answers to questions, and is the only part of a finished machine that changes. */
typedef struct {
    const rh_machine *machine;
    rh_link_list route;
    rh_hop *hops;
    size_t hop_room;
    GStringChunk *link_names;
    rh_graph *graph; /* NULL until it is needed, as are the paths */
    rh_paths *paths;
} workspace;

struct rh_machine {
    rh_topology *topology;
    GArray *hosts;         /* of rh_host */
    GPtrArray *properties; /* for each host, a table or NULL */
    GPtrArray *nodes;
    double reduce_rate;
    rh_storage storage;
    GStringChunk *host_names;
    rh_link_figures *edited_links; /* NULL while every link has the figures of its group */
    bool *is_removed;              /* by link; NULL while none is */
    uint32_t removed_links;
    rh_power *power;            /* by host; NULL while none has any */
    const rh_machine *original; /* of a variant, which owns only its links and its workspace */
    workspace *workspace;
};

enum {
    NAME_BLOCK_BYTES = 4096
};

static void release_properties(void *properties) {
    if (properties != NULL)
        g_hash_table_unref(properties);
}

static void free_node(void *node) {
    for (rh_level level = 0; level < RH_LEVEL_COUNT; level++)
        rh_curve_clear(&((rh_node *)node)->levels[level].curve);
    g_free(node);
}

static workspace *new_workspace(const rh_machine *machine) {
    return g_memdup2(&(workspace){machine, .link_names = g_string_chunk_new(NAME_BLOCK_BYTES)},
                     sizeof(workspace));
}

rh_machine *rh_machine_new(rh_topology *topology) {
    rh_machine *machine = g_new(rh_machine, 1);
    *machine = (rh_machine){
        .topology = topology,
        .hosts = g_array_new(FALSE, FALSE, sizeof(rh_host)),
        .properties = g_ptr_array_new_with_free_func(release_properties),
        .nodes = g_ptr_array_new_with_free_func(free_node),
        .host_names = g_string_chunk_new(NAME_BLOCK_BYTES),
        .workspace = new_workspace(machine),
    };
    return machine;
}

void rh_machine_free(rh_machine *machine) {
    if (machine->original == NULL) {
        rh_topology_free(machine->topology);
        g_array_unref(machine->hosts);
        g_ptr_array_unref(machine->properties);
        g_ptr_array_unref(machine->nodes);
        g_string_chunk_free(machine->host_names);
        g_free(machine->power);
    }
    g_free(machine->edited_links);
    g_free(machine->is_removed);
    g_clear_pointer(&machine->workspace->paths, rh_paths_free);
    g_clear_pointer(&machine->workspace->graph, rh_graph_unref);
    g_free(machine->workspace->route.links);
    g_free(machine->workspace->hops);
    g_string_chunk_free(machine->workspace->link_names);
    g_free(machine->workspace);
    g_free(machine);
}

void rh_machine_add_host(rh_machine *machine, const char *name, double speed, int cores,
                         GHashTable *properties) {
    rh_host host = {g_string_chunk_insert(machine->host_names, name), speed, cores, speed, NULL};
    g_array_append_val(machine->hosts, host);
    g_ptr_array_add(machine->properties, properties != NULL ? g_hash_table_ref(properties) : NULL);
}

void rh_machine_set_speed(rh_machine *machine, int host, double speed) {
    g_assert((guint)host < machine->hosts->len);
    g_array_index(machine->hosts, rh_host, host).speed = speed;
}

void rh_machine_set_power(rh_machine *machine, int host, rh_power power) {
    if (machine->power == NULL)
        machine->power = g_new0(rh_power, machine->hosts->len);
    machine->power[host] = power;
}

const rh_power *rh_machine_power(const rh_machine *machine) {
    return machine->power;
}

void rh_machine_set_reduce_rate(rh_machine *machine, double rate) {
    machine->reduce_rate = rate;
}

double rh_machine_reduce_rate(const rh_machine *machine) {
    return machine->reduce_rate;
}

void rh_machine_set_storage(rh_machine *machine, rh_storage storage) {
    machine->storage = storage;
}

const rh_storage *rh_machine_storage(const rh_machine *machine) {
    return &machine->storage;
}

const rh_node *rh_machine_add_node(rh_machine *machine, const rh_node *node) {
    rh_node *copy = g_memdup2(node, sizeof *node);
    g_ptr_array_add(machine->nodes, copy);
    return copy;
}

void rh_machine_set_node(rh_machine *machine, int host, const rh_node *node) {
    g_assert((guint)host < machine->hosts->len);
    g_array_index(machine->hosts, rh_host, host).node = node;
}

const rh_host *rh_machine_hosts(const rh_machine *machine, int *count) {
    *count = (int)machine->hosts->len;
    return (const rh_host *)(void *)machine->hosts->data;
}

const char *rh_machine_host_property(const rh_machine *machine, int host, const char *key) {
    g_assert((guint)host < machine->hosts->len);
    GHashTable *properties = machine->properties->pdata[host];
    return properties != NULL ? g_hash_table_lookup(properties, key) : NULL;
}

static rh_link_figures figures_of(const rh_machine *machine, const rh_link_group *group, uint32_t link) {
    return machine->edited_links != NULL ? machine->edited_links[link]
                                         : (rh_link_figures){group->bandwidth, group->latency};
}

static double delay_of(const rh_link_group *group, rh_link_figures figures) {
    return (group->adds_no_latency ? 0 : figures.latency) + group->switch_latency;
}

const rh_graph *rh_machine_graph(const rh_machine *machine) {
    if (machine->original != NULL)
        return rh_machine_graph(machine->original);
    if (machine->workspace->graph == NULL && machine->topology->make_graph != NULL)
        machine->workspace->graph = machine->topology->make_graph(machine->topology);
    return machine->workspace->graph;
}

rh_paths *rh_machine_paths(const rh_machine *machine) {
    if (machine->workspace->paths == NULL)
        machine->workspace->paths = rh_paths_new(rh_machine_graph(machine), machine->is_removed);
    return machine->workspace->paths;
}

rh_machine *rh_machine_new_variant(const rh_machine *original) {
    uint32_t links = original->topology->link_count;
    rh_machine *variant = g_memdup2(original, sizeof *original);
    variant->original = original;
    variant->workspace = new_workspace(variant);
    variant->is_removed = g_memdup2(original->is_removed, links * sizeof(bool));
    variant->edited_links = g_new(rh_link_figures, links);
    for (uint32_t link = 0; link < links; link++)
        variant->edited_links[link] =
            figures_of(original, rh_topology_group_of(original->topology, link), link);
    return variant;
}

rh_link_figures *rh_machine_figures_of_variant(rh_machine *variant, uint32_t link) {
    g_assert(variant->original != NULL && link < variant->topology->link_count);
    return &variant->edited_links[link];
}

bool rh_machine_variants_are_alike(const rh_machine *one, const rh_machine *other) {
    g_assert(one->original != NULL && one->original == other->original);
    for (uint32_t link = 0; link < one->topology->link_count; link++) {
        if (one->edited_links[link].bandwidth != other->edited_links[link].bandwidth ||
            one->edited_links[link].latency != other->edited_links[link].latency ||
            rh_machine_link_is_removed(one, link) != rh_machine_link_is_removed(other, link))
            return false;
    }
    return true;
}

const rh_machine *rh_machine_before_run(const rh_machine *machine) {
    return machine->original != NULL ? machine->original : machine;
}

void rh_machine_set_removed(rh_machine *machine, uint32_t link, bool is_removed) {
    if (rh_machine_link_is_removed(machine, link) == is_removed)
        return;
    if (machine->is_removed == NULL)
        machine->is_removed = g_new0(bool, machine->topology->link_count);
    machine->is_removed[link] = is_removed;
    machine->removed_links = is_removed ? machine->removed_links + 1 : machine->removed_links - 1;
    if (machine->removed_links == 0)
        g_clear_pointer(&machine->is_removed, g_free);
    g_clear_pointer(&machine->workspace->paths, rh_paths_free);
}

bool rh_machine_link_is_removed(const rh_machine *machine, uint32_t link) {
    return machine->is_removed != NULL && machine->is_removed[link];
}

bool rh_machine_has_removed_links(const rh_machine *machine) {
    return machine->is_removed != NULL;
}

static bool fail_route(const rh_machine *machine, uint32_t from, uint32_t to, GError **error) {
    return rh_program_failed(error, RH_NOWHERE, "the route from host '%s' to host '%s' fails",
                             g_array_index(machine->hosts, rh_host, from).name,
                             g_array_index(machine->hosts, rh_host, to).name);
}

bool rh_machine_connect(const rh_machine *machine, rh_port *from, rh_port *to, GError **error) {
    if ((machine->topology->routes_are_cheap && machine->is_removed == NULL) ||
        rh_paths_connect(rh_machine_paths(machine), from, to))
        return true;
    if (machine->original != NULL)
        return rh_machine_connect(machine->original, from, to, error) &&
               fail_route(machine, from->host, to->host, error);
    const char *const *names = rh_machine_graph(machine)->host_names;
    return rh_refuse(
        error, ((rh_place){machine->is_removed != NULL ? "--set" : NULL, 0}),
        "there is no route from host '%s' to host '%s'%s; place the ranks elsewhere with --hostfile",
        names[from->host], names[to->host], machine->is_removed != NULL ? " once the links are removed" : "");
}

static bool crosses_removed_link(const rh_machine *machine, const rh_link_list *route) {
    for (size_t i = 0; i < route->count; i++) {
        if (machine->is_removed[route->links[i]])
            return true;
    }
    return false;
}

static bool search_route(const rh_machine *machine, const rh_route_request *request, rh_link_list *route,
                         GError **error) {
    rh_port from = {(uint32_t)request->from, request->from_port};
    rh_port to = {(uint32_t)request->to, request->to_port};
    route->is_left_to_graph = false;
    if (rh_machine_graph(machine) == NULL)
        return fail_route(machine, from.host, to.host, error);
    return rh_paths_walk_statically(rh_machine_paths(machine), from, to, route) ||
           (rh_machine_connect(machine, &from, &to, error) &&
            rh_paths_walk_statically(rh_machine_paths(machine), from, to, route));
}

/* The topology's own route stands, unless it crosses a removed link. */
static inline bool find_route(const rh_machine *machine, const rh_route_request *request, rh_link_list *route,
                              GError **error) {
    route->count = 0;
    if (!machine->topology->route(machine->topology, request, route, error))
        return false;
    if (route->is_left_to_graph || (machine->is_removed != NULL && crosses_removed_link(machine, route)))
        return search_route(machine, request, route, error);
    return true;
}

bool rh_machine_route_ports(const rh_machine *machine, rh_port from, rh_port to, rh_link_list *route,
                            GError **error) {
    return find_route(machine, &(rh_route_request){(int)from.host, (int)to.host, true, from.port, to.port},
                      route, error);
}

/* The topology knows the links only as they were before the run. */
static double own_latency(const rh_machine *machine, const rh_link_list *route) {
    double latency = route->latency;
    for (size_t i = 0; machine->original != NULL && i < route->count; i++)
        latency += rh_machine_link_delay(machine, route->links[i]) -
                   rh_machine_link_delay(machine->original, route->links[i]);
    return MAX(latency, 0);
}

static bool find_path(void *context, int from, int to, bool required, rh_path *path, GError **error) {
    workspace *work = context;
    const rh_machine *machine = work->machine;
    const rh_topology *topology = machine->topology;
    g_assert((guint)from < machine->hosts->len && (guint)to < machine->hosts->len);
    rh_link_list *route = &work->route;
    *path = (rh_path){0};
    if (!find_route(machine, &(rh_route_request){from, to, .is_required = required}, route, error))
        return false;
    if (work->hop_room < route->room) {
        work->hop_room = route->room;
        work->hops = g_renew(rh_hop, work->hops, work->hop_room);
    }
    double latency = 0;
    const rh_link_group *group = NULL;
    for (size_t i = 0; i < route->count; i++) {
        uint32_t link = route->links[i];
        if (group == NULL || link - group->first >= group->count)
            group = rh_topology_group_of(topology, link);
        rh_link_figures figures = figures_of(machine, group, link);
        work->hops[i] = (rh_hop){link, group->is_fatpipe, figures.bandwidth};
        latency += delay_of(group, figures);
    }
    *path =
        (rh_path){work->hops, route->count, route->has_own_latency ? own_latency(machine, route) : latency};
    return true;
}

rh_router rh_machine_router(const rh_machine *machine) {
    return (rh_router){find_path, machine->workspace, machine->topology->routes_are_cheap};
}

rh_routing rh_machine_routing(const rh_machine *machine) {
    return machine->topology->routing;
}

bool rh_machine_routing_is_chosen(const rh_machine *machine) {
    return machine->topology->states_routing;
}

uint32_t rh_machine_ports_of(const rh_machine *machine, int host) {
    return rh_machine_has_several_ports(machine) ? rh_machine_graph(machine)->ports[host] : 1;
}

bool rh_machine_has_several_ports(const rh_machine *machine) {
    return machine->topology->has_several_ports;
}

uint64_t rh_machine_stripe_bytes(const rh_machine *machine) {
    return machine->topology->stripe_bytes;
}

uint32_t rh_machine_link_count(const rh_machine *machine) {
    return machine->topology->link_count;
}

rh_hop rh_machine_hop(const rh_machine *machine, uint32_t link) {
    const rh_link_group *group = rh_topology_group_of(machine->topology, link);
    return (rh_hop){link, group->is_fatpipe, figures_of(machine, group, link).bandwidth};
}

double rh_machine_link_delay(const rh_machine *machine, uint32_t link) {
    const rh_link_group *group = rh_topology_group_of(machine->topology, link);
    return delay_of(group, figures_of(machine, group, link));
}

bool rh_machine_link_is_loopback(const rh_machine *machine, uint32_t link) {
    return rh_topology_group_of(machine->topology, link)->is_loopback;
}

bool rh_machine_link_joins_switches(const rh_machine *machine, uint32_t link) {
    return rh_topology_group_of(machine->topology, link)->joins_switches;
}

/* The name in the result is the text of `name`. */
static rh_link_facts facts_of(const rh_machine *machine, uint32_t link, GString *name) {
    const rh_link_group *group = rh_topology_group_of(machine->topology, link);
    rh_link_figures figures = figures_of(machine, group, link);
    machine->topology->name_link(machine->topology, link, g_string_truncate(name, 0));
    return (rh_link_facts){name->str, figures.bandwidth, figures.latency, group->is_fatpipe, link};
}

rh_link_facts rh_machine_link(const rh_machine *machine, uint32_t link) {
    g_autoptr(GString) name = g_string_new(NULL);
    rh_link_facts facts = facts_of(machine, link, name);
    facts.name = g_string_chunk_insert_const(machine->workspace->link_names, facts.name);
    return facts;
}

const char *rh_machine_link_label(const rh_machine *machine, uint32_t link) {
    const rh_graph *graph = rh_machine_graph(machine);
    const rh_cable *cable = graph != NULL ? rh_graph_cable_of(graph, link) : NULL;
    if (cable == NULL)
        return rh_machine_link(machine, link).name;
    g_autoptr(GString) label = g_string_new(NULL);
    rh_graph_name_link(graph, cable, link != cable->links[0], label);
    return g_string_chunk_insert_const(machine->workspace->link_names, label->str);
}

void rh_machine_visit_links(const rh_machine *machine,
                            void (*visit)(const rh_link_facts *link, void *context), void *context) {
    g_autoptr(GString) name = g_string_new(NULL);
    for (uint32_t link = 0; link < machine->topology->link_count; link++) {
        rh_link_facts facts = facts_of(machine, link, name);
        visit(&facts, context);
    }
}

void rh_machine_edit_links(rh_machine *machine,
                           void (*edit)(rh_link_facts *link, bool is_loopback, void *context),
                           void *context) {
    g_autoptr(GString) name = g_string_new(NULL);
    rh_link_figures *edited = g_new(rh_link_figures, machine->topology->link_count);
    for (uint32_t link = 0; link < machine->topology->link_count; link++) {
        rh_link_facts facts = facts_of(machine, link, name);
        edit(&facts, rh_topology_group_of(machine->topology, link)->is_loopback, context);
        edited[link] = (rh_link_figures){facts.bandwidth, facts.latency};
    }
    g_free(machine->edited_links);
    machine->edited_links = edited;
}

void rh_machine_visit_edited_links(const rh_machine *machine,
                                   void (*visit)(const rh_link_facts *link, void *context), void *context) {
    g_autoptr(GString) name = g_string_new(NULL);
    for (uint32_t link = 0; machine->edited_links != NULL && link < machine->topology->link_count; link++) {
        const rh_link_group *group = rh_topology_group_of(machine->topology, link);
        rh_link_figures figures = machine->edited_links[link];
        if (figures.bandwidth != group->bandwidth || figures.latency != group->latency) {
            rh_link_facts facts = facts_of(machine, link, name);
            visit(&facts, context);
        }
    }
}
