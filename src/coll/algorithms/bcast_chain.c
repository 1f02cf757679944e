#include "coll/catalogue.h"
#include "coll/spread.h"

static const rh_about ABOUT = {
    .idea = "The ranks form a line, and the data flows along it in segments: while a rank takes one in, "
            "it passes the last one on. With a fan-out of k, the root feeds k shorter lines, and the cost is "
            "exact if they are equally long.",
    .cost = "((p - 1) / k - 1 + s)(a + nb / s) + (k - 1)nb",
    .accuracy = RH_EXACT,
    .paper = RH_PJESIVAC_2007,
};

static int count_rounds(const rh_call *call) {
    return rh_segments(call) + 1;
}

static int count_chains(const rh_call *call) {
    return (int)MAX(1, MIN(rh_parameter_of(call, RH_THIRD_PARAMETER), call->ranks - 1));
}

/* The positions after the root are cut into runs, the longer ones first. */
static int head_of_chain(const rh_call *call, int chain) {
    int chains = count_chains(call);
    return 1 + chain * ((call->ranks - 1) / chains) + MIN(chain, (call->ranks - 1) % chains);
}

static bool is_head(const rh_call *call, int position) {
    int length = (call->ranks - 1) / count_chains(call);
    int first_short = head_of_chain(call, (call->ranks - 1) % count_chains(call));
    return position < first_short ? (position - 1) % (length + 1) == 0
                                  : (position - first_short) % length == 0;
}

static void make_edges(rh_spreading *spreading, int position, int round) {
    const rh_call *call = spreading->call;
    rh_range whole = rh_output(0, rh_call_bytes(call));
    if (position > 0) {
        int next = is_head(call, position + 1) ? call->ranks : position + 1;
        rh_pipeline_round(spreading, is_head(call, position) ? 0 : position - 1, (int[]){next, call->ranks},
                          whole, round);
        return;
    }
    for (int chain = 0; chain < count_chains(call); chain++)
        rh_pipeline_round(spreading, -1, (int[]){head_of_chain(call, chain), call->ranks}, whole, round);
}

const rh_spreading_tree rh_chain_spread = {count_rounds, make_edges, count_chains};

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
