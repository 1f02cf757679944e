#include "coll/catalogue.h"
#include "coll/peers.h"

static const rh_about ABOUT = {
    .idea = "Rabenseifner's as published, and as in Open MPI. Off powers of two, the ranks that pair up "
            "first swap halves and share the reducing.",
    .cost = "2La + fn(2b + g)",
    .accuracy = RH_EXACT_FOR_POWERS_OF_TWO,
    .paper = RH_RABENSEIFNER_2004,
};

static int count_rounds(const rh_call *call, int rank) {
    return 2 * rh_floor_log2(call->ranks) + 3;
}

/* What a member is left with after so many halvings. The upper half takes an odd element. */
static rh_range share(const rh_call *call, int index, int halvings) {
    rh_range part = rh_output(0, rh_call_bytes(call));
    for (int halving = 0; halving < halvings; halving++) {
        uint64_t lower = part.bytes / call->element_bytes / 2 * call->element_bytes;
        part =
            (index >> halving & 1) == 0 ? rh_part(part, 0, lower) : rh_part(part, lower, part.bytes - lower);
    }
    return part;
}

static void halve(const rh_call *call, int index, int halving, int peer, rh_steps *steps) {
    rh_range kept = share(call, index, halving + 1);
    rh_exchange(steps, peer, share(call, index ^ 1 << halving, halving + 1), peer, rh_slot(0, kept.bytes));
    rh_reduce(steps, kept, rh_slot(0, kept.bytes), (index >> halving & 1) != 0);
}

/* The even rank of a pair stays. */
static void work_in_pair(const rh_call *call, int rank, int round, rh_steps *steps) {
    bool stays = rank % 2 == 0;
    rh_extra_round(steps, round < 2 ? RH_PAIRING_UP : RH_HANDING_BACK);
    if (round == 0)
        halve(call, rank, 0, rank ^ 1, steps);
    else if (round == 1)
        rh_send_or_recv(steps, !stays, rank ^ 1, share(call, 1, 1));
    else
        rh_send_or_recv(steps, stays, rank ^ 1, share(call, 0, 0));
}

static void make_round(const rh_call *call, int rank, int round, rh_steps *steps) {
    int levels = rh_floor_log2(call->ranks);
    rh_core_ranks core = rh_core_of(call, rank, -1);
    if (round == 0)
        rh_copy(steps, share(call, 0, 0), rh_whole_input(call, rank));
    if (round < 2 || round == 2 * levels + 2) {
        if (core.partner >= 0)
            work_in_pair(call, rank, round, steps);
        return;
    }
    if (core.partner >= 0 && rank % 2 == 1)
        return;
    int index = rh_core_index(&core, rank);
    int halving = MIN(round - 2, 2 * levels + 1 - round);
    int other = index ^ 1 << halving;
    int peer = rh_core_first_rank(&core, other);
    if (round < levels + 2)
        halve(call, index, halving, peer, steps);
    else
        rh_exchange(steps, peer, share(call, index, halving + 1), peer, share(call, other, halving + 1));
}

const rh_algorithm rh_allreduce_rabenseifner_halves = {
    .name = "rabenseifner-halves",
    .about = &ABOUT,
    .collectives = RH_FOR(RH_ALLREDUCE),
    .works_in_place = true,
    .rounds = count_rounds,
    .round = make_round,
    .scratch_bytes = rh_one_vector,
};
