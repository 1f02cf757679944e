#include "coll/catalogue.h"
#include "coll/peers.h"

static const rh_about ABOUT = {
    .idea = "Each rank passes the newest block that it has to its neighbour.",
    .cost = "(p - 1)a + fnb",
    .accuracy = RH_EXACT,
    .paper = RH_THAKUR_2005,
};

static void make_round(const rh_call *call, int rank, int round, rh_steps *steps) {
    if (round == 0)
        rh_copy(steps, rh_block_from(call, rank), rh_whole_input(call, rank));
    if (call->ranks > 1)
        rh_exchange(steps, rh_ahead(call, rank, 1), rh_block_from(call, rh_ahead(call, rank, -round)),
                    rh_ahead(call, rank, -1), rh_block_from(call, rh_ahead(call, rank, -round - 1)));
}

const rh_algorithm rh_allgather_ring = {
    .name = "ring",
    .about = &ABOUT,
    .collectives = RH_FOR(RH_ALLGATHER) | RH_FOR(RH_ALLGATHERV),
    .works_in_place = true,
    .rounds = rh_a_round_per_peer,
    .round = make_round,
};
