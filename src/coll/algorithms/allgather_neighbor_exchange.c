#include "coll/catalogue.h"
#include "coll/peers.h"

static const rh_about ABOUT = {
    .idea = "Ranks pair up and swap blocks. Then each turns to its two neighbours in turn, passing on the "
            "pair of blocks that it got last. It has half of a ring's rounds.",
    .cost = "pa / 2 + fnb",
    .accuracy = RH_EXACT,
    .paper = "Chen et al., Performance evaluation of allgather algorithms on terascale Linux cluster with "
             "Fast Ethernet, 2005",
};

static bool has_even_ranks(const rh_call *call) {
    return call->ranks % 2 == 0;
}

static int count_rounds(const rh_call *call, int rank) {
    return call->ranks / 2;
}

/* The side that a rank turns to in a round: 1 or -1. */
static int side_of(int rank, int round) {
    return (rank + round) % 2 == 0 ? 1 : -1;
}

/* The pair of blocks that a rank has just got after a round. */
static rh_range newest(const rh_call *call, int rank, int round) {
    int first = rh_ahead(call, rank & ~1, side_of(rank, round) * ((round + 1) & ~1));
    return rh_blocks_in(RH_OUTPUT, &call->recv, first, first + 2);
}

static void make_round(const rh_call *call, int rank, int round, rh_steps *steps) {
    int peer = rh_ahead(call, rank, side_of(rank, round));
    if (round > 0) {
        rh_exchange(steps, peer, newest(call, rank, round - 1), peer, newest(call, rank, round));
        return;
    }
    rh_copy(steps, rh_block_from(call, rank), rh_whole_input(call, rank));
    rh_exchange(steps, peer, rh_block_from(call, rank), peer, rh_block_from(call, peer));
}

const rh_algorithm rh_allgather_neighbor_exchange = {
    .name = "neighbor-exchange",
    .about = &ABOUT,
    .collectives = RH_ALLGATHERS,
    .works_in_place = true,
    .rounds = count_rounds,
    .round = make_round,
    .applies = has_even_ranks,
    .needs = "an even number of ranks",
    .smpi_names = {"ompi_neighborexchange"},
};
