/* Heat spreads over a square plate whose top edge is hot. Each rank has a tile of the plate, and exchanges
 * its border with four neighbours. Try more ranks, and see where the speed-up ends:
 *
 *   rehearse-mpicc -O2 heat.c -o heat
 *   rehearse run -n 16 --platform cluster:lat=20us --compute none -- ./heat 512 50 */
#include <mpi.h>
#include <rehearse.h>
#include <stdio.h>
#include <stdlib.h>

/* The cells have a border of one all round, which holds the neighbours' values. */
typedef struct {
    MPI_Comm grid;
    long rows, columns, width;
    int up, down, left, right;
    MPI_Datatype column;
} tile;

static tile make_tile(long side) {
    tile it;
    int ranks, dims[2] = {0, 0}, periods[2] = {0, 0}, place[2];
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    MPI_Dims_create(ranks, 2, dims);
    MPI_Cart_create(MPI_COMM_WORLD, 2, dims, periods, 0, &it.grid);
    MPI_Cart_get(it.grid, 2, dims, periods, place);
    MPI_Cart_shift(it.grid, 0, 1, &it.up, &it.down);
    MPI_Cart_shift(it.grid, 1, 1, &it.left, &it.right);
    it.rows = side * (place[0] + 1) / dims[0] - side * place[0] / dims[0];
    it.columns = side * (place[1] + 1) / dims[1] - side * place[1] / dims[1];
    it.width = it.columns + 2;
    MPI_Type_vector((int)it.rows, 1, (int)it.width, MPI_DOUBLE, &it.column);
    MPI_Type_commit(&it.column);
    return it;
}

static void exchange_borders(const tile *it, double *cells) {
    MPI_Request requests[8];
    double *first = cells + it->width + 1;
    int row = (int)it->columns;
    MPI_Irecv(first - it->width, row, MPI_DOUBLE, it->up, 0, it->grid, &requests[0]);
    MPI_Irecv(first + it->rows * it->width, row, MPI_DOUBLE, it->down, 0, it->grid, &requests[1]);
    MPI_Irecv(first - 1, 1, it->column, it->left, 0, it->grid, &requests[2]);
    MPI_Irecv(first + it->columns, 1, it->column, it->right, 0, it->grid, &requests[3]);
    MPI_Isend(first, row, MPI_DOUBLE, it->up, 0, it->grid, &requests[4]);
    MPI_Isend(first + (it->rows - 1) * it->width, row, MPI_DOUBLE, it->down, 0, it->grid, &requests[5]);
    MPI_Isend(first, 1, it->column, it->left, 0, it->grid, &requests[6]);
    MPI_Isend(first + it->columns - 1, 1, it->column, it->right, 0, it->grid, &requests[7]);
    MPI_Waitall(8, requests, MPI_STATUSES_IGNORE);
}

/* Returns the tile's heat. */
static double relax(const tile *it, const double *old, double *new) {
    double heat = 0;
    for (long row = 1; row <= it->rows; row++) {
        for (long at = row * it->width + 1; at <= row * it->width + it->columns; at++) {
            new[at] = (old[at - 1] + old[at + 1] + old[at - it->width] + old[at + it->width]) / 4;
            heat += new[at];
        }
    }
    /* With --compute none, this is all that the loop costs. */
    rehearse_compute(5.0 * (double)(it->rows * it->columns));
    return heat;
}

int main(int argc, char **argv) {
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    tile it = make_tile(argc > 1 ? strtol(argv[1], NULL, 10) : 512);
    long steps = argc > 2 ? strtol(argv[2], NULL, 10) : 50;
    long count = (it.rows + 2) * it.width;
    double *cells = calloc(2 * (size_t)count, sizeof *cells);
    for (long at = 0; at < it.width && it.up == MPI_PROC_NULL; at++)
        cells[at] = cells[count + at] = 100;

    double start = MPI_Wtime(), heat = 0;
    for (long step = 0; step < steps; step++) {
        exchange_borders(&it, cells + step % 2 * count);
        heat = relax(&it, cells + step % 2 * count, cells + (step + 1) % 2 * count);
    }
    MPI_Allreduce(MPI_IN_PLACE, &heat, 1, MPI_DOUBLE, MPI_SUM, it.grid);
    if (rank == 0)
        printf("heat %.3f after %ld steps, in %.3f ms\n", heat, steps, (MPI_Wtime() - start) * 1e3);
    free(cells);
    return MPI_Finalize();
}
