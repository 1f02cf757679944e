#include "coll/catalogue.h"
#include "coll/peers.h"

static const rh_about ABOUT = {
    .idea = "In round k each rank sends the rank k + 1 ahead its block, and adds the one that arrives to "
            "its own.",
    .cost = "(p - 1)a + fn(b + g)",
    .accuracy = RH_EXACT,
    .paper = RH_THAKUR_2005,
};

static void make_round(const rh_call *call, int rank, int round, rh_steps *steps) {
    rh_range result = rh_whole_output(call, rank);
    if (round == 0)
        rh_copy(steps, result, rh_block_for(call, rank));
    if (call->ranks == 1)
        return;
    int destination = rh_ahead(call, rank, round + 1);
    rh_range incoming = rh_slot(0, result.bytes);
    rh_exchange(steps, destination, rh_block_for(call, destination), rh_ahead(call, rank, -round - 1),
                incoming);
    rh_reduce(steps, result, incoming, true);
}

const rh_algorithm rh_reduce_scatter_pairwise = {
    .name = "pairwise",
    .smpi_names = {"mpich_pair"},
    .about = &ABOUT,
    .collectives = RH_FOR(RH_REDUCE_SCATTER),
    .needs_commutativity = true,
    .rounds = rh_a_round_per_peer,
    .scratch_bytes = rh_call_output_bytes,
    .round = make_round,
};
