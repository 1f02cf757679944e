#include "coll/catalogue.h"
#include "coll/peers.h"

static const rh_about ABOUT = {
    .idea = "Like Rabenseifner's, but the peers swing from side to side: 1, -1, 3, -5, 11... ranks away, "
            "and the other way for odd ranks. On a ring or a torus these are nearer than 1, 2, 4, 8, 16.",
    .cost = "2La + fn(2b + g)",
    .accuracy = RH_EXACT_FOR_POWERS_OF_TWO,
    .paper = "De Sensi et al., arXiv 2401.09356",
};

static int count_rounds(const rh_call *call, int rank) {
    return 2 * rh_floor_log2(call->ranks) + 2;
}

/* Numbers the members so that those which meet in step k agree below bit k, and differ in it. Every distance
 * is a third modulo 2^(k + 1), so an odd member, less a third, falls in with the even ones that it can reach.
 */
static int label_of(int index, int size) {
    const uint32_t a_third = 0xAAAAAAAB;
    uint32_t even = (uint32_t)index - (index % 2 == 1 ? a_third : 0);
    return (int)(even / 2 & (uint32_t)(size / 2 - 1)) | index % 2 * size / 2;
}

static void swing(const rh_call *call, const rh_core_ranks *core, int step, bool reduces, rh_steps *steps) {
    rh_range sum = rh_output(0, rh_call_bytes(call));
    int other = rh_swing_peer(core->index, step, core->size);
    int peer = rh_core_rank(core, other);
    rh_range mine = rh_core_share(call, core, label_of(core->index, core->size), step + 1, sum);
    rh_range theirs = rh_core_share(call, core, label_of(other, core->size), step + 1, sum);
    rh_exchange(steps, peer, reduces ? theirs : mine, peer, reduces ? rh_slot(0, mine.bytes) : theirs);
    if (reduces)
        rh_reduce(steps, mine, rh_slot(0, mine.bytes), true);
}

static void make_round(const rh_call *call, int rank, int round, rh_steps *steps) {
    rh_core_ranks core = rh_core_of(call, rank, -1);
    int levels = rh_floor_log2(call->ranks);
    if (rh_core_opens_or_closes(call, rank, round, 2 * levels + 1, steps))
        return;
    swing(call, &core, round <= levels ? round - 1 : 2 * levels - round, round <= levels, steps);
}

const rh_algorithm rh_allreduce_swing = {
    .name = "swing",
    .about = &ABOUT,
    .collectives = RH_FOR(RH_ALLREDUCE),
    .works_in_place = true,
    .rounds = count_rounds,
    .round = make_round,
    .scratch_bytes = rh_one_vector,
    .needs_commutativity = true,
};
