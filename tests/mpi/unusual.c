/* Valid programs that a recorder could harm, or pass over. Some cases need more than MPI 3.1. */
#include "cases.h"

#include <signal.h>
#include <sys/resource.h>

#ifdef OPEN_MPI
#include <mpi-ext.h>
#if OMPI_MAJOR_VERSION < 5
#define MPI_Allreduce_init MPIX_Allreduce_init
#endif
#endif

static void persistent_collective(void) {
#if MPI_VERSION >= 4 || defined OPEN_MPI
    MPI_Request request;
    int sum = 0;
    MPI_Allreduce_init(&rank, &sum, 1, MPI_INT, MPI_SUM, WORLD, MPI_INFO_NULL, &request);
    MPI_Start(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Request_free(&request);
    CHECK(sum == 6);
#endif
}

static void add_pairs(void *in, void *sums, int *count, MPI_Datatype *type) { /* NOLINT: MPI's signature */
    for (int i = 0; i < 2 * *count; i++)
        ((double *)sums)[i] += ((double *)in)[i];
}

static void large_count_type(void) {
    MPI_Datatype pair;
#if MPI_VERSION >= 4
    MPI_Type_contiguous_c(2, MPI_DOUBLE, &pair);
#else
    MPI_Type_contiguous(2, MPI_DOUBLE, &pair);
#endif
    MPI_Type_commit(&pair);
    MPI_Op add;
    MPI_Op_create(add_pairs, 1, &add);
    double sums[2];
    MPI_Allreduce((double[]){1, 2}, sums, 1, pair, add, WORLD);
    CHECK(sums[0] == RANKS && sums[1] == 2 * RANKS);
}

static void inspect_several(void) {
#if MPI_VERSION >= 5
    MPI_Request requests[2];
    int in;
    MPI_Irecv(&in, 1, MPI_INT, MPI_ANY_SOURCE, 0, WORLD, &requests[0]);
    MPI_Issend(&rank, 1, MPI_INT, next, 0, WORLD, &requests[1]);
    for (int done = 0; !done;)
        MPI_Request_get_status_all(2, requests, &done, MPI_STATUSES_IGNORE);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
#endif
}

static void agree(void) {
#if OMPI_MAJOR_VERSION >= 5
    int flag = 1;
    MPIX_Comm_agree(WORLD, &flag);
#endif
}

/* The first receive is too small, but the program never asks how any of them ended. */
static void abandoned_receives(void) {
    static int in[2];
    MPI_Request requests[3];
    MPI_Irecv(&in[0], 1, MPI_INT, previous, 0, WORLD, &requests[0]);
    MPI_Irecv(&in[1], 1, MPI_INT, previous, 1, WORLD, &requests[1]);
    MPI_Irecv(&in[1], 1, MPI_INT, previous, 2, WORLD, &requests[2]);
    MPI_Ssend((int[]){1, 2}, 2, MPI_INT, next, 0, WORLD);
    MPI_Barrier(WORLD);
    for (int i = 0; i < 3; i++)
        MPI_Cancel(&requests[i]);
    MPI_Request_free(&requests[0]);
    MPI_Request_free(&requests[1]);
}

static void null_arguments(void) {
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
    CHECK(MPI_Win_free(NULL) != MPI_SUCCESS);
    CHECK(MPI_Request_free(NULL) != MPI_SUCCESS);
    CHECK(MPI_Mrecv(NULL, 0, MPI_INT, NULL, MPI_STATUS_IGNORE) != MPI_SUCCESS);
}

static int meet(MPI_Comm comm, int key, void *value, void *state) {
    return MPI_Barrier(WORLD);
}

static void barrier_in_finalize(void) {
    int key;
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, meet, &key, NULL);
    MPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
}

static int describe(void *state, MPI_Status *status) {
    MPI_Status_set_cancelled(status, 0);
    return MPI_Status_set_elements(status, MPI_BYTE, 0);
}

static int release(void *state) {
    return MPI_SUCCESS;
}

static int ignore_cancel(void *state, int is_complete) {
    return MPI_SUCCESS;
}

static void generalised_request(void) {
    MPI_Request request;
    MPI_Grequest_start(describe, release, ignore_cancel, NULL, &request);
    MPI_Grequest_complete(request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void small_file_limit(void) {
    CHECK(setrlimit(RLIMIT_FSIZE, &(struct rlimit){100000, 100000}) == 0);
    CHECK(signal(SIGXFSZ, SIG_DFL) != SIG_ERR);
    MPI_Barrier(WORLD);
}

static void late_receiver(void) {
    /* MPICH 4.2 finds room of its own for a megabyte. */
    static char data[1 << 25], buffer[sizeof data + MPI_BSEND_OVERHEAD];
    if (rank == 0) {
        void *detached;
        int bytes;
        MPI_Buffer_attach(buffer, sizeof buffer);
        MPI_Bsend(data, sizeof data, MPI_CHAR, 1, 0, WORLD);
        MPI_Buffer_detach(&detached, &bytes);
    } else if (rank == 1) {
        pause_for(200);
        MPI_Recv(data, sizeof data, MPI_CHAR, 0, 0, WORLD, MPI_STATUS_IGNORE);
    }
}

/* Both neighbours in a dimension are one rank, and the two blocks differ in size. */
static void twin_neighbors(void) {
    static char sent[2000], received[2000];
    const int starts[] = {0, 500, 1000, 1500};
    MPI_Comm grid;
    MPI_Cart_create(WORLD, 2, (int[]){2, 2}, (int[]){1, 1}, 0, &grid);
    MPI_Neighbor_alltoallv(sent, (int[]){8, 400, 300, 16}, starts, MPI_CHAR, received,
                           (int[]){400, 8, 16, 300}, starts, MPI_CHAR, grid);
    MPI_Comm_free(&grid);
}

int main(int argc, char **argv) {
    const named_case cases[] = {CASE(persistent_collective), CASE(large_count_type),
                                CASE(inspect_several),       CASE(agree),
                                CASE(abandoned_receives),    CASE(null_arguments),
                                CASE(barrier_in_finalize),   CASE(generalised_request),
                                CASE(small_file_limit),      CASE(late_receiver),
                                CASE(twin_neighbors)};
    MPI_Init(&argc, &argv);
    return run_case(cases, LENGTH(cases), argv[1]);
}
