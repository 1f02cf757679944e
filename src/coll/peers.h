/* Peer arithmetic that several algorithms share. */
#ifndef RH_COLL_PEERS_H
#define RH_COLL_PEERS_H

#include "coll/algorithm.h"

static inline int64_t rh_power(int64_t base, int exponent) {
    int64_t power = 1;
    for (int i = 0; i < exponent; i++)
        power *= base;
    return power;
}

static inline int rh_ceil_log(int number, int64_t base) {
    int exponent = 0;
    for (int64_t power = 1; power < number; power *= base)
        exponent++;
    return exponent;
}

/* The lowest `bits` bits of a number, in reverse order. */
static inline int rh_mirrored(int number, int bits) {
    int mirror = 0;
    for (int bit = 0; bit < bits; bit++)
        mirror = mirror << 1 | (number >> bit & 1);
    return mirror;
}

/* One end of an exchange, for a round in which some ranks send and others receive. The send blocks. */
static inline void rh_send_or_recv(rh_steps *steps, bool sends, int peer, rh_range data) {
    if (sends)
        rh_blocking_send(steps, peer, data);
    else
        rh_recv(steps, peer, data);
}

/* The same for a rank with many peers, whose sends go out together. */
static inline void rh_recv_or_post_send(rh_steps *steps, bool receives, int peer, rh_range data) {
    if (receives)
        rh_recv(steps, peer, data);
    else
        rh_send(steps, peer, data);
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

/* Of a range that is cut as rh_pieces cuts the vector. */
rh_range rh_piece_of(const rh_call *call, rh_range whole, int count, int index);

/* The bytes of a broadcast, cut into one piece for each position. The last pieces may be short or empty. */
rh_range rh_scattered_pieces(const rh_call *call, int first, int count);

/* A round of their scatter down the binomial tree. */
void rh_scatter_pieces(const rh_call *call, int rank, int round, rh_steps *steps);

/* Algorithms for powers of two take any rank count by pairing up the first ranks: one of each pair hands its
 * data to the other and sits out. The ranks that are left are the core, in their old order. */
typedef struct {
    int size, pairs;
    int keep;    /* a rank that must stay in the core; in other pairs the odd rank stays */
    int index;   /* of this rank in the core, or -1 if it sits out */
    int partner; /* or -1 */
} rh_core_ranks;

#define RH_PAIRING_UP "the ranks are not a power of two, so some pair up, and one of each pair sits out"
#define RH_HANDING_BACK "the ranks that sat out get their result"

rh_core_ranks rh_core_of(const rh_call *call, int rank, int keep);
int rh_core_rank(const rh_core_ranks *core, int index);
int rh_core_index(const rh_core_ranks *core, int rank);

/* The first rank that core member `index` stands for. */
static inline int rh_core_first_rank(const rh_core_ranks *core, int index) {
    return index + MIN(index, core->pairs);
}

/* In scratch, the blocks of the ranks that an aligned run of `count` core members stands for. */
static inline rh_range rh_core_blocks(const rh_call *call, const rh_core_ranks *core, int member, int count) {
    int first = member & -count;
    return rh_blocks_in(RH_SCRATCH, &call->recv, rh_core_first_rank(core, first),
                        rh_core_first_rank(core, first + count));
}

/* The opening round: copies the input to `work`, then reduces each pair's data into the rank that stays. */
void rh_core_pair_up(const rh_core_ranks *core, int rank, rh_range work, rh_range incoming, rh_steps *steps);

/* The first and the last round of an allreduce in the output. True if the rank has nothing else to do in
 * `round`. */
bool rh_core_opens_or_closes(const rh_call *call, int rank, int round, int last, rh_steps *steps);

/* The part of `vector` that core member `index` is left with after `halvings` rounds of rh_core_halve. */
rh_range rh_core_share(const rh_call *call, const rh_core_ranks *core, int index, int halvings,
                       rh_range vector);

/* Swaps half of the rank's share with the member 2^halving away, and reduces the half that it keeps. */
void rh_core_halve(const rh_call *call, const rh_core_ranks *core, int halving, rh_range work,
                   rh_range incoming, rh_steps *steps);

/* Moves the finished sum from the rank `top` to the root's output. */
void rh_deliver_to_root(const rh_call *call, int rank, int top, rh_range sum, rh_steps *steps);

/* Reduces `count` vectors that lie end to end from `vectors`, in order, into `result`. */
void rh_reduce_in_order(rh_steps *steps, rh_range result, rh_range vectors, int count);

/* Between blocks in rank order and the scratch buffer, where they start with block `first` and go round. */
void rh_rotate_from_input(const rh_call *call, int first, rh_steps *steps);
void rh_rotate_to_output(const rh_call *call, int first, rh_steps *steps);

/* The bytes of `count` blocks from block `first`, going round. */
uint64_t rh_bytes_around(const rh_call *call, int first, int count);

/* Some blocks of a scratch buffer that starts with the rank's own, counted from there. */
rh_range rh_rotated(const rh_call *call, int rank, int skipped, int count);

/* Recursive doubling on any number of ranks: groups of 2^level take one stage to swap, and then `level` to
 * relay where the other group is short. */
typedef struct {
    int level, stage;
} rh_relay_stage;

rh_relay_stage rh_relayed_stage(int round);

static inline int rh_relayed_rounds(const rh_call *call) {
    return rh_ceil_log2(call->ranks) * (rh_ceil_log2(call->ranks) + 1) / 2;
}

/* In each run of 2 * distance positions, the first `served` have the data. */
void rh_relay(const rh_call *call, int position, int served, int distance, rh_range data, rh_steps *steps);

/* The distances of a circulant graph: the ranks, halved so many times and rounded up. */
int rh_circulant_skip(int ranks, int halvings);

/* The peer of Swing and Bine butterflies among `size` members, a power of two. */
int rh_swing_peer(int index, int step, int size);

/* A scan's sum up to and with this rank. An exscan keeps it in the second slot of scratch. */
static inline rh_range rh_scan_running_sum(const rh_call *call) {
    return call->collective == RH_SCAN ? rh_output(0, rh_call_bytes(call)) : rh_slot(1, rh_call_bytes(call));
}

/* Takes the sum of the next lower ranks into the running sum and the result. */
void rh_scan_absorb(const rh_call *call, bool is_first, rh_range incoming, rh_steps *steps);

#endif
