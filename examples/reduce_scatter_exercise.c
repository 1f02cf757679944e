/* Exercise: recursive halving, for powers of two. The messages are right, but a step is missing.
 *
 *     rehearse coll check --plugin reduce_scatter_exercise.c */
#include <rehearse/coll.h>

/* The scratch buffer holds this rank's sums of all the blocks, and after them what has just arrived. These
 * are the sums for the `count` ranks around `member`. */
static rh_range sums_around(const rh_call *call, int member, int count) {
    int first = member / count * count;
    return rh_blocks_in(RH_SCRATCH, &call->recv, first, first + count);
}

static void make_round(const rh_call *call, int rank, int round, rh_steps *steps) {
    if (round == 0)
        rh_copy(steps, sums_around(call, rank, call->ranks), rh_whole_input(call, rank));
    int half = call->ranks >> (round + 1);
    if (half > 0) {
        int peer = rank ^ half;
        rh_range kept = sums_around(call, rank, half);
        rh_range incoming = rh_scratch(rh_call_total(call), kept.bytes);
        rh_exchange(steps, peer, sums_around(call, peer, half), peer, incoming);
    }
    if (half <= 1)
        rh_copy(steps, rh_whole_output(call, rank), sums_around(call, rank, 1));
}

RH_PLUGIN(.name = "mine", .collectives = RH_FOR(RH_REDUCE_SCATTER), .needs_power_of_two = true,
          .rounds = rh_log_rounds, .scratch_bytes = rh_two_vectors, .round = make_round);
