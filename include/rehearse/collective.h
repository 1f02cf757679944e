/* MPI's collectives. Packed traces store these numbers, so new members go at the end. */
#ifndef REHEARSE_COLLECTIVE_H
#define REHEARSE_COLLECTIVE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Each v form follows its regular form. The w forms, and reduce_scatter_block, differ only in their sizes. */
typedef enum {
    RH_BARRIER,
    RH_BCAST,
    RH_REDUCE,
    RH_ALLREDUCE,
    RH_REDUCE_SCATTER,
    RH_SCAN,
    RH_EXSCAN,
    RH_GATHER,
    RH_GATHERV,
    RH_SCATTER,
    RH_SCATTERV,
    RH_ALLGATHER,
    RH_ALLGATHERV,
    RH_ALLTOALL,
    RH_ALLTOALLV,
    RH_NEIGHBOR_ALLGATHER,
    RH_NEIGHBOR_ALLTOALL,
    RH_COLLECTIVE_COUNT
} rh_collective;

/* Sets of collectives. */
#define RH_FOR(collective) (1U << (collective))
#define RH_GATHERS (RH_FOR(RH_GATHER) | RH_FOR(RH_GATHERV))
#define RH_SCATTERS (RH_FOR(RH_SCATTER) | RH_FOR(RH_SCATTERV))
#define RH_ALLGATHERS (RH_FOR(RH_ALLGATHER) | RH_FOR(RH_ALLGATHERV))
#define RH_ALLTOALLS (RH_FOR(RH_ALLTOALL) | RH_FOR(RH_ALLTOALLV))
#define RH_SCANS (RH_FOR(RH_SCAN) | RH_FOR(RH_EXSCAN))

typedef struct {
    const uint64_t *values;
    size_t count;
} rh_list;

static inline bool rh_collective_is_in(rh_collective collective, unsigned set) {
    return (RH_FOR(collective) & set) != 0;
}

static inline bool rh_collective_reduces(rh_collective collective) {
    return collective >= RH_REDUCE && collective <= RH_EXSCAN;
}

static inline bool rh_collective_is_neighborly(rh_collective collective) {
    return collective == RH_NEIGHBOR_ALLGATHER || collective == RH_NEIGHBOR_ALLTOALL;
}

const char *rh_collective_name(rh_collective collective);
bool rh_collective_has_root(rh_collective collective);

/* Whether a rank knows only the sizes of its own messages, so that the ranks' calls differ. */
bool rh_collective_has_private_sizes(rh_collective collective);

#endif
