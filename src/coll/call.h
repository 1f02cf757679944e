/* The shape of one collective call: all that an algorithm may know. */
#ifndef RH_COLL_CALL_H
#define RH_COLL_CALL_H

#include "action/action.h"
#include "coll/layout.h"

/* One block for each rank, laid end to end. */
typedef struct {
    uint64_t each;
    const uint64_t *offsets; /* where sizes differ: one per rank, and then the total */
} rh_blocks;

typedef struct {
    rh_collective collective;
    int ranks, root;
    /* As in the action: gatherv, scatterv and alltoallv have both, the others only `recv`. */
    rh_blocks send, recv;
    uint64_t element_bytes;
    bool commutative, nonblocking;
    const rh_layout *layout;
    bool in_place;
    int split;                     /* 0, or as coll/between_groups.h describes */
    rh_list destinations, sources; /* of a neighbourhood collective, whose blocks follow these lists */
} rh_call;

/* The root of a rank that stands by while another of its group is the root. */
enum {
    RH_NO_ROOT = -1
};

static inline uint64_t rh_block_offset(const rh_blocks *blocks, int rank) {
    return blocks->offsets != NULL ? blocks->offsets[rank] : blocks->each * (uint64_t)rank;
}

/* The bytes of blocks `first` up to, and without, `end`. */
static inline uint64_t rh_blocks_bytes(const rh_blocks *blocks, int first, int end) {
    return rh_block_offset(blocks, end) - rh_block_offset(blocks, first);
}

static inline uint64_t rh_block_bytes(const rh_blocks *blocks, int rank) {
    return rh_blocks_bytes(blocks, rank, rank + 1);
}

/* The vector of a broadcast, reduction or scan; the block of a regular gather, scatter or all-to-all. */
static inline uint64_t rh_call_bytes(const rh_call *call) {
    return call->recv.each;
}

/* All the blocks of an allgather or a reduce_scatter. */
static inline uint64_t rh_call_total(const rh_call *call) {
    return rh_block_offset(&call->recv, call->ranks);
}

static inline const rh_blocks *rh_sent_blocks(const rh_call *call) {
    return rh_collective_has_private_sizes(call->collective) ? &call->send : &call->recv;
}

/* A broadcast has no input: the root's data lies in its output. */
uint64_t rh_call_input_bytes(const rh_call *call, int rank);
uint64_t rh_call_output_bytes(const rh_call *call, int rank);

#endif
