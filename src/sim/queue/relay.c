#include "sim/queue/relay.h"

#include "sim/world/changing_links.h"

enum {
    INLINE_LINKS = 13 /* a fat tree of three levels, there and back */
};

typedef struct {
    rh_net_transfer copy; /* with the ranks' numbers among all. The other kinds use only its `arrival` */
    rh_relay *relay;
    rh_event *end;
    uint32_t *links; /* of its flow */
    uint32_t link_count;
    bool is_transfer;
    uint32_t inline_links[INLINE_LINKS];
} relayed;

static relayed *relayed_of(const rh_event *arrival) {
    return RH_CONTAINER_OF(arrival, relayed, copy.arrival);
}

static void leave_links(relayed *own) {
    rh_shared_resources *shared = own->relay->shared;
    rh_interference_leave(shared->interference, own->relay->job, own->links, own->link_count,
                          shared->event_queue->now);
    if (own->links != own->inline_links)
        g_hash_table_remove(shared->long_lists, own->links);
    own->links = own->inline_links;
    own->link_count = 0;
}

/* After a change of the links, the flow comes here again. */
static void enter_links(void *context, rh_flow *flow, rh_event *arrival) {
    rh_shared_resources *shared = context;
    relayed *own = relayed_of(arrival);
    if (own->link_count > 0)
        leave_links(own);
    if (flow->link_count > INLINE_LINKS)
        g_hash_table_add(shared->long_lists, own->links = g_new(uint32_t, flow->link_count));
    for (const rh_flow_link *use = flow->links; use < flow->links + flow->link_count; use++) {
        if (!use->link->is_fatpipe)
            own->links[own->link_count++] = MIN(rh_link_number(use->link), shared->link_count);
        else if (!own->is_transfer || own->copy.from != own->copy.to)
            own->relay->has_crossed_fatpipe = true;
    }
    rh_interference_enter(shared->interference, own->relay->job, own->links, own->link_count,
                          shared->event_queue->now);
}

static inline void release(relayed *own) {
    rh_relay *relay = own->relay;
    if (own->link_count > 0)
        leave_links(own);
    rh_pool_return(&relay->shared->relayed, own);
    relay->under_way--;
}

static void arrive(rh_event *arrival) {
    relayed *own = relayed_of(arrival);
    rh_relay *relay = own->relay;
    rh_event *end = own->end;
    if (G_UNLIKELY(relay->is_closed)) {
        release(own);
        if (relay->under_way == 0)
            relay->owner.drained(relay);
        return;
    }
    if (own->is_transfer)
        RH_CONTAINER_OF(end, rh_net_transfer, arrival)->lone = own->copy.lone;
    release(own);
    relay->owner.before_end(relay);
    end->fire(end);
}

static relayed *take_over(rh_relay *relay, rh_event *end, const rh_net_transfer *transfer) {
    relayed *own = rh_pool_take(&relay->shared->relayed);
    if (transfer != NULL)
        own->copy = *transfer;
    own->copy.arrival = (rh_event){.fire = arrive};
    own->relay = relay;
    own->end = end;
    own->links = own->inline_links;
    own->link_count = 0;
    own->is_transfer = transfer != NULL;
    relay->under_way++;
    return own;
}

static void start(rh_network *interface, rh_net_transfer *transfer) {
    rh_relay *relay = RH_CONTAINER_OF(interface, rh_relay, network);
    rh_network *network = relay->shared->interconnect.network;
    rh_net_transfer *copy = &take_over(relay, &transfer->arrival, transfer)->copy;
    copy->message.sender += relay->first_rank;
    copy->message.receiver += relay->first_rank;
    network->start(network, copy);
}

static void access_files(rh_file_system *interface, const rh_file_accesses *accesses, rh_event *end) {
    rh_relay *relay = RH_CONTAINER_OF(interface, rh_relay, file_system);
    rh_file_system *system = relay->shared->interconnect.file_system;
    rh_file_accesses copy = *accesses;
    copy.rank += relay->first_rank;
    system->access(system, &copy, &take_over(relay, end, NULL)->copy.arrival);
}

static void end_computation(rh_event *arrival) {
    relayed_of(arrival)->relay->hosts.computations--;
    arrive(arrival);
}

static void compute(rh_shared_hosts *interface, int host, rh_computing computing, rh_event *done) {
    rh_relay *relay = RH_CONTAINER_OF(interface, rh_relay, hosts);
    rh_event *arrival = &take_over(relay, done, NULL)->copy.arrival;
    arrival->fire = end_computation;
    interface->computations++;
    rh_time_sharing_start(relay->shared->time_sharing, host, computing.flops, computing.threads, arrival);
}

static bool is_busy(const rh_network *interface) {
    const rh_relay *relay = RH_CONTAINER_OF(interface, rh_relay, network);
    return relay->under_way > relay->hosts.computations;
}

/* The machine settles, checks and frees what the jobs share. */
static void leave_to_machine(rh_network *interface) {
}

static void leave_check_to_machine(const rh_network *interface) {
}

static void leave_file_system_to_machine(rh_file_system *interface) {
}

static bool is_slow_to_share(const rh_network *interface) {
    const rh_network *network = RH_CONTAINER_OF(interface, rh_relay, network)->shared->interconnect.network;
    return network->is_slow_to_share(network);
}

void rh_relay_init(rh_relay *relay, rh_shared_resources *shared, int job, int first_rank,
                   rh_relay_owner owner) {
    *relay = (rh_relay){{.start = start,
                         .settle = leave_to_machine,
                         .is_busy = is_busy,
                         .check = leave_check_to_machine,
                         .free = leave_to_machine,
                         .is_slow_to_share = is_slow_to_share},
                        {access_files, leave_file_system_to_machine},
                        {.compute = compute},
                        shared,
                        job,
                        first_rank,
                        .owner = owner};
}

void rh_shared_resources_init(rh_shared_resources *shared, const rh_scenario *scenario, int jobs,
                              const rh_ports *ports, rh_event_queue *event_queue, GError **error) {
    uint32_t links = rh_machine_link_count(scenario->machine);
    *shared = (rh_shared_resources){event_queue,
                                    rh_interconnect_of_scenario(scenario, ports, event_queue, error),
                                    rh_time_sharing_new(scenario, event_queue),
                                    jobs > 1 ? rh_interference_new(links + 1, jobs) : NULL,
                                    links,
                                    .relayed.item_size = sizeof(relayed),
                                    .long_lists = g_hash_table_new_full(NULL, NULL, g_free, NULL)};
    if (links >= RH_NO_LINK_NUMBER)
        (void)rh_refuse(error, ((rh_place){"--job", 0}), "several jobs are limited to %d links",
                        RH_NO_LINK_NUMBER);
    if (shared->interference != NULL) {
        shared->interconnect.network->on_flow = enter_links;
        shared->interconnect.network->flow_context = shared;
    }
}

void rh_shared_resources_clear(rh_shared_resources *shared) {
    rh_interconnect_clear(&shared->interconnect);
    rh_time_sharing_free(shared->time_sharing);
    g_clear_pointer(&shared->interference, rh_interference_free);
    rh_pool_clear(&shared->relayed);
    g_hash_table_unref(shared->long_lists);
}
