#include "net/ports.h"

struct rh_ports {
    const rh_graph *graph; /* NULL if each host has one port */
    uint8_t *port_of_rank;
    int ranks;
    uint32_t most;
    uint64_t stripe_bytes;
    struct {
        uint32_t host, ranks, ports_used;
    } crowded; /* the first host that leaves a port idle and shares another; no ranks if there is none */
};

/* The ports lie evenly along the cores. Where several are near one core, its ranks take them in turn. */
static uint32_t nearest_port(uint64_t core, uint64_t cores, uint64_t ports, uint32_t turn) {
    uint64_t first = core * ports / cores;
    return (uint32_t)(first + turn % MAX(1, (core + 1) * ports / cores - first));
}

rh_ports *rh_ports_new(const rh_machine *machine, int ranks, const int *host_of_rank,
                       const int *core_of_rank) {
    rh_ports *ports = g_new(rh_ports, 1);
    *ports = (rh_ports){.ranks = ranks, .most = 1, .stripe_bytes = rh_machine_stripe_bytes(machine)};
    if (!rh_machine_has_several_ports(machine))
        return ports;
    const rh_graph *graph = ports->graph = rh_machine_graph(machine);
    const rh_host *hosts = rh_machine_hosts(machine, &(int){0});
    uint32_t *ranks_on_host = g_new0(uint32_t, graph->hosts);
    uint64_t *used = g_new0(uint64_t, graph->hosts);
    ports->port_of_rank = g_new(uint8_t, (size_t)ranks);
    for (int rank = 0; rank < ranks; rank++) {
        int host = host_of_rank[rank];
        uint32_t cores = (uint32_t)hosts[host].cores;
        uint32_t port = nearest_port((uint64_t)core_of_rank[rank], cores, graph->ports[host],
                                     ranks_on_host[host]++ / cores);
        g_assert(port < graph->ports[host]);
        ports->port_of_rank[rank] = (uint8_t)port;
        used[host] |= UINT64_C(1) << port;
    }
    /* The last host may just have fewer ranks than the others. */
    uint32_t most_ranks = 0;
    for (uint32_t host = 0; host < graph->hosts; host++) {
        uint32_t ports_used = (uint32_t)__builtin_popcountll(used[host]);
        ports->most = MAX(ports->most, graph->ports[host]);
        if (ranks_on_host[host] <= most_ranks)
            continue;
        most_ranks = ranks_on_host[host];
        ports->crowded.host = host;
        ports->crowded.ports_used = ports_used;
        ports->crowded.ranks = ports_used < MIN(most_ranks, graph->ports[host]) ? most_ranks : 0;
    }
    g_free(ranks_on_host);
    g_free(used);
    return ports;
}

void rh_ports_add_ranks(rh_ports *ports, const rh_machine *machine, int ranks, const int *host_of_rank,
                        const int *core_of_rank) {
    if (ports->graph == NULL)
        return;
    const rh_host *hosts = rh_machine_hosts(machine, &(int){0});
    ports->port_of_rank = g_renew(uint8_t, ports->port_of_rank, (size_t)ranks);
    for (; ports->ranks < ranks; ports->ranks++) {
        int host = host_of_rank[ports->ranks];
        ports->port_of_rank[ports->ranks] = (uint8_t)nearest_port(
            (uint64_t)core_of_rank[ports->ranks], (uint64_t)hosts[host].cores, ports->graph->ports[host], 0);
    }
}

rh_ports *rh_ports_new_for_jobs(const rh_machine *machine, int ranks) {
    rh_ports *ports = rh_ports_new(machine, 0, NULL, NULL);
    ports->ranks = ranks;
    ports->port_of_rank = ports->graph != NULL ? g_new(uint8_t, (size_t)ranks) : NULL;
    return ports;
}

void rh_ports_adopt(rh_ports *ports, int first_rank, const rh_ports *of_job) {
    g_assert(first_rank + of_job->ranks <= ports->ranks);
    for (int rank = 0; ports->graph != NULL && rank < of_job->ranks; rank++)
        ports->port_of_rank[first_rank + rank] = of_job->port_of_rank[rank];
}

void rh_ports_free(rh_ports *ports) {
    g_free(ports->port_of_rank);
    g_free(ports);
}

uint32_t rh_ports_most(const rh_ports *ports) {
    return ports->most;
}

uint32_t rh_ports_stripes(const rh_ports *ports, const rh_net_transfer *transfer) {
    if (ports->graph == NULL || ports->stripe_bytes == 0 || transfer->message.bytes < ports->stripe_bytes)
        return 1;
    return MAX(ports->graph->ports[transfer->from], ports->graph->ports[transfer->to]);
}

void rh_ports_of_stripe(const rh_ports *ports, const rh_net_transfer *transfer, uint32_t stripe,
                        rh_port *from, rh_port *to) {
    *from = (rh_port){(uint32_t)transfer->from, 0};
    *to = (rh_port){(uint32_t)transfer->to, 0};
    if (ports->graph == NULL)
        return;
    bool is_striped = rh_ports_stripes(ports, transfer) > 1;
    const rh_sending *message = &transfer->message;
    from->port = is_striped ? stripe : ports->port_of_rank[message->sender];
    to->port = is_striped ? stripe : ports->port_of_rank[message->receiver];
    if (is_striped || message->nic > 0) {
        from->port = (from->port + message->nic) % ports->graph->ports[from->host];
        to->port = (to->port + message->nic) % ports->graph->ports[to->host];
    }
}

void rh_ports_note_idle(const rh_ports *ports, rh_notes *notes) {
    if (ports->crowded.ranks > 0 && ports->stripe_bytes == 0)
        rh_note(notes, RH_NOWHERE,
                "the %u ranks of host '%s' sit on cores near only %u of its %u ports; spread them with "
                "--map-by or "
                "--cores-per-rank, or use all ports with --set stripe=64kB",
                ports->crowded.ranks, ports->graph->host_names[ports->crowded.host],
                ports->crowded.ports_used, ports->graph->ports[ports->crowded.host]);
}
