#include "coll/catalogue.h"
#include "coll/peers.h"

static const rh_about ABOUT = {
    .idea = "The circulant reduce_scatter run backwards. Like Bruck's, but the distances are p / 2, p / "
            "4... rounded up, so no message has more than half of the blocks.",
    .cost = "La + fnb",
    .accuracy = RH_EXACT,
    .paper = RH_TRAFF_2024,
};

static void make_round(const rh_call *call, int rank, int round, rh_steps *steps) {
    int last = rh_log_rounds(call, rank) - 1;
    if (round == 0)
        rh_copy(steps, rh_rotated(call, rank, 0, 1), rh_whole_input(call, rank));
    int held = rh_circulant_skip(call->ranks, last - round + 1);
    int count = rh_circulant_skip(call->ranks, last - round) - held;
    if (count > 0)
        rh_exchange(steps, rh_ahead(call, rank, -held), rh_rotated(call, rank, 0, count),
                    rh_ahead(call, rank, held), rh_rotated(call, rank, held, count));
    if (round == last)
        rh_rotate_to_output(call, rank, steps);
}

const rh_algorithm rh_allgather_circulant = {
    .name = "circulant",
    .about = &ABOUT,
    .collectives = RH_ALLGATHERS,
    .works_in_place = true,
    .rounds = rh_log_rounds,
    .round = make_round,
    .scratch_bytes = rh_one_vector,
};
