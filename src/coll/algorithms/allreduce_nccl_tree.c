#include "coll/catalogue.h"
#include "coll/nccl_channels.h"

static const rh_about ABOUT = {
    .idea =
        "Two binary trees join the hosts, and the ranks of each host hang from them in a line. The vector "
        "is reduced up them and broadcast down, in segments. Each pair of channels has its trees on other "
        "ranks, so together they use all the network ports. The cost is for one rank on each host.",
    .cost = "(L - 1 + s)(2a + n(2b + g) / s)",
    .paper = RH_NCCL_PAPER,
};

enum {
    NOBODY = -1,
    MOST_CHILDREN = 3 /* two hosts, and the next rank of its own */
};

/* A rank in one channel's tree. On the way down, it gets its first segment in the round before its level. */
typedef struct {
    int rank, level;
} vertex;

typedef struct {
    int level, parent;
    vertex children[MOST_CHILDREN];
} family;

/* In the first tree, host 0 is the top, and the lowest set bit of any other gives its height. */
static int level_of(int node, int hosts) {
    return node > 0 ? rh_ceil_log2(hosts) - __builtin_ctz((unsigned)node) : 0;
}

static int parent_of(int node, int hosts) {
    int bit = node & -node;
    int above = (node ^ bit) | bit << 1;
    return above < hosts ? above : node ^ bit;
}

static int child_of(int node, int hosts, int side) {
    int distance = (node > 0 ? node & -node : 1 << rh_ceil_log2(hosts)) / 2;
    while (node + side * distance >= hosts)
        distance /= 2;
    return distance > 0 && node + side * distance > 0 ? node + side * distance : NOBODY;
}

/* The second tree is the first one mirrored, or for an odd number of hosts shifted. So a host that has
 * children in the one is a leaf of the other. `direction` is 1 from a node to its host, and -1 back. */
static int in_tree(bool is_second, int number, int hosts, int direction) {
    if (!is_second)
        return number;
    return hosts % 2 == 0 ? hosts - 1 - number : (number + direction + hosts) % hosts;
}

static int rank_in_line(const rh_nccl_channel *rail, int host, int turn) {
    const rh_layout *layout = rail->call->layout;
    int position = (rh_nccl_first_position(rail, host) + turn) % rh_layout_ranks_on(layout, host);
    return rh_layout_members_of(layout, host)[position];
}

/* The first half of the channels have the first tree, each on another rail, and the rest the second. */
static family family_of(const rh_nccl_channel *channel, int rank) {
    const rh_layout *layout = channel->call->layout;
    int rails = (channel->count + 1) / 2;
    bool is_second = channel->index >= rails;
    rh_nccl_channel rail = {channel->call, channel->index % rails, rails};
    int hosts = layout->hosts;
    int host = layout->host_of[rank];
    int ranks = rh_layout_ranks_on(layout, host);
    int node = in_tree(is_second, host, hosts, -1);
    int turn = (layout->position_of[rank] - rh_nccl_first_position(&rail, host) + ranks) % ranks;
    family found = {level_of(node, hosts) + turn, NOBODY, {{NOBODY, 0}, {NOBODY, 0}, {NOBODY, 0}}};
    if (turn + 1 < ranks)
        found.children[2] = (vertex){rank_in_line(&rail, host, turn + 1), found.level + 1};
    if (turn > 0)
        found.parent = rank_in_line(&rail, host, turn - 1);
    else if (node > 0)
        found.parent = rank_in_line(&rail, in_tree(is_second, parent_of(node, hosts), hosts, 1), 0);
    for (int i = 0; i < 2 && turn == 0; i++) {
        int child = child_of(node, hosts, 2 * i - 1);
        if (child != NOBODY)
            found.children[i] =
                (vertex){rank_in_line(&rail, in_tree(is_second, child, hosts, 1), 0), level_of(child, hosts)};
    }
    return found;
}

static int count_segments(const rh_call *call) {
    int depth = rh_usual_ranks_on_a_host(call) - 1 + rh_floor_log2(call->layout->hosts);
    return rh_nccl_segment_count(call, rh_nccl_channel_count(call, 2), depth);
}

static int rounds_each_way(const rh_call *call, int rank) {
    const rh_layout *layout = call->layout;
    int deepest = rh_ceil_log2(layout->hosts) + rh_layout_ranks_on(layout, layout->host_of[rank]) - 1;
    return MAX(1, deepest - 1 + count_segments(call));
}

static int count_rounds(const rh_call *call, int rank) {
    return 2 * rounds_each_way(call, rank);
}

static uint64_t scratch_bytes(const rh_call *call, int rank) {
    return rh_times(rh_call_bytes(call), MOST_CHILDREN);
}

/* The way up is the way down, run backwards. `round` is one of the way down. */
static void use_edges(const rh_nccl_channel *channel, int rank, int round, bool goes_up, rh_steps *steps) {
    const rh_call *call = channel->call;
    int segments = count_segments(call);
    family own = family_of(channel, rank);
    rh_range share = rh_nccl_share(channel, rh_output(0, rh_call_bytes(call)));
    int segment = round - (own.level - 1);
    if (own.parent != NOBODY && segment >= 0 && segment < segments)
        rh_recv_or_post_send(steps, !goes_up, own.parent, rh_piece_of(call, share, segments, segment));
    for (int i = 0; i < MOST_CHILDREN; i++) {
        segment = round - (own.children[i].level - 1);
        if (own.children[i].rank == NOBODY || segment < 0 || segment >= segments)
            continue;
        rh_range sum = rh_piece_of(call, share, segments, segment);
        rh_range incoming = rh_part(rh_slot(i, rh_call_bytes(call)), sum.offset, sum.bytes);
        rh_recv_or_post_send(steps, goes_up, own.children[i].rank, goes_up ? incoming : sum);
        if (goes_up)
            rh_reduce(steps, sum, incoming, false);
    }
}

static void make_round(const rh_call *call, int rank, int round, rh_steps *steps) {
    if (round == 0)
        rh_copy(steps, rh_whole_output(call, rank), rh_whole_input(call, rank));
    int half = rounds_each_way(call, rank);
    rh_nccl_channel channel = {call, 0, rh_nccl_channel_count(call, 2)};
    for (; channel.index < channel.count; channel.index++)
        use_edges(&channel, rank, round < half ? half - 1 - round : round - half, round < half, steps);
}

const rh_algorithm rh_allreduce_nccl_tree = {
    .name = "nccl-tree",
    .about = &ABOUT,
    .collectives = RH_FOR(RH_ALLREDUCE),
    .works_in_place = true,
    .rounds = count_rounds,
    .round = make_round,
    .scratch_bytes = scratch_bytes,
    .needs_commutativity = true,
    .parameters = {RH_CHANNELS_PARAMETER, RH_CHANNEL_SEGMENTS_PARAMETER},
};
