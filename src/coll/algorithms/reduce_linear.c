#include "coll/catalogue.h"
#include "coll/peers.h"

static const rh_about ABOUT = {
    .idea = "The root takes one vector at a time, from the last rank to the first. Unlike flat, it needs "
            "room for only one.",
    .cost = "(p - 1)(a + nb + ng)",
    .accuracy = RH_EXACT,
};

static int count_rounds(const rh_call *call, int rank) {
    return rank == call->root ? call->ranks : 1;
}

static void make_round(const rh_call *call, int rank, int round, rh_steps *steps) {
    rh_range own = rh_whole_input(call, rank);
    if (rank != call->root) {
        rh_blocking_send(steps, call->root, own);
        return;
    }
    int peer = call->ranks - 1 - round;
    rh_range sum = rh_output(0, own.bytes);
    rh_range incoming = round == 0 ? sum : rh_slot(0, own.bytes);
    if (peer == rank)
        rh_copy(steps, incoming, own);
    else
        rh_recv(steps, peer, incoming);
    if (round > 0)
        rh_reduce(steps, sum, incoming, true);
}

const rh_algorithm rh_reduce_linear = {
    .name = "linear",
    .about = &ABOUT,
    .collectives = RH_FOR(RH_REDUCE),
    .rounds = count_rounds,
    .round = make_round,
    .scratch_bytes = rh_one_vector,
    .smpi_names = {"ompi_basic_linear"},
};
