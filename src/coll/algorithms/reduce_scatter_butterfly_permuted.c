#include "coll/catalogue.h"
#include "coll/peers.h"

static const rh_about ABOUT = {
    .idea = "The butterfly without its last round: each rank first puts its blocks in mirrored order, so "
            "that halving ends at the right one.",
    .cost = "La + fn(b + g)",
    .accuracy = RH_EXACT,
    .paper = "Träff, An improved algorithm for (non-commutative) reduce-scatter with an application, 2005",
};

static bool has_equal_blocks(const rh_call *call) {
    return call->recv.offsets == NULL;
}

static void make_round(const rh_call *call, int rank, int round, rh_steps *steps) {
    int levels = rh_floor_log2(call->ranks);
    uint64_t block = rh_call_bytes(call);
    for (int owner = 0; round == 0 && owner < call->ranks; owner++)
        rh_copy(steps, rh_slot(rh_mirrored(owner, levels), block), rh_block_for(call, owner));
    rh_call whole = *call;
    whole.recv = (rh_blocks){.each = rh_call_total(call)};
    whole.element_bytes = MAX(block, 1);
    rh_core_ranks core = rh_core_of(call, rank, -1);
    if (levels > 0)
        rh_core_halve(&whole, &core, round, rh_slot(0, whole.recv.each), rh_slot(1, whole.recv.each), steps);
    if (round >= levels - 1)
        rh_copy(steps, rh_output(0, block), rh_slot(rh_mirrored(rank, levels), block));
}

const rh_algorithm rh_reduce_scatter_butterfly_permuted = {
    .name = "butterfly-permuted",
    .about = &ABOUT,
    .collectives = RH_FOR(RH_REDUCE_SCATTER),
    .works_in_place = true,
    .rounds = rh_log_rounds,
    .round = make_round,
    .scratch_bytes = rh_two_vectors,
    .needs_power_of_two = true,
    .applies = has_equal_blocks,
    .needs = "equal blocks",
    .smpi_names = {"mpich_noncomm"},
};
