#include "coll/catalogue.h"
#include "coll/spread.h"

static const rh_about ABOUT = {
    .idea = "Half of the data flows down each side of a binary tree. Then each rank swaps halves with one "
            "on the other side.",
    .cost = "(L - 2 + s)(a + nb / s) + a + nb / 2",
    .paper = RH_PJESIVAC_2007,
};

static int count_rounds(const rh_call *call) {
    return rh_segments(call) + 2;
}

/* The odd positions are one side of the tree, and the even ones the other. */
static rh_range half_for(const rh_call *call, int position) {
    return rh_half(call, 1 - position % 2);
}

static void swap_halves(rh_spreading *spreading, int position) {
    const rh_call *call = spreading->call;
    int partner = (position % 2 == 1 ? position + 1 : position - 1 + call->ranks) % call->ranks;
    if (position == 0 && call->ranks % 2 == 0)
        rh_spread_send(spreading, partner, half_for(call, 0));
    if (position > 0)
        rh_spread_receive(spreading, partner, half_for(call, partner));
    if (position > 0 && partner > 0)
        rh_spread_send(spreading, partner, half_for(call, position));
}

static void make_edges(rh_spreading *spreading, int position, int round) {
    const rh_call *call = spreading->call;
    rh_binary_node node = rh_binary_node_at(position);
    if (round > rh_segments(call)) {
        swap_halves(spreading, position);
    } else if (position > 0) {
        rh_pipeline_round(spreading, node.parent, node.children, half_for(call, position), round);
    } else {
        for (int child = 1; child <= 2; child++)
            rh_pipeline_round(spreading, -1, (int[]){child, call->ranks}, half_for(call, child), round);
    }
}

const rh_spreading_tree rh_split_binary_spread = {count_rounds, make_edges, NULL};

const rh_algorithm rh_bcast_split_binary = {
    .name = "split-binary",
    .about = &ABOUT,
    .collectives = RH_FOR(RH_BCAST),
    .rounds = rh_spread_rounds,
    .round = rh_spread_down,
    .detail = &rh_split_binary_spread,
    .parameters = RH_SEGMENT_PARAMETERS,
    .smpi_names = {"ompi_split_bintree"},
};
