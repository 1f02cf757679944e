#include "coll/catalogue.h"
#include "coll/peers.h"

static const rh_about ABOUT = {
    .idea = "One exchange a round: with rank XOR k where p is a power of two, otherwise to the rank k "
            "ahead and from the rank k behind. No port has two messages at once.",
    .cost = "(p - 1)a + fnb",
    .accuracy = RH_EXACT,
    .paper = RH_THAKUR_2005,
};

static void make_round(const rh_call *call, int rank, int round, rh_steps *steps) {
    if (round == 0)
        rh_copy(steps, rh_block_from(call, rank), rh_block_for(call, rank));
    if (call->ranks == 1)
        return;
    int k = round + 1;
    bool in_pairs = rh_is_power_of_two(call->ranks);
    int destination = in_pairs ? rank ^ k : rh_ahead(call, rank, k);
    int source = in_pairs ? rank ^ k : rh_ahead(call, rank, -k);
    rh_exchange(steps, destination, rh_block_for(call, destination), source, rh_block_from(call, source));
}

const rh_algorithm rh_alltoall_pairwise = {
    .name = "pairwise",
    .smpi_names = {"pair", "ring"},
    .about = &ABOUT,
    .collectives = RH_FOR(RH_ALLTOALL) | RH_FOR(RH_ALLTOALLV),
    .rounds = rh_a_round_per_peer,
    .round = make_round,
};
