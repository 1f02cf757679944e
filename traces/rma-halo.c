/* Heat spreads along a ring of ranks. Each step puts the edge rows into the neighbours' windows, under
 * post/start/complete/wait, and every tenth adds this rank's heat to a total on rank 0, under a lock. */
#include <mpi.h>
#include <stdio.h>

enum {
    ROWS = 64,
    COLUMNS = 1024,
    STEPS = 20,
};

static double relax(double (*grid)[COLUMNS]) {
    double heat = 0;
    for (int row = 1; row <= ROWS; row++) {
        for (int column = 0; column < COLUMNS; column++) {
            grid[row][column] = (grid[row - 1][column] + 2 * grid[row][column] + grid[row + 1][column]) / 4;
            heat += grid[row][column];
        }
    }
    return heat;
}

int main(int argc, char **argv) {
    int rank = 0;
    int ranks = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    int peers[] = {(rank + ranks - 1) % ranks, (rank + 1) % ranks};
    MPI_Group world;
    MPI_Group neighbours;
    MPI_Comm_group(MPI_COMM_WORLD, &world);
    MPI_Group_incl(world, ranks > 2 ? 2 : 1, peers, &neighbours);

    double(*grid)[COLUMNS] = NULL;
    double *total = NULL;
    MPI_Win rows;
    MPI_Win sum;
    MPI_Win_allocate((ROWS + 2) * sizeof *grid, sizeof *grid, MPI_INFO_NULL, MPI_COMM_WORLD, &grid, &rows);
    MPI_Win_allocate(2 * sizeof *total, sizeof *total, MPI_INFO_NULL, MPI_COMM_WORLD, &total, &sum);
    for (int cell = 0; cell < (ROWS + 2) * COLUMNS; cell++)
        grid[cell / COLUMNS][cell % COLUMNS] = rank == 0;
    *total = 0;
    MPI_Barrier(MPI_COMM_WORLD);

    for (int step = 1; step <= STEPS; step++) {
        MPI_Win_post(neighbours, 0, rows);
        MPI_Win_start(neighbours, 0, rows);
        MPI_Put(grid[1], COLUMNS, MPI_DOUBLE, peers[0], ROWS + 1, COLUMNS, MPI_DOUBLE, rows);
        MPI_Put(grid[ROWS], COLUMNS, MPI_DOUBLE, peers[1], 0, COLUMNS, MPI_DOUBLE, rows);
        MPI_Win_complete(rows);
        MPI_Win_wait(rows);
        double heat = relax(grid);
        if (step % 10 == 0) {
            MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, sum);
            MPI_Accumulate(&heat, 1, MPI_DOUBLE, 0, 0, 1, MPI_DOUBLE, MPI_SUM, sum);
            MPI_Win_unlock(0, sum);
        }
    }
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0)
        printf("mean heat: %g\n", *total * 10 / STEPS);
    MPI_Win_free(&sum);
    MPI_Win_free(&rows);
    return MPI_Finalize();
}
