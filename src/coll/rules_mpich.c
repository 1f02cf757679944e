/* MPICH 4.0.2's generic selection. Its bounds of the form "at most" stand here as "below" plus one. */
#include "coll/catalogue.h"
#include "coll/rules.h"

static const rh_rule ROWS[] = {
    {&rh_barrier_dissemination, .conditions = RH_IF_NONBLOCKING},
    {&rh_barrier_two_level, .conditions = RH_IF_SHARED_HOSTS},
    {.algorithm = &rh_barrier_dissemination},

    {&rh_bcast_binomial, .ranks_below = 8},
    {&rh_bcast_binomial, .bytes_below = 12288 + 1},
    {&rh_bcast_scatter_doubling, .bytes_below = 524288 + 1},
    {.algorithm = &rh_bcast_scatter_ring},

    {&rh_reduce_binomial, .bytes_below = 2048 + 1},
    {&rh_reduce_binomial, .conditions = RH_IF_FEW_ELEMENTS},
    {.algorithm = &rh_reduce_rabenseifner},

    {&rh_allreduce_recursive_doubling, .bytes_below = 2048 + 1, .conditions = RH_IF_NONBLOCKING},
    {&rh_allreduce_recursive_doubling, .bytes_below = 8 + 1},
    {&rh_allreduce_recursive_doubling, .conditions = RH_IF_FEW_ELEMENTS},
    {.algorithm = &rh_allreduce_rabenseifner},

    {&rh_reduce_scatter_recursive_halving, .bytes_below = 524288},
    {.algorithm = &rh_reduce_scatter_pairwise},
    {.algorithm = &rh_reduce_scatter_recursive_doubling},

    {&rh_allgather_recursive_doubling, .bytes_below = 524288},
    {&rh_allgather_bruck, .bytes_below = 81920},
    {.algorithm = &rh_allgather_ring},

    {&rh_alltoall_pairwise, .conditions = RH_IF_IN_PLACE},
    {&rh_alltoall_scattered, .ranks_below = 8, .bytes_below = 32768 + 1},
    {&rh_alltoall_bruck, .bytes_below = 2048 + 1, .conditions = RH_IF_NONBLOCKING},
    {&rh_alltoall_bruck, .bytes_below = 256 + 1},
    {&rh_alltoall_scattered, .bytes_below = 32768 + 1},
    {&rh_alltoall_pairwise, .only = RH_FOR(RH_ALLTOALL)},
    {.algorithm = &rh_alltoall_scattered},

    {.algorithm = &rh_gather_binomial},
    {.algorithm = &rh_gather_flat},
    {.algorithm = &rh_scatter_binomial},
    {.algorithm = &rh_scatter_flat},

    {&rh_scan_two_level, .conditions = RH_IF_SHARED_HOSTS},
    {.algorithm = &rh_scan_recursive_doubling},

    {.algorithm = &rh_neighbor_flat},
};

const rh_rules rh_rules_mpich = {"mpich", ROWS, G_N_ELEMENTS(ROWS), .skips_empty_messages = true};
