/* Point-to-point calls whose course is the same in every run. */
#include "cases.h"

#include <stddef.h>

static char attached[4096];

static void detach(void) {
    void *address;
    int size;
    MPI_Buffer_detach(&address, &size);
    CHECK(address == attached);
}

/* Mode m sends 2^m ints to the next rank. */
static void send_modes(void) {
    int out[128], in[8][128];
    MPI_Request requests[12];
    fill(out, 128, 1000 * rank);
    MPI_Buffer_attach(attached, sizeof attached);
    for (int mode = 0; mode < 8; mode++)
        MPI_Irecv(in[mode], 128, MPI_INT, previous, mode, WORLD, &requests[mode]);
    MPI_Barrier(WORLD);
    MPI_Send(out, 1, MPI_INT, next, 0, WORLD);
    MPI_Ssend(out, 2, MPI_INT, next, 1, WORLD);
    MPI_Bsend(out, 4, MPI_INT, next, 2, WORLD);
    MPI_Rsend(out, 8, MPI_INT, next, 3, WORLD);
    MPI_Isend(out, 16, MPI_INT, next, 4, WORLD, &requests[8]);
    MPI_Issend(out, 32, MPI_INT, next, 5, WORLD, &requests[9]);
    MPI_Ibsend(out, 64, MPI_INT, next, 6, WORLD, &requests[10]);
    MPI_Irsend(out, 128, MPI_INT, next, 7, WORLD, &requests[11]);
    MPI_Status statuses[12];
    MPI_Waitall(12, requests, statuses);
    for (int mode = 0; mode < 8; mode++)
        CHECK(ints_in(&statuses[mode]) == 1 << mode && is_filled(in[mode], 1 << mode, 1000 * previous));
    detach();
}

static void exchanges(void) {
    int out[10], in[10];
    fill(out, 10, 100 * rank);
    MPI_Sendrecv(out, 10, MPI_INT, next, rank, in, 10, MPI_INT, previous, previous, WORLD, MPI_STATUS_IGNORE);
    CHECK(is_filled(in, 10, 100 * previous));
    MPI_Sendrecv_replace(in, 5, MPI_INT, previous, 7, next, 7, WORLD, MPI_STATUS_IGNORE);
    CHECK(is_filled(in, 5, 100 * rank));
    MPI_Sendrecv(NULL, 0, MPI_INT, next, 8, NULL, 0, MPI_INT, previous, 8, WORLD, MPI_STATUS_IGNORE);
    MPI_Sendrecv(out + 7, 3, MPI_INT, 0, 9, in, 3, MPI_INT, 0, 9, MPI_COMM_SELF, MPI_STATUS_IGNORE);
    CHECK(is_filled(in, 3, 100 * rank + 7));
}

/* Frees the type while the send is open, so that the next one may get the same handle. */
static void pass_on(const void *out, int count, MPI_Datatype type, int *in, int ints) {
    MPI_Request request;
    MPI_Status status;
    MPI_Type_commit(&type);
    MPI_Isend(out, count, type, next, 0, WORLD, &request);
    MPI_Type_free(&type);
    MPI_Recv(in, 64, MPI_INT, previous, 0, WORLD, &status);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    CHECK(ints_in(&status) == ints);
}

static void pass_on_padded_structures(void) {
    struct particle {
        char kind;
        double mass;
    } particles[2] = {{'a', rank}, {'b', rank + 0.5}};
    MPI_Datatype type;
    MPI_Aint offsets[] = {offsetof(struct particle, kind), offsetof(struct particle, mass)};
    MPI_Type_create_struct(2, (int[]){1, 1}, offsets, (MPI_Datatype[]){MPI_CHAR, MPI_DOUBLE}, &type);
    MPI_Type_commit(&type);
    MPI_Sendrecv_replace(particles, 2, type, next, 1, previous, 1, WORLD, MPI_STATUS_IGNORE);
    MPI_Type_free(&type);
    CHECK(particles[1].kind == 'b' && particles[1].mass == previous + 0.5);
}

static void datatypes(void) {
    int grid[64], in[64];
    fill(grid, 64, 0);
    MPI_Datatype type;
    MPI_Type_vector(8, 1, 8, MPI_INT, &type);
    pass_on(grid + 2, 1, type, in, 8);
    CHECK(in[7] == 58);
    MPI_Type_indexed(2, (int[]){2, 3}, (int[]){0, 10}, MPI_INT, &type);
    pass_on(grid, 2, type, in, 10);
    CHECK(in[4] == 12 && in[5] == 13);
    MPI_Type_create_subarray(2, (int[]){8, 8}, (int[]){3, 4}, (int[]){1, 1}, MPI_ORDER_C, MPI_INT, &type);
    pass_on(grid, 1, type, in, 12);
    CHECK(in[0] == 9 && in[11] == 28);
    MPI_Type_create_resized(MPI_INT, 0, 3 * sizeof(int), &type);
    pass_on(grid, 7, type, in, 7);
    CHECK(in[6] == 18);
    MPI_Aint address;
    MPI_Get_address(&grid[40], &address);
    MPI_Type_create_hindexed(1, (int[]){3}, &address, MPI_INT, &type);
    pass_on(MPI_BOTTOM, 1, type, in, 3);
    CHECK(is_filled(in, 3, 40));
    pass_on_padded_structures();
}

/* A line of ranks, with nobody beyond its ends. */
static void null_peers(void) {
    int right = rank < RANKS - 1 ? next : MPI_PROC_NULL, left = rank > 0 ? previous : MPI_PROC_NULL;
    int out[8], in[8] = {-1};
    fill(out, 8, rank);
    MPI_Status status;
    MPI_Sendrecv(out, 1, MPI_INT, right, 0, in, 8, MPI_INT, left, 0, WORLD, &status);
    CHECK(status.MPI_SOURCE == left && in[0] == rank - 1);
    MPI_Request requests[2];
    MPI_Irecv(in, 8, MPI_INT, left, 1, WORLD, &requests[0]);
    MPI_Isend(out, 2, MPI_INT, right, 1, WORLD, &requests[1]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    MPI_Probe(MPI_PROC_NULL, MPI_ANY_TAG, WORLD, &status);
    CHECK(status.MPI_SOURCE == MPI_PROC_NULL);
    MPI_Recv(in, 8, MPI_INT, left, MPI_ANY_TAG, WORLD, &status);
    CHECK(ints_in(&status) == (rank > 0 ? 4 : 0));
    MPI_Send(out, 4, MPI_INT, right, 2, WORLD);
    MPI_Recv_init(in, 8, MPI_INT, left, 3, WORLD, &requests[0]);
    MPI_Send_init(out, 8, MPI_INT, right, 3, WORLD, &requests[1]);
    MPI_Startall(2, requests);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    CHECK(rank == 0 || is_filled(in, 8, left));
    MPI_Request_free(&requests[0]);
    MPI_Request_free(&requests[1]);
}

/* Three rounds, in each of which mode m sends 2^m ints. */
static void persistent(void) {
    int out[8], in[4][8];
    MPI_Request requests[9], *sends = requests + 4;
    MPI_Buffer_attach(attached, sizeof attached);
    for (int mode = 0; mode < 4; mode++)
        MPI_Recv_init(in[mode], 8, MPI_INT, previous, mode, WORLD, &requests[mode]);
    MPI_Send_init(out, 1, MPI_INT, next, 0, WORLD, &sends[0]);
    MPI_Ssend_init(out, 2, MPI_INT, next, 1, WORLD, &sends[1]);
    MPI_Bsend_init(out, 4, MPI_INT, next, 2, WORLD, &sends[2]);
    MPI_Rsend_init(out, 8, MPI_INT, next, 3, WORLD, &sends[3]);
    MPI_Send_init(out, 8, MPI_INT, next, 4, WORLD, &sends[4]); /* never started */
    for (int round = 0; round < 3; round++) {
        fill(out, 8, 100 * round + rank);
        MPI_Startall(4, requests);
        MPI_Barrier(WORLD);
        for (int mode = 0; mode < 4; mode++)
            MPI_Start(&sends[mode]);
        MPI_Waitall(9, requests, MPI_STATUSES_IGNORE);
        for (int mode = 0; mode < 4; mode++)
            CHECK(is_filled(in[mode], 1 << mode, 100 * round + previous));
    }
    MPI_Wait(&sends[0], MPI_STATUS_IGNORE); /* inactive by now */
    for (int i = 0; i < 9; i++)
        MPI_Request_free(&requests[i]);
    detach();
}

/* Small sends end at once, and an MPI may give them all one handle. */
static void many_requests(void) {
    enum {
        COUNT = 200
    };
    int out[COUNT], in[COUNT];
    MPI_Request sends[COUNT], receives[COUNT];
    fill(out, COUNT, rank);
    for (int i = 0; i < COUNT; i++)
        MPI_Irecv(&in[i], 1, MPI_INT, previous, i, WORLD, &receives[i]);
    for (int i = 0; i < COUNT; i++)
        MPI_Isend(&out[i], 1, MPI_INT, next, i, WORLD, &sends[i]);
    MPI_Request_free(&sends[0]);
    for (int i = COUNT - 1; i >= COUNT / 2; i--)
        MPI_Wait(&sends[i], MPI_STATUS_IGNORE);
    MPI_Waitall(COUNT, sends, MPI_STATUSES_IGNORE);
    MPI_Waitall(COUNT, receives, MPI_STATUSES_IGNORE);
    CHECK(is_filled(in, COUNT, previous));
    MPI_Barrier(WORLD);
}

/* A token goes round the ring, and each rank holds it for 50 ms. */
static void relay(void) {
    int token = 0;
    if (rank > 0)
        MPI_Recv(&token, 1, MPI_INT, previous, 0, WORLD, MPI_STATUS_IGNORE);
    for (double start = MPI_Wtime(); MPI_Wtime() < start + 0.05;)
        continue;
    token++;
    MPI_Send(&token, 1, MPI_INT, next, 0, WORLD);
    if (rank == 0)
        MPI_Recv(&token, 1, MPI_INT, previous, 0, WORLD, MPI_STATUS_IGNORE);
    CHECK(token == (rank > 0 ? rank + 1 : RANKS));
}

int main(int argc, char **argv) {
    const named_case cases[] = {CASE(send_modes), CASE(exchanges),     CASE(datatypes), CASE(null_peers),
                                CASE(persistent), CASE(many_requests), CASE(relay)};
    MPI_Init(&argc, &argv);
    return run_case(cases, LENGTH(cases), argv[1]);
}
