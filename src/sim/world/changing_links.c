#include "sim/world/changing_links.h"

#include "base/arrays.h"
#include "platform/conditions/link_history.h"

typedef struct changing_links changing_links;

/* A transfer or an access to the file system, through all the models that it lives to see. */
typedef struct {
    rh_net_transfer copy; /* for the present model. An access uses only its `arrival` */
    GList in_order;
    changing_links *all;
    rh_net_transfer *transfer; /* NULL for an access */
    rh_file_accesses accesses;
    rh_event *end;
    double started_at;
    double bytes_left; /* when it entered the present model */

    /* From its first flow on: */
    bool has_flow;
    double moves_from, efficiency, latency;
    double most; /* of its rate */
    double sent_alone,
        to_send; /* the seconds that its bytes take alone: in earlier models, and in this one */
} movement;

struct changing_links {
    rh_network interface;
    rh_file_system file_system;
    const rh_net_model *model;
    const rh_ports *ports;
    rh_link_history history; /* as far as the present model has followed it */
    rh_link_history latest;  /* for what cannot wait for a new model. Made on first use */
    double next_change;      /* the time of the first that the present model has not met */
    rh_event_queue *event_queue;
    rh_event look;

    /* The present model has a queue of its own, so that its events can be thrown away with it. */
    rh_interconnect present;
    rh_event_queue *own_queue;
    GError *failure;

    GQueue moving, starting; /* of movement */
    rh_pool movements;
    double *carried; /* by link, in earlier models */
    GError **error;
};

static changing_links *own_state(const rh_network *interface) {
    return RH_CONTAINER_OF(interface, changing_links, interface);
}

static movement *movement_of(const rh_event *arrival) {
    return RH_CONTAINER_OF(arrival, movement, copy.arrival);
}

static void arrive(rh_event *arrival) {
    movement *ended = movement_of(arrival);
    rh_event *end = ended->end;
    if (ended->transfer != NULL) {
        ended->transfer->lone = ended->copy.lone;
        if (ended->has_flow) {
            ended->transfer->lone.latency = ended->latency;
            ended->transfer->lone.sending = ended->sent_alone + ended->to_send;
        }
    }
    g_queue_unlink(&ended->all->moving, &ended->in_order);
    rh_pool_return(&ended->all->movements, ended);
    end->fire(end);
}

static movement *add_movement(changing_links *all, double bytes, rh_event *end) {
    movement *added = rh_pool_take(&all->movements);
    *added = (movement){.in_order.data = added,
                        .all = all,
                        .end = end,
                        .started_at = all->event_queue->now,
                        .bytes_left = bytes,
                        .most = INFINITY};
    g_queue_push_tail_link(&all->starting, &added->in_order);
    return added;
}

static void start(rh_network *interface, rh_net_transfer *transfer) {
    add_movement(own_state(interface), (double)transfer->bytes, &transfer->arrival)->transfer = transfer;
}

static void access_files(rh_file_system *interface, const rh_file_accesses *accesses, rh_event *end) {
    add_movement(RH_CONTAINER_OF(interface, changing_links, file_system), accesses->bytes, end)->accesses =
        *accesses;
}

static void enter_present_model(changing_links *all, movement *entering) {
    double elapsed = all->event_queue->now - entering->started_at;
    if (entering->transfer != NULL) {
        entering->copy = *entering->transfer;
        entering->copy.arrival = (rh_event){.fire = arrive};
        entering->copy.bytes = (uint64_t)ceil(entering->bytes_left);
        entering->copy.waited += elapsed;
        all->present.network->start(all->present.network, &entering->copy);
        return;
    }
    rh_file_accesses rest = entering->accesses;
    rest.bytes = entering->bytes_left;
    rest.waited += elapsed;
    entering->copy.arrival = (rh_event){.fire = arrive};
    all->present.file_system->access(all->present.file_system, &rest, &entering->copy.arrival);
}

/* Under SimGrid's profiles, a message never goes faster than its narrowest link was when it left. */
static double limit_as_in_simgrid(const changing_links *all, const movement *first, const rh_flow *flow) {
    double most = INFINITY;
    if (first->transfer == NULL || (all->model->tcp_gamma == 0 && first->latency > 0))
        return most;
    for (const rh_flow_link *use = flow->links; use < flow->links + flow->link_count; use++)
        most = use->weight >= 1 ? MIN(most, rh_link_capacity(use->link)) : most;
    return most;
}

/* A flow keeps the latency and the efficiency that it had when it left. */
static void resume_flow(void *context, rh_flow *flow, rh_event *arrival) {
    changing_links *all = context;
    movement *own = movement_of(arrival);
    double now = all->event_queue->now;
    if (!own->has_flow) {
        own->has_flow = true;
        own->moves_from = now + flow->delay;
        own->efficiency = flow->efficiency;
        own->latency = own->copy.lone.latency;
        own->most = limit_as_in_simgrid(all, own, flow);
    } else {
        flow->delay = MAX(0, own->moves_from - now);
    }
    flow->size = own->bytes_left;
    flow->efficiency = own->efficiency;
    flow->most = MIN(flow->most, own->most);
    own->to_send = flow->size / (flow->most * flow->efficiency);
    rh_network_announce_flow(&all->interface, flow, own->end);
}

static void make_model(changing_links *all) {
    all->own_queue = g_new0(rh_event_queue, 1);
    all->own_queue->now = all->event_queue->now;
    all->own_queue->precision = all->event_queue->precision;
    all->present =
        rh_interconnect_of_flows(all->model, all->history.machine, all->ports, all->own_queue, &all->failure);
    all->present.network->on_flow = resume_flow;
    all->present.network->flow_context = all;
    for (GList *each = all->moving.head; each != NULL; each = each->next)
        enter_present_model(all, each->data);
}

static void free_model(changing_links *all) {
    rh_interconnect_clear(&all->present);
    rh_event_queue_clear(all->own_queue);
    g_free(all->own_queue);
}

static void add_bytes(uint32_t link, double bytes, void *carried) {
    ((double *)carried)[link] += bytes;
}

static void keep_progress(rh_event *arrival, double part_left, void *unused) {
    movement *own = movement_of(arrival);
    own->sent_alone += (1 - part_left) * own->to_send;
    own->bytes_left *= part_left;
}

static const rh_machine *latest_machine(changing_links *all) {
    double end_of_instant = all->event_queue->now + all->event_queue->precision;
    if (all->latest.machine == NULL)
        rh_link_history_init(&all->latest, all->history.conditions, all->history.original);
    if (all->latest.next_time <= end_of_instant)
        rh_link_history_advance(&all->latest, end_of_instant);
    return all->latest.machine;
}

/* A new model routes all flows anew, which moves the time under some routings. So it takes a real change. */
static void make_changes(changing_links *all, double time) {
    bool is_same = rh_machine_variants_are_alike(latest_machine(all), all->history.machine);
    all->next_change = all->latest.next_time;
    if (is_same)
        return;
    rh_network *present = all->present.network;
    present->settle(present);
    present->cut_short(present, keep_progress, NULL);
    present->visit_loads(present, add_bytes, all->carried);
    free_model(all);
    if (rh_link_history_advance(&all->history, time)) {
        for (GList *each = all->moving.head; each != NULL; each = each->next)
            ((movement *)each->data)->most = INFINITY;
    }
    make_model(all);
}

static void report_failure(changing_links *all) {
    if (all->failure->code == RH_ERROR_PROGRAM)
        (void)rh_program_failed(all->error, RH_NOWHERE,
                                "%s at %g s, and there is no other; an MPI program does not survive that",
                                all->failure->message, all->event_queue->now);
    else
        (void)rh_refuse(all->error, RH_NOWHERE, "%s", all->failure->message);
}

static void look(rh_event *event) {
    changing_links *all = RH_CONTAINER_OF(event, changing_links, look);
    all->own_queue->now = all->event_queue->now;
    if (rh_event_queue_is_due(all->own_queue))
        rh_event_queue_advance(all->own_queue, all->own_queue->now);
}

static bool is_busy(const rh_network *interface) {
    return own_state(interface)->moving.length + own_state(interface)->starting.length > 0;
}

/* Changes wait while nothing is under way, so a profile that repeats keeps no run alive. */
static void settle(rh_network *interface) {
    changing_links *all = own_state(interface);
    double end_of_instant = all->event_queue->now + all->event_queue->precision;
    all->own_queue->now = all->event_queue->now;
    if (all->next_change <= end_of_instant && is_busy(interface))
        make_changes(all, end_of_instant);
    for (GList *next; (next = g_queue_pop_head_link(&all->starting)) != NULL;) {
        g_queue_push_tail_link(&all->moving, next);
        enter_present_model(all, next->data);
    }
    all->present.network->settle(all->present.network);
    if (all->failure != NULL)
        report_failure(all);
    if (all->own_queue->count > 0)
        rh_event_queue_at(all->event_queue, &all->look,
                          MIN(all->next_change, rh_event_queue_next_look(all->own_queue)));
    else
        rh_event_queue_cancel(all->event_queue, &all->look);
}

static void visit_loads(rh_network *interface, rh_load_visitor *visit, void *context) {
    changing_links *all = own_state(interface);
    uint32_t links = rh_machine_link_count(all->history.machine);
    g_autofree double *carried = rh_new_zeroed(double, links);
    all->present.network->visit_loads(all->present.network, add_bytes, carried);
    for (uint32_t link = 0; link < links; link++) {
        if (carried[link] + all->carried[link] >= 0.5)
            visit(link, carried[link] + all->carried[link], context);
    }
}

static void check(const rh_network *interface) {
    const changing_links *all = own_state(interface);
    g_assert(all->starting.length == 0);
    all->present.network->check(all->present.network);
}

static bool is_slow_to_share(const rh_network *interface) {
    const rh_network *present = own_state(interface)->present.network;
    return present->is_slow_to_share(present);
}

static bool find_path(void *context, int from, int to, bool required, rh_path *path, GError **error) {
    changing_links *all = context;
    rh_router router = rh_machine_router(latest_machine(all));
    return router.find(router.context, from, to, required, path, error);
}

static void free_network(rh_network *interface) {
    changing_links *all = own_state(interface);
    free_model(all);
    rh_link_history_clear(&all->history);
    rh_link_history_clear(&all->latest);
    rh_pool_clear(&all->movements);
    g_clear_error(&all->failure);
    g_free(all->carried);
    g_free(all);
}

/* It is a part of the network. */
static void free_file_system(rh_file_system *interface) {
}

rh_interconnect rh_interconnect_of_scenario(const rh_scenario *scenario, const rh_ports *ports,
                                            rh_event_queue *event_queue, GError **error) {
    const rh_net_model *model = &scenario->settings->network;
    if (!scenario->conditions.changes_links)
        return rh_interconnect_of_flows(model, scenario->machine, ports, event_queue, error);
    changing_links *all = g_new(changing_links, 1);
    *all = (changing_links){
        .interface = {false, start, settle, is_busy, visit_loads, check, .free = free_network,
                      .is_slow_to_share = is_slow_to_share},
        .file_system = {access_files, free_file_system},
        .model = model,
        .ports = ports,
        .event_queue = event_queue,
        .look.fire = look,
        .movements.item_size = sizeof(movement),
        .carried = g_new0(double, rh_machine_link_count(scenario->machine)),
        .error = error,
    };
    rh_link_history_init(&all->history, &scenario->conditions, scenario->machine);
    all->next_change = all->history.next_time;
    make_model(all);
    return (rh_interconnect){&all->interface, &all->file_system, {find_path, all, false}};
}
