/* Collectives on an inter-communicator. Its ranks are numbered through both groups, the second starting at
 * `split`. A call's blocks are by rank of the other group; those of a reduce_scatter, of the own group. */
#ifndef RH_COLL_BETWEEN_GROUPS_H
#define RH_COLL_BETWEEN_GROUPS_H

#include "coll/algorithm.h"

/* Between them they serve every collective that MPI defines there, whatever the rules. */
extern const rh_algorithm rh_inter_direct, rh_inter_leaders;

static inline bool rh_moves_blocks_across(rh_collective collective) {
    return (RH_FOR(collective) & rh_inter_direct.collectives) != 0;
}

typedef struct {
    int first, count;
} rh_span;

static inline rh_span rh_own_group(const rh_call *call, int rank) {
    return rank < call->split ? (rh_span){0, call->split} : (rh_span){call->split, call->ranks - call->split};
}

static inline rh_span rh_other_group(const rh_call *call, int rank) {
    return rh_own_group(call, rank < call->split ? call->split : 0);
}

/* The different blocks that a rank of a gather, scatter or all-to-all sends, and those that it receives. */
int rh_blocks_sent_across(const rh_call *call, int rank);
int rh_blocks_received_across(const rh_call *call, int rank);

/* The vector of the other collectives. */
uint64_t rh_vector_across(const rh_call *call, int rank);

#endif
