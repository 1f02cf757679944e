/* Turns a collective's arguments, as MPI takes them, into an action's sizes. Needs only the C library. */
#ifndef RH_ACTION_SHAPE_H
#define RH_ACTION_SHAPE_H

#include "action/action.h"

/* A rank's place in a communicator. */
typedef struct {
    int rank, size; /* in its own group */
    int peer_count;
    bool is_inter;
} rh_standing;

typedef struct {
    rh_standing standing;
    bool has_counts; /* a reduce_scatter that is not the block form */
    /* The bytes that a side's count and type give for one peer. It is asked only for arguments that MPI reads
     * on this rank. A call with one count has it on the receiving side. */
    uint64_t (*block_bytes)(const void *arguments, rh_list_name side, int peer);
    const void *arguments;
    uint64_t *room; /* for 2 * max(size, peer_count) sizes */
} rh_call_arguments;

/* Takes an action with its collective, its root and RH_IN_PLACE. Not for the neighbourhood collectives. */
void rh_shape_apply(const rh_call_arguments *shape, rh_action *action, rh_lists *lists);

#endif
