#include "coll/catalogue.h"
#include "coll/peers.h"
#include "coll/two_level.h"

static const rh_about ABOUT = {
    .idea = "A binomial reduction on each host, and then one among the hosts' leaders. Each host sends "
            "only one vector over the network.",
    .cost = "L(a + nb + ng)",
};

static int count_rounds(const rh_call *call, int rank) {
    return rh_rounds_on_two_levels(&rh_reduce_binomial, call, rank) + 1;
}

/* Two slots for the inner reductions, then the host's sum and the whole one. */
static uint64_t scratch_bytes(const rh_call *call, int rank) {
    return 4 * rh_call_bytes(call);
}

static void make_round(const rh_call *call, int rank, int round, rh_steps *steps) {
    rh_subgroup host = rh_host_group(call, rank);
    rh_subgroup leaders = rh_leader_group(call, rank);
    leaders.call.root = call->layout->host_of[call->root];
    int roots_leader = leaders.members[leaders.call.root];
    uint64_t bytes = rh_call_bytes(call);
    rh_view own = {.buffers = {rh_input(0, bytes), rh_slot(2, bytes), RH_NOTHING}};
    rh_view sums = {.buffers = {rh_slot(2, bytes), rh_slot(3, bytes), RH_NOTHING}};
    if (!rh_run_phase(&rh_reduce_binomial, &host, true, own, &round, steps) &&
        !rh_run_phase(&rh_reduce_binomial, &leaders, host.rank == 0, sums, &round, steps))
        rh_deliver_to_root(call, rank, roots_leader, rh_slot(3, bytes), steps);
}

const rh_algorithm rh_reduce_two_level = {
    .name = "two-level",
    .about = &ABOUT,
    .collectives = RH_FOR(RH_REDUCE),
    .works_in_place = true,
    .rounds = count_rounds,
    .round = make_round,
    .scratch_bytes = scratch_bytes,
    .applies = rh_may_reduce_by_host,
    .needs = RH_NEEDS_TO_REDUCE_BY_HOST,
};
