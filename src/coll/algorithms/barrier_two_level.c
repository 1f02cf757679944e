#include "coll/catalogue.h"
#include "coll/peers.h"
#include "coll/two_level.h"

static const rh_about ABOUT = {
    .idea = "A barrier on each host, one among the hosts' leaders, and a broadcast on each host to "
            "release its ranks. Only the leaders use the network.",
    .cost = "La",
};

static int count_rounds(const rh_call *call, int rank) {
    rh_subgroup host = rh_host_group(call, rank);
    return rh_ceil_log2(host.call.ranks) + rh_ceil_log2(call->layout->hosts) + rh_log_rounds(&host.call, 0);
}

static void make_round(const rh_call *call, int rank, int round, rh_steps *steps) {
    rh_subgroup host = rh_host_group(call, rank);
    rh_subgroup leaders = rh_leader_group(call, rank);
    rh_view no_data = {0};
    if (rh_run_phase(&rh_barrier_dissemination, &host, true, no_data, &round, steps) ||
        rh_run_phase(&rh_barrier_dissemination, &leaders, host.rank == 0, no_data, &round, steps))
        return;
    rh_run_phase(&rh_bcast_binomial, &host, true, no_data, &round, steps);
}

const rh_algorithm rh_barrier_two_level = {
    .name = "two-level",
    .about = &ABOUT,
    .collectives = RH_FOR(RH_BARRIER),
    .rounds = count_rounds,
    .round = make_round,
};
