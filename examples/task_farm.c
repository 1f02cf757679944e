/* Rank 0 deals tasks of uneven size to whichever worker asks first. Who gets what depends on the platform, so
 * a recording of one run says little about another: this is what a live run is for.
 *
 *   rehearse-mpicc task_farm.c -o task_farm
 *   rehearse run -n 5 --compute none -- ./task_farm */
#include <mpi.h>
#include <rehearse.h>
#include <stdio.h>

enum {
    TASKS = 40,
    STOP = -1,
};

static void deal(int workers) {
    for (int task = 0; task < TASKS + workers; task++) {
        MPI_Status asker;
        MPI_Recv(NULL, 0, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &asker);
        MPI_Send(&(int){task < TASKS ? task : STOP}, 1, MPI_INT, asker.MPI_SOURCE, 0, MPI_COMM_WORLD);
    }
}

static void work(int rank) {
    for (int done = 0, task;; done++) {
        MPI_Sendrecv(NULL, 0, MPI_INT, 0, 0, &task, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        if (task == STOP) {
            printf("worker %d did %d tasks, and stops at %.3f s\n", rank, done, MPI_Wtime());
            return;
        }
        rehearse_compute(1e7 * (1 + task * task % 13));
    }
}

int main(int argc, char **argv) {
    int rank, ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    if (rank == 0)
        deal(ranks - 1);
    else
        work(rank);
    return MPI_Finalize();
}
