#include "coll/catalogue.h"
#include "coll/peers.h"

static const rh_about ABOUT = {
    .idea = "Rabenseifner's: a reduce-scatter by halving, then an allgather that retraces it. Each byte "
            "crosses the network about twice, so it suits long vectors.",
    .cost = "2La + fn(2b + g)",
    .accuracy = RH_EXACT_FOR_POWERS_OF_TWO,
    .paper = RH_RABENSEIFNER_2004,
};

static int count_rounds(const rh_call *call, int rank) {
    return 2 * rh_floor_log2(call->ranks) + 2;
}

static void undo_halving(const rh_call *call, const rh_core_ranks *core, int halving, rh_range sum,
                         rh_steps *steps) {
    int other = core->index ^ 1 << halving;
    int peer = rh_core_rank(core, other);
    rh_exchange(steps, peer, rh_core_share(call, core, core->index, halving + 1, sum), peer,
                rh_core_share(call, core, other, halving + 1, sum));
}

static void make_round(const rh_call *call, int rank, int round, rh_steps *steps) {
    rh_core_ranks core = rh_core_of(call, rank, -1);
    int levels = rh_floor_log2(call->ranks);
    rh_range sum = rh_output(0, rh_call_bytes(call));
    if (rh_core_opens_or_closes(call, rank, round, 2 * levels + 1, steps))
        return;
    if (round <= levels)
        rh_core_halve(call, &core, round - 1, sum, rh_slot(0, sum.bytes), steps);
    else
        undo_halving(call, &core, 2 * levels - round, sum, steps);
}

const rh_algorithm rh_allreduce_rabenseifner = {
    .name = "rabenseifner",
    .smpi_names = {"rab_rdb"},
    .about = &ABOUT,
    .collectives = RH_FOR(RH_ALLREDUCE),
    .works_in_place = true,
    .rounds = count_rounds,
    .scratch_bytes = rh_one_vector,
    .round = make_round,
};
