#include "coll/catalogue.h"
#include "coll/peers.h"

static const rh_about ABOUT = {
    .idea = "A binomial broadcast run backwards, reducing on the way up. A tree that starts at another "
            "rank than 0 takes its operands out of order, so an operation that does not commute goes to "
            "rank 0, and from there to the root.",
    .cost = "L(a + nb + ng)",
    .accuracy = RH_EXACT_FOR_POWERS_OF_TWO,
    .paper = RH_THAKUR_2005,
};

static int count_rounds(const rh_call *call, int rank) {
    return rh_log_rounds(call, rank) + 1;
}

static void make_round(const rh_call *call, int rank, int round, rh_steps *steps) {
    rh_call tree = *call;
    tree.root = call->commutative ? call->root : 0;
    rh_range sum = rh_slot(0, rh_call_bytes(call));
    rh_range incoming = rh_slot(1, sum.bytes);
    if (round == 0)
        rh_copy(steps, sum, rh_input(0, sum.bytes));
    if (round == rh_log_rounds(call, rank)) {
        rh_deliver_to_root(call, rank, tree.root, sum, steps);
        return;
    }
    rh_edge edge = rh_binomial_edge(&tree, rank, 1 << round);
    if (edge.role == RH_CHILD)
        rh_blocking_send(steps, edge.peer, sum);
    if (edge.role == RH_PARENT) {
        rh_recv(steps, edge.peer, incoming);
        rh_reduce(steps, sum, incoming, false);
    }
}

const rh_algorithm rh_reduce_binomial = {
    .name = "binomial",
    .smpi_names = {"ompi_binomial"},
    .about = &ABOUT,
    .collectives = RH_FOR(RH_REDUCE),
    .works_in_place = true,
    .rounds = count_rounds,
    .scratch_bytes = rh_two_vectors,
    .round = make_round,
};
