#include "coll/catalogue.h"
#include "coll/nccl_channels.h"

static const rh_about ABOUT = {
    .idea = "Several rings, called channels, each reduce a part of every block. Each passes between hosts at "
            "other ranks, so together they use all the network ports. The cost is for one channel.",
    .cost = "(p - 1)a + fn(b + g)",
    .accuracy = RH_EXACT,
    .paper = RH_NCCL_PAPER,
};

/* The sums lie in the first half of scratch, and what comes in at the same place of the second. */
static rh_range sum_for(const rh_call *call, int owner) {
    return rh_blocks_in(RH_SCRATCH, &call->recv, owner, owner + 1);
}

static void pass_on(const rh_nccl_channel *channel, int place, int round, rh_steps *steps) {
    const rh_call *call = channel->call;
    rh_range sent = rh_nccl_share(channel, sum_for(call, rh_nccl_ring_ahead(channel, place, -round - 1)));
    rh_range sum = rh_nccl_share(channel, sum_for(call, rh_nccl_ring_ahead(channel, place, -round - 2)));
    rh_range incoming = rh_scratch(rh_call_total(call) + sum.offset, sum.bytes);
    rh_exchange(steps, rh_nccl_ring_ahead(channel, place, 1), sent, rh_nccl_ring_ahead(channel, place, -1),
                incoming);
    rh_reduce(steps, sum, incoming, true);
}

static void make_round(const rh_call *call, int rank, int round, rh_steps *steps) {
    if (round == 0)
        rh_copy(steps, rh_slot(0, rh_call_total(call)), rh_whole_input(call, rank));
    rh_nccl_channel channel = {call, 0, rh_nccl_channel_count(call, 1)};
    for (; call->ranks > 1 && channel.index < channel.count; channel.index++)
        pass_on(&channel, rh_nccl_ring_place(&channel, rank), round, steps);
    if (round == rh_a_round_per_peer(call, rank) - 1)
        rh_copy(steps, rh_whole_output(call, rank), sum_for(call, rank));
}

const rh_algorithm rh_reduce_scatter_nccl_ring = {
    .name = "nccl-ring",
    .about = &ABOUT,
    .collectives = RH_FOR(RH_REDUCE_SCATTER),
    .works_in_place = true,
    .rounds = rh_a_round_per_peer,
    .round = make_round,
    .scratch_bytes = rh_two_vectors,
    .needs_commutativity = true,
    .parameters = {RH_CHANNELS_PARAMETER},
};
