#include "coll/catalogue.h"

static const rh_about ABOUT = {
    .idea = "SMPI's MPI_Ibarrier: rank 0 and every other rank swap a message, all at once. Rank 0 answers "
            "before it has heard from everyone, so this is not a true barrier; it is here to give SMPI's "
            "answer.",
    .cost = "a",
    .accuracy = RH_EXACT,
};

static void make_round(const rh_call *call, int rank, int round, rh_steps *steps) {
    if (rank != 0)
        rh_exchange(steps, 0, RH_NOTHING, 0, RH_NOTHING);
    for (int peer = 1; rank == 0 && peer < call->ranks; peer++) {
        rh_recv(steps, peer, RH_NOTHING);
        rh_send(steps, peer, RH_NOTHING);
    }
}

const rh_algorithm rh_barrier_flat = {
    .name = "flat",
    .about = &ABOUT,
    .collectives = RH_FOR(RH_BARRIER),
    .caveat =
        "like SMPI's MPI_Ibarrier, it lets a rank leave once rank 0 has entered, which no real MPI does",
    .rounds = rh_one_round,
    .round = make_round,
};
