#include "coll/catalogue.h"
#include "coll/spread.h"

static const rh_about ABOUT = {
    .idea = "The ranks form a line, and the data flows along it in segments: while a rank takes one in, "
            "it passes the last one on.",
    .cost = "(p - 2 + s)(a + nb / s)",
    .accuracy = RH_EXACT,
    .paper = RH_PJESIVAC_2007,
};

static int count_rounds(const rh_call *call) {
    return rh_segments(call) + 1;
}

static void make_edges(rh_spreading *spreading, int position, int round) {
    const rh_call *call = spreading->call;
    rh_pipeline_round(spreading, position - 1, (int[]){position + 1, call->ranks},
                      rh_output(0, rh_call_bytes(call)), round);
}

const rh_spread rh_chain_spread = {count_rounds, make_edges, NULL};

const rh_algorithm rh_bcast_chain = {
    .name = "chain",
    .about = &ABOUT,
    .collectives = RH_FOR(RH_BCAST),
    .rounds = rh_spread_rounds,
    .round = rh_spread_down,
    .detail = &rh_chain_spread,
    .parameters = RH_SEGMENT_PARAMETERS,
    .smpi_names = {"ompi_pipeline"},
};
