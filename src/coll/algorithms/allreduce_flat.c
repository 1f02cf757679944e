#include "coll/catalogue.h"
#include "coll/peers.h"

static const rh_about ABOUT = {
    .idea = "Every rank sends its vector to every other at once, and reduces them all.",
    .cost = "a + (p - 1)n(b + g)",
    .accuracy = RH_EXACT,
};

static uint64_t scratch_bytes(const rh_call *call, int rank) {
    return rh_times(rh_call_bytes(call), call->ranks);
}

static void make_round(const rh_call *call, int rank, int round, rh_steps *steps) {
    rh_range mine = rh_whole_input(call, rank);
    rh_copy(steps, rh_slot(rank, mine.bytes), mine);
    for (int peer = 0; peer < call->ranks; peer++) {
        if (peer != rank)
            rh_exchange(steps, peer, mine, peer, rh_slot(peer, mine.bytes));
    }
    rh_reduce_in_order(steps, rh_whole_output(call, rank), rh_slot(0, mine.bytes), call->ranks);
}

const rh_algorithm rh_allreduce_flat = {
    .name = "flat",
    .about = &ABOUT,
    .collectives = RH_FOR(RH_ALLREDUCE),
    .works_in_place = true,
    .rounds = rh_one_round,
    .scratch_bytes = scratch_bytes,
    .round = make_round,
};
