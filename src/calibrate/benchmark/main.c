/* Runs on a real MPI, for `rehearse calibrate`. Rank 0 prints what is measured, and calibrate/own_results.c
 * reads it. */
#include "calibrate/benchmark/detours.h"
#include "calibrate/benchmark/locations.h"
#include "calibrate/benchmark/pair.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* In the order of rh_level. */
enum {
    CACHE,
    NUMA,
    SOCKET,
    NODE,
    NETWORK,
    LEVELS
};

enum {
    ALONE = -1,
    ROUNDS = 3,
    REDUCED_FLOATS = 16 * 1024,
    REDUCTIONS = 50,
};

static const double LEAST_COPY = 4 << 20, MOST_COPY = 128 << 20;

static int rank, size;

static int level_between(const location *a, const location *b) {
    if (a->host != b->host)
        return NETWORK;
    if (a->socket != b->socket)
        return NODE;
    if (a->numa_domain != b->numa_domain)
        return SOCKET;
    return a->cache != b->cache ? NUMA : CACHE;
}

/* Ranks that take no part sleep, so that they disturb neither caches nor cores. */
static void meet_asleep(void) {
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Ibarrier(MPI_COMM_WORLD, &request);
    for (int has_met = 0; MPI_Test(&request, &has_met, MPI_STATUS_IGNORE), !has_met;)
        nanosleep(&(struct timespec){0, 2000000}, NULL);
}

/* Pairs as many ranks of the first host as have a partner at this level. Those are all on one other host, if
 * the level is the network. Returns each rank's partner, for free(). */
static int *pair_up(const location *locations, int level) {
    int *partners = allocate((size_t)size * sizeof *partners);
    for (int i = 0; i < size; i++)
        partners[i] = ALONE;
    for (int first = 0; first < size; first++) {
        for (int second = first + 1; locations[first].host == 0 && partners[first] == ALONE && second < size;
             second++) {
            bool is_on_third_host =
                partners[0] != ALONE && locations[second].host != locations[partners[0]].host;
            if (partners[second] == ALONE && !is_on_third_host &&
                level_between(&locations[first], &locations[second]) == level) {
                partners[first] = second;
                partners[second] = first;
            }
        }
    }
    return partners;
}

/* With the pair's ranks in the order of their hosts, so that all streams of a network go one way. */
static void measure_busy(const location *locations, const int *partners) {
    int partner = partners[rank];
    MPI_Comm all = MPI_COMM_NULL;
    MPI_Comm_split(MPI_COMM_WORLD, partner != ALONE ? 0 : MPI_UNDEFINED, rank, &all);
    if (partner != ALONE) {
        MPI_Comm pair = MPI_COMM_NULL;
        MPI_Comm_split(all, rank < partner ? rank : partner, locations[rank].host, &pair);
        measure_busy_pairs(pair, all);
        MPI_Comm_free(&pair);
        MPI_Comm_free(&all);
    }
    meet_asleep();
}

static void measure_level(const location *locations, int level, bool has_room) {
    int *partners = pair_up(locations, level);
    int paired = 0;
    for (int i = 0; i < size; i++)
        paired += partners[i] != ALONE;
    if (partners[0] != ALONE) {
        if (rank == 0)
            printf("rehearse-level %d\n", level);
        MPI_Comm pair = MPI_COMM_NULL;
        MPI_Comm_split(MPI_COMM_WORLD, rank == 0 || rank == partners[0] ? 0 : MPI_UNDEFINED, rank, &pair);
        if (pair != MPI_COMM_NULL) {
            measure_lone_pair(pair);
            MPI_Comm_free(&pair);
        }
        meet_asleep();
        if (paired > 2 && has_room)
            measure_busy(locations, partners);
    }
    free(partners);
}

/* The bytes a second that `ranks` copy together, in buffers that overflow their caches. The best round
 * counts. */
static double measure_copying(MPI_Comm ranks, double cache_bytes) {
    int count = 0;
    MPI_Comm_size(ranks, &count);
    double wanted = 2 * cache_bytes / count;
    size_t bytes = (size_t)(wanted < LEAST_COPY ? LEAST_COPY : wanted > MOST_COPY ? MOST_COPY : wanted);
    char *halves = allocate(2 * bytes);
    memset(halves, 1, 2 * bytes);
    /* The compiler would drop a copy that nothing reads. */
    void *(*volatile copy)(void *, const void *, size_t) = memcpy;
    double best = 0;
    for (int round = 0; round < ROUNDS; round++) {
        MPI_Barrier(ranks);
        double start = MPI_Wtime();
        copy(halves + bytes, halves, bytes);
        double seconds = MPI_Wtime() - start;
        MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, ranks);
        best = round == 0 || seconds < best ? seconds : best;
    }
    free(halves);
    return best > 0 ? (double)bytes * count / best : 0;
}

static double measure_reducing(void) {
    static float terms[REDUCED_FLOATS];
    static float sums[REDUCED_FLOATS];
    double best = 0;
    for (int round = 0; round < ROUNDS; round++) {
        double start = MPI_Wtime();
        for (int i = 0; i < REDUCTIONS; i++)
            MPI_Reduce_local(terms, sums, REDUCED_FLOATS, MPI_FLOAT, MPI_SUM);
        double seconds = MPI_Wtime() - start;
        best = round == 0 || seconds < best ? seconds : best;
    }
    return best > 0 ? (double)REDUCTIONS * sizeof sums / best : 0;
}

static void measure_node(const location *locations, MPI_Comm neighbours, const node_shape *shape) {
    int on_host = 0;
    int loose = 0;
    for (int i = 0; i < size; i++) {
        on_host += locations[i].host == 0;
        loose += !locations[i].is_pinned;
    }
    double copying = rank == 0 ? measure_copying(MPI_COMM_SELF, shape->cache_bytes / shape->caches) : 0;
    double reducing = rank == 0 ? measure_reducing() : 0;
    meet_asleep();
    double together = locations[rank].host == 0 ? measure_copying(neighbours, shape->cache_bytes) : 0;
    if (rank == 0)
        printf("rehearse-node %d %d %d %d %.0f %d %d %.6e %.6e %.6e\n", shape->cores, shape->sockets,
               shape->numa_domains, shape->caches, shape->cache_bytes, on_host, loose, copying, reducing,
               together);
    meet_asleep();
    for (int level = 0; level < LEVELS; level++)
        measure_level(locations, level, loose == 0);
}

/* The other ranks wait in MPI, and so keep their cores as busy as a program would. */
static void measure_noise(double seconds) {
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0)
        rh_measure_detours(seconds, stdout, "rehearse-noise ");
    MPI_Barrier(MPI_COMM_WORLD);
}

/* The arguments are none, or the seconds for which to measure noise and then "only" or "too". */
int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (rank == 0)
        printf("rehearse-ranks %d\n", size);
    if (argc == 3)
        measure_noise(strtod(argv[1], NULL));
    if (size > 1 && (argc != 3 || strcmp(argv[2], "only") != 0)) {
        MPI_Comm neighbours = MPI_COMM_NULL;
        MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, rank, MPI_INFO_NULL, &neighbours);
        node_shape shape;
        location *locations = locate_ranks(neighbours, &shape);
        measure_node(locations, neighbours, &shape);
        free(locations);
        MPI_Comm_free(&neighbours);
    }
    if (rank == 0)
        puts("rehearse-end");
    return MPI_Finalize();
}
