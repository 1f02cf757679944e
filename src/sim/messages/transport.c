#include "sim/messages/transport.h"

#include "sim/loggops/loggops.h"
#include "sim/messages/connections.h"
#include "sim/messages/one_port.h"

#include <string.h>

/* A rank often sends several messages at once, and a path is a third of the size of a message. */
typedef struct rh_shared_path {
    rh_path_sums sums;
    size_t messages;
    /* With a journal, each message has a path to itself, and these. */
    const char *call;
    uint64_t departure_entry;
} shared_path;

struct rh_transport {
    const rh_job_context *job;
    rh_network *network;
    const int *host_of_rank;
    rh_connections *connections; /* NULL unless the platform keeps the messages of two ranks in order */
    rh_one_port *one_port;       /* NULL unless it has one port, which keeps them in order too */
    bool counts_in_flight;       /* LogGOPS does so itself, since its messages wait at their receivers */
    rh_pool paths;
    size_t paths_taken;
    shared_path *last_path; /* NULL once no message has it */
    rh_path_sums arrived;   /* the path of the last message to arrive */
};

static void depart_late(rh_net_transfer *transfer) {
    const rh_message_in_flight *flight = RH_CONTAINER_OF(transfer, rh_message_in_flight, transfer);
    const rh_transport *transport = flight->transport;
    transfer->waited = rh_scheduler_now(transport->job->scheduler) - flight->path->sums.time;
    transport->network->start(transport->network, transfer);
}

rh_transport *rh_transport_new(const rh_job_context *job) {
    rh_transport *transport = g_new(rh_transport, 1);
    *transport = (rh_transport){.job = job,
                                .network = job->loggops != NULL ? rh_loggops_network(job->loggops)
                                                                : rh_world_network(job->world),
                                .counts_in_flight = job->result->overlaps != NULL && job->loggops == NULL,
                                .host_of_rank = job->scenario->placement->host_of_rank,
                                .paths.item_size = sizeof(shared_path)};
    if (job->settings->has_one_port)
        transport->one_port = rh_one_port_new(transport->network);
    else if (job->settings->keeps_order)
        transport->connections =
            rh_connections_new(rh_scheduler_event_queue(job->scheduler), &job->settings->gap, depart_late);
    return transport;
}

void rh_transport_free(rh_transport *transport) {
    rh_pool_clear(&transport->paths);
    g_clear_pointer(&transport->connections, rh_connections_free);
    g_clear_pointer(&transport->one_port, rh_one_port_free);
    g_free(transport);
}

static inline shared_path *share_path(rh_transport *transport, const rh_path_sums *sums) {
    shared_path *path = transport->last_path;
    if (path == NULL || path->sums.time != sums->time || transport->job->result->journal != NULL ||
        /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): equal bits are all that is sought. */
        memcmp(&path->sums, sums, sizeof *sums) != 0) {
        path = transport->last_path = rh_pool_take(&transport->paths);
        path->sums = *sums;
        path->messages = 0;
        transport->paths_taken++;
    }
    path->messages++;
    return path;
}

static inline void release_path(rh_transport *transport, shared_path *path) {
    if (--path->messages > 0)
        return;
    transport->last_path = transport->last_path != path ? transport->last_path : NULL;
    rh_pool_return(&transport->paths, path);
    if (--transport->paths_taken == 0)
        rh_pool_trim(&transport->paths);
}

static rh_path_part part_of_sending(const rh_message_in_flight *flight) {
    return flight->transfer.is_copy ? RH_PART_MEMORY : RH_PART_BANDWIDTH;
}

static uint64_t write_entry(const rh_message_in_flight *flight, rh_entry_kind kind) {
    const rh_job_context *job = flight->transport->job;
    const rh_sending *message = &flight->transfer.message;
    const rh_path_sums *path = &flight->path->sums;
    return rh_journal_add(
        job->result->journal,
        &(rh_entry){(uint8_t)kind, .part = (uint8_t)part_of_sending(flight),
                    .queued = flight->transfer.queued, .rank = message->sender, .peer = message->receiver,
                    .name = flight->path->call, .time = rh_world_now(job->world), .since = path->time,
                    .latency = flight->transfer.lone.latency, .sending = flight->transfer.lone.sending,
                    .bytes = message->bytes, .opening = flight->path->departure_entry, .cause = path->step});
}

/* Splits the message's time into waiting for a port, latency, what sending would take alone, and the
 * contention that is left. */
static inline void extend_path(rh_message_in_flight *flight, rh_path_sums *path) {
    const rh_job_context *job = flight->transport->job;
    rh_lone_times *lone = &flight->transfer.lone;
    double now = rh_scheduler_now(job->scheduler);
    *path = flight->path->sums;
    double seconds = MAX(0, now - path->time - flight->transfer.queued);
    lone->latency = MIN(lone->latency + flight->transfer.added_latency, seconds);
    seconds -= lone->latency;
    /* What is left within the clock's precision is rounding. */
    if (flight->transfer.is_copy || seconds - lone->sending < job->settings->precision * 1e-3)
        lone->sending = seconds;
    if (job->result->journal != NULL)
        path->step = write_entry(flight, RH_ARRIVAL);
    path->parts[RH_PART_LATENCY] += lone->latency;
    path->parts[part_of_sending(flight)] += lone->sending;
    path->parts[RH_PART_MESSAGE_RATE] += flight->transfer.queued;
    path->parts[RH_PART_CONTENTION] += seconds - lone->sending;
    path->time = now;
}

static inline void count_in_flight(const rh_transport *transport, const rh_sending *message, int change) {
    if (transport->counts_in_flight)
        rh_result_count_in_flight(transport->job->result, message->sender, message->receiver,
                                  rh_scheduler_now(transport->job->scheduler), change);
}

static void end_flight(rh_event *arrival) {
    rh_message_in_flight *flight = RH_CONTAINER_OF(arrival, rh_message_in_flight, transfer.arrival);
    rh_transport *transport = flight->transport;
    extend_path(flight, &transport->arrived);
    release_path(transport, flight->path);
    count_in_flight(transport, &flight->transfer.message, -1);
    rh_scheduler_set_cause(transport->job->scheduler, &transport->arrived);
    if (transport->one_port != NULL)
        rh_one_port_release(transport->one_port, &flight->transfer.message);
    if (transport->connections == NULL) {
        flight->arrive(flight);
        return;
    }
    rh_net_transfer arrived = flight->transfer;
    flight->arrive(flight);
    rh_connections_leave(transport->connections, &arrived);
}

void rh_transport_send(rh_transport *transport, rh_message_in_flight *flight, const rh_sending *message,
                       const char *call, rh_arrival_handler *arrive) {
    const rh_job_context *job = transport->job;
    rh_net_transfer *transfer = &flight->transfer;
    /* Field by field, since clearing the whole struct would be most of this function. */
    transfer->arrival = (rh_event){.fire = end_flight};
    transfer->message = *message;
    transfer->from = transport->host_of_rank[message->sender];
    transfer->to = transport->host_of_rank[message->receiver];
    transfer->bytes = message->bytes + job->settings->envelope_bytes;
    transfer->lone = (rh_lone_times){0, G_MAXDOUBLE, G_MAXDOUBLE};
    transfer->waited = transfer->added_latency = transfer->queued = 0;
    transfer->is_copy = false;
    flight->transport = transport;
    flight->arrive = arrive;
    flight->path = share_path(transport, rh_scheduler_cause(job->scheduler));
    count_in_flight(transport, message, 1);
    if (transfer->from == transfer->to) {
        job->result->within_hosts.messages++;
        job->result->within_hosts.bytes += message->bytes;
    }
    if (job->result->pairs != NULL)
        rh_result_count_pair(job->result, message->sender, message->receiver, message->bytes);
    if (job->result->journal != NULL) {
        flight->path->call = call;
        flight->path->departure_entry = 0;
        flight->path->departure_entry = write_entry(flight, RH_DEPARTURE);
    }
    if (transport->connections != NULL)
        rh_connections_join(transport->connections, transfer);
    else if (transport->one_port != NULL)
        rh_one_port_send(transport->one_port, transfer);
    else
        transport->network->start(transport->network, transfer);
}
