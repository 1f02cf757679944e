#include "coll/catalogue.h"
#include "coll/peers.h"

static const rh_about ABOUT = {
    .idea = "The vector is cut into p pieces. Each goes once round the ring to be reduced, and once more "
            "to be shared. No algorithm sends fewer bytes, and each rank talks only to its neighbours.",
    .cost = "2(p - 1)a + fn(2b + g)",
    .accuracy = RH_EXACT,
    .paper = "Patarasuk and Yuan, 2009",
};

static int count_rounds(const rh_call *call, int rank) {
    return MAX(1, 2 * (call->ranks - 1));
}

static void make_round(const rh_call *call, int rank, int round, rh_steps *steps) {
    if (round == 0)
        rh_copy(steps, rh_whole_output(call, rank), rh_whole_input(call, rank));
    if (call->ranks == 1)
        return;
    rh_blocks pieces = rh_pieces(call, call->ranks);
    int sent = rh_ahead(call, rank, -(round % call->ranks));
    int received = rh_ahead(call, sent, -1);
    rh_range sum = rh_blocks_in(RH_OUTPUT, &pieces, received, received + 1);
    bool reduces = round < call->ranks - 1;
    rh_exchange(steps, rh_ahead(call, rank, 1), rh_blocks_in(RH_OUTPUT, &pieces, sent, sent + 1),
                rh_ahead(call, rank, -1), reduces ? rh_slot(0, sum.bytes) : sum);
    if (reduces)
        rh_reduce(steps, sum, rh_slot(0, sum.bytes), true);
}

const rh_algorithm rh_allreduce_ring = {
    .name = "ring",
    .about = &ABOUT,
    .collectives = RH_FOR(RH_ALLREDUCE),
    .works_in_place = true,
    .rounds = count_rounds,
    .round = make_round,
    .scratch_bytes = rh_one_vector,
    .needs_commutativity = true,
    .smpi_names = {"lr"},
};
