/* A flat reduce of the whole vector to rank 0, then a flat scatter. Cost: (p - 1)(2a + nb) + fnb. */
#include "coll/catalogue.h"
#include "coll/peers.h"

static int count_rounds(const rh_call *call, int rank) {
    return 2;
}

static uint64_t scratch_bytes(const rh_call *call, int rank) {
    return rank == 0 ? rh_times(rh_call_total(call), call->ranks + 1) : 0;
}

static void make_round(const rh_call *call, int rank, int round, rh_steps *steps) {
    uint64_t total = rh_call_total(call);
    rh_range sum = rh_slot(0, rank == 0 ? total : 0);
    rh_call inner = *call;
    if (round == 0) {
        inner.collective = RH_REDUCE;
        inner.recv = (rh_blocks){.each = total};
        rh_view view = {.buffers = {rh_input(0, total), sum, rh_slot(1, sum.bytes)}};
        rh_delegate(&rh_reduce_flat, &inner, rank, 0, &view, steps);
    } else {
        inner.collective = RH_SCATTER;
        rh_view view = {.buffers = {sum, rh_whole_output(call, rank), RH_NOTHING}};
        rh_delegate(&rh_scatter_flat, &inner, rank, 0, &view, steps);
    }
}

const rh_algorithm rh_reduce_scatter_reduce_then_scatter = {
    .name = "reduce-then-scatter",
    .collectives = RH_FOR(RH_REDUCE_SCATTER),
    .rounds = count_rounds,
    .scratch_bytes = scratch_bytes,
    .round = make_round,
};
