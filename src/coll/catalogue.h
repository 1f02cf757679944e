/* Every algorithm. To add one, write its file in algorithms/ and name it here and in Makefile.am. */
#ifndef RH_COLL_CATALOGUE_H
#define RH_COLL_CATALOGUE_H

#include "coll/algorithm.h"

#define RH_CATALOGUE(ENTRY)                      \
    ENTRY(rh_allgather_bruck)                    \
    ENTRY(rh_allgather_flat)                     \
    ENTRY(rh_allgather_recursive_doubling)       \
    ENTRY(rh_allgather_ring)                     \
    ENTRY(rh_allreduce_flat)                     \
    ENTRY(rh_allreduce_rabenseifner)             \
    ENTRY(rh_allreduce_recursive_doubling)       \
    ENTRY(rh_allreduce_reduce_then_bcast)        \
    ENTRY(rh_alltoall_bruck)                     \
    ENTRY(rh_alltoall_flat)                      \
    ENTRY(rh_alltoall_pairwise)                  \
    ENTRY(rh_alltoall_scattered)                 \
    ENTRY(rh_barrier_central)                    \
    ENTRY(rh_barrier_dissemination)              \
    ENTRY(rh_barrier_flat)                       \
    ENTRY(rh_barrier_two_level)                  \
    ENTRY(rh_bcast_binomial)                     \
    ENTRY(rh_bcast_flat)                         \
    ENTRY(rh_bcast_scatter_doubling)             \
    ENTRY(rh_bcast_scatter_ring)                 \
    ENTRY(rh_gather_binomial)                    \
    ENTRY(rh_gather_flat)                        \
    ENTRY(rh_neighbor_flat)                      \
    ENTRY(rh_reduce_binomial)                    \
    ENTRY(rh_reduce_flat)                        \
    ENTRY(rh_reduce_rabenseifner)                \
    ENTRY(rh_reduce_scatter_flat)                \
    ENTRY(rh_reduce_scatter_pairwise)            \
    ENTRY(rh_reduce_scatter_recursive_doubling)  \
    ENTRY(rh_reduce_scatter_recursive_halving)   \
    ENTRY(rh_reduce_scatter_reduce_then_scatter) \
    ENTRY(rh_scan_flat)                          \
    ENTRY(rh_scan_recursive_doubling)            \
    ENTRY(rh_scan_two_level)                     \
    ENTRY(rh_scatter_binomial)                   \
    ENTRY(rh_scatter_flat)

#define RH_DECLARE_ALGORITHM(algorithm) extern const rh_algorithm algorithm;
RH_CATALOGUE(RH_DECLARE_ALGORITHM)

/* Ends with NULL. */
extern const rh_algorithm *const rh_catalogue[];

/* By our name or by SMPI's. An unknown name is refused with the list of those that the collective has. */
const rh_algorithm *rh_catalogue_find(rh_collective collective, const char *name, rh_place place,
                                      GError **error);

#endif
