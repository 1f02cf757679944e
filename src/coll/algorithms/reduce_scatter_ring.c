#include "coll/catalogue.h"
#include "coll/peers.h"

static const rh_about ABOUT = {
    .idea = "Each block starts at the rank after its owner and goes once round the ring, taking in each "
            "rank's part.",
    .cost = "(p - 1)a + fn(b + g)",
    .accuracy = RH_EXACT,
    .paper = RH_THAKUR_2005,
};

static void make_round(const rh_call *call, int rank, int round, rh_steps *steps) {
    rh_range sums = rh_slot(0, rh_call_total(call));
    if (round == 0)
        rh_copy(steps, sums, rh_whole_input(call, rank));
    int sent = rh_ahead(call, rank, -round - 1);
    int received = rh_ahead(call, sent, -1);
    rh_range sum = rh_blocks_in(RH_SCRATCH, &call->recv, received, received + 1);
    rh_range incoming = rh_scratch(sums.bytes, sum.bytes);
    if (call->ranks > 1) {
        rh_exchange(steps, rh_ahead(call, rank, 1), rh_blocks_in(RH_SCRATCH, &call->recv, sent, sent + 1),
                    rh_ahead(call, rank, -1), incoming);
        rh_reduce(steps, sum, incoming, true);
    }
    if (received == rank)
        rh_copy(steps, rh_whole_output(call, rank), sum);
}

const rh_algorithm rh_reduce_scatter_ring = {
    .name = "ring",
    .about = &ABOUT,
    .collectives = RH_FOR(RH_REDUCE_SCATTER),
    .works_in_place = true,
    .rounds = rh_a_round_per_peer,
    .round = make_round,
    .scratch_bytes = rh_two_vectors,
    .needs_commutativity = true,
    .smpi_names = {"ompi_ring"},
};
