/* Measures the network between ranks 0 and 1, as one would on a real machine.
 *
 *   rehearse-mpicc ping_pong.c -o ping_pong
 *   rehearse run -n 2 --platform ideal:lat=5us,bw=1GBps --compute none -- ./ping_pong */
#include <mpi.h>
#include <stdio.h>

enum {
    LARGEST = 1 << 24,
    REPEATS = 4,
};

static char buffer[LARGEST];

static double one_way_seconds(int rank, int bytes) {
    double start = MPI_Wtime();
    for (int turn = 0; turn < 2 * REPEATS; turn++) {
        if (turn % 2 == rank)
            MPI_Send(buffer, bytes, MPI_BYTE, 1 - rank, 0, MPI_COMM_WORLD);
        else
            MPI_Recv(buffer, bytes, MPI_BYTE, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    return (MPI_Wtime() - start) / (2 * REPEATS);
}

int main(int argc, char **argv) {
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int bytes = 1; bytes <= LARGEST && rank < 2; bytes *= 16) {
        double seconds = one_way_seconds(rank, bytes);
        if (rank == 0)
            printf("%9d bytes  %10.2f us  %8.1f MB/s\n", bytes, seconds * 1e6, bytes / seconds / 1e6);
    }
    return MPI_Finalize();
}
