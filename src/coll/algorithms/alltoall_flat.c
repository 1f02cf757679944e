#include "coll/catalogue.h"
#include "coll/peers.h"

static const rh_about ABOUT = {
    .idea = "Every rank posts all its receives, then all its sends. With equal blocks each rank starts "
            "with its neighbours, so that not everyone sends to rank 0 first; alltoallv goes in rank "
            "order, as SMPI's does.",
    .cost = "a + fnb",
    .accuracy = RH_EXACT,
};

static int nth_peer(const rh_call *call, int rank, int nth, int direction) {
    if (call->collective == RH_ALLTOALL)
        return rh_ahead(call, rank, direction * (nth + 1));
    return nth < rank ? nth : nth + 1;
}

static void make_round(const rh_call *call, int rank, int round, rh_steps *steps) {
    rh_copy(steps, rh_block_from(call, rank), rh_block_for(call, rank));
    for (int nth = 0; nth < call->ranks - 1; nth++) {
        int source = nth_peer(call, rank, nth, 1);
        rh_recv(steps, source, rh_block_from(call, source));
    }
    for (int nth = 0; nth < call->ranks - 1; nth++) {
        int destination = nth_peer(call, rank, nth, -1);
        rh_send(steps, destination, rh_block_for(call, destination));
    }
}

const rh_algorithm rh_alltoall_flat = {
    .name = "flat",
    .smpi_names = {"basic_linear"},
    .about = &ABOUT,
    .collectives = RH_FOR(RH_ALLTOALL) | RH_FOR(RH_ALLTOALLV),
    .rounds = rh_one_round,
    .round = make_round,
};
