#include "coll/catalogue.h"
#include "coll/spread.h"

static const rh_about ABOUT = {
    .idea = "A binomial tree whose distances double: in round k the first 2^k ranks each send 2^k ahead. "
            "Most messages go far, where binomial's stay near. It is Open MPI's binomial broadcast.",
    .cost = "L(a + nb)",
    .accuracy = RH_EXACT,
    .paper = RH_PJESIVAC_2007,
};

static int count_rounds(const rh_call *call) {
    return rh_log_rounds(call, 0);
}

static void make_edges(rh_spreading *spreading, int position, int round) {
    const rh_call *call = spreading->call;
    int reached = 1 << round;
    if (position < reached && position + reached < call->ranks)
        rh_spread_send(spreading, position + reached, rh_output(0, rh_call_bytes(call)));
    else if (position >= reached && position < 2 * reached)
        rh_spread_receive(spreading, position - reached, rh_output(0, rh_call_bytes(call)));
}

const rh_spreading_tree rh_binomial_doubling_spread = {count_rounds, make_edges, NULL};

const rh_algorithm rh_bcast_binomial_doubling = {
    .name = "binomial-doubling",
    .about = &ABOUT,
    .collectives = RH_FOR(RH_BCAST),
    .rounds = rh_spread_rounds,
    .round = rh_spread_down,
    .detail = &rh_binomial_doubling_spread,
};
