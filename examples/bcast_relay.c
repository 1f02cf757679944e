/* A whole algorithm: the data is passed from rank to rank, starting at the root.
 *
 *     rehearse coll check --plugin bcast_relay.c
 *     rehearse coll explain bcast relay -n 4 --plugin bcast_relay.c */
#include <rehearse/coll.h>

static const rh_about ABOUT = {
    .idea = "In round k, the rank k places after the root passes the data on to the next.",
    .cost = "(p - 1)(a + nb)",
    .accuracy = RH_EXACT,
};

static int count_rounds(const rh_call *call, int rank) {
    return call->ranks - 1;
}

/* A broadcast's data lies in the output, on the root too. Positions number the ranks from the root. */
static void make_round(const rh_call *call, int rank, int round, rh_steps *steps) {
    rh_range data = rh_whole_output(call, rank);
    int position = rh_position(call, rank);
    if (position == round)
        rh_send(steps, rh_rank_at(call, position + 1), data);
    if (position == round + 1)
        rh_recv(steps, rh_rank_at(call, position - 1), data);
}

RH_PLUGIN(.name = "relay", .about = &ABOUT, .collectives = RH_FOR(RH_BCAST), .rounds = count_rounds,
          .round = make_round);
