#include "coll/spread.h"

#include "base/limits.h"

static const rh_spreading_tree *spread_of(const rh_call *call) {
    return call->choice->algorithm->detail;
}

void rh_spread_send(rh_spreading *spreading, int position, rh_range piece) {
    int peer = rh_rank_at(spreading->call, position);
    if (!spreading->is_reversed) {
        rh_send(spreading->steps, peer, piece);
        return;
    }
    rh_range incoming = rh_scratch(spreading->incoming, piece.bytes);
    spreading->incoming += piece.bytes;
    rh_recv(spreading->steps, peer, incoming);
    rh_reduce(spreading->steps, rh_part(spreading->sums, piece.offset, piece.bytes), incoming, false);
}

void rh_spread_receive(rh_spreading *spreading, int position, rh_range piece) {
    int peer = rh_rank_at(spreading->call, position);
    if (spreading->is_reversed)
        rh_send(spreading->steps, peer, rh_part(spreading->sums, piece.offset, piece.bytes));
    else
        rh_recv(spreading->steps, peer, piece);
}

int rh_spread_rounds(const rh_call *call, int rank) {
    return spread_of(call)->rounds(call);
}

void rh_spread_down(const rh_call *call, int rank, int round, rh_steps *steps) {
    spread_of(call)->edges(&(rh_spreading){.call = call, .steps = steps}, rh_position(call, rank), round);
}

void rh_spread_up(const rh_call *call, int rank, int round, rh_steps *steps) {
    uint64_t bytes = rh_call_bytes(call);
    rh_spreading spreading = {call, steps, true, rank == call->root ? rh_output(0, bytes) : rh_slot(0, bytes),
                              bytes};
    if (round == 0)
        rh_copy(steps, spreading.sums, rh_input(0, bytes));
    spread_of(call)->edges(&spreading, rh_position(call, rank), rh_spread_rounds(call, rank) - 1 - round);
}

uint64_t rh_spread_scratch(const rh_call *call, int rank) {
    const rh_spreading_tree *spread = spread_of(call);
    return rh_times(rh_call_bytes(call),
                    1 + (spread->most_children != NULL ? spread->most_children(call) : 2));
}

int rh_segments(const rh_call *call) {
    uint64_t bytes = rh_call_bytes(call);
    uint64_t segment = (uint64_t)rh_parameter_of(call, 1);
    uint64_t wanted = segment > 0 ? (bytes + segment - 1) / segment : (uint64_t)rh_parameter_of(call, 0);
    uint64_t most = MIN(bytes / call->element_bytes, RH_MAX_RANKS);
    return (int)MAX(1, MIN(wanted, most));
}

rh_range rh_segment(const rh_call *call, rh_range whole, int index) {
    return rh_piece_of(call, whole, rh_segments(call), index);
}

rh_range rh_half(const rh_call *call, int index) {
    return rh_piece_of(call, rh_output(0, rh_call_bytes(call)), 2, index);
}

void rh_pipeline_round(rh_spreading *spreading, int parent, const int children[2], rh_range whole,
                       int round) {
    const rh_call *call = spreading->call;
    if (parent >= 0 && round < rh_segments(call))
        rh_spread_receive(spreading, parent, rh_segment(call, whole, round));
    for (int i = 0; i < 2 && round > 0; i++) {
        if (children[i] < call->ranks)
            rh_spread_send(spreading, children[i], rh_segment(call, whole, round - 1));
    }
}

rh_binary_node rh_binary_node_at(int position) {
    int width = 1 << rh_floor_log2(position + 1);
    int parent = position - width / 2 < width - 1 ? position - width / 2 : position - width;
    return (rh_binary_node){position > 0 ? parent : -1, {position + width, position + 2 * width}};
}
