/* any_ranks ELEMENTS: every collective on MPI_COMM_WORLD, on any number of ranks, with its result checked. */
#include "cases.h"

#include <stdlib.h>

static int size, elements, root;
static int *in, *out, *counts, *starts;

static int value(int owner, int index) {
    return 1000 * owner + index % 997;
}

static void contribute(int count) {
    for (int i = 0; i < count; i++)
        out[i] = value(rank, i);
}

static void expect(const int *values, int count, int owner, int first) {
    for (int i = 0; i < count; i++)
        CHECK(values[i] == value(owner, first + i));
}

static void expect_sum(int count, int owners, int first) {
    for (int i = 0; i < count; i++)
        CHECK(in[i] == 500 * owners * (owners - 1) + owners * ((first + i) % 997));
}

static void keep_left(void *left, void *right, int *count, MPI_Datatype *type) { /* NOLINT: MPI's signature */
    memcpy(right, left, (size_t)*count * sizeof(int));
}

static void reductions(void) {
    MPI_Op leftmost;
    MPI_Op_create(keep_left, 0, &leftmost);
    MPI_Reduce(out, in, elements, MPI_INT, MPI_SUM, root, WORLD);
    expect_sum(rank == root ? elements : 0, size, 0);
    MPI_Allreduce(out, in, elements, MPI_INT, MPI_SUM, WORLD);
    expect_sum(elements, size, 0);
    MPI_Allreduce(out, in, elements, MPI_INT, leftmost, WORLD);
    expect(in, elements, 0, 0);
    MPI_Reduce_scatter(out, in, counts, MPI_INT, MPI_SUM, WORLD);
    expect_sum(counts[rank], size, starts[rank]);
    MPI_Scan(out, in, elements, MPI_INT, MPI_SUM, WORLD);
    expect_sum(elements, rank + 1, 0);
    MPI_Exscan(out, in, elements, MPI_INT, MPI_SUM, WORLD);
    expect_sum(rank > 0 ? elements : 0, rank, 0);
    MPI_Op_free(&leftmost);
}

static void regular_blocks(void) {
    MPI_Gather(out, elements, MPI_INT, in, elements, MPI_INT, root, WORLD);
    for (long peer = 0; peer < size && rank == root; peer++)
        expect(in + peer * elements, elements, (int)peer, 0);
    MPI_Scatter(out, elements, MPI_INT, in, elements, MPI_INT, root, WORLD);
    expect(in, elements, root, rank * elements);
    MPI_Allgather(out, elements, MPI_INT, in, elements, MPI_INT, WORLD);
    for (long peer = 0; peer < size; peer++)
        expect(in + peer * elements, elements, (int)peer, 0);
    MPI_Alltoall(out, elements, MPI_INT, in, elements, MPI_INT, WORLD);
    for (long peer = 0; peer < size; peer++)
        expect(in + peer * elements, elements, (int)peer, rank * elements);
}

static void varying_blocks(void) {
    int *own = counts + 2L * size, *places = own + size;
    MPI_Gatherv(out, counts[rank], MPI_INT, in, counts, starts, MPI_INT, root, WORLD);
    for (int peer = 0; peer < size && rank == root; peer++)
        expect(in + starts[peer], counts[peer], peer, 0);
    MPI_Scatterv(out, counts, starts, MPI_INT, in, counts[rank], MPI_INT, root, WORLD);
    expect(in, counts[rank], root, starts[rank]);
    MPI_Allgatherv(out, counts[rank], MPI_INT, in, counts, starts, MPI_INT, WORLD);
    for (int peer = 0; peer < size; peer++) {
        expect(in + starts[peer], counts[peer], peer, 0);
        own[peer] = counts[rank];
        places[peer] = peer * counts[rank];
    }
    MPI_Alltoallv(out, counts, starts, MPI_INT, in, own, places, MPI_INT, WORLD);
    for (int peer = 0; peer < size; peer++)
        expect(in + places[peer], counts[rank], peer, starts[rank]);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &size);
    elements = (int)strtol(argv[1], NULL, 10);
    root = size / 2;
    in = calloc(4 * (size_t)size * (size_t)(elements + 1), sizeof(int));
    out = in + 2L * size * elements;
    counts = calloc(4 * (size_t)size, sizeof(int));
    starts = counts + size;
    for (int peer = 0, total = 0; peer < size; total += counts[peer++]) {
        counts[peer] = elements + peer % 2 * elements;
        starts[peer] = total;
    }
    contribute(2 * size * elements);
    MPI_Barrier(WORLD);
    MPI_Bcast(rank == root ? out : in, elements, MPI_INT, root, WORLD);
    expect(in, rank == root ? 0 : elements, root, 0);
    reductions();
    regular_blocks();
    varying_blocks();
    MPI_Finalize();
    if (rank == 0)
        puts("passed");
    return 0;
}
