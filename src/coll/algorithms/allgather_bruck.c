/* Bruck's: each rank keeps the blocks from its own onwards, and in round k gets the next 2^k from the rank
 * 2^k ahead. It takes L rounds for any rank count. Cost: La + fnb. */
#include "coll/catalogue.h"
#include "coll/peers.h"

static uint64_t scratch_bytes(const rh_call *call, int rank) {
    return rh_call_total(call);
}

/* The bytes of `count` blocks from `first`, going round. */
static uint64_t bytes_from(const rh_call *call, int first, int count) {
    int past_the_end = MAX(0, first + count - call->ranks);
    return rh_blocks_bytes(&call->recv, first, first + count - past_the_end) +
           rh_blocks_bytes(&call->recv, 0, past_the_end);
}

static void make_round(const rh_call *call, int rank, int round, rh_steps *steps) {
    if (round == 0)
        rh_copy(steps, rh_scratch(0, bytes_from(call, rank, 1)), rh_whole_input(call, rank));
    int held = 1 << round;
    int count = MIN(held, call->ranks - held);
    int source = rh_ahead(call, rank, held);
    if (count > 0)
        rh_exchange(steps, rh_ahead(call, rank, -held), rh_scratch(0, bytes_from(call, rank, count)), source,
                    rh_scratch(bytes_from(call, rank, held), bytes_from(call, source, count)));
    if (round == rh_log_rounds(call, rank) - 1)
        rh_rotate_to_output(call, rank, steps);
}

const rh_algorithm rh_allgather_bruck = {
    .name = "bruck",
    .collectives = RH_FOR(RH_ALLGATHER) | RH_FOR(RH_ALLGATHERV),
    .rounds = rh_log_rounds,
    .scratch_bytes = scratch_bytes,
    .round = make_round,
};
