#include "coll/catalogue.h"
#include "coll/peers.h"

static const rh_about ABOUT = {
    .idea = "In round k each rank sends its running sum 2^k ahead, so the run of ranks that a sum covers "
            "doubles.",
    .cost = "L(a + nb + ng)",
    .accuracy = RH_EXACT,
    .paper = "Hillis and Steele, Data parallel algorithms, 1986",
};

static void make_round(const rh_call *call, int rank, int round, rh_steps *steps) {
    rh_range sum = rh_scan_running_sum(call);
    if (round == 0)
        rh_copy(steps, sum, rh_whole_input(call, rank));
    int distance = 1 << round;
    if (rank + distance < call->ranks)
        rh_send(steps, rank + distance, sum);
    if (rank >= distance) {
        rh_recv(steps, rank - distance, rh_slot(0, sum.bytes));
        rh_scan_absorb(call, round == 0, rh_slot(0, sum.bytes), steps);
    }
}

const rh_algorithm rh_scan_shift = {
    .name = "shift",
    .about = &ABOUT,
    .collectives = RH_SCANS,
    .works_in_place = true,
    .rounds = rh_log_rounds,
    .round = make_round,
    .scratch_bytes = rh_two_vectors,
};
