#include "coll/catalogue.h"

static const rh_about ABOUT = {
    .idea = "The root sends to everyone at once.",
    .cost = "a + (p - 1)nb",
    .accuracy = RH_EXACT,
};

static void make_round(const rh_call *call, int rank, int round, rh_steps *steps) {
    rh_range data = rh_output(0, rh_call_bytes(call));
    if (rank != call->root)
        rh_recv(steps, call->root, data);
    for (int peer = 0; rank == call->root && peer < call->ranks; peer++) {
        if (peer != rank)
            rh_send(steps, peer, data);
    }
}

const rh_algorithm rh_bcast_flat = {
    .name = "flat",
    .smpi_names = {"flattree"},
    .about = &ABOUT,
    .collectives = RH_FOR(RH_BCAST),
    .rounds = rh_one_round,
    .round = make_round,
};
