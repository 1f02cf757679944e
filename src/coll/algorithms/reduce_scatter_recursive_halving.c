/* Each rank swaps with the rank half the group away: it gives up the blocks of the other half and reduces
 * those of its own. Then each half does the same, until one block is left. Where p is not a power of two, the
 * first ranks pair up, and one of each pair works for both. Empty messages are not sent.
 * Cost: La + fnb for powers of two; otherwise about (floor(log2 p) + 2)a + 2nb. */
#include "coll/catalogue.h"
#include "coll/peers.h"

static int count_rounds(const rh_call *call, int rank) {
    return rh_call_total(call) == 0 ? 0 : rh_floor_log2(call->ranks) + 2;
}

static uint64_t scratch_bytes(const rh_call *call, int rank) {
    return 2 * rh_call_total(call);
}

/* The partial sums for the ranks that an aligned run of `count` core members stands for. */
static rh_range sums_for(const rh_call *call, const rh_core *core, int member, int count) {
    int first = member & -count;
    return rh_blocks_in(RH_SCRATCH, &call->recv, rh_core_first_rank(core, first),
                        rh_core_first_rank(core, first + count));
}

static void halve(const rh_call *call, const rh_core *core, int half, rh_steps *steps) {
    int other = core->index ^ half;
    int peer = rh_core_rank(core, other);
    rh_range kept = sums_for(call, core, core->index, half);
    rh_range given = sums_for(call, core, other, half);
    rh_range incoming = rh_scratch(rh_call_total(call), kept.bytes);
    if (kept.bytes > 0)
        rh_recv(steps, peer, incoming);
    if (given.bytes > 0)
        rh_blocking_send(steps, peer, given);
    rh_reduce(steps, kept, incoming, other < core->index);
}

static void deliver(const rh_call *call, const rh_core *core, int rank, rh_steps *steps) {
    rh_range result = rh_whole_output(call, rank);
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
    rh_core core = rh_core_of(call, rank, -1);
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
    .collectives = RH_FOR(RH_REDUCE_SCATTER),
    .needs_commutativity = true,
    .rounds = count_rounds,
    .scratch_bytes = scratch_bytes,
    .round = make_round,
};
