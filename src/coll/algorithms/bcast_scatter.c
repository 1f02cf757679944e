/* For long messages: the root scatters one piece to each rank down a binomial tree, and an allgather puts the
 * pieces together. Cost: 2La + 2fnb with recursive doubling, (L + p - 1)a + 2fnb with a ring. */
#include "coll/catalogue.h"
#include "coll/peers.h"

/* The pieces of `count` positions from `first`. The last pieces may be short or empty. */
static rh_range pieces(const rh_call *call, int first, int count) {
    uint64_t bytes = rh_call_bytes(call);
    uint64_t piece = (bytes + (uint64_t)call->ranks - 1) / (uint64_t)call->ranks;
    uint64_t start = MIN(bytes, piece * (uint64_t)first);
    return rh_output(start, MIN(bytes - start, piece * (uint64_t)count));
}

static void scatter(const rh_call *call, int rank, int round, rh_steps *steps) {
    rh_edge edge = rh_binomial_edge_down(call, rank, round);
    if (edge.role != RH_NO_EDGE)
        (edge.role == RH_PARENT ? rh_blocking_send : rh_recv)(steps, edge.peer,
                                                              pieces(call, edge.first, edge.size));
}

static int count_doubling_rounds(const rh_call *call, int rank) {
    return 2 * rh_ceil_log2(call->ranks);
}

static void make_doubling_round(const rh_call *call, int rank, int round, rh_steps *steps) {
    int levels = rh_ceil_log2(call->ranks);
    if (round < levels) {
        scatter(call, rank, round, steps);
        return;
    }
    int held = 1 << (round - levels);
    int mine = rh_position(call, rank);
    int theirs = mine ^ held;
    int peer = rh_rank_at(call, theirs);
    rh_exchange(steps, peer, pieces(call, mine & -held, held), peer, pieces(call, theirs & -held, held));
}

static int count_ring_rounds(const rh_call *call, int rank) {
    return rh_ceil_log2(call->ranks) + call->ranks - 1;
}

static void make_ring_round(const rh_call *call, int rank, int round, rh_steps *steps) {
    int levels = rh_ceil_log2(call->ranks);
    if (round < levels) {
        scatter(call, rank, round, steps);
        return;
    }
    int newest = rh_ahead(call, rh_position(call, rank), levels - round);
    rh_exchange(steps, rh_ahead(call, rank, 1), pieces(call, newest, 1), rh_ahead(call, rank, -1),
                pieces(call, rh_ahead(call, newest, -1), 1));
}

const rh_algorithm rh_bcast_scatter_doubling = {
    .name = "scatter-doubling",
    .collectives = RH_FOR(RH_BCAST),
    .needs_power_of_two = true,
    .rounds = count_doubling_rounds,
    .round = make_doubling_round,
};

const rh_algorithm rh_bcast_scatter_ring = {
    .name = "scatter-ring",
    .collectives = RH_FOR(RH_BCAST),
    .rounds = count_ring_rounds,
    .round = make_ring_round,
};
