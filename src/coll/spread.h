/* A spread says which piece of a broadcast goes along which edge in which round, so that every position gets
 * every piece once. Run backwards, the same edges reduce. An algorithm names its spread as its `detail`. */
#ifndef RH_COLL_SPREAD_H
#define RH_COLL_SPREAD_H

#include "coll/peers.h"

typedef struct {
    const rh_call *call;
    rh_steps *steps;
    bool is_reversed;
    rh_range sums;     /* of a reduction */
    uint64_t incoming; /* where in scratch the next message that it takes goes */
} rh_spreading;

typedef struct {
    int (*rounds)(const rh_call *call);
    void (*edges)(rh_spreading *spreading, int position, int round);
    int (*most_children)(const rh_call *call); /* in one round; NULL for 2 */
} rh_spreading_tree;

extern const rh_spreading_tree rh_binary_spread, rh_bine_spread, rh_binomial_doubling_spread, rh_chain_spread,
    rh_circulant_spread, rh_double_binary_tree_spread, rh_k_nomial_spread, rh_nccl_ring_spread,
    rh_split_binary_spread;

/* `piece` is a range of the broadcast's output. */
void rh_spread_send(rh_spreading *spreading, int position, rh_range piece);
void rh_spread_receive(rh_spreading *spreading, int position, rh_range piece);

static inline void rh_spread_send_or_receive(rh_spreading *spreading, bool sends, int position,
                                             rh_range piece) {
    if (sends)
        rh_spread_send(spreading, position, piece);
    else
        rh_spread_receive(spreading, position, piece);
}

/* The functions of an rh_algorithm that is a spread: down for a broadcast, and up for a reduction. */
int rh_spread_rounds(const rh_call *call, int rank);
void rh_spread_down(const rh_call *call, int rank, int round, rh_steps *steps);
void rh_spread_up(const rh_call *call, int rank, int round, rh_steps *steps);
uint64_t rh_spread_scratch(const rh_call *call, int rank);

#define RH_SEGMENT_PARAMETERS                                                              \
    {                                                                                      \
        {"segments", "how many the data is cut into", .preset = 8, .least = 1}, {          \
            "segment", "if not 0, the bytes of one, in place of segments", .is_size = true \
        }                                                                                  \
    }

/* For an algorithm with those parameters. There are no more segments than elements. */
int rh_segments(const rh_call *call);
rh_range rh_segment(const rh_call *call, rh_range whole, int index);
rh_range rh_half(const rh_call *call, int index);

/* Takes segment `round` from the parent, unless that is -1, and sends the one before to the children that are
 * among the positions. */
void rh_pipeline_round(rh_spreading *spreading, int parent, const int children[2], rh_range whole, int round);

typedef struct {
    int parent, children[2];
} rh_binary_node;

/* Level by level: position 0 has 1 and 2, then 1 has 3 and 5, and 2 has 4 and 6. */
rh_binary_node rh_binary_node_at(int position);

#endif
