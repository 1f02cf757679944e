#include "coll/catalogue.h"
#include "coll/peers.h"

static const rh_about ABOUT = {
    .idea = "Each rank swaps with the rank half the group away: it gives up the blocks of the other half "
            "and reduces those of its own. Then each half does the same, until one block is left. Where p "
            "is not a power of two, the first ranks pair up, and one of each pair works for both. Empty "
            "messages are not sent.",
    .cost = "La + fn(b + g)",
    .accuracy = RH_EXACT_FOR_POWERS_OF_TWO,
    .paper = RH_THAKUR_2005,
};

static int count_rounds(const rh_call *call, int rank) {
    return rh_call_total(call) == 0 ? 0 : rh_floor_log2(call->ranks) + 2;
}

static void halve(const rh_call *call, const rh_core_ranks *core, int half, rh_steps *steps) {
    int other = core->index ^ half;
    int peer = rh_core_rank(core, other);
    rh_range kept = rh_core_blocks(call, core, core->index, half);
    rh_range given = rh_core_blocks(call, core, other, half);
    rh_range incoming = rh_scratch(rh_call_total(call), kept.bytes);
    if (kept.bytes > 0)
        rh_recv(steps, peer, incoming);
    if (given.bytes > 0)
        rh_blocking_send(steps, peer, given);
    rh_reduce(steps, kept, incoming, other < core->index);
}

static void deliver(const rh_call *call, const rh_core_ranks *core, int rank, rh_steps *steps) {
    rh_range result = rh_whole_output(call, rank);
    rh_extra_round(steps, RH_HANDING_BACK);
    if (core->index < 0) {
        if (result.bytes > 0)
            rh_recv(steps, core->partner, result);
        return;
    }
    rh_copy(steps, result, rh_blocks_in(RH_SCRATCH, &call->recv, rank, rank + 1));
    if (core->partner >= 0 && rh_block_bytes(&call->recv, core->partner) > 0)
        rh_blocking_send(steps, core->partner,
                         rh_blocks_in(RH_SCRATCH, &call->recv, core->partner, core->partner + 1));
}

static void make_round(const rh_call *call, int rank, int round, rh_steps *steps) {
    rh_core_ranks core = rh_core_of(call, rank, -1);
    uint64_t total = rh_call_total(call);
    if (round == 0)
        rh_core_pair_up(&core, rank, rh_slot(0, total), rh_slot(1, total), steps);
    else if (core.size >> round == 0)
        deliver(call, &core, rank, steps);
    else if (core.index >= 0)
        halve(call, &core, core.size >> round, steps);
}

const rh_algorithm rh_reduce_scatter_recursive_halving = {
    .name = "recursive-halving",
    .smpi_names = {"ompi_basic_recursivehalving"},
    .about = &ABOUT,
    .collectives = RH_FOR(RH_REDUCE_SCATTER),
    .needs_commutativity = true,
    .works_in_place = true,
    .rounds = count_rounds,
    .scratch_bytes = rh_two_vectors,
    .round = make_round,
};
