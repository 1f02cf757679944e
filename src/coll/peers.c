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

rh_range rh_scattered_pieces(const rh_call *call, int first, int count) {
    uint64_t bytes = rh_call_bytes(call);
    uint64_t piece = (bytes + (uint64_t)call->ranks - 1) / (uint64_t)call->ranks;
    uint64_t start = MIN(bytes, piece * (uint64_t)first);
    return rh_output(start, MIN(bytes - start, piece * (uint64_t)count));
}

rh_range rh_piece_of(const rh_call *call, rh_range whole, int count, int index) {
    rh_blocks pieces =
        rh_pieces(&(rh_call){.recv.each = whole.bytes, .element_bytes = call->element_bytes}, count);
    return rh_part(whole, rh_block_offset(&pieces, index), rh_block_bytes(&pieces, index));
}

void rh_scatter_pieces(const rh_call *call, int rank, int round, rh_steps *steps) {
    rh_edge edge = rh_binomial_edge_down(call, rank, round);
    if (edge.role != RH_NO_EDGE)
        rh_send_or_recv(steps, edge.role == RH_PARENT, edge.peer,
                        rh_scattered_pieces(call, edge.first, edge.size));
}

int rh_core_index(const rh_core_ranks *core, int rank) {
    return rank < 2 * core->pairs ? rank / 2 : rank - core->pairs;
}

int rh_core_rank(const rh_core_ranks *core, int index) {
    if (index >= core->pairs)
        return index + core->pairs;
    return core->keep == 2 * index ? core->keep : 2 * index + 1;
}

rh_core_ranks rh_core_of(const rh_call *call, int rank, int keep) {
    rh_core_ranks core = {.size = 1 << rh_floor_log2(call->ranks), .keep = keep};
    core.pairs = call->ranks - core.size;
    core.partner = rank < 2 * core.pairs ? rank ^ 1 : -1;
    int index = rh_core_index(&core, rank);
    core.index = rh_core_rank(&core, index) == rank ? index : -1;
    return core;
}

void rh_core_pair_up(const rh_core_ranks *core, int rank, rh_range work, rh_range incoming, rh_steps *steps) {
    if (core->index < 0) {
        rh_extra_round(steps, RH_PAIRING_UP);
        rh_blocking_send(steps, core->partner, rh_input(0, work.bytes));
        return;
    }
    rh_copy(steps, work, rh_input(0, work.bytes));
    if (core->partner >= 0) {
        rh_recv(steps, core->partner, incoming);
        rh_reduce(steps, work, incoming, core->partner < rank);
    }
}

bool rh_core_opens_or_closes(const rh_call *call, int rank, int round, int last, rh_steps *steps) {
    rh_core_ranks core = rh_core_of(call, rank, -1);
    rh_range sum = rh_output(0, rh_call_bytes(call));
    if (round == 0) {
        rh_core_pair_up(&core, rank, sum, rh_slot(0, sum.bytes), steps);
    } else if (round == last && core.partner >= 0) {
        rh_extra_round(steps, RH_HANDING_BACK);
        rh_send_or_recv(steps, core.index >= 0, core.partner, sum);
    }
    return round == 0 || round == last || core.index < 0;
}

rh_range rh_core_share(const rh_call *call, const rh_core_ranks *core, int index, int halvings,
                       rh_range vector) {
    int first = 0;
    int pieces = core->size;
    for (int halving = 0; halving < halvings; halving++) {
        pieces /= 2;
        first += (index >> halving & 1) * pieces;
    }
    rh_blocks cut = rh_pieces(call, core->size);
    return rh_part(vector, rh_block_offset(&cut, first), rh_blocks_bytes(&cut, first, first + pieces));
}

void rh_core_halve(const rh_call *call, const rh_core_ranks *core, int halving, rh_range work,
                   rh_range incoming, rh_steps *steps) {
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

uint64_t rh_bytes_around(const rh_call *call, int first, int count) {
    int past_the_end = MAX(0, first + count - call->ranks);
    return rh_blocks_bytes(&call->recv, first, first + count - past_the_end) +
           rh_blocks_bytes(&call->recv, 0, past_the_end);
}

rh_range rh_rotated(const rh_call *call, int rank, int skipped, int count) {
    return rh_scratch(rh_bytes_around(call, rank, skipped),
                      rh_bytes_around(call, rh_ahead(call, rank, skipped), count));
}

void rh_relay(const rh_call *call, int position, int served, int distance, rh_range data, rh_steps *steps) {
    int mine = position & (2 * distance - 1);
    int theirs = mine ^ distance;
    if (mine < served && theirs >= served) {
        rh_extra_round(steps,
                       "the last group is short, so the ranks that had a peer in it relay what they got");
        rh_blocking_send(steps, rh_rank_at(call, position ^ distance), data);
    }
    if (mine >= served && theirs < served)
        rh_recv(steps, rh_rank_at(call, position ^ distance), data);
}

rh_relay_stage rh_relayed_stage(int round) {
    int level = 0;
    for (; round > level; level++)
        round -= level + 1;
    return (rh_relay_stage){level, round};
}

int rh_circulant_skip(int ranks, int halvings) {
    return ((ranks - 1) >> halvings) + 1;
}

/* 1, -1, 3, -5, 11...: the sums of the powers of -2. */
int rh_swing_peer(int index, int step, int size) {
    int64_t distance = (1 + (step % 2 == 0 ? 1 : -1) * (INT64_C(2) << step)) / 3;
    return (int)((index % 2 == 0 ? index + distance : index - distance) & (size - 1));
}

void rh_scan_absorb(const rh_call *call, bool is_first, rh_range incoming, rh_steps *steps) {
    rh_range result = rh_output(0, incoming.bytes);
    if (is_first && call->collective == RH_EXSCAN)
        rh_copy(steps, result, incoming);
    else
        rh_reduce(steps, result, incoming, true);
    if (call->collective == RH_EXSCAN)
        rh_reduce(steps, rh_scan_running_sum(call), incoming, true);
}

void rh_deliver_to_root(const rh_call *call, int rank, int top, rh_range sum, rh_steps *steps) {
    rh_range result = rh_output(0, sum.bytes);
    if (rank == top && rank == call->root)
        rh_copy(steps, result, sum);
    else if (rank == top)
        rh_blocking_send(steps, call->root, sum);
    else if (rank == call->root)
        rh_recv(steps, top, result);
}
