#include "sim/nodes/work.h"

/* An eager sender writes lines that its receiver holds, so it first has to take those from there. */
static const double CROSSINGS_OF_EAGER_DATA = 1.5;

/* Less than a few cache lines loads no link enough to matter. */
static const double LEAST_SHARED_BYTES = 256;

/* Each link is made on first use. */
typedef struct {
    rh_link *out, *in;
} port;

typedef struct {
    rh_link *core, *as_source;
    port fabric;
} rank_links;

/* Of a socket, a NUMA domain or a cache. */
typedef struct {
    rh_link *storage; /* the bandwidth of a NUMA domain's memory, or of a cache */
    port to_other_dies;
} domain_links;

typedef struct {
    rh_link *all_cores;                            /* only if it has more ranks than cores */
    domain_links *sockets, *numa_domains, *caches; /* one allocation */
} host_links;

struct rh_resources {
    const rh_placement *placement;
    const rh_host *hosts;
    const rh_core *cores;
    rh_flows *flows;
    rank_links *of_rank;
    host_links *of_host;
    int host_count;
};

enum {
    MOST_LINKS = 12
};

/* The links that one piece of work loads. */
typedef struct {
    rh_resources *resources;
    rh_flow_link *links;
    uint32_t count;
} demand;

rh_resources *rh_resources_new(const rh_scenario *scenario, const rh_core *cores,
                               rh_event_queue *event_queue) {
    rh_resources *resources = g_new0(rh_resources, 1);
    resources->placement = scenario->placement;
    resources->hosts = rh_machine_hosts(scenario->machine, &resources->host_count);
    resources->cores = cores;
    resources->flows = rh_flows_new(event_queue, scenario->settings->network.precision);
    resources->of_rank = g_new0(rank_links, rh_most_ranks(scenario->placement));
    resources->of_host = g_new0(host_links, (guint)resources->host_count);
    return resources;
}

void rh_resources_free(rh_resources *resources) {
    for (int host = 0; host < resources->host_count; host++)
        g_free(resources->of_host[host].sockets);
    rh_flows_free(resources->flows);
    g_free(resources->of_rank);
    g_free(resources->of_host);
    g_free(resources);
}

static host_links *links_of(rh_resources *resources, const rh_core *core) {
    host_links *links = &resources->of_host[core->host];
    const rh_node *node = core->node;
    if (links->sockets == NULL) {
        links->sockets = g_new0(domain_links, (guint)(node->sockets + node->numa_domains + node->caches));
        links->numa_domains = links->sockets + node->sockets;
        links->caches = links->numa_domains + node->numa_domains;
    }
    return links;
}

static void use(demand *wanted, rh_link **link, double capacity, double load) {
    if (load <= 0)
        return;
    if (*link == NULL)
        *link = rh_sharing_add_link(rh_flows_sharing(wanted->resources->flows), capacity, false);
    g_assert(wanted->count < MOST_LINKS);
    wanted->links[wanted->count++] = (rh_flow_link){*link, load};
}

/* A lone message takes what was measured or given for it, so this link only ever slows several. */
static void use_without_slowing(demand *wanted, rh_link **link, double capacity, double load) {
    use(wanted, link, capacity, MIN(capacity, load));
}

static bool is_oversubscribed(const rh_resources *resources, int host) {
    return resources->placement->ranks_on_host[host] > resources->hosts[host].cores;
}

static void use_core(demand *wanted, int rank, double threads) {
    rh_resources *resources = wanted->resources;
    int host = resources->cores[rank].host;
    use(wanted, &resources->of_rank[rank].core,
        rh_cores_of_rank_on(resources->placement, &resources->hosts[host], host), threads);
    if (is_oversubscribed(resources, host))
        use(wanted, &resources->of_host[host].all_cores, resources->hosts[host].cores, threads);
}

static bool needs_memory(const rh_resources *resources, const rh_work *work) {
    return work->read + work->written > 0 && resources->cores[work->from].node->memory_bandwidth > 0;
}

static void use_memory(demand *wanted, const rh_work *work) {
    const rh_core *from = &wanted->resources->cores[work->from];
    int source = from->place.numa_domain;
    int target = wanted->resources->cores[work->to].place.numa_domain;
    domain_links *domains = links_of(wanted->resources, from)->numa_domains;
    double bandwidth = from->node->memory_bandwidth / from->node->numa_domains;
    use(wanted, &domains[source].storage, bandwidth,
        (work->read + (source == target ? work->written : 0)) / work->seconds);
    use(wanted, &domains[target].storage, bandwidth, source == target ? 0 : work->written / work->seconds);
}

/* A copy that stays within its own core's share of the caches' bandwidth can never be short of it. */
static bool strains_cache(const rh_resources *resources, const rh_work *work) {
    const rh_core *from = &resources->cores[work->from];
    double share = from->node->cache_bandwidth / resources->hosts[from->host].cores;
    return share > 0 && work->copied > share * work->seconds;
}

static void use_cache(demand *wanted, const rh_work *work) {
    const rh_core *core = &wanted->resources->cores[work->worker];
    use_without_slowing(wanted, &links_of(wanted->resources, core)->caches[core->place.cache].storage,
                        core->node->cache_bandwidth / core->node->caches, work->copied / work->seconds);
}

static bool crosses_dies(const rh_resources *resources, const rh_work *work) {
    const rh_core *from = &resources->cores[work->from];
    return work->copied > 0 && from->node->die_bandwidth > 0 &&
           from->place.cache != resources->cores[work->to].place.cache;
}

static void cross(demand *wanted, domain_links *domains, int from, int to, double bandwidth, double load) {
    if (from == to)
        return;
    use_without_slowing(wanted, &domains[from].to_other_dies.out, bandwidth, load);
    use_without_slowing(wanted, &domains[to].to_other_dies.in, bandwidth, load);
}

/* A domain that is the whole of the one around it has no link of its own. */
static void use_die_links(demand *wanted, const rh_work *work) {
    const rh_core *from = &wanted->resources->cores[work->from];
    const rh_node *node = from->node;
    rh_core_place to = wanted->resources->cores[work->to].place;
    const host_links *links = links_of(wanted->resources, from);
    double load = (work->is_single_copy ? 1 : CROSSINGS_OF_EAGER_DATA) * work->copied / work->seconds;
    cross(wanted, links->sockets, from->place.socket, to.socket, node->die_bandwidth, load);
    if (node->numa_domains > node->sockets)
        cross(wanted, links->numa_domains, from->place.numa_domain, to.numa_domain, node->die_bandwidth,
              load);
    if (node->caches > node->numa_domains)
        cross(wanted, links->caches, from->place.cache, to.cache, node->die_bandwidth, load);
}

bool rh_work_is_shared(const rh_resources *resources, const rh_work *work) {
    return is_oversubscribed(resources, resources->cores[work->from].host) ||
           (work->copied >= LEAST_SHARED_BYTES &&
            (needs_memory(resources, work) || strains_cache(resources, work) ||
             crosses_dies(resources, work)));
}

rh_aggregate *rh_work_start(rh_resources *resources, const rh_work *work, rh_event *done) {
    g_assert(work->seconds > 0);
    rh_flow_link links[MOST_LINKS];
    demand wanted = {resources, links, 0};
    if (work->worker == RH_NO_CORE) {
        use(&wanted, &resources->of_rank[work->from].fabric.out, 1, 1);
        use(&wanted, &resources->of_rank[work->to].fabric.in, 1, 1);
    } else {
        use_core(&wanted, work->worker, 1 + work->further_threads);
    }
    if (work->is_single_copy)
        use_without_slowing(&wanted, &resources->of_rank[work->from].as_source,
                            resources->cores[work->from].node->source_bandwidth,
                            work->copied / work->seconds);
    if (needs_memory(resources, work))
        use_memory(&wanted, work);
    if (strains_cache(resources, work))
        use_cache(&wanted, work);
    if (crosses_dies(resources, work))
        use_die_links(&wanted, work);
    double most = 1;
    for (uint32_t i = 0; i < wanted.count; i++)
        most = MIN(most, rh_link_capacity(links[i].link) / links[i].weight);
    rh_aggregate *own = NULL;
    rh_flows_start(resources->flows,
                   &(rh_flow){links, wanted.count, work->seconds, work->delay, most, 1, 1, &own}, done);
    return own;
}

void rh_resources_settle(rh_resources *resources) {
    rh_flows_reschedule(resources->flows);
}

bool rh_resources_are_busy(const rh_resources *resources) {
    return rh_flows_in_progress(resources->flows) > 0;
}

void rh_resources_check(const rh_resources *resources) {
    rh_flows_check(resources->flows);
}

bool rh_resources_are_slow_to_share(const rh_resources *resources) {
    return rh_flows_are_slow_to_share(resources->flows);
}
