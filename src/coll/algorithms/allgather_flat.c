#include "coll/catalogue.h"
#include "coll/peers.h"

static const rh_about ABOUT = {
    .idea = "Every rank sends its block to every other at once.",
    .cost = "a + fnb",
    .accuracy = RH_EXACT,
};

static void make_round(const rh_call *call, int rank, int round, rh_steps *steps) {
    rh_range mine = rh_whole_input(call, rank);
    rh_copy(steps, rh_block_from(call, rank), mine);
    for (int peer = 0; peer < call->ranks; peer++) {
        if (peer != rank)
            rh_exchange(steps, peer, mine, peer, rh_block_from(call, peer));
    }
}

const rh_algorithm rh_allgather_flat = {
    .name = "flat",
    .about = &ABOUT,
    .collectives = RH_FOR(RH_ALLGATHER) | RH_FOR(RH_ALLGATHERV),
    .works_in_place = true,
    .rounds = rh_one_round,
    .round = make_round,
};
