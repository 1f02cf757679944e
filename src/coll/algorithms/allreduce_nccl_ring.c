#include "coll/catalogue.h"
#include "coll/nccl_channels.h"

static const rh_about ABOUT = {
    .idea = "Several rings, called channels, each reduce and share a part of the vector. Each passes between "
            "hosts at other ranks, so together they use all the network ports. The cost is for one channel.",
    .cost = "2(p - 1)a + fn(2b + g)",
    .accuracy = RH_EXACT,
    .paper = RH_NCCL_PAPER,
};

static int count_rounds(const rh_call *call, int rank) {
    return MAX(1, 2 * (call->ranks - 1));
}

static void pass_on(const rh_nccl_channel *channel, int place, int round, rh_steps *steps) {
    const rh_call *call = channel->call;
    rh_range share = rh_nccl_share(channel, rh_output(0, rh_call_bytes(call)));
    bool reduces = round < call->ranks - 1;
    int sent = rh_ahead(call, place, !reduces - round % (call->ranks - 1));
    rh_range sum = rh_piece_of(call, share, call->ranks, rh_ahead(call, sent, -1));
    rh_range incoming = reduces ? rh_scratch(sum.offset, sum.bytes) : sum;
    rh_exchange(steps, rh_nccl_ring_ahead(channel, place, 1), rh_piece_of(call, share, call->ranks, sent),
                rh_nccl_ring_ahead(channel, place, -1), incoming);
    if (reduces)
        rh_reduce(steps, sum, incoming, true);
}

static void make_round(const rh_call *call, int rank, int round, rh_steps *steps) {
    if (round == 0)
        rh_copy(steps, rh_whole_output(call, rank), rh_whole_input(call, rank));
    rh_nccl_channel channel = {call, 0, rh_nccl_channel_count(call, 1)};
    for (; call->ranks > 1 && channel.index < channel.count; channel.index++)
        pass_on(&channel, rh_nccl_ring_place(&channel, rank), round, steps);
}

const rh_algorithm rh_allreduce_nccl_ring = {
    .name = "nccl-ring",
    .about = &ABOUT,
    .collectives = RH_FOR(RH_ALLREDUCE),
    .works_in_place = true,
    .rounds = count_rounds,
    .round = make_round,
    .scratch_bytes = rh_one_vector,
    .needs_commutativity = true,
    .parameters = {RH_CHANNELS_PARAMETER},
};
