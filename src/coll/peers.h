/* Peer arithmetic that several algorithms share. */
#ifndef RH_COLL_PEERS_H
#define RH_COLL_PEERS_H

#include "coll/algorithm.h"

static inline bool rh_is_power_of_two(int number) {
    return (number & (number - 1)) == 0;
}

static inline int rh_floor_log2(int number) {
    return (int)g_bit_storage((gulong)number) - 1;
}

static inline int rh_ceil_log2(int number) {
    return rh_floor_log2(number) + !rh_is_power_of_two(number);
}

/* The rank `distance` places round the ring, for a distance of at most one turn either way. */
static inline int rh_ahead(const rh_call *call, int rank, int distance) {
    int peer = rank + distance;
    if (peer < 0)
        return peer + call->ranks;
    return peer >= call->ranks ? peer - call->ranks : peer;
}

/* Trees and rings number the ranks from the root. */
static inline int rh_position(const rh_call *call, int rank) {
    return rh_ahead(call, rank, -call->root);
}

static inline int rh_rank_at(const rh_call *call, int position) {
    return rh_ahead(call, position, call->root);
}

/* One edge of the binomial tree: the child heads the `size` positions from `first`. */
typedef struct {
    enum {
        RH_NO_EDGE,
        RH_PARENT,
        RH_CHILD,
    } role;
    int peer, first, size;
} rh_edge;

/* The edge, if any, that joins `rank` to a rank `distance` positions away; `distance` is a power of two. */
rh_edge rh_binomial_edge(const rh_call *call, int rank, int distance);

/* The rank's edge in a round of a sweep from the root to the leaves. */
rh_edge rh_binomial_edge_down(const rh_call *call, int rank, int round);
int rh_binomial_subtree_size(const rh_call *call, int rank);

/* Room for a block from each rank of the subtree. */
uint64_t rh_binomial_subtree_bytes(const rh_call *call, int rank);

/* Algorithms for powers of two take any rank count by pairing up the first ranks: one of each pair hands its
 * data to the other and sits out. The ranks that are left are the core, in their old order. */
typedef struct {
    int size, pairs;
    int keep;    /* a rank that must stay in the core; in other pairs the odd rank stays */
    int index;   /* of this rank in the core, or -1 if it sits out */
    int partner; /* or -1 */
} rh_core;

rh_core rh_core_of(const rh_call *call, int rank, int keep);
int rh_core_rank(const rh_core *core, int index);
int rh_core_index(const rh_core *core, int rank);

/* The first rank that core member `index` stands for. */
static inline int rh_core_first_rank(const rh_core *core, int index) {
    return index + MIN(index, core->pairs);
}

/* The opening round: copies the input to `work`, then reduces each pair's data into the rank that stays. */
void rh_core_pair_up(const rh_core *core, int rank, rh_range work, rh_range incoming, rh_steps *steps);

/* The closing round of an allreduce: the rank that stayed returns the result. */
void rh_core_hand_back(const rh_core *core, rh_range result, rh_steps *steps);

/* The part of `vector` that core member `index` is left with after `halvings` rounds of rh_core_halve. */
rh_range rh_core_share(const rh_call *call, const rh_core *core, int index, int halvings, rh_range vector);

/* Swaps half of the rank's share with the member 2^halving away, and reduces the half that it keeps. */
void rh_core_halve(const rh_call *call, const rh_core *core, int halving, rh_range work, rh_range incoming,
                   rh_steps *steps);

/* Reduces `count` vectors that lie end to end from `vectors`, in order, into `result`. */
void rh_reduce_in_order(rh_steps *steps, rh_range result, rh_range vectors, int count);

/* Between blocks in rank order and the scratch buffer, where they start with block `first` and go round. */
void rh_rotate_from_input(const rh_call *call, int first, rh_steps *steps);
void rh_rotate_to_output(const rh_call *call, int first, rh_steps *steps);

/* Slot `index` of a scratch buffer cut into slots of `bytes`. */
static inline rh_range rh_slot(int index, uint64_t bytes) {
    return rh_scratch((uint64_t)index * bytes, bytes);
}

/* Blocks `first` up to `end` of a buffer. */
static inline rh_range rh_blocks_in(rh_buffer buffer, const rh_blocks *blocks, int first, int end) {
    return (rh_range){buffer, rh_block_offset(blocks, first), rh_blocks_bytes(blocks, first, end)};
}

static inline rh_range rh_block_for(const rh_call *call, int peer) {
    return rh_blocks_in(RH_INPUT, rh_sent_blocks(call), peer, peer + 1);
}

static inline rh_range rh_block_from(const rh_call *call, int peer) {
    return rh_blocks_in(RH_OUTPUT, &call->recv, peer, peer + 1);
}

static inline rh_range rh_whole_input(const rh_call *call, int rank) {
    return rh_input(0, rh_call_input_bytes(call, rank));
}

static inline rh_range rh_whole_output(const rh_call *call, int rank) {
    return rh_output(0, rh_call_output_bytes(call, rank));
}

#endif
