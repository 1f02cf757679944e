#include "coll/catalogue.h"
#include "coll/spread.h"

static const rh_about ABOUT = {
    .idea = "A reduction up two binary trees, each with half of the vector in segments, and a broadcast "
            "back down them. It has few rounds and nearly full bandwidth.",
    .cost = "(L - 1 + s)(2a + n(2b + g) / s)",
    .paper = RH_SANDERS_2009,
};

static int count_rounds(const rh_call *call, int rank) {
    return 2 * rh_spread_rounds(call, rank);
}

static void make_round(const rh_call *call, int rank, int round, rh_steps *steps) {
    int half = rh_spread_rounds(call, rank);
    if (round < half)
        rh_spread_up(call, rank, round, steps);
    else
        rh_spread_down(call, rank, round - half, steps);
}

const rh_algorithm rh_allreduce_double_binary_tree = {
    .name = "double-binary-tree",
    .about = &ABOUT,
    .collectives = RH_FOR(RH_ALLREDUCE),
    .works_in_place = true,
    .rounds = count_rounds,
    .round = make_round,
    .scratch_bytes = rh_spread_scratch,
    .needs_commutativity = true,
    .detail = &rh_double_binary_tree_spread,
    .parameters = RH_SEGMENT_PARAMETERS,
};
