#include "coll/catalogue.h"
#include "coll/peers.h"

static const rh_about ABOUT = {
    .idea = "For short vectors: recursive doubling on a Bine butterfly, whose peers are about a third "
            "nearer round the ring than those of the usual one.",
    .cost = "L(a + nb + ng)",
    .accuracy = RH_EXACT_FOR_POWERS_OF_TWO,
    .paper = RH_BINE_2025,
};

static int count_rounds(const rh_call *call, int rank) {
    return rh_floor_log2(call->ranks) + 2;
}

static void make_round(const rh_call *call, int rank, int round, rh_steps *steps) {
    if (rh_core_opens_or_closes(call, rank, round, count_rounds(call, rank) - 1, steps))
        return;
    rh_core_ranks core = rh_core_of(call, rank, -1);
    rh_range sum = rh_whole_output(call, rank);
    int peer = rh_core_rank(&core, rh_swing_peer(core.index, round - 1, core.size));
    rh_exchange(steps, peer, sum, peer, rh_slot(0, sum.bytes));
    rh_reduce(steps, sum, rh_slot(0, sum.bytes), true);
}

const rh_algorithm rh_allreduce_bine = {
    .name = "bine",
    .about = &ABOUT,
    .collectives = RH_FOR(RH_ALLREDUCE),
    .works_in_place = true,
    .rounds = count_rounds,
    .round = make_round,
    .scratch_bytes = rh_one_vector,
    .needs_commutativity = true,
};
