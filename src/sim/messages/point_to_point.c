#include "sim/messages/point_to_point.h"

#include "sim/loggops/loggops.h"

static rh_envelope sent_envelope(const rh_rank *rank, const rh_action *action) {
    return (rh_envelope){rh_rank_number(rank), rh_rank_world_peer(rank, action->comm, action->send.peer),
                         action->send.tag, rh_message_context(action->comm)};
}

rh_envelope rh_wanted_envelope(const rh_rank *rank, const rh_action *action) {
    return (rh_envelope){rh_rank_world_peer(rank, action->comm, action->recv.peer), rh_rank_number(rank),
                         action->recv.tag, rh_message_context(action->comm)};
}

/* A point-to-point call works on one buffer to send from, and one to receive in. */
static inline void describe_send(const rh_job_context *job, const rh_stream *stream, rh_post *post) {
    const rh_action *action = rh_stream_action(stream);
    post->envelope = sent_envelope(rh_stream_rank(stream), action);
    rh_describe_sending(job, post->envelope.source, post->envelope.destination, action->send.bytes,
                        action->mode, 2 * action->send.bytes, &post->message);
}

/* All but the envelope, the message and the data. It opens the action's request, if it has one. */
static inline void prepare_post(rh_stream *stream, rh_post *post) {
    const rh_action *action = rh_stream_action(stream);
    post->is_of_collective = false;
    post->call = rh_task_call(rh_stream_task(stream));
    post->place = action->place;
    post->counter = rh_stream_operations(stream);
    post->request = rh_rank_open_request(rh_stream_rank(stream), action);
}

static bool is_void(const rh_action *action, const rh_side *side) {
    return side->peer == RH_PROC_NULL || rh_action_is(action, RH_WAS_CANCELLED);
}

static inline void post_receive(rh_point_to_point *messages, rh_stream *stream) {
    rh_data *data = messages->job->data;
    const rh_action *action = rh_stream_action(stream);
    rh_post post;
    prepare_post(stream, &post);
    if (is_void(action, &action->recv))
        return;
    post.envelope = rh_wanted_envelope(rh_stream_rank(stream), action);
    post.message = (rh_sending){.bytes = action->recv.bytes};
    const rh_call_log *calls = messages->job->result->calls;
    post.logged_call =
        calls != NULL
            ? rh_call_log_latest(calls, (rh_stream_name){post.envelope.destination, rh_stream_number(stream)})
            : 0;
    post.data = data->take_receive(data, post.envelope.destination);
    rh_transfers_receive(messages->transfers, &post);
}

static void receive_in_turn(void *messages, rh_stream *stream) {
    rh_start_receive(messages, stream);
}

static void receive_beside_send(void *messages, rh_stream *stream) {
    post_receive(messages, stream);
    rh_counter_complete(rh_stream_operations(stream), 0, 0);
}

/* Under LogGOPS, a receive is posted when its CPU is next free. The next step of a sendrecv would wait for
 * its send as well, so its receive goes ahead without the stream. */
static bool defers_receive(rh_point_to_point *messages, rh_stream *stream) {
    rh_loggops *loggops = messages->job->loggops;
    const rh_action *action = rh_stream_action(stream);
    if (is_void(action, &action->recv))
        return false;
    if (action->kind == RH_ACTION_SENDRECV && !is_void(action, &action->send)) {
        rh_counter_add(rh_stream_operations(stream));
        rh_loggops_receive_in_turn(loggops, stream, receive_beside_send, messages);
        return true;
    }
    bool waits = rh_loggops_waits_to_receive(loggops, rh_stream_task(stream));
    if (waits)
        rh_stream_then(stream, receive_in_turn, messages);
    return waits;
}

void rh_start_receive(rh_point_to_point *messages, rh_stream *stream) {
    if (messages->job->loggops == NULL || !defers_receive(messages, stream))
        post_receive(messages, stream);
}

static inline void send_prepared(rh_point_to_point *messages, rh_post *post) {
    rh_data *data = messages->job->data;
    bool frees_sender = rh_protocol_frees_sender(post->message.protocol) || post->message.ends_on_arrival;
    rh_data_message message = {post->message.receiver, post->message.bytes, frees_sender, post->place};
    post->data = data->take_send(data, post->envelope.source, &message);
    rh_transfers_send(messages->transfers, post);
}

/* The post has been described, unless it is to MPI_PROC_NULL. A sendrecv then posts its receive. */
static inline void post_send(rh_point_to_point *messages, rh_stream *stream, rh_post *post) {
    const rh_action *action = rh_stream_action(stream);
    prepare_post(stream, post);
    if (!is_void(action, &action->send))
        send_prepared(messages, post);
    if (action->kind == RH_ACTION_SENDRECV)
        rh_start_receive(messages, stream);
}

static void post_after_overhead(void *context, rh_stream *stream) {
    rh_point_to_point *messages = context;
    rh_post post;
    describe_send(messages->job, stream, &post);
    post_send(messages, stream, &post);
}

void rh_start_send(rh_point_to_point *messages, rh_stream *stream) {
    const rh_job_context *job = messages->job;
    const rh_action *action = rh_stream_action(stream);
    rh_post post;
    if (action->send.peer != RH_PROC_NULL) {
        describe_send(job, stream, &post);
        job->hosts->prepare_send(job->hosts, rh_stream_task(stream), &post.message,
                                 action->kind == RH_ACTION_SEND && action->request == RH_BLOCKING);
    } else {
        post = (rh_post){.message.receiver = RH_PROC_NULL};
    }
    if (rh_task_is_asleep(rh_stream_task(stream)))
        rh_stream_then(stream, post_after_overhead, messages);
    else
        post_send(messages, stream, &post);
}

/* Whether the rank would receive the very message that it sends. */
static bool is_local_copy(const rh_point_to_point *messages, const rh_rank *rank, const rh_action *action) {
    rh_envelope sent = sent_envelope(rank, action);
    rh_envelope wanted = rh_wanted_envelope(rank, action);
    return sent.destination == sent.source && wanted.source == sent.source &&
           (wanted.tag == sent.tag || wanted.tag == RH_ANY_TAG) && action->send.bytes <= action->recv.bytes &&
           !rh_transfers_peek(messages->transfers, &wanted, NULL) &&
           !rh_transfers_have_receive_for(messages->transfers, &sent);
}

/* As in SMPI, it takes no time. */
static void copy_locally(const rh_job_context *job, int rank, const rh_action *action) {
    rh_data *data = job->data;
    rh_data_message message = {rank, action->send.bytes, false, action->place};
    rh_result_count_message(job->result, &job->result->point_to_point, message.bytes, action->place,
                            job->error);
    rh_data_handle *sent = data->take_send(data, rank, &message);
    rh_data_handle *received = data->match(data, sent, data->take_receive(data, rank), &message);
    if (!rh_job_has_failed(job))
        data->deliver(data, sent, received, message.bytes);
}

void rh_start_sendrecv(rh_point_to_point *messages, rh_stream *stream) {
    if (is_local_copy(messages, rh_stream_rank(stream), rh_stream_action(stream)))
        copy_locally(messages->job, rh_stream_rank_number(stream), rh_stream_action(stream));
    else
        rh_start_send(messages, stream);
}

rh_protocol rh_prepare_operation_send(rh_point_to_point *messages, rh_stream *stream, bool is_blocking) {
    const rh_job_context *job = messages->job;
    rh_post post;
    describe_send(job, stream, &post);
    job->hosts->prepare_send(job->hosts, rh_stream_task(stream), &post.message, is_blocking);
    return post.message.protocol;
}

void rh_post_operation_send(rh_point_to_point *messages, rh_stream *stream, rh_counter *counter,
                            bool is_pushed) {
    rh_post post;
    describe_send(messages->job, stream, &post);
    prepare_post(stream, &post);
    post.counter = counter;
    if (is_pushed) {
        post.message.protocol = RH_SYNCHRONOUS;
        post.message.leaves_at_once = post.message.ends_on_arrival = true;
    }
    send_prepared(messages, &post);
}

void rh_post_operation_receive(rh_point_to_point *messages, const rh_rank *rank, const rh_action *action,
                               rh_counter *counter, uint32_t logged_call) {
    rh_data *data = messages->job->data;
    rh_post post = {.envelope = rh_wanted_envelope(rank, action),
                    .message.bytes = action->recv.bytes,
                    .logged_call = logged_call,
                    .call = "recv",
                    .place = action->place,
                    .data = data->take_receive(data, rh_rank_number(rank)),
                    .counter = counter};
    rh_transfers_receive(messages->transfers, &post);
}
