#include "coll/catalogue.h"
#include "coll/spread.h"

static const rh_about ABOUT = {
    .idea = "Segments flow up a binomial tree: while a rank takes one from each of its children, it passes "
            "the last one on. The root has L children, and sets the pace.",
    .cost = "(L - 1 + s)a + (Ls + L - 1)n(b + g) / s",
    .paper = RH_PJESIVAC_2007,
};

static int count_rounds(const rh_call *call) {
    return rh_segments(call) + 1;
}

static int most_children(const rh_call *call) {
    return rh_ceil_log2(call->ranks);
}

static void make_edges(rh_spreading *spreading, int position, int round) {
    const rh_call *call = spreading->call;
    rh_range whole = rh_output(0, rh_call_bytes(call));
    if (position > 0 && round < rh_segments(call))
        rh_spread_receive(spreading, position & (position - 1), rh_segment(call, whole, round));
    int subtree = rh_binomial_subtree_size(call, rh_rank_at(call, position));
    for (int distance = 1; round > 0 && distance < subtree; distance *= 2)
        rh_spread_send(spreading, position + distance, rh_segment(call, whole, round - 1));
}

const rh_algorithm rh_reduce_segmented_binomial = {
    .name = "segmented-binomial",
    .about = &ABOUT,
    .collectives = RH_FOR(RH_REDUCE),
    .needs_commutativity = true,
    .works_in_place = true,
    .rounds = rh_spread_rounds,
    .round = rh_spread_up,
    .scratch_bytes = rh_spread_scratch,
    .detail = &(const rh_spreading_tree){count_rounds, make_edges, most_children},
    .parameters = RH_SEGMENT_PARAMETERS,
};
