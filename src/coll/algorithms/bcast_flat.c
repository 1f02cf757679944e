/* The root sends to everyone at once. Cost: (p - 1)(a + nb). */
#include "coll/catalogue.h"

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
    .collectives = RH_FOR(RH_BCAST),
    .rounds = rh_one_round,
    .round = make_round,
};
