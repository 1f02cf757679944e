/* Every collective on MPI_COMM_WORLD: blocking, non-blocking, and in place. All three move the same data.
 * An argument that MPI ignores on a rank is given as null there. */
#include "cases.h"

enum {
    ROOT = 1,
    ROOM = 64,
    SUM_OF_RANKS = 6
};

static int is_blocking = 1, is_in_place;
static int out[ROOM], in[ROOM];
static MPI_Request request;

/* In the v forms, rank r has r + 1 ints. */
static const int counts[RANKS] = {1, 2, 3, 4}, starts[RANKS] = {0, 1, 3, 6};

#define CALL(blocking, nonblocking, ...)        \
    (is_blocking ? blocking(__VA_ARGS__, WORLD) \
                 : (nonblocking(__VA_ARGS__, WORLD, &request), MPI_Wait(&request, MPI_STATUS_IGNORE)))

typedef struct {
    void *buffer;
    int count;
    MPI_Datatype type;
} data;

static const data in_place_data = {MPI_IN_PLACE, 0, MPI_DATATYPE_NULL};

/* This rank's `count` ints from `first` upwards: in `out`, or else at `offset` of `in`. */
static data input(int may_be_in_place, int count, int first, int offset) {
    memset(in, 0, sizeof in);
    int stays = is_in_place && may_be_in_place;
    fill(stays ? in + offset : out, count, first);
    return stays ? in_place_data : (data){out, count, MPI_INT};
}

static void keep_left(void *left, void *right, int *count, MPI_Datatype *type) { /* NOLINT: MPI's signature */
    memcpy(right, left, (size_t)*count * sizeof(int));
}

static void reductions(void) {
    CALL(MPI_Reduce, MPI_Ireduce, input(rank == ROOT, 3, rank, 0).buffer, rank == ROOT ? in : NULL, 3,
         MPI_INT, MPI_MAX, ROOT);
    CHECK(rank != ROOT || is_filled(in, 3, RANKS - 1));
    MPI_Op leftmost;
    MPI_Op_create(keep_left, 0, &leftmost);
    CALL(MPI_Allreduce, MPI_Iallreduce, input(1, 5, rank, 0).buffer, in, 5, MPI_INT, leftmost);
    MPI_Op_free(&leftmost);
    CHECK(is_filled(in, 5, 0));
    CALL(MPI_Reduce_scatter_block, MPI_Ireduce_scatter_block, input(1, 8, rank, 0).buffer, in, 2, MPI_INT,
         MPI_MIN);
    CHECK(is_filled(in, 2, 2 * rank));
    CALL(MPI_Reduce_scatter, MPI_Ireduce_scatter, input(1, 10, rank, 0).buffer, in, counts, MPI_INT, MPI_SUM);
    CHECK(in[0] == SUM_OF_RANKS + RANKS * starts[rank]);
    CALL(MPI_Scan, MPI_Iscan, input(1, 6, rank, 0).buffer, in, 6, MPI_INT, MPI_SUM);
    CHECK(in[0] == rank * (rank + 1) / 2);
    CALL(MPI_Exscan, MPI_Iexscan, input(1, 7, rank, 0).buffer, in, 7, MPI_INT, MPI_MAX);
    CHECK(rank == 0 || is_filled(in, 7, rank - 1));
}

static void gathers(void) {
    int is_root = rank == ROOT;
    MPI_Datatype root_type = is_root ? MPI_INT : MPI_DATATYPE_NULL;
    data own = input(is_root, 2, 2 * rank, 2 * rank);
    CALL(MPI_Gather, MPI_Igather, own.buffer, own.count, own.type, in, 2 * is_root, root_type, ROOT);
    CHECK(!is_root || is_filled(in, 8, 0));
    own = input(is_root, counts[rank], starts[rank], starts[rank]);
    CALL(MPI_Gatherv, MPI_Igatherv, own.buffer, own.count, own.type, in, is_root ? counts : NULL,
         is_root ? starts : NULL, root_type, ROOT);
    CHECK(!is_root || is_filled(in, 10, 0));
    own = input(1, 3, 3 * rank, 3 * rank);
    CALL(MPI_Allgather, MPI_Iallgather, own.buffer, own.count, own.type, in, 3, MPI_INT);
    CHECK(is_filled(in, 12, 0));
    own = input(1, counts[rank], starts[rank], starts[rank]);
    CALL(MPI_Allgatherv, MPI_Iallgatherv, own.buffer, own.count, own.type, in, counts, starts, MPI_INT);
    CHECK(is_filled(in, 10, 0));
}

static void scatters(void) {
    int is_root = rank == ROOT, stays = is_root && is_in_place;
    MPI_Datatype root_type = is_root ? MPI_INT : MPI_DATATYPE_NULL;
    fill(out, ROOM, 100);
    data own = stays ? in_place_data : (data){in, 4, MPI_INT};
    CALL(MPI_Scatter, MPI_Iscatter, out, 4 * is_root, root_type, own.buffer, own.count, own.type, ROOT);
    CHECK(stays || is_filled(in, 4, 100 + 4 * rank));
    own = stays ? in_place_data : (data){in, counts[rank], MPI_INT};
    CALL(MPI_Scatterv, MPI_Iscatterv, out, is_root ? counts : NULL, is_root ? starts : NULL, root_type,
         own.buffer, own.count, own.type, ROOT);
    CHECK(stays || is_filled(in, counts[rank], 100 + starts[rank]));
}

/* In the v form ranks r and s swap r + s + 1 ints. In the w form they swap an int, or a pair if r + s is odd.
 */
static void all_to_alls(void) {
    data own = input(1, 8, 100 * rank, 0);
    CALL(MPI_Alltoall, MPI_Ialltoall, own.buffer, own.count / RANKS, own.type, in, 2, MPI_INT);
    CHECK(is_filled(&in[2L * next], 2, 100 * next + 2 * rank));
    int sizes[RANKS], at[RANKS], bytes_at[RANKS], ones[RANKS];
    MPI_Datatype types[RANKS];
    for (int peer = 0; peer < RANKS; peer++) {
        sizes[peer] = rank + peer + 1;
        at[peer] = 8 * peer;
        bytes_at[peer] = at[peer] * (int)sizeof(int);
        ones[peer] = 1;
        types[peer] = (rank + peer) % 2 == 1 ? MPI_2INT : MPI_INT;
    }
    own = input(1, 32, 100 * rank, 0);
    CALL(MPI_Alltoallv, MPI_Ialltoallv, own.buffer, is_in_place ? NULL : sizes, is_in_place ? NULL : at,
         own.type, in, sizes, at, MPI_INT);
    CHECK(is_filled(in + at[next], sizes[next], 100 * next + at[rank]));
    own = input(1, 32, 100 * rank, 0);
    CALL(MPI_Alltoallw, MPI_Ialltoallw, own.buffer, is_in_place ? NULL : ones, is_in_place ? NULL : bytes_at,
         is_in_place ? NULL : types, in, ones, bytes_at, types);
    CHECK(is_filled(in + at[next], 2, 100 * next + at[rank]));
}

static void blocking(void) {
    fill(in, 9, rank);
    CALL(MPI_Bcast, MPI_Ibcast, in, 9, MPI_INT, ROOT);
    CHECK(is_filled(in, 9, ROOT));
    reductions();
    gathers();
    scatters();
    all_to_alls();
}

static void nonblocking(void) {
    is_blocking = 0;
    blocking();
}

static void in_place(void) {
    is_in_place = 1;
    blocking();
}

/* Three are open at once, across a message, and end in reverse order. */
static void overlapping(void) {
    MPI_Request requests[3];
    double sum = rank;
    int token = rank;
    fill(in, 9, rank);
    MPI_Ibarrier(WORLD, &requests[0]);
    MPI_Ibcast(in, 9, MPI_INT, ROOT, WORLD, &requests[1]);
    MPI_Iallreduce(MPI_IN_PLACE, &sum, 1, MPI_DOUBLE, MPI_SUM, WORLD, &requests[2]);
    MPI_Sendrecv_replace(&token, 1, MPI_INT, next, 0, previous, 0, WORLD, MPI_STATUS_IGNORE);
    for (int i = 2; i >= 0; i--)
        MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
    CHECK(token == previous && sum == SUM_OF_RANKS && is_filled(in, 9, ROOT));
}

/* What MPI 4 added: persistent collectives, and counts of type MPI_Count. */
static void version_4(void) {
#if MPI_VERSION >= 4
    MPI_Allreduce_init(out, in, 5, MPI_INT, MPI_MAX, WORLD, MPI_INFO_NULL, &request);
    for (int round = 0; round < 3; round++) {
        fill(out, 5, round * rank);
        MPI_Start(&request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        CHECK(is_filled(in, 5, round * (RANKS - 1)));
    }
    MPI_Request_free(&request);
    fill(in, 9, rank);
    MPI_Bcast_c(in, 9, MPI_INT, ROOT, WORLD);
    CHECK(is_filled(in, 9, ROOT));
    fill(out, 2, rank);
    MPI_Isend_c(out, 2, MPI_INT, next, 0, WORLD, &request);
    MPI_Recv_c(in, 2, MPI_INT, previous, 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    CHECK(is_filled(in, 2, previous));
#else
    CHECK(MPI_VERSION >= 4);
#endif
}

int main(int argc, char **argv) {
    const named_case cases[] = {CASE(blocking), CASE(nonblocking), CASE(in_place), CASE(overlapping),
                                CASE(version_4)};
    MPI_Init(&argc, &argv);
    return run_case(cases, LENGTH(cases), argv[1]);
}
