/* The handlers of a stream's sends and receives. Each takes the stream's current action. */
#ifndef RH_SIM_MESSAGES_POINT_TO_POINT_H
#define RH_SIM_MESSAGES_POINT_TO_POINT_H

#include "sim/messages/transfer.h"

typedef struct {
    const rh_job_context *job;
    rh_transfers *transfers;
} rh_point_to_point;

/* `messages` must last until the action is over. */
void rh_start_send(rh_point_to_point *messages, rh_stream *stream);
void rh_start_receive(rh_point_to_point *messages, rh_stream *stream);
void rh_start_sendrecv(rh_point_to_point *messages, rh_stream *stream);

/* What the `recv` side of the rank's action accepts. */
rh_envelope rh_wanted_envelope(const rh_rank *rank, const rh_action *action);

/* For the operations of a graph, which need no request: `counter` counts the transfer until it is complete.
 * A send is the stream's current action, and is posted once the stream has paid for preparing it. */
rh_protocol rh_prepare_operation_send(rh_point_to_point *messages, rh_stream *stream, bool is_blocking);
void rh_post_operation_send(rh_point_to_point *messages, rh_stream *stream, rh_counter *counter,
                            bool is_pushed);
void rh_post_operation_receive(rh_point_to_point *messages, const rh_rank *rank, const rh_action *action,
                               rh_counter *counter, uint32_t logged_call);

#endif
