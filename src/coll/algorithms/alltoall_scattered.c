/* Like flat, but with 32 peers at a time, which bounds the messages in flight. Cost: (p - 1)a + fnb. */
#include "coll/catalogue.h"
#include "coll/peers.h"

enum {
    BATCH = 32
};

static int count_rounds(const rh_call *call, int rank) {
    return (call->ranks + BATCH - 1) / BATCH;
}

static void make_round(const rh_call *call, int rank, int round, rh_steps *steps) {
    if (round == 0)
        rh_copy(steps, rh_block_from(call, rank), rh_block_for(call, rank));
    int nearest = MAX(1, round * BATCH);
    int end = MIN(call->ranks, (round + 1) * BATCH);
    for (int distance = nearest; distance < end; distance++) {
        int source = rh_ahead(call, rank, distance);
        rh_recv(steps, source, rh_block_from(call, source));
    }
    for (int distance = nearest; distance < end; distance++) {
        int destination = rh_ahead(call, rank, -distance);
        rh_send(steps, destination, rh_block_for(call, destination));
    }
}

const rh_algorithm rh_alltoall_scattered = {
    .name = "scattered",
    .collectives = RH_FOR(RH_ALLTOALL) | RH_FOR(RH_ALLTOALLV),
    .rounds = count_rounds,
    .round = make_round,
};
