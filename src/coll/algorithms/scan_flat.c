#include "coll/catalogue.h"
#include "coll/peers.h"

static const rh_about ABOUT = {
    .idea = "Every rank sends its vector to all the higher ranks at once, and takes the lower ranks' "
            "vectors in order, one a round.",
    .cost = "a + (p - 1)n(b + g)",
    .accuracy = RH_EXACT,
};

static int count_rounds(const rh_call *call, int rank) {
    return rank + 1;
}

static uint64_t scratch_bytes(const rh_call *call, int rank) {
    return rh_times(rh_call_bytes(call), rank);
}

static void post_everything(const rh_call *call, int rank, rh_steps *steps) {
    for (int peer = 0; peer < rank; peer++) {
        rh_recv(steps, peer, rh_slot(peer, rh_call_bytes(call)));
        rh_defer(steps, peer);
    }
    for (int peer = rank + 1; peer < call->ranks; peer++) {
        rh_send(steps, peer, rh_whole_input(call, rank));
        rh_defer(steps, rank);
    }
}

static void make_round(const rh_call *call, int rank, int round, rh_steps *steps) {
    if (round == 0)
        post_everything(call, rank, steps);
    if (round < rank)
        return;
    rh_range result = rh_whole_output(call, rank);
    if (rank > 0)
        rh_reduce_in_order(steps, result, rh_slot(0, result.bytes), rank);
    if (call->collective == RH_EXSCAN)
        return;
    if (rank > 0)
        rh_reduce(steps, result, rh_whole_input(call, rank), false);
    else
        rh_copy(steps, result, rh_whole_input(call, rank));
}

const rh_algorithm rh_scan_flat = {
    .name = "flat",
    .about = &ABOUT,
    .collectives = RH_FOR(RH_SCAN) | RH_FOR(RH_EXSCAN),
    .rounds = count_rounds,
    .scratch_bytes = scratch_bytes,
    .round = make_round,
};
