/* A flat reduce to rank 0, then a binomial broadcast. Cost: (p - 1 + L)(a + nb). */
#include "coll/catalogue.h"

static int count_rounds(const rh_call *call, int rank) {
    return 1 + rh_bcast_binomial.rounds(call, rank);
}

static uint64_t scratch_bytes(const rh_call *call, int rank) {
    return rh_reduce_flat.scratch_bytes(call, rank);
}

/* A call without a root has 0 for one. */
static void make_round(const rh_call *call, int rank, int round, rh_steps *steps) {
    if (round == 0)
        rh_reduce_flat.round(call, rank, 0, steps);
    else
        rh_bcast_binomial.round(call, rank, round - 1, steps);
}

const rh_algorithm rh_allreduce_reduce_then_bcast = {
    .name = "reduce-then-bcast",
    .smpi_names = {"redbcast"},
    .collectives = RH_FOR(RH_ALLREDUCE),
    .rounds = count_rounds,
    .scratch_bytes = scratch_bytes,
    .round = make_round,
};
