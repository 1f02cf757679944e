#include "coll/catalogue.h"
#include "coll/peers.h"

static const rh_about ABOUT = {
    .idea = "Each rank lines the blocks up from its own, and in each round sends the far half to the rank "
            "that far ahead. Halving with rounding up takes L rounds for any p, with no rank sitting "
            "out.",
    .cost = "La + fn(b + g)",
    .accuracy = RH_EXACT,
    .paper = RH_TRAFF_2024,
};

static void make_round(const rh_call *call, int rank, int round, rh_steps *steps) {
    if (round == 0)
        rh_rotate_from_input(call, rank, steps);
    int kept = rh_circulant_skip(call->ranks, round + 1);
    int count = rh_circulant_skip(call->ranks, round) - kept;
    rh_range sums = rh_rotated(call, rank, 0, count);
    rh_range incoming = rh_scratch(rh_call_total(call), sums.bytes);
    if (count > 0) {
        rh_exchange(steps, rh_ahead(call, rank, kept), rh_rotated(call, rank, kept, count),
                    rh_ahead(call, rank, -kept), incoming);
        rh_reduce(steps, sums, incoming, true);
    }
    if (round == rh_log_rounds(call, rank) - 1)
        rh_copy(steps, rh_whole_output(call, rank), rh_rotated(call, rank, 0, 1));
}

const rh_algorithm rh_reduce_scatter_circulant = {
    .name = "circulant",
    .about = &ABOUT,
    .collectives = RH_FOR(RH_REDUCE_SCATTER),
    .works_in_place = true,
    .rounds = rh_log_rounds,
    .round = make_round,
    .scratch_bytes = rh_two_vectors,
    .needs_commutativity = true,
};
