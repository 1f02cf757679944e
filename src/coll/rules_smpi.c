/* What smpirun 3.32 runs when no algorithm or selector is named. */
#include "coll/catalogue.h"
#include "coll/rules.h"

#define ALLTOALL(name, ranks, bytes) \
    { &rh_alltoall_##name, .only = RH_FOR(RH_ALLTOALL), .ranks_below = (ranks), .bytes_below = (bytes) }

static const rh_rule ROWS[] = {
    {&rh_barrier_flat, .conditions = RH_IF_NONBLOCKING},
    {&rh_bcast_flat, .conditions = RH_IF_NONBLOCKING},
    {&rh_allreduce_flat, .conditions = RH_IF_NONBLOCKING},
    {&rh_reduce_scatter_flat, .conditions = RH_IF_NONBLOCKING},
    {&rh_alltoall_flat, .conditions = RH_IF_NONBLOCKING},

    {.algorithm = &rh_barrier_central},
    {.algorithm = &rh_bcast_binomial},
    {.algorithm = &rh_reduce_flat},
    {.algorithm = &rh_allreduce_reduce_then_bcast},
    {.algorithm = &rh_gather_flat},
    {.algorithm = &rh_scatter_flat},
    {.algorithm = &rh_allgather_flat},
    {.algorithm = &rh_scan_flat},
    {.algorithm = &rh_neighbor_flat},

    {&rh_reduce_scatter_reduce_then_scatter, .conditions = RH_IF_EQUAL_BLOCKS},
    {&rh_reduce_scatter_recursive_doubling, .elements_below = 524288 + 1},
    {.algorithm = &rh_reduce_scatter_pairwise},
    {.algorithm = &rh_reduce_scatter_recursive_doubling},

    /* On two ranks, pairwise and flat differ only in whether the send or the receive is posted first. */
    ALLTOALL(pairwise, 3, 2),
    ALLTOALL(flat, 3, 4),
    ALLTOALL(pairwise, 3, 16),
    ALLTOALL(flat, 3, 64),
    ALLTOALL(pairwise, 3, 256),
    ALLTOALL(flat, 3, 4096),
    ALLTOALL(pairwise, 3, 32768),
    ALLTOALL(flat, 3, 1048576),
    ALLTOALL(pairwise, 3, 0),
    ALLTOALL(flat, 8, 524288),
    ALLTOALL(pairwise, 8, 1048576),
    ALLTOALL(flat, 16, 0),
    ALLTOALL(flat, 32, 4),
    ALLTOALL(bruck, 64, 512),
    ALLTOALL(flat, 64, 0),
    ALLTOALL(bruck, 512, 1024),
    ALLTOALL(flat, 256, 262144),
    ALLTOALL(flat, 512, 32768),
    ALLTOALL(pairwise, 512, 0),
    ALLTOALL(bruck, 2048, 512),
    ALLTOALL(flat, 1024, 262144),
    ALLTOALL(pairwise, 1024, 0),
    ALLTOALL(flat, 2048, 0),
    ALLTOALL(bruck, 4096, 1024),
    ALLTOALL(flat, 4096, 0),
    ALLTOALL(bruck, 0, 2048),
    {.algorithm = &rh_alltoall_flat},
};

const rh_rules rh_rules_smpi = {"smpi", ROWS, G_N_ELEMENTS(ROWS), .skips_empty_messages = false};
