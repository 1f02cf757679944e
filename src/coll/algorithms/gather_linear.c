#include "coll/catalogue.h"
#include "coll/peers.h"

static const rh_about ABOUT = {
    .idea = "The root takes one block at a time, in rank order.",
    .cost = "(p - 1)a + fnb",
    .accuracy = RH_EXACT,
};

static int count_rounds(const rh_call *call, int rank) {
    return rank == call->root ? call->ranks : 1;
}

static void make_round(const rh_call *call, int rank, int round, rh_steps *steps) {
    if (rank != call->root)
        rh_blocking_send(steps, call->root, rh_whole_input(call, rank));
    else if (round == rank)
        rh_copy(steps, rh_block_from(call, rank), rh_whole_input(call, rank));
    else
        rh_recv(steps, round, rh_block_from(call, round));
}

const rh_algorithm rh_gather_linear = {
    .name = "linear",
    .about = &ABOUT,
    .collectives = RH_GATHERS,
    .works_in_place = true,
    .rounds = count_rounds,
    .round = make_round,
    .smpi_names = {"ompi_basic_linear"},
};
