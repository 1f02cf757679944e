#include "coll/catalogue.h"
#include "coll/spread.h"

static const rh_about ABOUT = {
    .idea = "Segments flow down a binary tree. It is shallow, but every inner rank sends each segment "
            "twice.",
    .cost = "(L - 2 + s)(a + 2nb / s)",
    .paper = RH_PJESIVAC_2007,
};

static int count_rounds(const rh_call *call) {
    return rh_segments(call) + 1;
}

static void make_edges(rh_spreading *spreading, int position, int round) {
    const rh_call *call = spreading->call;
    rh_binary_node node = rh_binary_node_at(position);
    rh_pipeline_round(spreading, node.parent, node.children, rh_output(0, rh_call_bytes(call)), round);
}

const rh_spreading_tree rh_binary_spread = {count_rounds, make_edges, NULL};

const rh_algorithm rh_bcast_binary = {
    .name = "binary",
    .about = &ABOUT,
    .collectives = RH_FOR(RH_BCAST),
    .rounds = rh_spread_rounds,
    .round = rh_spread_down,
    .detail = &rh_binary_spread,
    .parameters = RH_SEGMENT_PARAMETERS,
};
