/* All that a collective algorithm needs, whether it is in the catalogue or a plug-in.
 *
 * An algorithm is a pure function from a call, a rank and a round to that round's steps. It moves no data
 * itself and keeps no state. rehearse/steps.h has the steps, and rehearse/call.h the call. */
#ifndef REHEARSE_COLL_H
#define REHEARSE_COLL_H

#include "rehearse/call.h"
#include "rehearse/steps.h"

/* Where a cost is the very time on the platform `ideal:`, given sizes that divide evenly. */
typedef enum {
    RH_ROUGH,
    RH_EXACT,
    RH_EXACT_FOR_POWERS_OF_TWO,
    RH_EXACT_FOR_POWERS_OF_RADIX,
} rh_accuracy;

/* A cost is for the first of the algorithm's collectives. It uses p for the ranks, L for ceil(log2 p), f for
 * (p - 1) / p, n for the bytes of the vector or of all the blocks, a for the latency, b for the time to send
 * a byte, g for the time to reduce one, s for the segments, k for the radix and K for ceil(log_k p). */
typedef struct {
    const char *idea, *cost;
    rh_accuracy accuracy;
    const char *paper; /* may be NULL */
} rh_about;

typedef struct rh_algorithm rh_algorithm;

/* Users set it as in --coll bcast=k-nomial:radix=4. */
typedef struct {
    const char *name, *meaning;
    int64_t preset, least;
    bool is_size;
    /* In the catalogue, a parameter may instead name the algorithm for a phase, whose call this makes. */
    rh_call (*phase)(const rh_call *call);
    rh_collective phase_collective;
    const rh_algorithm *phase_preset;
} rh_parameter;

enum {
    RH_MOST_PARAMETERS = 2
};

struct rh_algorithm {
    const char *name;      /* lower case, with hyphens */
    unsigned collectives;  /* a set of RH_FOR() */
    const rh_about *about; /* may be NULL in a plug-in */

    /* Rounds are numbered from 0. Ranks may differ in how many they have. */
    int (*rounds)(const rh_call *call, int rank);
    void (*round)(const rh_call *call, int rank, int round, rh_steps *steps);
    uint64_t (*scratch_bytes)(const rh_call *call, int rank); /* NULL for none */

    /* Preconditions. */
    bool needs_commutativity, needs_power_of_two, needs_consecutive_ranks;
    bool (*applies)(const rh_call *call); /* any other; may be NULL */
    const char *needs;                    /* that one in words, as in "an even number of ranks" */

    /* With MPI_IN_PLACE the input lies in the output. Unless this is set, it is first copied aside. */
    bool works_in_place;

    rh_parameter parameters[RH_MOST_PARAMETERS];
    const char *smpi_names[2]; /* as in --cfg=smpi/allreduce:rdb */
    const char *caveat;        /* told to the user whenever it runs */
    const void *detail;        /* for the catalogue's algorithms that share their functions */
};

/* Ends a plug-in's file. It takes the members of an rh_algorithm. */
#define RH_PLUGIN(...)                            \
    const rh_algorithm rh_plugin = {__VA_ARGS__}; \
    const size_t rh_plugin_layout = RH_PLUGIN_LAYOUT

/* A plug-in that was compiled against other headers is refused. */
#define RH_PLUGIN_LAYOUT (sizeof(rh_algorithm) << 16 | sizeof(rh_call) << 8 | sizeof(rh_steps))

/* The value of the algorithm's parameter number `index`. */
int64_t rh_parameter_of(const rh_call *call, int index);

/* Common values of `rounds`: 1, ceil(log2 p) and p - 1, but at least 1. */
int rh_one_round(const rh_call *call, int rank);
int rh_log_rounds(const rh_call *call, int rank);
int rh_a_round_per_peer(const rh_call *call, int rank);

/* Common values of `scratch_bytes`. Here the vector of a block collective is all its blocks. */
uint64_t rh_one_vector(const rh_call *call, int rank);
uint64_t rh_two_vectors(const rh_call *call, int rank);

/* The vector cut into `count` pieces of whole elements, the longer ones first. */
rh_blocks rh_pieces(const rh_call *call, int count);

static inline bool rh_is_power_of_two(int number) {
    return (number & (number - 1)) == 0;
}

static inline int rh_floor_log2(int number) {
    return 31 - __builtin_clz((unsigned)number | 1);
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

/* Slot `index` of a scratch buffer cut into slots of `bytes`. */
static inline rh_range rh_slot(int index, uint64_t bytes) {
    return rh_scratch((uint64_t)index * bytes, bytes);
}

/* Blocks `first` up to `end` of a buffer. */
static inline rh_range rh_blocks_in(rh_buffer buffer, const rh_blocks *blocks, int first, int end) {
    return (rh_range){buffer, rh_block_offset(blocks, first), rh_blocks_bytes(blocks, first, end)};
}

/* The block of the input that is meant for `peer`, and that of the output which comes from it. */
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
