#include "coll/catalogue.h"
#include "coll/peers.h"
#include "coll/two_level.h"

static const rh_about ABOUT = {
    .idea = "A binomial reduction on each host, an allreduce among the hosts' leaders, and a broadcast on "
            "each host. Only the leaders use the network: by recursive doubling, or for a long vector by "
            "Rabenseifner's. "
            "The cost is for a long vector, and one rank on each host.",
    .cost = "2La + fn(2b + g)",
};

static const rh_algorithm *among_leaders(const rh_call *call) {
    return rh_call_bytes(call) < (uint64_t)rh_parameter_of(call, 0) ? &rh_allreduce_recursive_doubling
                                                                    : &rh_allreduce_rabenseifner;
}

static int count_rounds(const rh_call *call, int rank) {
    rh_subgroup host = rh_host_group(call, rank);
    rh_subgroup leaders = rh_leader_group(call, rank);
    return rh_reduce_binomial.rounds(&host.call, host.rank) +
           among_leaders(call)->rounds(&leaders.call, leaders.rank) +
           rh_bcast_binomial.rounds(&host.call, host.rank);
}

/* Two slots for the inner algorithms, then the host's sum. */
static uint64_t scratch_bytes(const rh_call *call, int rank) {
    return 3 * rh_call_bytes(call);
}

static void make_round(const rh_call *call, int rank, int round, rh_steps *steps) {
    rh_subgroup host = rh_host_group(call, rank);
    rh_subgroup leaders = rh_leader_group(call, rank);
    rh_range host_sum = rh_slot(2, rh_call_bytes(call));
    rh_view own = {.buffers = {rh_input(0, 0), host_sum, RH_NOTHING}};
    rh_view sums = {.buffers = {host_sum, rh_output(0, 0), RH_NOTHING}};
    if (!rh_run_phase(&rh_reduce_binomial, &host, true, own, &round, steps) &&
        !rh_run_phase(among_leaders(call), &leaders, host.rank == 0, sums, &round, steps))
        rh_run_phase(&rh_bcast_binomial, &host, true, sums, &round, steps);
}

const rh_algorithm rh_allreduce_two_level = {
    .name = "two-level",
    .about = &ABOUT,
    .collectives = RH_FOR(RH_ALLREDUCE),
    .works_in_place = true,
    .rounds = count_rounds,
    .round = make_round,
    .scratch_bytes = scratch_bytes,
    .parameters = {{"long", "the bytes from which a vector is long", .preset = 2048, .is_size = true}},
    .applies = rh_may_reduce_by_host,
    .needs = RH_NEEDS_TO_REDUCE_BY_HOST,
};
