#include "coll/catalogue.h"
#include "coll/peers.h"

static const rh_about ABOUT = {
    .idea = "Bruck's: a block that has j ranks to travel moves 2^k ahead in each round k where j has bit "
            "k set. Blocks travel several times, but there are only L messages, so it suits small blocks.",
    .cost = "La + Lnb / 2",
    .accuracy = RH_EXACT_FOR_POWERS_OF_TWO,
    .paper = RH_BRUCK_1997,
};

/* The blocks by their distance to travel; then the message that leaves and the one that arrives. */
static uint64_t scratch_bytes(const rh_call *call, int rank) {
    return 2 * rh_call_total(call);
}

/* The blocks with a given bit set come in runs of `run`, every 2 * run; the last run may be short. */
static void move_runs(const rh_call *call, int run, rh_range message, bool packing, rh_steps *steps) {
    int whole_runs = call->ranks / (2 * run);
    int short_run = MIN(call->ranks, whole_runs * 2 * run + run);
    rh_range spread = rh_blocks_in(RH_SCRATCH, &call->recv, run, 2 * run);
    rh_range spread_rest = rh_blocks_in(RH_SCRATCH, &call->recv, short_run, call->ranks);
    rh_range packed = rh_part(message, 0, spread.bytes);
    rh_range packed_rest = rh_part(message, spread.bytes * (uint64_t)whole_runs, spread_rest.bytes);
    int64_t stride = (int64_t)spread.bytes;
    if (packing) {
        rh_copy_strided(steps, packed, spread, (rh_strides){(uint64_t)whole_runs, stride, 2 * stride});
        rh_copy(steps, packed_rest, spread_rest);
    } else {
        rh_copy_strided(steps, spread, packed, (rh_strides){(uint64_t)whole_runs, 2 * stride, stride});
        rh_copy(steps, spread_rest, packed_rest);
    }
}

static void exchange(const rh_call *call, int rank, int distance, rh_steps *steps) {
    int blocks = call->ranks / (2 * distance) * distance + MAX(0, call->ranks % (2 * distance) - distance);
    rh_range outgoing = rh_scratch(rh_call_total(call), rh_block_offset(&call->recv, blocks));
    rh_range incoming = rh_part(outgoing, outgoing.bytes, outgoing.bytes);
    move_runs(call, distance, outgoing, true, steps);
    rh_exchange(steps, rh_ahead(call, rank, distance), outgoing, rh_ahead(call, rank, -distance), incoming);
    move_runs(call, distance, incoming, false, steps);
}

/* Block j has come from the rank j behind. */
static void put_in_rank_order(const rh_call *call, int rank, rh_steps *steps) {
    uint64_t block = rh_call_bytes(call);
    rh_strides backwards = {(uint64_t)rank + 1, -(int64_t)block, (int64_t)block};
    rh_copy_strided(steps, rh_block_from(call, rank), rh_slot(0, block), backwards);
    backwards.repeats = (uint64_t)(call->ranks - 1 - rank);
    rh_copy_strided(steps, rh_block_from(call, call->ranks - 1), rh_slot(rank + 1, block), backwards);
}

static void make_round(const rh_call *call, int rank, int round, rh_steps *steps) {
    if (round == 0)
        rh_rotate_from_input(call, rank, steps);
    if (call->ranks > 1)
        exchange(call, rank, 1 << round, steps);
    if (round == rh_log_rounds(call, rank) - 1)
        put_in_rank_order(call, rank, steps);
}

const rh_algorithm rh_alltoall_bruck = {
    .name = "bruck",
    .about = &ABOUT,
    .collectives = RH_FOR(RH_ALLTOALL),
    .works_in_place = true,
    .rounds = rh_log_rounds,
    .scratch_bytes = scratch_bytes,
    .round = make_round,
};
