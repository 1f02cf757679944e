#include "coll/catalogue.h"
#include "coll/peers.h"

static const rh_about ABOUT = {
    .idea = "Everyone sends to the root at once.",
    .cost = "a + (p - 1)n(b + g)",
    .accuracy = RH_EXACT,
};

static uint64_t scratch_bytes(const rh_call *call, int rank) {
    return rank == call->root ? rh_times(rh_call_bytes(call), call->ranks) : 0;
}

static void make_round(const rh_call *call, int rank, int round, rh_steps *steps) {
    uint64_t bytes = rh_call_bytes(call);
    if (rank != call->root) {
        rh_send(steps, call->root, rh_input(0, bytes));
        return;
    }
    rh_copy(steps, rh_slot(rank, bytes), rh_input(0, bytes));
    for (int peer = 0; peer < call->ranks; peer++) {
        if (peer != rank)
            rh_recv(steps, peer, rh_slot(peer, bytes));
    }
    rh_reduce_in_order(steps, rh_output(0, bytes), rh_slot(0, bytes), call->ranks);
}

const rh_algorithm rh_reduce_flat = {
    .name = "flat",
    .smpi_names = {"flat_tree"},
    .about = &ABOUT,
    .collectives = RH_FOR(RH_REDUCE),
    .works_in_place = true,
    .rounds = rh_one_round,
    .scratch_bytes = scratch_bytes,
    .round = make_round,
};
