#include "coll/between_groups.h"
#include "coll/catalogue.h"
#include "coll/peers.h"

static const rh_about ABOUT = {
    .idea = "Between two groups: each block goes straight from the rank that has it to the rank that "
            "needs it.",
    .cost = "a + nb",
};

static void make_round(const rh_call *call, int rank, int round, rh_steps *steps) {
    rh_span others = rh_other_group(call, rank);
    if (rh_collective_has_root(call->collective) && rank != call->root)
        others = (rh_span){call->root, call->root != RH_NO_ROOT};
    int blocks_sent = rh_blocks_sent_across(call, rank);
    for (int i = 0; i < rh_blocks_received_across(call, rank); i++)
        rh_recv(steps, others.first + i, rh_blocks_in(RH_OUTPUT, &call->recv, i, i + 1));
    for (int i = 0; blocks_sent > 0 && i < others.count; i++) {
        int block = blocks_sent > 1 ? i : 0;
        rh_send(steps, others.first + i, rh_blocks_in(RH_INPUT, &call->send, block, block + 1));
    }
}

const rh_algorithm rh_inter_direct = {
    .name = "direct",
    .about = &ABOUT,
    .collectives = RH_GATHERS | RH_SCATTERS | RH_ALLGATHERS | RH_ALLTOALLS,
    .rounds = rh_one_round,
    .round = make_round,
};
