/* Exercise: this broadcast reaches only the root's neighbour. Make the ranks that have the data double in
 * each round.
 *
 *     rehearse coll check --plugin bcast_exercise.c */
#include <rehearse/coll.h>

static void make_round(const rh_call *call, int rank, int round, rh_steps *steps) {
    rh_range data = rh_whole_output(call, rank);
    int position = rh_position(call, rank);
    int reached = 1; /* positions that have the data before this round */
    if (position < reached && position + reached < call->ranks)
        rh_send(steps, rh_rank_at(call, position + reached), data);
    if (position >= reached && position < 2 * reached)
        rh_recv(steps, rh_rank_at(call, position - reached), data);
}

RH_PLUGIN(.name = "mine", .collectives = RH_FOR(RH_BCAST), .rounds = rh_log_rounds, .round = make_round);
