#include "coll/catalogue.h"
#include "coll/spread.h"

static const rh_about ABOUT = {
    .idea = "Two binary trees each carry half of the data, in segments. The leaves of one are the inner "
            "ranks of the other, so every rank sends about as much as it receives.",
    .cost = "(L - 1 + s)(a + nb / s)",
    .paper = RH_SANDERS_2009,
};

/* A tree's nodes are numbered in order from 1, so the lowest bit of a number gives its height. */
static int height_of(int node) {
    return __builtin_ctz((unsigned)node);
}

/* 0, which is the root of the broadcast, for the top node. */
static int parent_of(int node, int nodes) {
    while (height_of(node) < rh_floor_log2(nodes)) {
        int bit = node & -node;
        node = (node ^ bit) | bit << 1;
        if (node <= nodes)
            return node;
    }
    return 0;
}

/* 0 if there is none. */
static int child_of(int node, int nodes, int side) {
    if (node == 0)
        return side > 0 ? 1 << rh_floor_log2(nodes) : 0;
    int distance = (node & -node) / 2;
    while (node + side * distance > nodes)
        distance /= 2;
    return distance > 0 ? node + side * distance : 0;
}

/* The second tree is the first one mirrored, or for an odd number of nodes shifted. */
static int in_tree(int tree, int number, int nodes, int direction) {
    if (tree == 0 || number == 0)
        return number;
    return nodes % 2 == 0 ? nodes + 1 - number : (number - 1 + direction + nodes) % nodes + 1;
}

static int count_rounds(const rh_call *call) {
    return call->ranks > 1 ? rh_floor_log2(call->ranks - 1) + rh_segments(call) : 1;
}

/* A node gets its segments by its height, so that both ends of an edge use it in the same round. */
static void use_edge(rh_spreading *spreading, int tree, int child, int peer, bool sends, int round) {
    const rh_call *call = spreading->call;
    int nodes = call->ranks - 1;
    int segment = round - (rh_floor_log2(nodes) - height_of(child));
    if (segment >= 0 && segment < rh_segments(call))
        rh_spread_send_or_receive(spreading, sends, in_tree(tree, peer, nodes, -1),
                                  rh_segment(call, rh_half(call, tree), segment));
}

static void make_edges(rh_spreading *spreading, int position, int round) {
    int nodes = spreading->call->ranks - 1;
    for (int tree = 0; tree < 2 && nodes > 0; tree++) {
        int node = in_tree(tree, position, nodes, 1);
        if (node > 0)
            use_edge(spreading, tree, node, parent_of(node, nodes), false, round);
        for (int side = -1; side <= 1; side += 2) {
            int child = child_of(node, nodes, side);
            if (child > 0)
                use_edge(spreading, tree, child, child, true, round);
        }
    }
}

const rh_spreading_tree rh_double_binary_tree_spread = {count_rounds, make_edges, NULL};

const rh_algorithm rh_bcast_double_binary_tree = {
    .name = "double-binary-tree",
    .about = &ABOUT,
    .collectives = RH_FOR(RH_BCAST),
    .rounds = rh_spread_rounds,
    .round = rh_spread_down,
    .detail = &rh_double_binary_tree_spread,
    .parameters = RH_SEGMENT_PARAMETERS,
};
