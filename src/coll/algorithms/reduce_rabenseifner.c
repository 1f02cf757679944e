#include "coll/catalogue.h"
#include "coll/peers.h"

static const rh_about ABOUT = {
    .idea = "Rabenseifner's: a reduce-scatter by halving leaves each rank with one piece of the result, "
            "and a binomial gather brings the pieces to the root.",
    .cost = "2La + fn(2b + g)",
    .accuracy = RH_EXACT_FOR_POWERS_OF_TWO,
    .paper = RH_RABENSEIFNER_2004,
};

static int count_rounds(const rh_call *call, int rank) {
    return 2 * rh_floor_log2(call->ranks) + 1;
}

/* Undoes one halving: of two members that differ in that bit, the one nearer the root takes both shares. */
static void gather(const rh_call *call, const rh_core_ranks *core, int halving, rh_range work,
                   rh_steps *steps) {
    int from_root = (core->index ^ rh_core_index(core, call->root)) >> halving;
    int other = core->index ^ 1 << halving;
    if (from_root == 0)
        rh_recv(steps, rh_core_rank(core, other), rh_core_share(call, core, other, halving + 1, work));
    if (from_root == 1)
        rh_blocking_send(steps, rh_core_rank(core, other),
                         rh_core_share(call, core, core->index, halving + 1, work));
}

static void make_round(const rh_call *call, int rank, int round, rh_steps *steps) {
    rh_core_ranks core = rh_core_of(call, rank, call->root);
    int levels = rh_floor_log2(call->ranks);
    rh_range incoming = rh_slot(0, rh_call_bytes(call));
    rh_range work = rank == call->root ? rh_output(0, incoming.bytes) : rh_slot(1, incoming.bytes);
    if (round == 0)
        rh_core_pair_up(&core, rank, work, incoming, steps);
    else if (core.index >= 0 && round <= levels)
        rh_core_halve(call, &core, round - 1, work, incoming, steps);
    else if (core.index >= 0)
        gather(call, &core, 2 * levels - round, work, steps);
}

const rh_algorithm rh_reduce_rabenseifner = {
    .name = "rabenseifner",
    .smpi_names = {"scatter_gather"},
    .about = &ABOUT,
    .collectives = RH_FOR(RH_REDUCE),
    .works_in_place = true,
    .rounds = count_rounds,
    .scratch_bytes = rh_two_vectors,
    .round = make_round,
};
