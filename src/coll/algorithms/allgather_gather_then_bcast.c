#include "coll/catalogue.h"
#include "coll/phases.h"

static const rh_about ABOUT = {
    .idea = "A gather to rank 0, then a broadcast of all the blocks. The cost is that of the preset "
            "phases.",
    .cost = "a + fnb + L(a + nb)",
    .accuracy = RH_EXACT,
};

static rh_call gather_call(const rh_call *call) {
    rh_call phase = *call;
    phase.collective = call->recv.offsets == NULL ? RH_GATHER : RH_GATHERV;
    phase.send = call->recv;
    return phase;
}

static rh_call bcast_call(const rh_call *call) {
    rh_call phase = *call;
    phase.collective = RH_BCAST;
    phase.recv = (rh_blocks){.each = rh_call_total(call)};
    return phase;
}

const rh_algorithm rh_allgather_gather_then_bcast = {
    .name = "gather-then-bcast",
    .about = &ABOUT,
    .collectives = RH_ALLGATHERS,
    .rounds = rh_phased_rounds,
    .round = rh_phased_round_in_output,
    .scratch_bytes = rh_phased_scratch,
    .parameters = {{"gather", "the algorithm of the gather", .phase = gather_call,
                    .phase_collective = RH_GATHER, .phase_preset = &rh_gather_flat},
                   {"bcast", "the algorithm of the broadcast", .phase = bcast_call,
                    .phase_collective = RH_BCAST, .phase_preset = &rh_bcast_binomial}},
    .smpi_names = {"GB"},
};
