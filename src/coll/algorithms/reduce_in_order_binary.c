#include "coll/catalogue.h"
#include "coll/spread.h"

static const rh_about ABOUT = {
    .idea = "A binary tree in which each subtree is a run of ranks, headed by its last. So the operands "
            "stay in order. The last rank hands the result to the root.",
    .cost = "L(a + 2n(b + g))",
};

static int count_rounds(const rh_call *call, int rank) {
    return 3;
}

static uint64_t scratch_bytes(const rh_call *call, int rank) {
    return 3 * rh_call_bytes(call);
}

/* A child is -1 where there is none. */
static rh_binary_node node_of(int rank, int ranks) {
    int parent = -1;
    for (int first = 0, end = ranks;;) {
        int middle = first + (end - first) / 2;
        if (rank == end - 1)
            return (rh_binary_node){parent,
                                    {middle < rank ? rank - 1 : -1, middle > first ? middle - 1 : -1}};
        parent = end - 1;
        first = rank < middle ? first : middle;
        end = rank < middle ? middle : end - 1;
    }
}

static void make_round(const rh_call *call, int rank, int round, rh_steps *steps) {
    rh_binary_node node = node_of(rank, call->ranks);
    rh_range sum = rh_slot(2, rh_call_bytes(call));
    if (round == 0)
        rh_copy(steps, sum, rh_whole_input(call, rank));
    for (int i = 0; round == 0 && i < 2; i++) {
        if (node.children[i] >= 0) {
            rh_recv(steps, node.children[i], rh_slot(i, sum.bytes));
            rh_reduce(steps, sum, rh_slot(i, sum.bytes), true);
        }
    }
    if (round == 1 && node.parent >= 0)
        rh_blocking_send(steps, node.parent, sum);
    if (round == 2)
        rh_deliver_to_root(call, rank, call->ranks - 1, sum, steps);
}

const rh_algorithm rh_reduce_in_order_binary = {
    .name = "in-order-binary",
    .about = &ABOUT,
    .collectives = RH_FOR(RH_REDUCE),
    .works_in_place = true,
    .rounds = count_rounds,
    .round = make_round,
    .scratch_bytes = scratch_bytes,
    .smpi_names = {"ompi_in_order_binary"},
};
