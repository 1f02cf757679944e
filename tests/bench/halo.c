/* halo BYTES STEPS: each rank exchanges a message with its four neighbours on a torus, at each step. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv) {
    int rank, ranks, columns = 1;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    while (columns * columns < ranks)
        columns *= 2;
    long bytes = strtol(argv[1], NULL, 10), steps = strtol(argv[2], NULL, 10);
    int row = rank - rank % columns;
    int peers[] = {row + (rank + 1) % columns, row + (rank + columns - 1) % columns, (rank + columns) % ranks,
                   (rank + ranks - columns) % ranks};
    char *buffers = malloc(8 * (size_t)bytes);
    memset(buffers, rank, 8 * (size_t)bytes);
    for (long step = 0; step < steps; step++) {
        MPI_Request requests[8];
        for (int i = 0; i < 4; i++)
            MPI_Irecv(buffers + i * bytes, (int)bytes, MPI_BYTE, peers[i], i ^ 1, MPI_COMM_WORLD,
                      &requests[i]);
        for (int i = 0; i < 4; i++)
            MPI_Isend(buffers + (4 + i) * bytes, (int)bytes, MPI_BYTE, peers[i], i, MPI_COMM_WORLD,
                      &requests[4 + i]);
        MPI_Waitall(8, requests, MPI_STATUSES_IGNORE);
    }
    for (int i = 0; i < 4; i++) {
        if (buffers[(i + 1) * bytes - 1] != (char)peers[i])
            MPI_Abort(MPI_COMM_WORLD, 1);
    }
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0)
        printf("%.12f\n", MPI_Wtime());
    free(buffers);
    return MPI_Finalize();
}
