/* Sends and receives, the three protocols, and their overheads. */
#ifndef RH_SIM_TRANSFER_H
#define RH_SIM_TRANSFER_H

#include "sim/state.h"

typedef struct rh_transfer rh_transfer;

struct rh_transfer {
    /* The poster fills in the envelope and these. */
    rh_posting posting;
    uint64_t bytes;
    void *data;   /* NULL to have a buffer provided */
    void *ticket; /* in place of data, a running program's parcel or receipt */
    rh_sparse
        *sparse; /* in place of data: what a send has, or the buffer that a receive fills from `offset` */
    uint64_t offset;
    rh_tally *tally; /* counts it until it is complete for its rank; may be redirected until then */
    rh_place place;
    const char *call; /* the name of its collective; otherwise only for a journal */
    double ideal;     /* of the task that posts it */

    rh_sim *sim;
    rh_transfer *receive; /* of a send that has been matched */
    double posted_at;
    rh_send_mode mode;
    bool is_of_collective, is_send, owns_data, is_detached, is_matched, has_started, has_arrived;
};

static inline rh_transfer *rh_transfer_of(rh_posting *posting) {
    return RH_CONTAINER_OF(posting, rh_transfer, posting);
}

/* `side` is the action's or the step's; the poster has yet to give `place` and `call`. */
rh_transfer *rh_transfer_new(rh_rank *rank, bool is_send, const rh_side *side, uint32_t context,
                             rh_tally *tally);

/* The transfer is freed once it is complete on both sides, which may be at once. */
void rh_transfer_post(rh_transfer *transfer);

/* What the sender pays before it posts. */
double rh_send_overhead(const rh_rank *rank, uint64_t bytes, rh_send_mode mode, bool is_blocking);

/* Frees a receive, and completes it, unless it has been matched. */
void rh_transfer_cancel(rh_transfer *receive);

/* Counts a message in the whole traffic, and in its `share` of it. */
void rh_count_message(rh_sim *sim, uint64_t bytes, rh_traffic *share, rh_place place);

#endif
