#include "coll/catalogue.h"
#include "coll/peers.h"

static const rh_about ABOUT = {
    .idea = "The root sends everyone its block at once.",
    .cost = "a + fnb",
    .accuracy = RH_EXACT,
};

static void make_round(const rh_call *call, int rank, int round, rh_steps *steps) {
    if (rank != call->root) {
        rh_recv(steps, call->root, rh_whole_output(call, rank));
        return;
    }
    rh_copy(steps, rh_whole_output(call, rank), rh_block_for(call, rank));
    for (int peer = 0; peer < call->ranks; peer++) {
        if (peer != rank)
            rh_send(steps, peer, rh_block_for(call, peer));
    }
}

const rh_algorithm rh_scatter_flat = {
    .name = "flat",
    .smpi_names = {"ompi_linear_nb"},
    .about = &ABOUT,
    .collectives = RH_FOR(RH_SCATTER) | RH_FOR(RH_SCATTERV),
    .works_in_place = true,
    .rounds = rh_one_round,
    .round = make_round,
};
