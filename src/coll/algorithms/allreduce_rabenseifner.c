/* Rabenseifner's: a reduce-scatter by halving, then an allgather that retraces it. Each byte crosses the
 * network about twice, so it suits long vectors. Cost: 2La + 2fnb for powers of two. */
#include "coll/catalogue.h"
#include "coll/peers.h"

static int count_rounds(const rh_call *call, int rank) {
    return 2 * rh_floor_log2(call->ranks) + 2;
}

static void undo_halving(const rh_call *call, const rh_core *core, int halving, rh_range sum,
                         rh_steps *steps) {
    int other = core->index ^ 1 << halving;
    int peer = rh_core_rank(core, other);
    rh_exchange(steps, peer, rh_core_share(call, core, core->index, halving + 1, sum), peer,
                rh_core_share(call, core, other, halving + 1, sum));
}

static void make_round(const rh_call *call, int rank, int round, rh_steps *steps) {
    rh_core core = rh_core_of(call, rank, -1);
    int levels = rh_floor_log2(call->ranks);
    rh_range sum = rh_output(0, rh_call_bytes(call));
    if (round == 0)
        rh_core_pair_up(&core, rank, sum, rh_slot(0, sum.bytes), steps);
    else if (round > 2 * levels)
        rh_core_hand_back(&core, sum, steps);
    else if (core.index >= 0 && round <= levels)
        rh_core_halve(call, &core, round - 1, sum, rh_slot(0, sum.bytes), steps);
    else if (core.index >= 0)
        undo_halving(call, &core, 2 * levels - round, sum, steps);
}

const rh_algorithm rh_allreduce_rabenseifner = {
    .name = "rabenseifner",
    .smpi_names = {"rab_rdb"},
    .collectives = RH_FOR(RH_ALLREDUCE),
    .rounds = count_rounds,
    .scratch_bytes = rh_one_vector,
    .round = make_round,
};
