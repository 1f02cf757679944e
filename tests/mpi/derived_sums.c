/* Reductions of pairs, as a derived datatype with a user's operation, on any number of ranks. */
#include "cases.h"

static void add(void *left, void *right, int *count, MPI_Datatype *type) { /* NOLINT: MPI's signature */
    for (int i = 0; i < 2 * *count; i++)
        ((int *)right)[i] += ((int *)left)[i];
}

int main(int argc, char **argv) {
    MPI_Datatype pair;
    MPI_Op sum;
    int size, ones[200], sums[200];
    MPI_Init(&argc, &argv);
    MPI_Comm_size(WORLD, &size);
    MPI_Type_contiguous(2, MPI_INT, &pair);
    MPI_Type_commit(&pair);
    MPI_Op_create(add, 1, &sum);
    for (int i = 0; i < LENGTH(ones); i++)
        ones[i] = 1;
    for (int count = 1; count <= 100; count *= 10) {
        MPI_Reduce(ones, sums, count, pair, sum, 1, WORLD);
        MPI_Allreduce(ones, sums, count, pair, sum, WORLD);
        CHECK(sums[2 * count - 1] == size);
    }
    return MPI_Finalize();
}
