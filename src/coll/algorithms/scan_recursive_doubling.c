#include "coll/catalogue.h"
#include "coll/peers.h"

static const rh_about ABOUT = {
    .idea = "In round k, ranks 2^k apart swap the sums of their groups of 2^k; what comes from below also "
            "goes into the result.",
    .cost = "L(a + nb + 2ng)",
    .accuracy = RH_EXACT_FOR_POWERS_OF_TWO,
};

static void make_round(const rh_call *call, int rank, int round, rh_steps *steps) {
    rh_range result = rh_output(0, rh_call_bytes(call));
    rh_range group_sum = rh_slot(0, result.bytes);
    rh_range incoming = rh_slot(1, result.bytes);
    bool inclusive = call->collective == RH_SCAN;
    if (round == 0)
        rh_copy(steps, group_sum, rh_input(0, result.bytes));
    if (round == 0 && inclusive)
        rh_copy(steps, result, group_sum);
    int distance = 1 << round;
    int peer = rank ^ distance;
    if (peer >= call->ranks)
        return;
    rh_exchange(steps, peer, group_sum, peer, incoming);
    rh_reduce(steps, group_sum, incoming, peer < rank);
    if (peer > rank)
        return;
    if (inclusive || (rank & (distance - 1)) != 0)
        rh_reduce(steps, result, incoming, true);
    else
        rh_copy(steps, result, incoming);
}

const rh_algorithm rh_scan_recursive_doubling = {
    .name = "recursive-doubling",
    .about = &ABOUT,
    .collectives = RH_FOR(RH_SCAN) | RH_FOR(RH_EXSCAN),
    .works_in_place = true,
    .rounds = rh_log_rounds,
    .scratch_bytes = rh_two_vectors,
    .round = make_round,
};
