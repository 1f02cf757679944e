#include "coll/catalogue.h"
#include "coll/peers.h"

static const rh_about ABOUT = {
    .idea = "Halving with the nearest peer first, which keeps the operands in order. It leaves each rank "
            "with the block of its mirror image in binary, so a last round swaps them.",
    .cost = "(L + 1)a + nb + fng",
    .paper = "Träff, An improved algorithm for (non-commutative) reduce-scatter with an application, 2005",
};

static int count_rounds(const rh_call *call, int rank) {
    return rh_floor_log2(call->ranks) + 2;
}

static void halve(const rh_call *call, const rh_core_ranks *core, int halving, rh_steps *steps) {
    int levels = rh_floor_log2(call->ranks);
    int other = core->index ^ 1 << halving;
    int peer = rh_core_rank(core, other);
    int count = core->size >> (halving + 1);
    rh_range kept = rh_core_blocks(call, core, rh_mirrored(core->index, levels), count);
    rh_range incoming = rh_scratch(rh_call_total(call), kept.bytes);
    rh_exchange(steps, peer, rh_core_blocks(call, core, rh_mirrored(other, levels), count), peer, incoming);
    rh_reduce(steps, kept, incoming, other < core->index);
}

static void deliver(const rh_call *call, const rh_core_ranks *core, int rank, rh_steps *steps) {
    int mirror = rh_mirrored(rh_core_index(core, rank), rh_floor_log2(call->ranks));
    int holder = rh_core_rank(core, mirror);
    if (holder != rank)
        rh_recv(steps, holder, rh_whole_output(call, rank));
    for (int owner = rh_core_first_rank(core, mirror); core->index >= 0 && owner <= holder; owner++) {
        rh_range block = rh_blocks_in(RH_SCRATCH, &call->recv, owner, owner + 1);
        if (owner == rank)
            rh_copy(steps, rh_whole_output(call, rank), block);
        else
            rh_send(steps, owner, block);
    }
}

static void make_round(const rh_call *call, int rank, int round, rh_steps *steps) {
    rh_core_ranks core = rh_core_of(call, rank, -1);
    if (round == 0)
        rh_core_pair_up(&core, rank, rh_slot(0, rh_call_total(call)), rh_slot(1, rh_call_total(call)), steps);
    else if (round > rh_floor_log2(call->ranks))
        deliver(call, &core, rank, steps);
    else if (core.index >= 0)
        halve(call, &core, round - 1, steps);
}

const rh_algorithm rh_reduce_scatter_butterfly = {
    .name = "butterfly",
    .about = &ABOUT,
    .collectives = RH_FOR(RH_REDUCE_SCATTER),
    .works_in_place = true,
    .rounds = count_rounds,
    .round = make_round,
    .scratch_bytes = rh_two_vectors,
    .smpi_names = {"ompi_butterfly"},
};
