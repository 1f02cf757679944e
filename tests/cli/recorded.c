/* MPI programs for SMPI to run and record; the argument picks one. See test_recordings.py. */
#include <mpi.h>
#include <stdio.h>
#include <string.h>

enum {
    RANKS = 6,
    LONG = 20000,
    SHORT = 100,
};

static double in[RANKS * LONG], out[RANKS * LONG];
static int rank;

void smpi_execute_flops(double flops);

static void work(void) {
    smpi_execute_flops(1e5 * (1 + rank * 5 % 7));
}

static void wildcards(void) {
    work();
    if (rank > 0)
        MPI_Send(in, rank * 3000, MPI_DOUBLE, 0, rank, MPI_COMM_WORLD);
    for (int i = 1; rank == 0 && i < RANKS; i++) {
        MPI_Request request;
        MPI_Irecv(out, LONG, MPI_DOUBLE, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &request);
        work();
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
}

static void send_modes(void) {
    static char buffer[sizeof in];
    MPI_Buffer_attach(buffer, sizeof buffer);
    int peer = rank ^ 1;
    MPI_Request request;
    if (rank < peer) {
        MPI_Ssend(in, SHORT, MPI_DOUBLE, peer, 0, MPI_COMM_WORLD);
        MPI_Bsend(in, LONG, MPI_DOUBLE, peer, 0, MPI_COMM_WORLD);
        MPI_Issend(in, SHORT, MPI_DOUBLE, peer, 1, MPI_COMM_WORLD, &request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        work();
    }
    for (int i = 0; rank > peer && i < 3; i++) {
        work();
        MPI_Recv(out, LONG, MPI_DOUBLE, peer, i / 2, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
}

static void null_peers(void) {
    const int peers[] = {rank > 0 ? rank - 1 : MPI_PROC_NULL, rank < RANKS - 1 ? rank + 1 : MPI_PROC_NULL};
    MPI_Request requests[4];
    work();
    for (int side = 0; side < 2; side++) {
        MPI_Irecv(out, LONG, MPI_DOUBLE, peers[side], 0, MPI_COMM_WORLD, &requests[side]);
        MPI_Isend(in, LONG, MPI_DOUBLE, peers[side], 0, MPI_COMM_WORLD, &requests[2 + side]);
    }
    for (int i = 0; i < 4; i++)
        MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
}

static void overlap(MPI_Request *request) {
    work();
    MPI_Wait(request, MPI_STATUS_IGNORE);
}

static void nonblocking_collectives(void) {
    const int counts[RANKS] = {SHORT, LONG, 1, 3000, 9000, 7};
    const int offsets[RANKS] = {0, LONG, 2 * LONG, 3 * LONG, 4 * LONG, 5 * LONG};
    const int mine[RANKS] = {counts[rank], counts[rank], counts[rank],
                             counts[rank], counts[rank], counts[rank]};
    MPI_Comm all = MPI_COMM_WORLD;
    MPI_Datatype type = MPI_DOUBLE;
    MPI_Request request;
    MPI_Ibarrier(all, &request), overlap(&request);
    MPI_Ibcast(in, LONG, type, 2, all, &request), overlap(&request);
    MPI_Ireduce(in, out, SHORT, type, MPI_SUM, 1, all, &request), overlap(&request);
    MPI_Iallreduce(in, out, LONG, type, MPI_SUM, all, &request), overlap(&request);
    MPI_Iscan(in, out, SHORT, type, MPI_SUM, all, &request), overlap(&request);
    MPI_Iexscan(in, out, LONG, type, MPI_SUM, all, &request), overlap(&request);
    MPI_Ireduce_scatter(in, out, counts, type, MPI_SUM, all, &request), overlap(&request);
    MPI_Igather(in, LONG, type, out, LONG, type, 3, all, &request), overlap(&request);
    MPI_Iscatter(in, SHORT, type, out, SHORT, type, 4, all, &request), overlap(&request);
    MPI_Iallgather(in, SHORT, type, out, SHORT, type, all, &request), overlap(&request);
    MPI_Ialltoall(in, LONG, type, out, LONG, type, all, &request), overlap(&request);
    MPI_Igatherv(in, counts[rank], type, out, counts, offsets, type, 5, all, &request), overlap(&request);
    MPI_Iscatterv(in, counts, offsets, type, out, counts[rank], type, 1, all, &request), overlap(&request);
    MPI_Iallgatherv(in, counts[rank], type, out, counts, offsets, type, all, &request), overlap(&request);
    MPI_Ialltoallv(in, counts, offsets, type, out, mine, offsets, type, all, &request), overlap(&request);
}

static void in_place(void) {
    MPI_Datatype none = MPI_DATATYPE_NULL;
    work();
    if (rank == 2) {
        MPI_Gather(MPI_IN_PLACE, 0, none, out, 4, MPI_DOUBLE, 2, MPI_COMM_WORLD);
        MPI_Scatter(in, LONG, MPI_DOUBLE, MPI_IN_PLACE, 0, none, 2, MPI_COMM_WORLD);
    } else {
        MPI_Gather(in, 4, MPI_DOUBLE, NULL, 0, none, 2, MPI_COMM_WORLD);
        MPI_Scatter(NULL, 0, none, out, LONG, MPI_DOUBLE, 2, MPI_COMM_WORLD);
    }
    MPI_Allgather(MPI_IN_PLACE, 0, none, out, SHORT, MPI_DOUBLE, MPI_COMM_WORLD);
    MPI_Alltoall(MPI_IN_PLACE, 0, none, out, SHORT, MPI_DOUBLE, MPI_COMM_WORLD);
    MPI_Allreduce(MPI_IN_PLACE, out, LONG, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

static void empty_collectives(void) {
    work();
    MPI_Gather(in, 0, MPI_INT, out, 0, MPI_INT, 3, MPI_COMM_WORLD);
    MPI_Scatter(in, 0, MPI_INT, out, 0, MPI_INT, 4, MPI_COMM_WORLD);
    MPI_Allgather(in, 0, MPI_INT, out, 0, MPI_INT, MPI_COMM_WORLD);
    MPI_Alltoall(in, 0, MPI_INT, out, 0, MPI_INT, MPI_COMM_WORLD);
}

static void blocks(void) {
    const int counts[] = {1, RANKS - 1, RANKS, RANKS + 1, RANKS + 2, 2000};
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++)
        MPI_Reduce_scatter_block(in, out, counts[i], MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

static void derived(void) {
    MPI_Datatype column;
    MPI_Type_vector(SHORT, 1, 2, MPI_DOUBLE, &column);
    MPI_Type_commit(&column);
    MPI_Bcast(in, 1, column, 0, MPI_COMM_WORLD);
    MPI_Type_free(&column);
}

static void halves(void) {
    MPI_Comm half;
    MPI_Comm_split(MPI_COMM_WORLD, rank % 2, rank, &half);
    MPI_Bcast(in, rank % 2 == 0 ? SHORT : LONG, MPI_DOUBLE, 0, half);
    MPI_Comm_free(&half);
}

#define CASE(name) \
    { #name, name }

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*run)(void);
    } cases[] = {CASE(wildcards), CASE(send_modes),        CASE(null_peers), CASE(nonblocking_collectives),
                 CASE(in_place),  CASE(empty_collectives), CASE(blocks),     CASE(derived),
                 CASE(halves)};
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        if (strcmp(argv[1], cases[i].name) == 0)
            cases[i].run();
    }
    printf("ended at %.12f\n", MPI_Wtime());
    return MPI_Finalize();
}
