/* The shape of one collective call: all that an algorithm may know. */
#ifndef REHEARSE_CALL_H
#define REHEARSE_CALL_H

#include "rehearse/collective.h"

/* Which ranks share a host. Hosts are numbered in the order of their lowest ranks. */
typedef struct {
    int hosts;
    bool consecutive;  /* each host's ranks are a run of numbers */
    int *host_of;      /* by rank */
    int *position_of;  /* by rank: its place among its host's ranks */
    int *leaders;      /* by host: its lowest rank */
    int *members;      /* the ranks, host after host */
    int *first_member; /* by host, and one past the last: an index into `members` */
} rh_layout;

static inline int rh_layout_ranks_on(const rh_layout *layout, int host) {
    return layout->first_member[host + 1] - layout->first_member[host];
}

static inline const int *rh_layout_members_of(const rh_layout *layout, int host) {
    return layout->members + layout->first_member[host];
}

/* One block for each rank, laid end to end. */
typedef struct {
    uint64_t each;
    const uint64_t *offsets; /* where sizes differ: one per rank, and then the total */
    int longer;              /* without offsets: so many of the first blocks have `excess` more bytes */
    uint32_t excess;
} rh_blocks;

typedef struct {
    rh_collective collective;
    int ranks, root;
    /* gatherv, scatterv, alltoallv and the neighbourhood collectives have both; the others only `recv`. */
    rh_blocks send, recv;
    uint64_t element_bytes;
    const rh_layout *layout;
    bool commutative, nonblocking, in_place;
    bool is_block_form;             /* MPI_Reduce_scatter_block */
    bool has_derived_type;          /* of a reduction */
    int split;                      /* 0, except on an inter-communicator, for which no plug-in is asked */
    rh_list destinations, sources;  /* of a neighbourhood collective, whose blocks follow these lists */
    const struct rh_choice *choice; /* for rh_parameter_of */
} rh_call;

/* The root of a rank that stands by while another of its group is the root. */
enum {
    RH_NO_ROOT = -1
};

static inline uint64_t rh_block_offset(const rh_blocks *blocks, int rank) {
    if (blocks->offsets != NULL)
        return blocks->offsets[rank];
    return blocks->each * (uint64_t)rank +
           (uint64_t)(rank < blocks->longer ? rank : blocks->longer) * blocks->excess;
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

/* Whether the data is one vector, as opposed to a block for each rank. */
static inline bool rh_collective_has_vector(rh_collective collective) {
    return collective <= RH_EXSCAN && collective != RH_REDUCE_SCATTER;
}

/* A broadcast has no input: the root's data lies in its output. */
uint64_t rh_call_input_bytes(const rh_call *call, int rank);
uint64_t rh_call_output_bytes(const rh_call *call, int rank);

#endif
