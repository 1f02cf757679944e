/* Where each rank runs, and the shape of its node, as hwloc sees them. */
#ifndef RH_CALIBRATE_BENCHMARK_LOCATIONS_H
#define RH_CALIBRATE_BENCHMARK_LOCATIONS_H

#include <mpi.h>
#include <stddef.h>

/* All ints, so that ranks can pass it on. */
typedef struct {
    int host; /* the first of the ranks that share its memory */
    int socket, numa_domain, cache, core;
    int is_pinned;
} location;

typedef struct {
    int cores, sockets, numa_domains, caches;
    double cache_bytes; /* of the last level, in the whole node */
} node_shape;

/* Collective. A rank that may run on several cores is pinned to one of them, as far from the others as can
 * be. `neighbours` are the ranks that share this one's memory. Returns every rank's location, for free(). */
location *locate_ranks(MPI_Comm neighbours, node_shape *shape);

/* Ends the job if there is no memory. For free(). */
void *allocate(size_t bytes);

#endif
