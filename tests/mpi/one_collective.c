/* Makes one collective call on any number of ranks: NAME COUNT ROOT [noncommutative]. The elements are
 * doubles. In the v forms and in reduce_scatter, rank r's block has COUNT + r % 3 of them. */
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

#define WORLD MPI_COMM_WORLD
#define TYPE MPI_DOUBLE

static void keep_right(void *left, void *right, int *count,
                       MPI_Datatype *type) { /* NOLINT: MPI's signature */
}

static void call_with_counts(const char *name, const double *in, double *out, const int *counts,
                             const int *starts, int root, MPI_Op op) {
    int rank;
    MPI_Comm_rank(WORLD, &rank);
    if (strcmp(name, "reduce_scatter") == 0)
        MPI_Reduce_scatter(in, out, counts, TYPE, op, WORLD);
    if (strcmp(name, "allgatherv") == 0)
        MPI_Allgatherv(in, counts[rank], TYPE, out, counts, starts, TYPE, WORLD);
    if (strcmp(name, "gatherv") == 0)
        MPI_Gatherv(in, counts[rank], TYPE, out, counts, starts, TYPE, root, WORLD);
    if (strcmp(name, "scatterv") == 0)
        MPI_Scatterv(in, counts, starts, TYPE, out, counts[rank], TYPE, root, WORLD);
}

static void call(const char *name, double *in, double *out, int count, int root, MPI_Op op) {
    if (strcmp(name, "barrier") == 0)
        MPI_Barrier(WORLD);
    if (strcmp(name, "bcast") == 0)
        MPI_Bcast(in, count, TYPE, root, WORLD);
    if (strcmp(name, "reduce") == 0)
        MPI_Reduce(in, out, count, TYPE, op, root, WORLD);
    if (strcmp(name, "allreduce") == 0)
        MPI_Allreduce(in, out, count, TYPE, op, WORLD);
    if (strcmp(name, "reduce_scatter_block") == 0)
        MPI_Reduce_scatter_block(in, out, count, TYPE, op, WORLD);
    if (strcmp(name, "scan") == 0)
        MPI_Scan(in, out, count, TYPE, op, WORLD);
    if (strcmp(name, "exscan") == 0)
        MPI_Exscan(in, out, count, TYPE, op, WORLD);
    if (strcmp(name, "gather") == 0)
        MPI_Gather(in, count, TYPE, out, count, TYPE, root, WORLD);
    if (strcmp(name, "scatter") == 0)
        MPI_Scatter(in, count, TYPE, out, count, TYPE, root, WORLD);
    if (strcmp(name, "allgather") == 0)
        MPI_Allgather(in, count, TYPE, out, count, TYPE, WORLD);
    if (strcmp(name, "alltoall") == 0)
        MPI_Alltoall(in, count, TYPE, out, count, TYPE, WORLD);
}

int main(int argc, char **argv) {
    int ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_size(WORLD, &ranks);
    int count = (int)strtol(argv[2], NULL, 10), root = (int)strtol(argv[3], NULL, 10);
    MPI_Op op = MPI_SUM;
    if (argc > 4)
        MPI_Op_create(keep_right, 0, &op);
    size_t room = (size_t)ranks * (count + 3);
    double *data = calloc(2 * room, sizeof *data);
    int *counts = calloc(2 * (size_t)ranks + 1, sizeof *counts), *starts = counts + ranks;
    for (int rank = 0; rank < ranks; rank++) {
        counts[rank] = count + rank % 3;
        starts[rank + 1] = starts[rank] + counts[rank];
    }
    call(argv[1], data, data + room, count, root, op);
    call_with_counts(argv[1], data, data + room, counts, starts, root, op);
    free(data);
    free(counts);
    return MPI_Finalize();
}
