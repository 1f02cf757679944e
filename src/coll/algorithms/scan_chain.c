#include "coll/catalogue.h"
#include "coll/peers.h"

static const rh_about ABOUT = {
    .idea = "Each rank waits for the sum of those before it, adds its own, and passes it on.",
    .cost = "(p - 1)(a + nb + ng)",
    .accuracy = RH_EXACT,
};

static int count_rounds(const rh_call *call, int rank) {
    return 2;
}

static void make_round(const rh_call *call, int rank, int round, rh_steps *steps) {
    rh_range sum = rh_scan_running_sum(call);
    if (round == 0)
        rh_copy(steps, sum, rh_whole_input(call, rank));
    if (round == 0 && rank > 0) {
        rh_recv(steps, rank - 1, rh_slot(0, sum.bytes));
        rh_scan_absorb(call, true, rh_slot(0, sum.bytes), steps);
    }
    if (round == 1 && rank + 1 < call->ranks)
        rh_blocking_send(steps, rank + 1, sum);
}

const rh_algorithm rh_scan_chain = {
    .name = "chain",
    .about = &ABOUT,
    .collectives = RH_SCANS,
    .works_in_place = true,
    .rounds = count_rounds,
    .round = make_round,
    .scratch_bytes = rh_two_vectors,
};
