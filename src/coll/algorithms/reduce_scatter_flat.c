#include "coll/catalogue.h"
#include "coll/peers.h"

static const rh_about ABOUT = {
    .idea = "Every rank sends each other rank its block, all at once.",
    .cost = "a + fn(b + g)",
    .accuracy = RH_EXACT,
};

static uint64_t scratch_bytes(const rh_call *call, int rank) {
    return rh_times(rh_call_output_bytes(call, rank), call->ranks);
}

static void make_round(const rh_call *call, int rank, int round, rh_steps *steps) {
    rh_range result = rh_whole_output(call, rank);
    rh_copy(steps, rh_slot(rank, result.bytes), rh_block_for(call, rank));
    for (int peer = 0; peer < call->ranks; peer++) {
        if (peer != rank)
            rh_exchange(steps, peer, rh_block_for(call, peer), peer, rh_slot(peer, result.bytes));
    }
    rh_reduce_in_order(steps, result, rh_slot(0, result.bytes), call->ranks);
}

const rh_algorithm rh_reduce_scatter_flat = {
    .name = "flat",
    .about = &ABOUT,
    .collectives = RH_FOR(RH_REDUCE_SCATTER),
    .works_in_place = true,
    .rounds = rh_one_round,
    .scratch_bytes = scratch_bytes,
    .round = make_round,
};
