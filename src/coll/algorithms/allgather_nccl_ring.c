#include "coll/catalogue.h"
#include "coll/nccl_channels.h"

static const rh_about ABOUT = {
    .idea = "Several rings, called channels, each pass round a part of every block. Each passes between "
            "hosts at other ranks, so together they use all the network ports. The cost is for one channel.",
    .cost = "(p - 1)a + fnb",
    .accuracy = RH_EXACT,
    .paper = RH_NCCL_PAPER,
};

static rh_range share_from(const rh_nccl_channel *channel, int place, int places_back) {
    return rh_nccl_share(channel,
                         rh_block_from(channel->call, rh_nccl_ring_ahead(channel, place, -places_back)));
}

static void make_round(const rh_call *call, int rank, int round, rh_steps *steps) {
    if (round == 0)
        rh_copy(steps, rh_block_from(call, rank), rh_whole_input(call, rank));
    rh_nccl_channel channel = {call, 0, rh_nccl_channel_count(call, 1)};
    for (; call->ranks > 1 && channel.index < channel.count; channel.index++) {
        int place = rh_nccl_ring_place(&channel, rank);
        rh_exchange(steps, rh_nccl_ring_ahead(&channel, place, 1), share_from(&channel, place, round),
                    rh_nccl_ring_ahead(&channel, place, -1), share_from(&channel, place, round + 1));
    }
}

const rh_algorithm rh_allgather_nccl_ring = {
    .name = "nccl-ring",
    .about = &ABOUT,
    .collectives = RH_FOR(RH_ALLGATHER) | RH_FOR(RH_ALLGATHERV),
    .works_in_place = true,
    .rounds = rh_a_round_per_peer,
    .round = make_round,
    .parameters = {RH_CHANNELS_PARAMETER},
};
