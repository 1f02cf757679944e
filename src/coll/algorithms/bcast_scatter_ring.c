#include "coll/catalogue.h"
#include "coll/peers.h"

static const rh_about ABOUT = {
    .idea = "For very long messages: the root scatters one piece to each rank down a binomial tree, and "
            "the pieces then go round a ring.",
    .cost = "(L + p - 1)a + 2fnb",
    .accuracy = RH_EXACT,
    .paper = RH_THAKUR_2005,
};

static int count_rounds(const rh_call *call, int rank) {
    return rh_ceil_log2(call->ranks) + call->ranks - 1;
}

static void make_round(const rh_call *call, int rank, int round, rh_steps *steps) {
    int levels = rh_ceil_log2(call->ranks);
    if (round < levels) {
        rh_scatter_pieces(call, rank, round, steps);
        return;
    }
    int newest = rh_ahead(call, rh_position(call, rank), levels - round);
    rh_exchange(steps, rh_ahead(call, rank, 1), rh_scattered_pieces(call, newest, 1),
                rh_ahead(call, rank, -1), rh_scattered_pieces(call, rh_ahead(call, newest, -1), 1));
}

const rh_algorithm rh_bcast_scatter_ring = {
    .name = "scatter-ring",
    .about = &ABOUT,
    .collectives = RH_FOR(RH_BCAST),
    .rounds = count_rounds,
    .round = make_round,
    .smpi_names = {"scatter_LR_allgather"},
};
