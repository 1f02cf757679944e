/* Every algorithm. To add one, write its file in algorithms/ and name it here and in Makefile.am. */
#ifndef RH_COLL_CATALOGUE_H
#define RH_COLL_CATALOGUE_H

#include "coll/algorithm.h"

#define RH_CATALOGUE(ENTRY)                      \
    ENTRY(rh_allgather_bruck)                    \
    ENTRY(rh_allgather_circulant)                \
    ENTRY(rh_allgather_flat)                     \
    ENTRY(rh_allgather_gather_then_bcast)        \
    ENTRY(rh_allgather_neighbor_exchange)        \
    ENTRY(rh_allgather_pat)                      \
    ENTRY(rh_allgather_recursive_doubling)       \
    ENTRY(rh_allgather_ring)                     \
    ENTRY(rh_allgather_sparbit)                  \
    ENTRY(rh_allreduce_bine)                     \
    ENTRY(rh_allreduce_circulant)                \
    ENTRY(rh_allreduce_double_binary_tree)       \
    ENTRY(rh_allreduce_flat)                     \
    ENTRY(rh_allreduce_rabenseifner)             \
    ENTRY(rh_allreduce_rabenseifner_halves)      \
    ENTRY(rh_allreduce_recursive_doubling)       \
    ENTRY(rh_allreduce_recursive_multiplying)    \
    ENTRY(rh_allreduce_reduce_then_bcast)        \
    ENTRY(rh_allreduce_ring)                     \
    ENTRY(rh_allreduce_swing)                    \
    ENTRY(rh_allreduce_two_level)                \
    ENTRY(rh_alltoall_bruck)                     \
    ENTRY(rh_alltoall_flat)                      \
    ENTRY(rh_alltoall_pairwise)                  \
    ENTRY(rh_alltoall_scattered)                 \
    ENTRY(rh_barrier_central)                    \
    ENTRY(rh_barrier_dissemination)              \
    ENTRY(rh_barrier_double_ring)                \
    ENTRY(rh_barrier_flat)                       \
    ENTRY(rh_barrier_recursive_doubling)         \
    ENTRY(rh_barrier_tree)                       \
    ENTRY(rh_barrier_two_level)                  \
    ENTRY(rh_bcast_binary)                       \
    ENTRY(rh_bcast_bine)                         \
    ENTRY(rh_bcast_binomial)                     \
    ENTRY(rh_bcast_binomial_doubling)            \
    ENTRY(rh_bcast_chain)                        \
    ENTRY(rh_bcast_circulant)                    \
    ENTRY(rh_bcast_double_binary_tree)           \
    ENTRY(rh_bcast_flat)                         \
    ENTRY(rh_bcast_k_nomial)                     \
    ENTRY(rh_bcast_scatter_doubling)             \
    ENTRY(rh_bcast_scatter_ring)                 \
    ENTRY(rh_bcast_split_binary)                 \
    ENTRY(rh_bcast_two_level)                    \
    ENTRY(rh_gather_binomial)                    \
    ENTRY(rh_gather_flat)                        \
    ENTRY(rh_gather_handshake)                   \
    ENTRY(rh_gather_linear)                      \
    ENTRY(rh_neighbor_flat)                      \
    ENTRY(rh_reduce_binary)                      \
    ENTRY(rh_reduce_bine)                        \
    ENTRY(rh_reduce_binomial)                    \
    ENTRY(rh_reduce_chain)                       \
    ENTRY(rh_reduce_circulant)                   \
    ENTRY(rh_reduce_double_binary_tree)          \
    ENTRY(rh_reduce_flat)                        \
    ENTRY(rh_reduce_in_order_binary)             \
    ENTRY(rh_reduce_k_nomial)                    \
    ENTRY(rh_reduce_linear)                      \
    ENTRY(rh_reduce_rabenseifner)                \
    ENTRY(rh_reduce_scatter_butterfly)           \
    ENTRY(rh_reduce_scatter_butterfly_permuted)  \
    ENTRY(rh_reduce_scatter_circulant)           \
    ENTRY(rh_reduce_scatter_flat)                \
    ENTRY(rh_reduce_scatter_pairwise)            \
    ENTRY(rh_reduce_scatter_pat)                 \
    ENTRY(rh_reduce_scatter_recursive_doubling)  \
    ENTRY(rh_reduce_scatter_recursive_halving)   \
    ENTRY(rh_reduce_scatter_reduce_then_scatter) \
    ENTRY(rh_reduce_scatter_ring)                \
    ENTRY(rh_reduce_two_level)                   \
    ENTRY(rh_scan_chain)                         \
    ENTRY(rh_scan_flat)                          \
    ENTRY(rh_scan_recursive_doubling)            \
    ENTRY(rh_scan_shift)                         \
    ENTRY(rh_scan_tree)                          \
    ENTRY(rh_scan_two_level)                     \
    ENTRY(rh_scatter_binomial)                   \
    ENTRY(rh_scatter_flat)                       \
    ENTRY(rh_scatter_linear)

#define RH_DECLARE_ALGORITHM(algorithm) extern const rh_algorithm algorithm;
RH_CATALOGUE(RH_DECLARE_ALGORITHM)

/* Papers that several algorithms come from. */
#define RH_BINE_2025 "De Sensi et al., Bine trees, arXiv 2508.17311"
#define RH_BRUCK_1997                                                                                \
    "Bruck et al., Efficient algorithms for all-to-all communications in multiport message-passing " \
    "systems, 1997"
#define RH_PJESIVAC_2007 "Pješivac-Grbović et al., Performance analysis of MPI collective operations, 2007"
#define RH_RABENSEIFNER_2004 "Rabenseifner, Optimization of collective reduction operations, 2004"
#define RH_SANDERS_2009 "Sanders, Speck and Träff, 2009"
#define RH_THAKUR_2005 \
    "Thakur, Rabenseifner and Gropp, Optimization of collective communication operations in MPICH, 2005"
#define RH_TRAFF_2024 \
    "Träff, Optimal, non-pipelined reduce-scatter and allreduce algorithms, arXiv 2410.14234"

/* Ours, then the plug-ins, then NULL. */
const rh_algorithm *const *rh_catalogue(void);

/* Refuses a plug-in that lacks something, or whose name is taken. */
bool rh_catalogue_add(const rh_algorithm *algorithm, rh_place place, GError **error);
bool rh_is_plugin(const rh_algorithm *algorithm);

/* By our name or by SMPI's. An unknown name is refused with the list of those that the collective has. */
const rh_algorithm *rh_catalogue_find(rh_collective collective, const char *name, rh_place place,
                                      GError **error);

/* Also takes MPI's names. An unknown one is refused with the list. */
bool rh_collective_parse(const char *name, rh_place place, rh_collective *collective, GError **error);

#endif
