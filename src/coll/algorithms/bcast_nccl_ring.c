#include "coll/catalogue.h"
#include "coll/nccl_channels.h"
#include "coll/spread.h"

static const rh_about ABOUT = {
    .idea = "Several rings, called channels, each carry a part of the data from the root, in segments. Each "
            "passes between hosts at other ranks, so together they use all the network ports. The cost is "
            "for one channel.",
    .cost = "(p - 2 + s)(a + nb / s)",
    .accuracy = RH_EXACT,
    .paper = RH_NCCL_PAPER,
};

static int count_segments(const rh_call *call) {
    return rh_nccl_segment_count(call, rh_nccl_channel_count(call, 1), call->ranks - 1);
}

static int count_rounds(const rh_call *call) {
    return MAX(1, call->ranks - 2 + count_segments(call));
}

/* A rank is at another distance from the root in each ring, so all ranks count the rounds alike. */
static void make_edges(rh_spreading *spreading, int position, int round) {
    const rh_call *call = spreading->call;
    int segments = count_segments(call);
    rh_nccl_channel channel = {call, 0, rh_nccl_channel_count(call, 1)};
    for (; channel.index < channel.count; channel.index++) {
        int place = rh_nccl_ring_place(&channel, rh_rank_at(call, position));
        int distance = rh_ahead(call, place, -rh_nccl_ring_place(&channel, call->root));
        for (int sends = 0; sends <= 1; sends++) {
            int receiver = distance + sends;
            int segment = round - (receiver - 1);
            if (receiver == 0 || receiver == call->ranks || segment < 0 || segment >= segments)
                continue;
            rh_range share = rh_nccl_share(&channel, rh_output(0, rh_call_bytes(call)));
            rh_spread_send_or_receive(spreading, sends,
                                      rh_position(call, rh_nccl_ring_ahead(&channel, place, sends ? 1 : -1)),
                                      rh_piece_of(call, share, segments, segment));
        }
    }
}

const rh_spreading_tree rh_nccl_ring_spread = {count_rounds, make_edges, NULL};

const rh_algorithm rh_bcast_nccl_ring = {
    .name = "nccl-ring",
    .about = &ABOUT,
    .collectives = RH_FOR(RH_BCAST),
    .rounds = rh_spread_rounds,
    .round = rh_spread_down,
    .detail = &rh_nccl_ring_spread,
    .parameters = {RH_CHANNELS_PARAMETER, RH_CHANNEL_SEGMENTS_PARAMETER},
};
