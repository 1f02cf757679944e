#include "coll/catalogue.h"
#include "coll/phases.h"

static const rh_about ABOUT = {
    .idea = "A reduction to rank 0, then a broadcast from it. The cost is that of the preset phases.",
    .cost = "a + (p - 1)n(b + g) + L(a + nb)",
    .accuracy = RH_EXACT,
};

static rh_call reduce_call(const rh_call *call) {
    rh_call phase = *call;
    phase.collective = RH_REDUCE;
    return phase;
}

static rh_call bcast_call(const rh_call *call) {
    rh_call phase = *call;
    phase.collective = RH_BCAST;
    return phase;
}

const rh_algorithm rh_allreduce_reduce_then_bcast = {
    .name = "reduce-then-bcast",
    .about = &ABOUT,
    .collectives = RH_FOR(RH_ALLREDUCE),
    .rounds = rh_phased_rounds,
    .round = rh_phased_round_in_output,
    .scratch_bytes = rh_phased_scratch,
    .parameters = {{"reduce", "the algorithm of the reduction", .phase = reduce_call,
                    .phase_collective = RH_REDUCE, .phase_preset = &rh_reduce_flat},
                   {"bcast", "the algorithm of the broadcast", .phase = bcast_call,
                    .phase_collective = RH_BCAST, .phase_preset = &rh_bcast_binomial}},
    .smpi_names = {"redbcast"},
};
