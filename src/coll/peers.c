#include "coll/peers.h"

rh_edge rh_binomial_edge(const rh_call *call, int rank, int distance) {
    int position = rh_position(call, rank);
    int child = position | distance;
    if ((position & (distance - 1)) != 0 || child >= call->ranks)
        return (rh_edge){.role = RH_NO_EDGE};
    return (rh_edge){
        .role = position == child ? RH_CHILD : RH_PARENT,
        .peer = rh_rank_at(call, position ^ distance),
        .first = child,
        .size = MIN(distance, call->ranks - child),
    };
}

rh_edge rh_binomial_edge_down(const rh_call *call, int rank, int round) {
    return rh_binomial_edge(call, rank, 1 << (rh_log_rounds(call, rank) - 1 - round));
}

int rh_binomial_subtree_size(const rh_call *call, int rank) {
    int position = rh_position(call, rank);
    return position == 0 ? call->ranks : MIN(position & -position, call->ranks - position);
}

uint64_t rh_binomial_subtree_bytes(const rh_call *call, int rank) {
    return rh_times(rh_call_bytes(call), rh_binomial_subtree_size(call, rank));
}

int rh_core_index(const rh_core *core, int rank) {
    return rank < 2 * core->pairs ? rank / 2 : rank - core->pairs;
}

int rh_core_rank(const rh_core *core, int index) {
    if (index >= core->pairs)
        return index + core->pairs;
    return core->keep == 2 * index ? core->keep : 2 * index + 1;
}

rh_core rh_core_of(const rh_call *call, int rank, int keep) {
    rh_core core = {.size = 1 << rh_floor_log2(call->ranks), .keep = keep};
    core.pairs = call->ranks - core.size;
    core.partner = rank < 2 * core.pairs ? rank ^ 1 : -1;
    int index = rh_core_index(&core, rank);
    core.index = rh_core_rank(&core, index) == rank ? index : -1;
    return core;
}

void rh_core_pair_up(const rh_core *core, int rank, rh_range work, rh_range incoming, rh_steps *steps) {
    if (core->index < 0) {
        rh_blocking_send(steps, core->partner, rh_input(0, work.bytes));
        return;
    }
    rh_copy(steps, work, rh_input(0, work.bytes));
    if (core->partner >= 0) {
        rh_recv(steps, core->partner, incoming);
        rh_reduce(steps, work, incoming, core->partner < rank);
    }
}

void rh_core_hand_back(const rh_core *core, rh_range result, rh_steps *steps) {
    if (core->index < 0)
        rh_recv(steps, core->partner, result);
    else if (core->partner >= 0)
        rh_blocking_send(steps, core->partner, result);
}

/* The vector is cut into one piece per core member; the first pieces take the elements that are left over. */
static uint64_t piece_offset(const rh_call *call, const rh_core *core, int piece) {
    uint64_t elements = rh_call_bytes(call) / call->element_bytes;
    uint64_t pieces = (uint64_t)core->size;
    return ((uint64_t)piece * (elements / pieces) + MIN((uint64_t)piece, elements % pieces)) *
           call->element_bytes;
}

rh_range rh_core_share(const rh_call *call, const rh_core *core, int index, int halvings, rh_range vector) {
    int first = 0;
    int pieces = core->size;
    for (int halving = 0; halving < halvings; halving++) {
        pieces /= 2;
        first += (index >> halving & 1) * pieces;
    }
    uint64_t offset = piece_offset(call, core, first);
    return rh_part(vector, offset, piece_offset(call, core, first + pieces) - offset);
}

void rh_core_halve(const rh_call *call, const rh_core *core, int halving, rh_range work, rh_range incoming,
                   rh_steps *steps) {
    int other = core->index ^ 1 << halving;
    int peer = rh_core_rank(core, other);
    rh_range kept = rh_core_share(call, core, core->index, halving + 1, work);
    rh_range received = rh_part(incoming, 0, kept.bytes);
    rh_exchange(steps, peer, rh_core_share(call, core, other, halving + 1, work), peer, received);
    rh_reduce(steps, kept, received, other < core->index);
}

void rh_reduce_in_order(rh_steps *steps, rh_range result, rh_range vectors, int count) {
    rh_copy(steps, result, rh_part(vectors, 0, result.bytes));
    for (int i = 1; i < count; i++)
        rh_reduce(steps, result, rh_part(vectors, (uint64_t)i * result.bytes, result.bytes), false);
}

void rh_rotate_from_input(const rh_call *call, int first, rh_steps *steps) {
    rh_range upper = rh_blocks_in(RH_INPUT, &call->recv, first, call->ranks);
    rh_copy(steps, rh_scratch(0, upper.bytes), upper);
    rh_copy(steps, rh_scratch(upper.bytes, upper.offset), rh_input(0, upper.offset));
}

void rh_rotate_to_output(const rh_call *call, int first, rh_steps *steps) {
    rh_range upper = rh_blocks_in(RH_OUTPUT, &call->recv, first, call->ranks);
    rh_copy(steps, upper, rh_scratch(0, upper.bytes));
    rh_copy(steps, rh_output(0, upper.offset), rh_scratch(upper.bytes, upper.offset));
}
