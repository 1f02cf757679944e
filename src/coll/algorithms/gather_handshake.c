#include "coll/catalogue.h"
#include "coll/peers.h"

static const rh_about ABOUT = {
    .idea = "The root asks each rank in turn for its block, so that no block arrives before the root is "
            "ready for it. It is Open MPI's linear sync.",
    .cost = "2(p - 1)a + fnb",
    .accuracy = RH_EXACT,
};

static int count_rounds(const rh_call *call, int rank) {
    return 2 * rh_gather_linear.rounds(call, rank);
}

static void make_round(const rh_call *call, int rank, int round, rh_steps *steps) {
    if (round % 2 == 1)
        rh_gather_linear.round(call, rank, round / 2, steps);
    else if (rank != call->root)
        rh_recv(steps, call->root, RH_SIGNAL);
    else if (round / 2 != rank)
        rh_blocking_send(steps, round / 2, RH_SIGNAL);
}

const rh_algorithm rh_gather_handshake = {
    .name = "handshake",
    .about = &ABOUT,
    .collectives = RH_GATHERS,
    .works_in_place = true,
    .rounds = count_rounds,
    .round = make_round,
    .smpi_names = {"ompi_linear_sync"},
};
