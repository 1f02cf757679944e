#include "coll/catalogue.h"
#include "coll/peers.h"

static const rh_about ABOUT = {
    .idea = "A token goes round the ring once to learn that all have come, and once more to say so.",
    .cost = "2pa",
    .accuracy = RH_EXACT,
};

static int count_rounds(const rh_call *call, int rank) {
    return call->ranks > 1 ? 4 : 0;
}

static void make_round(const rh_call *call, int rank, int round, rh_steps *steps) {
    if ((round % 2 == 0) == (rank == 0))
        rh_blocking_send(steps, rh_ahead(call, rank, 1), RH_NOTHING);
    else
        rh_recv(steps, rh_ahead(call, rank, -1), RH_NOTHING);
}

const rh_algorithm rh_barrier_double_ring = {
    .name = "double-ring",
    .about = &ABOUT,
    .collectives = RH_FOR(RH_BARRIER),
    .rounds = count_rounds,
    .round = make_round,
    .smpi_names = {"ompi_doublering"},
};
