#include "coll/catalogue.h"
#include "coll/peers.h"

static const rh_about ABOUT = {
    .idea = "In round k each rank signals the rank 2^k ahead, so news of every rank has reached all after "
            "L rounds.",
    .cost = "La",
    .accuracy = RH_EXACT,
    .paper = "Hensgen, Finkel and Manber, Two algorithms for barrier synchronization, 1988",
};

static int count_rounds(const rh_call *call, int rank) {
    return rh_ceil_log2(call->ranks);
}

static void make_round(const rh_call *call, int rank, int round, rh_steps *steps) {
    int distance = 1 << round;
    rh_exchange(steps, rh_ahead(call, rank, distance), RH_NOTHING, rh_ahead(call, rank, -distance),
                RH_NOTHING);
}

const rh_algorithm rh_barrier_dissemination = {
    .name = "dissemination",
    .smpi_names = {"ompi_bruck"},
    .about = &ABOUT,
    .collectives = RH_FOR(RH_BARRIER),
    .rounds = count_rounds,
    .round = make_round,
};
