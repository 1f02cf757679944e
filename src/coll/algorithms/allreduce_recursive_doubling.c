#include "coll/catalogue.h"
#include "coll/peers.h"

static const rh_about ABOUT = {
    .idea = "In round k, ranks 2^k apart swap and reduce whole vectors. Few rounds, so it suits short "
            "vectors.",
    .cost = "L(a + nb + ng)",
    .accuracy = RH_EXACT_FOR_POWERS_OF_TWO,
    .paper = RH_THAKUR_2005,
};

static int count_rounds(const rh_call *call, int rank) {
    return rh_floor_log2(call->ranks) + 2;
}

static void make_round(const rh_call *call, int rank, int round, rh_steps *steps) {
    rh_core_ranks core = rh_core_of(call, rank, -1);
    rh_range sum = rh_output(0, rh_call_bytes(call));
    rh_range incoming = rh_slot(0, sum.bytes);
    if (rh_core_opens_or_closes(call, rank, round, count_rounds(call, rank) - 1, steps))
        return;
    int peer = rh_core_rank(&core, core.index ^ 1 << (round - 1));
    rh_exchange(steps, peer, sum, peer, incoming);
    rh_reduce(steps, sum, incoming, peer < rank);
}

const rh_algorithm rh_allreduce_recursive_doubling = {
    .name = "recursive-doubling",
    .smpi_names = {"rdb"},
    .about = &ABOUT,
    .collectives = RH_FOR(RH_ALLREDUCE),
    .works_in_place = true,
    .rounds = count_rounds,
    .scratch_bytes = rh_one_vector,
    .round = make_round,
};
