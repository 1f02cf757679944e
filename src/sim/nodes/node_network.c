#include "sim/nodes/node_network.h"

#include "base/pool.h"
#include "sim/nodes/changing_speeds.h"

/* When it can take its next message, each way. */
typedef struct {
    double out, in;
} port_times;

typedef struct {
    rh_network interface;
    const rh_node_state *nodes;
    rh_network *between_hosts;
    rh_router router;
    const rh_ports *ports;
    port_times *times; /* by host, and then by port */
} node_network;

static node_network *own_state(const rh_network *interface) {
    return RH_CONTAINER_OF(interface, node_network, interface);
}

static double now_of(const node_network *network) {
    return rh_scheduler_now(network->nodes->scheduler);
}

/* The sender's request may have arrived while the receive was not yet posted. The answer then goes back. */
static double handshake(const node_network *network, const rh_net_transfer *transfer, double latency) {
    return MAX(0, transfer->message.posted_at + latency - now_of(network)) + latency;
}

static double wait_for_port(double *free_at, double now, double message_rate) {
    if (message_rate == 0)
        return 0;
    double turn = MAX(now, *free_at);
    *free_at = turn + 1 / message_rate;
    return turn - now;
}

static port_times *times_of(const node_network *network, rh_port port) {
    return &network->times[(size_t)port.host * rh_ports_most(network->ports) + port.port];
}

/* Each stripe is a message to its two ports. */
static double wait_for_ports(const node_network *network, const rh_net_transfer *transfer) {
    const rh_core *cores = network->nodes->cores;
    double longest = 0;
    for (uint32_t stripe = rh_ports_stripes(network->ports, transfer); stripe-- > 0;) {
        rh_port from;
        rh_port to;
        rh_ports_of_stripe(network->ports, transfer, stripe, &from, &to);
        double out = wait_for_port(&times_of(network, from)->out, now_of(network),
                                   cores[transfer->message.sender].node->message_rate);
        double in = wait_for_port(&times_of(network, to)->in, now_of(network),
                                  cores[transfer->message.receiver].node->message_rate);
        longest = MAX(longest, MAX(out, in));
    }
    return longest;
}

static void send_over_route(node_network *network, rh_net_transfer *transfer, const rh_message_cost *cost) {
    rh_path path;
    transfer->added_latency = cost->delay;
    /* The network between hosts reports a route that is missing. */
    if (cost->has_handshake &&
        network->router.find(network->router.context, transfer->from, transfer->to, false, &path, NULL))
        transfer->added_latency += handshake(network, transfer, path.latency);
    if (transfer->from != transfer->to)
        transfer->queued = wait_for_ports(network, transfer);
    network->between_hosts->start(network->between_hosts, transfer);
}

static void start_work(const node_network *network, rh_net_transfer *transfer, rh_work work) {
    work.delay = rh_transfer_delay(transfer);
    if (work.seconds > 0)
        rh_work_start(network->nodes->resources, &work, &transfer->arrival);
    else
        rh_event_queue_after(rh_scheduler_event_queue(network->nodes->scheduler), &transfer->arrival,
                             work.delay);
}

static void send_over_fabric(const node_network *network, rh_net_transfer *transfer,
                             const rh_message_cost *cost) {
    const rh_sending *message = &transfer->message;
    const rh_node *node = network->nodes->cores[message->sender].node;
    transfer->lone = (rh_lone_times){node->fabric_latency, (double)message->bytes / node->fabric_bandwidth,
                                     node->fabric_bandwidth};
    transfer->added_latency =
        cost->delay + (cost->has_handshake ? handshake(network, transfer, node->fabric_latency) : 0);
    start_work(network, transfer,
               (rh_work){.seconds = transfer->lone.sending,
                         .worker = RH_NO_CORE,
                         .from = message->sender,
                         .to = message->receiver});
}

/* The receiver fetches a message. The origin of a one-sided access does its copy, as no other rank takes
 * part. */
static void copy(const node_network *network, rh_net_transfer *transfer, const rh_message_cost *cost) {
    const rh_sending *message = &transfer->message;
    int worker =
        message->protocol == RH_ONE_SIDED && !message->is_reply ? message->sender : message->receiver;
    transfer->is_copy = true;
    transfer->lone = (rh_lone_times){cost->delay, cost->copy, G_MAXDOUBLE};
    transfer->added_latency = cost->has_handshake ? handshake(network, transfer, cost->delay) : 0;
    rh_work work = rh_copy_work(worker, message->sender, message->receiver, cost->copy,
                                (double)message->bytes, cost->miss_ratio);
    work.is_single_copy = true;
    start_work(network, transfer, work);
}

static void start(rh_network *interface, rh_net_transfer *transfer) {
    node_network *network = own_state(interface);
    rh_message_cost cost = rh_cost_on_nodes(network->nodes, &transfer->message);
    network->nodes->last_partner[transfer->message.sender] = transfer->message.receiver;
    network->nodes->last_partner[transfer->message.receiver] = transfer->message.sender;
    switch (cost.medium) {
    case RH_OVER_ROUTE:
        send_over_route(network, transfer, &cost);
        break;
    case RH_OVER_FABRIC:
        send_over_fabric(network, transfer, &cost);
        break;
    case RH_THROUGH_MEMORY:
        copy(network, transfer, &cost);
        break;
    }
}

static void settle(rh_network *interface) {
    const node_network *network = own_state(interface);
    network->between_hosts->settle(network->between_hosts);
    if (network->nodes->changing_speeds != NULL)
        rh_changing_speeds_settle(network->nodes->changing_speeds);
    rh_resources_settle(network->nodes->resources);
}

static bool is_busy(const rh_network *interface) {
    const node_network *network = own_state(interface);
    return network->between_hosts->is_busy(network->between_hosts) ||
           rh_resources_are_busy(network->nodes->resources);
}

static void visit_loads(rh_network *interface, rh_load_visitor *visit, void *context) {
    rh_network *between_hosts = own_state(interface)->between_hosts;
    between_hosts->visit_loads(between_hosts, visit, context);
}

static void check(const rh_network *interface) {
    const node_network *network = own_state(interface);
    network->between_hosts->check(network->between_hosts);
    rh_resources_check(network->nodes->resources);
}

static bool is_slow_to_share(const rh_network *interface) {
    const node_network *network = own_state(interface);
    return network->between_hosts->is_slow_to_share(network->between_hosts) ||
           rh_resources_are_slow_to_share(network->nodes->resources);
}

static void free_network(rh_network *interface) {
    node_network *network = own_state(interface);
    network->between_hosts->free(network->between_hosts);
    g_free(network->times);
    g_free(network);
}

rh_network *rh_node_network_new(const rh_node_state *nodes, rh_network *between_hosts, rh_router router,
                                const rh_ports *ports) {
    int hosts = 0;
    rh_machine_hosts(nodes->scenario->machine, &hosts);
    node_network *network = g_new(node_network, 1);
    *network = (node_network){{false, start, settle, is_busy, visit_loads, check, .free = free_network,
                               .is_slow_to_share = is_slow_to_share},
                              nodes,
                              between_hosts,
                              router,
                              ports,
                              g_new0(port_times, (size_t)hosts * rh_ports_most(ports))};
    return &network->interface;
}
