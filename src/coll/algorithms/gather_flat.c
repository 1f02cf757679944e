#include "coll/catalogue.h"
#include "coll/peers.h"

static const rh_about ABOUT = {
    .idea = "Everyone sends its block to the root at once.",
    .cost = "a + fnb",
    .accuracy = RH_EXACT,
};

static void make_round(const rh_call *call, int rank, int round, rh_steps *steps) {
    if (rank != call->root) {
        rh_send(steps, call->root, rh_whole_input(call, rank));
        return;
    }
    rh_copy(steps, rh_block_from(call, rank), rh_whole_input(call, rank));
    for (int peer = 0; peer < call->ranks; peer++) {
        if (peer != rank)
            rh_recv(steps, peer, rh_block_from(call, peer));
    }
}

const rh_algorithm rh_gather_flat = {
    .name = "flat",
    .about = &ABOUT,
    .collectives = RH_FOR(RH_GATHER) | RH_FOR(RH_GATHERV),
    .works_in_place = true,
    .rounds = rh_one_round,
    .round = make_round,
};
