#include "coll/catalogue.h"
#include "coll/peers.h"

static const rh_about ABOUT = {
    .idea = "In round k, ranks 2^k apart swap the 2^k blocks that each holds.",
    .cost = "La + fnb",
    .accuracy = RH_EXACT,
    .paper = RH_THAKUR_2005,
};

static rh_range held_by(const rh_call *call, int rank, int count) {
    return rh_blocks_in(RH_OUTPUT, &call->recv, rank & -count, (rank & -count) + count);
}

static void make_round(const rh_call *call, int rank, int round, rh_steps *steps) {
    if (round == 0)
        rh_copy(steps, rh_block_from(call, rank), rh_whole_input(call, rank));
    int count = 1 << round;
    int peer = rank ^ count;
    if (call->ranks > 1)
        rh_exchange(steps, peer, held_by(call, rank, count), peer, held_by(call, peer, count));
}

const rh_algorithm rh_allgather_recursive_doubling = {
    .name = "recursive-doubling",
    .smpi_names = {"rdb"},
    .about = &ABOUT,
    .collectives = RH_FOR(RH_ALLGATHER) | RH_FOR(RH_ALLGATHERV),
    .needs_power_of_two = true,
    .works_in_place = true,
    .rounds = rh_log_rounds,
    .round = make_round,
};
