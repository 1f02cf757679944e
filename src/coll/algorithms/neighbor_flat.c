#include "coll/catalogue.h"
#include "coll/peers.h"

static const rh_about ABOUT = {
    .idea = "Every rank posts a receive for each of its sources, then a send to each of its destinations.",
    .cost = "a + nb",
};

static void make_round(const rh_call *call, int rank, int round, rh_steps *steps) {
    for (int i = 0; i < (int)call->sources.count; i++)
        rh_recv(steps, (int)call->sources.values[i], rh_blocks_in(RH_OUTPUT, &call->recv, i, i + 1));
    for (int i = 0; i < (int)call->destinations.count; i++) {
        int block = call->collective == RH_NEIGHBOR_ALLTOALL ? i : 0;
        rh_send(steps, (int)call->destinations.values[i],
                rh_blocks_in(RH_INPUT, &call->send, block, block + 1));
    }
}

const rh_algorithm rh_neighbor_flat = {
    .name = "flat",
    .about = &ABOUT,
    .collectives = RH_FOR(RH_NEIGHBOR_ALLGATHER) | RH_FOR(RH_NEIGHBOR_ALLTOALL),
    .rounds = rh_one_round,
    .round = make_round,
};
