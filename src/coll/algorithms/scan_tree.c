#include "coll/catalogue.h"
#include "coll/peers.h"

static const rh_about ABOUT = {
    .idea = "Sums of 2, 4, 8... ranks climb a binomial tree, and the prefixes come back down it. It has "
            "twice the rounds of shift, but under 2p messages in all.",
    .cost = "(2L - 2)(a + nb + ng)",
    .paper = "Blelloch, Prefix sums and their applications, 1990",
};

static int count_rounds(const rh_call *call, int rank) {
    return 2 * rh_log_rounds(call, rank);
}

static void make_round(const rh_call *call, int rank, int round, rh_steps *steps) {
    rh_range sum = rh_scan_running_sum(call);
    if (round == 0)
        rh_copy(steps, sum, rh_whole_input(call, rank));
    int levels = rh_log_rounds(call, rank);
    bool climbs = round < levels;
    int distance = 1 << (climbs ? round : 2 * levels - 1 - round);
    int ordinal = rank + 1;
    if (ordinal % distance != 0)
        return;
    if ((ordinal / distance % 2 == 1) == climbs) {
        if (rank + distance < call->ranks)
            rh_blocking_send(steps, rank + distance, sum);
    } else if (rank >= distance) {
        rh_recv(steps, rank - distance, rh_slot(0, sum.bytes));
        rh_scan_absorb(call, distance == 1 && (climbs || ordinal % 2 == 1), rh_slot(0, sum.bytes), steps);
    }
}

const rh_algorithm rh_scan_tree = {
    .name = "tree",
    .about = &ABOUT,
    .collectives = RH_SCANS,
    .works_in_place = true,
    .rounds = count_rounds,
    .round = make_round,
    .scratch_bytes = rh_two_vectors,
};
