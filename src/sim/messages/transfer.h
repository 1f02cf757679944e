/* A transfer is one send or one receive. This pairs them by MPI's rules, and moves each message by its
 * protocol: eager, detached or rendezvous. */
#ifndef RH_SIM_MESSAGES_TRANSFER_H
#define RH_SIM_MESSAGES_TRANSFER_H

#include "sim/messages/posting.h"
#include "sim/messages/transport.h"
#include "sim/rank/rank.h"

typedef struct rh_transfers rh_transfers;

/* What a rank posts. */
typedef struct {
    rh_envelope envelope; /* with world ranks */
    rh_sending message;   /* of a receive, only the bytes count: its room */
    bool is_of_collective;
    uint32_t logged_call; /* of the program's own receive: its number in the log of calls, or 0 */
    const char *call;     /* the name of its collective; otherwise only for a journal */
    rh_place place;
    rh_data_handle *data; /* the transfer takes it over */
    rh_counter *counter;  /* counts it until it is complete for its rank */
    rh_request *request;  /* does so in place of the counter, unless it is NULL */
    double ideal_time;    /* set when it is posted */
} rh_post;

/* A transfer that never found its partner. */
typedef struct {
    bool is_send;
    int rank, peer;
    rh_post post; /* its counter is the current one, and NULL if the sender has gone on */
} rh_unmatched;

/* The arguments must outlive it. */
rh_transfers *rh_transfers_new(const rh_job_context *job, rh_transport *transport);
void rh_transfers_free(rh_transfers *transfers);

/* A message that is posted now, with the protocol that its size and its mode lead to. */
void rh_describe_sending(const rh_job_context *job, int sender, int receiver, uint64_t bytes,
                         rh_send_mode mode, uint64_t working_set, rh_sending *message);

/* These use the post up. */
void rh_transfers_send(rh_transfers *transfers, rh_post *post);
void rh_transfers_receive(rh_transfers *transfers, rh_post *post);

/* Whether a message is waiting that such a receive would take. If so, `data`, which may be NULL, gets its
 * handle. */
bool rh_transfers_peek(rh_transfers *transfers, const rh_envelope *wanted, rh_data_handle **data);

/* Whether a receive is waiting that would take such a message. */
bool rh_transfers_have_receive_for(rh_transfers *transfers, const rh_envelope *sent);

/* Adds `change` to the number of streams that are in a probe, and returns that. Only while there are any does
 * a send look at its receiver. */
int rh_transfers_count_probes(rh_transfers *transfers, int change);

/* Of rh_unmatched, oldest first. The caller frees it. */
GArray *rh_transfers_unmatched(const rh_transfers *transfers);

#endif
