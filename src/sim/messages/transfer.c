#include "sim/messages/transfer.h"

#include "sim/messages/matching.h"

#include <inttypes.h>

struct rh_transfers {
    const rh_job_context *job;
    rh_transport *transport;
    rh_matching matching;
    rh_pool records; /* of waiting_transfer and delivery alike, since a run has first more of one and then of
                        the other */
    size_t records_taken;
    rh_pool holds;
    int probes;
};

/* A send or a receive that has yet to find its partner. */
typedef struct {
    rh_post post; /* a wait may redirect its counter */
    rh_transfers *all;
    struct delivery *early; /* of an eager send, until that arrives */
    bool is_send;
    rh_posting posting;
} waiting_transfer;

/* A message that has left its sender. */
typedef struct delivery {
    rh_message_in_flight flight;
    rh_transfers *all;
    rh_counter *sender;   /* NULL if it has gone on. A wait may redirect both counters */
    rh_counter *receiver; /* NULL while it is unmatched */
    rh_data_handle *sent, *received;
    double ideal_time;
    union {
        waiting_transfer *unmatched;
        double receive_posted_at;
    };
} delivery;

/* Keeps an eager send from completing while its receiver has no room for it. */
typedef struct {
    rh_task task;
    rh_transfers *all;
    rh_counter *counter;
    double seconds_left;
} hold;

static waiting_transfer *transfer_of(const rh_posting *posting) {
    return RH_CONTAINER_OF(posting, waiting_transfer, posting);
}

rh_transfers *rh_transfers_new(const rh_job_context *job, rh_transport *transport) {
    rh_transfers *transfers = g_new(rh_transfers, 1);
    *transfers = (rh_transfers){.job = job,
                                .transport = transport,
                                .records.item_size = MAX(sizeof(waiting_transfer), sizeof(delivery)),
                                .holds.item_size = sizeof(hold)};
    rh_matching_init(&transfers->matching, (int)rh_most_ranks(job->scenario->placement));
    return transfers;
}

void rh_transfers_free(rh_transfers *transfers) {
    rh_matching_clear(&transfers->matching);
    rh_pool_clear(&transfers->records);
    rh_pool_clear(&transfers->holds);
    g_free(transfers);
}

static inline void *take_record(rh_transfers *transfers) {
    transfers->records_taken++;
    return rh_pool_take(&transfers->records);
}

static inline void return_record(rh_transfers *transfers, void *record) {
    rh_pool_return(&transfers->records, record);
    if (--transfers->records_taken == 0)
        rh_pool_trim(&transfers->records);
}

void rh_describe_sending(const rh_job_context *job, int sender, int receiver, uint64_t bytes,
                         rh_send_mode mode, uint64_t working_set, rh_sending *message) {
    *message = (rh_sending){sender, receiver, bytes, rh_scheduler_now(job->scheduler),
                            .working_set = (float)working_set};
    const rh_task *task = job->cpus != NULL ? rh_scheduler_running_task(job->scheduler) : NULL;
    if (task != NULL) {
        message->cpu = rh_task_cpu(task);
        message->nic = rh_task_nic(task);
    }
    job->hosts->classify(job->hosts, message);
    if (mode == RH_SEND_SYNCHRONOUS)
        message->protocol = RH_SYNCHRONOUS;
    else if (mode == RH_SEND_BUFFERED && message->protocol == RH_RENDEZVOUS)
        message->protocol = RH_DETACHED;
}

/* The message is at a receive that has matched it, so both are complete. */
static inline void deliver(const delivery *done, const rh_sending *message) {
    const rh_job_context *job = done->all->job;
    if (rh_job_has_failed(job))
        return;
    job->data->deliver(job->data, done->sent, done->received, message->bytes);
    if (done->sender != NULL) {
        rh_counter_blame(done->sender, done->receive_posted_at, RH_WAIT_LATE_RECEIVER);
        rh_counter_complete(done->sender, 0, done->ideal_time);
    }
    rh_counter_blame(done->receiver, message->posted_at, RH_WAIT_LATE_SENDER);
    rh_counter_complete(done->receiver, job->hosts->receive_overhead(job->hosts, message), done->ideal_time);
}

static void arrive_unmatched(waiting_transfer *send, const rh_sending *message) {
    send->early = NULL;
    if (message->ends_on_arrival)
        rh_counter_complete(g_steal_pointer(&send->post.counter), 0, send->post.ideal_time);
}

static void arrive(rh_message_in_flight *flight) {
    delivery *arrived = RH_CONTAINER_OF(flight, delivery, flight);
    rh_transfers *all = arrived->all;
    rh_counter_prefetch(arrived->receiver);
    if (arrived->receiver != NULL)
        deliver(arrived, &flight->transfer.message);
    else
        arrive_unmatched(arrived->unmatched, &flight->transfer.message);
    return_record(all, arrived);
}

static inline delivery *transmit(rh_transfers *all, const rh_post *send) {
    delivery *made = take_record(all);
    made->all = all;
    rh_transport_send(all->transport, &made->flight, &send->message, send->call, arrive);
    return made;
}

/* A tracer may have estimated a collective's sizes, so a replay lets a short message pass. */
static bool check_unequal_sizes(const rh_job_context *job, const rh_post *send, const rh_post *receive) {
    const rh_envelope *envelope = &send->envelope;
    bool falls_short = send->message.bytes < receive->message.bytes;
    if (falls_short && !job->settings->is_live) {
        rh_note_recurring(job->scenario->notes, receive->place,
                          "%s expects %" PRIu64 " bytes from rank %d, which sends %" PRIu64
                          "; MPI needs the two to agree, and the sender's size is replayed",
                          send->call, receive->message.bytes, envelope->source, send->message.bytes);
        return true;
    }
    g_autoptr(GString) text = g_string_new(NULL);
    if (send->is_of_collective)
        g_string_printf(text, "mismatched collectives: in %s,", send->call);
    else
        g_string_printf(text, "truncated message: with tag %d,", envelope->tag);
    g_string_append_printf(text, " rank %d %s %" PRIu64 " bytes, but rank %d sends it %" PRIu64,
                           envelope->destination, falls_short ? "expects" : "has room for",
                           receive->message.bytes, envelope->source, send->message.bytes);
    rh_place_append_aside(text, send->place);
    return rh_program_failed(job->error, receive->place, "%s", text->str);
}

static inline bool check_sizes(const rh_job_context *job, const rh_post *send, const rh_post *receive) {
    return send->message.bytes == receive->message.bytes ||
           (send->message.bytes < receive->message.bytes && !send->is_of_collective) ||
           check_unequal_sizes(job, send, receive);
}

/* Keeps the post's counter in `reporter` from now on. Returns its request, unless a wait has taken that. */
static inline rh_request *move_counter(const rh_post *post, rh_counter **reporter) {
    *reporter = post->counter;
    if (post->request == NULL || post->counter != &post->request->counter)
        return NULL;
    rh_request_attach(post->request, reporter);
    post->request->cancel = NULL;
    return post->request;
}

static inline void pair(rh_transfers *all, delivery *message, const rh_post *send, const rh_post *receive) {
    rh_data *data = all->job->data;
    rh_data_message described = {receive->envelope.destination, send->message.bytes, send->counter == NULL,
                                 receive->place};
    move_counter(send, &message->sender);
    move_counter(receive, &message->receiver);
    message->sent = send->data;
    message->received = data->match(data, send->data, receive->data, &described);
    message->ideal_time = MAX(send->ideal_time, receive->ideal_time);
    message->receive_posted_at = receive->message.posted_at;
    if (!receive->is_of_collective && receive->logged_call != 0)
        rh_call_log_match(all->job->result->calls, receive->logged_call, send->envelope.source,
                          send->envelope.tag, send->message.bytes);
}

static inline void stamp(const rh_transfers *transfers, rh_post *post) {
    const rh_scheduler *scheduler = transfers->job->scheduler;
    post->message.posted_at = rh_scheduler_now(scheduler);
    post->ideal_time = rh_task_ideal_time(rh_scheduler_running_task(scheduler));
    if (post->request != NULL)
        post->counter = &post->request->counter;
}

static inline waiting_transfer *make_wait(rh_transfers *transfers, const rh_post *post, bool is_send) {
    waiting_transfer *made = take_record(transfers);
    made->post = *post;
    made->all = transfers;
    made->early = NULL;
    made->is_send = is_send;
    made->posting.envelope = post->envelope;
    made->posting.is_eager = is_send && (post->message.protocol == RH_EAGER || post->message.leaves_at_once);
    return made;
}

static void resume_hold(rh_task *task) {
    hold *held = RH_CONTAINER_OF(task, hold, task);
    if (held->seconds_left > 0) {
        rh_task_sleep(task, held->seconds_left);
        held->seconds_left = 0;
        return;
    }
    rh_counter_blame(held->counter, rh_scheduler_now(held->all->job->scheduler), RH_WAIT_LATE_RECEIVER);
    rh_counter_complete(held->counter, 0, 0);
    rh_pool_return(&held->all->holds, held);
}

static void hold_until_room(rh_transfers *transfers, const rh_post *send) {
    const rh_job_context *job = transfers->job;
    double seconds = job->hosts->wait_for_room(job->hosts, &send->message);
    if (seconds <= 0)
        return;
    hold *held = rh_pool_take(&transfers->holds);
    *held = (hold){.all = transfers, .seconds_left = seconds};
    move_counter(send, &held->counter);
    rh_counter_add(held->counter);
    rh_task_init(&held->task, job->scheduler, resume_hold, send->message.sender, send->call);
    rh_task_set_off_core(&held->task);
    rh_task_wake(&held->task);
}

static inline void wait_for_receive(rh_transfers *transfers, const rh_post *post) {
    waiting_transfer *send = make_wait(transfers, post, true);
    move_counter(post, &send->post.counter);
    rh_matching_add_send(&transfers->matching, &send->posting);
    if (send->posting.is_eager) {
        send->early = transmit(transfers, post);
        send->early->receiver = NULL;
        send->early->unmatched = send;
    }
}

void rh_transfers_send(rh_transfers *transfers, rh_post *post) {
    const rh_job_context *job = transfers->job;
    rh_result *result = job->result;
    stamp(transfers, post);
    rh_result_count_message(result, post->is_of_collective ? &result->collective : &result->point_to_point,
                            post->message.bytes, post->place, job->error);
    if (post->message.protocol == RH_EAGER)
        hold_until_room(transfers, post);
    if (rh_protocol_frees_sender(post->message.protocol))
        post->counter = NULL;
    else
        rh_counter_add(post->counter);
    rh_posting *found = rh_matching_receive_for(&transfers->matching, &post->envelope);
    if (found == NULL) {
        wait_for_receive(transfers, post);
    } else if (check_sizes(job, post, &transfer_of(found)->post)) {
        rh_matching_remove_receive(&transfers->matching, found);
        pair(transfers, transmit(transfers, post), post, &transfer_of(found)->post);
        return_record(transfers, transfer_of(found));
    }
    if (transfers->probes > 0)
        rh_ranks_wake(job->ranks, post->envelope.destination, RH_ON_MESSAGE);
}

static void cancel_receive(rh_counter **reporter) {
    waiting_transfer *receive = RH_CONTAINER_OF(reporter, waiting_transfer, post.counter);
    rh_transfers *all = receive->all;
    rh_matching_remove_receive(&all->matching, &receive->posting);
    rh_counter_complete(receive->post.counter, 0, 0);
    all->job->data->release(all->job->data, receive->post.data);
    return_record(all, receive);
}

static inline void wait_for_send(rh_transfers *transfers, const rh_post *post) {
    waiting_transfer *receive = make_wait(transfers, post, false);
    rh_request *request = move_counter(post, &receive->post.counter);
    if (request != NULL)
        request->cancel = cancel_receive;
    rh_matching_add_receive(&transfers->matching, &receive->posting);
}

static void take_arrived(rh_transfers *transfers, const rh_post *send, const rh_post *receive) {
    delivery *at_once = take_record(transfers);
    at_once->all = transfers;
    pair(transfers, at_once, send, receive);
    deliver(at_once, &send->message);
    return_record(transfers, at_once);
}

void rh_transfers_receive(rh_transfers *transfers, rh_post *post) {
    stamp(transfers, post);
    rh_counter_add(post->counter);
    rh_posting *found = rh_matching_send_for(&transfers->matching, &post->envelope);
    if (found == NULL) {
        wait_for_send(transfers, post);
        return;
    }
    waiting_transfer *send = transfer_of(found);
    if (!check_sizes(transfers->job, &send->post, post))
        return;
    rh_matching_remove_send(&transfers->matching, found);
    if (found->is_eager && send->early == NULL)
        take_arrived(transfers, &send->post, post);
    else
        pair(transfers, found->is_eager ? send->early : transmit(transfers, &send->post), &send->post, post);
    return_record(transfers, send);
}

bool rh_transfers_peek(rh_transfers *transfers, const rh_envelope *wanted, rh_data_handle **data) {
    const rh_posting *send = rh_matching_send_for(&transfers->matching, wanted);
    if (send != NULL && data != NULL)
        *data = transfer_of(send)->post.data;
    return send != NULL;
}

bool rh_transfers_have_receive_for(rh_transfers *transfers, const rh_envelope *sent) {
    return rh_matching_receive_for(&transfers->matching, sent) != NULL;
}

int rh_transfers_count_probes(rh_transfers *transfers, int change) {
    transfers->probes += change;
    g_assert(transfers->probes >= 0);
    return transfers->probes;
}

GArray *rh_transfers_unmatched(const rh_transfers *transfers) {
    g_autoptr(GPtrArray) postings = rh_matching_leftovers(&transfers->matching);
    GArray *unmatched = g_array_sized_new(FALSE, FALSE, sizeof(rh_unmatched), postings->len);
    for (guint i = 0; i < postings->len; i++) {
        const waiting_transfer *left = transfer_of(postings->pdata[i]);
        const rh_envelope *envelope = &left->post.envelope;
        rh_unmatched described = {left->is_send, left->is_send ? envelope->source : envelope->destination,
                                  left->is_send ? envelope->destination : envelope->source, left->post};
        described.post.request = NULL;
        g_array_append_val(unmatched, described);
    }
    return unmatched;
}
