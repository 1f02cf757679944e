/* Exercise: this allreduce copies the dissemination barrier. Find out when it is right, and mend it.
 *
 *     rehearse coll check --plugin allreduce_exercise.c */
#include <rehearse/coll.h>

static void make_round(const rh_call *call, int rank, int round, rh_steps *steps) {
    rh_range sum = rh_whole_output(call, rank);
    rh_range incoming = rh_scratch(0, sum.bytes);
    if (round == 0)
        rh_copy(steps, sum, rh_whole_input(call, rank));
    if (call->ranks == 1)
        return;
    int destination = rh_ahead(call, rank, 1 << round);
    int source = rh_ahead(call, rank, -(1 << round));
    rh_exchange(steps, destination, sum, source, incoming);
    rh_reduce(steps, sum, incoming, source < rank);
}

RH_PLUGIN(.name = "mine", .collectives = RH_FOR(RH_ALLREDUCE), .needs_commutativity = true,
          .rounds = rh_log_rounds, .scratch_bytes = rh_one_vector, .round = make_round);
