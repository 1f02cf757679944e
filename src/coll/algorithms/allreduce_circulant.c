#include "coll/catalogue.h"
#include "coll/peers.h"

static const rh_about ABOUT = {
    .idea = "A circulant reduce_scatter, then a circulant allgather. It costs what Rabenseifner's does on "
            "a power of two, for any p.",
    .cost = "2La + fn(2b + g)",
    .accuracy = RH_EXACT,
    .paper = RH_TRAFF_2024,
};

static int count_rounds(const rh_call *call, int rank) {
    return 2 * rh_log_rounds(call, rank);
}

static void make_round(const rh_call *call, int rank, int round, rh_steps *steps) {
    int half = rh_log_rounds(call, rank);
    rh_call phase = *call;
    phase.collective = round < half ? RH_REDUCE_SCATTER : RH_ALLGATHERV;
    phase.recv = rh_pieces(call, call->ranks);
    rh_range own = rh_block_from(&phase, rank);
    if (round < half)
        rh_delegate(&rh_reduce_scatter_circulant, &phase, rank, round,
                    &(rh_view){.buffers = {rh_input(0, 0), own, RH_NOTHING}}, steps);
    else
        rh_delegate(&rh_allgather_circulant, &phase, rank, round - half,
                    &(rh_view){.buffers = {own, rh_output(0, 0), RH_NOTHING}}, steps);
}

const rh_algorithm rh_allreduce_circulant = {
    .name = "circulant",
    .about = &ABOUT,
    .collectives = RH_FOR(RH_ALLREDUCE),
    .works_in_place = true,
    .rounds = count_rounds,
    .round = make_round,
    .scratch_bytes = rh_two_vectors,
    .needs_commutativity = true,
};
