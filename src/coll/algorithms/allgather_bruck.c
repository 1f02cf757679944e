#include "coll/catalogue.h"
#include "coll/peers.h"

static const rh_about ABOUT = {
    .idea = "Bruck's: each rank keeps the blocks from its own onwards, and in round k gets the next 2^k "
            "from the rank 2^k ahead. It takes L rounds for any rank count.",
    .cost = "La + fnb",
    .accuracy = RH_EXACT,
    .paper = RH_BRUCK_1997,
};

static void make_round(const rh_call *call, int rank, int round, rh_steps *steps) {
    if (round == 0)
        rh_copy(steps, rh_rotated(call, rank, 0, 1), rh_whole_input(call, rank));
    int held = 1 << round;
    int count = MIN(held, call->ranks - held);
    if (count > 0)
        rh_exchange(steps, rh_ahead(call, rank, -held), rh_rotated(call, rank, 0, count),
                    rh_ahead(call, rank, held), rh_rotated(call, rank, held, count));
    if (round == rh_log_rounds(call, rank) - 1)
        rh_rotate_to_output(call, rank, steps);
}

const rh_algorithm rh_allgather_bruck = {
    .name = "bruck",
    .about = &ABOUT,
    .collectives = RH_FOR(RH_ALLGATHER) | RH_FOR(RH_ALLGATHERV),
    .works_in_place = true,
    .rounds = rh_log_rounds,
    .scratch_bytes = rh_one_vector,
    .round = make_round,
};
