#include "coll/catalogue.h"
#include "coll/peers.h"

static const rh_about ABOUT = {
    .idea = "Like flat, but with a batch of peers at a time, which bounds the messages in flight.",
    .cost = "pa / 32 + fnb",
    .paper = RH_THAKUR_2005,
};

static int count_rounds(const rh_call *call, int rank) {
    return (call->ranks - 1) / (int)rh_parameter_of(call, 0) + 1;
}

static void make_round(const rh_call *call, int rank, int round, rh_steps *steps) {
    if (round == 0)
        rh_copy(steps, rh_block_from(call, rank), rh_block_for(call, rank));
    int batch = (int)rh_parameter_of(call, 0);
    int nearest = MAX(1, round * batch);
    int end = MIN(call->ranks, (round + 1) * batch);
    for (int distance = nearest; distance < end; distance++) {
        int source = rh_ahead(call, rank, distance);
        rh_recv(steps, source, rh_block_from(call, source));
    }
    for (int distance = nearest; distance < end; distance++) {
        int destination = rh_ahead(call, rank, -distance);
        rh_send(steps, destination, rh_block_for(call, destination));
    }
}

const rh_algorithm rh_alltoall_scattered = {
    .name = "scattered",
    .about = &ABOUT,
    .collectives = RH_FOR(RH_ALLTOALL) | RH_FOR(RH_ALLTOALLV),
    .parameters = {{"batch", "peers at a time", .preset = 32, .least = 1}},
    .rounds = count_rounds,
    .round = make_round,
};
