#include "coll/catalogue.h"

static const rh_about ABOUT = {
    .idea = "Everyone reports to rank 0, which then releases everyone.",
    .cost = "2a",
    .accuracy = RH_EXACT,
};

static int count_rounds(const rh_call *call, int rank) {
    return 2;
}

static void make_round(const rh_call *call, int rank, int round, rh_steps *steps) {
    if (rank != 0)
        (round == 0 ? rh_blocking_send : rh_recv)(steps, 0, RH_NOTHING);
    for (int peer = 1; rank == 0 && peer < call->ranks; peer++)
        (round == 0 ? rh_recv : rh_send)(steps, peer, RH_NOTHING);
}

const rh_algorithm rh_barrier_central = {
    .name = "central",
    .smpi_names = {"ompi_basic_linear"},
    .about = &ABOUT,
    .collectives = RH_FOR(RH_BARRIER),
    .rounds = count_rounds,
    .round = make_round,
};
