#include "coll/catalogue.h"
#include "coll/phases.h"

static const rh_about ABOUT = {
    .idea = "A reduction of the whole vector to rank 0, then a scatter from it. The cost is that of the "
            "preset phases.",
    .cost = "2a + (p - 1)n(b + g) + fnb",
    .accuracy = RH_EXACT,
};

static rh_call reduce_call(const rh_call *call) {
    rh_call phase = *call;
    phase.collective = RH_REDUCE;
    phase.recv = (rh_blocks){.each = rh_call_total(call)};
    return phase;
}

static rh_call scatter_call(const rh_call *call) {
    rh_call phase = *call;
    phase.collective = call->recv.offsets == NULL ? RH_SCATTER : RH_SCATTERV;
    phase.send = call->recv;
    return phase;
}

static uint64_t sum_bytes(const rh_call *call, int rank) {
    return rank == 0 ? rh_call_total(call) : 0;
}

static uint64_t scratch_bytes(const rh_call *call, int rank) {
    return MIN(rh_phased_scratch(call, rank), UINT64_MAX / 2) + sum_bytes(call, rank);
}

static void make_round(const rh_call *call, int rank, int round, rh_steps *steps) {
    rh_range sum = rh_scratch(0, sum_bytes(call, rank));
    rh_range rest = rh_scratch(sum.bytes, 0);
    rh_view views[] = {{.buffers = {rh_input(0, 0), sum, rest}}, {.buffers = {sum, rh_output(0, 0), rest}}};
    rh_phased_round(call, rank, round, views, steps);
}

const rh_algorithm rh_reduce_scatter_reduce_then_scatter = {
    .name = "reduce-then-scatter",
    .about = &ABOUT,
    .collectives = RH_FOR(RH_REDUCE_SCATTER),
    .rounds = rh_phased_rounds,
    .round = make_round,
    .scratch_bytes = scratch_bytes,
    .parameters = {{"reduce", "the algorithm of the reduction", .phase = reduce_call,
                    .phase_collective = RH_REDUCE, .phase_preset = &rh_reduce_flat},
                   {"scatter", "the algorithm of the scatter", .phase = scatter_call,
                    .phase_collective = RH_SCATTER, .phase_preset = &rh_scatter_flat}},
};
