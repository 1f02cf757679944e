#include "coll/catalogue.h"
#include "coll/nccl_channels.h"
#include "coll/spread.h"

static const rh_about ABOUT = {
    .idea =
        "The nccl-ring broadcast run backwards: in each channel, a rank reduces the segment that it gets, "
        "and passes it on. The cost is for one channel.",
    .cost = "(p - 2 + s)(a + n(b + g) / s)",
    .accuracy = RH_EXACT,
    .paper = RH_NCCL_PAPER,
};

const rh_algorithm rh_reduce_nccl_ring = {
    .name = "nccl-ring",
    .about = &ABOUT,
    .collectives = RH_FOR(RH_REDUCE),
    .needs_commutativity = true,
    .works_in_place = true,
    .rounds = rh_spread_rounds,
    .round = rh_spread_up,
    .scratch_bytes = rh_spread_scratch,
    .detail = &rh_nccl_ring_spread,
    .parameters = {RH_CHANNELS_PARAMETER, RH_CHANNEL_SEGMENTS_PARAMETER},
};
