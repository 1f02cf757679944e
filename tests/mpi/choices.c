/* Prints what the standard leaves to the library, and programs for MPICH may rely on. */
#include <mpi.h>
#include <stdio.h>

static void grids(void) {
    for (int count = 2; count <= 5; count++) {
        for (int nodes = 1; nodes <= 20000; nodes += nodes < 400 ? 1 : 8) {
            int dims[5] = {0};
            MPI_Dims_create(nodes, count, dims);
            printf("%d: %d %d %d %d %d\n", nodes, dims[0], dims[1], dims[2], dims[3], dims[4]);
        }
    }
}

static void exclusive_or(void) {
    double left[] = {0, 0, 2.5, -1};
    double right[] = {0, 3, 0, 4};
    MPI_Reduce_local(left, right, 4, MPI_DOUBLE, MPI_LXOR);
    printf("xor %g %g %g %g\n", right[0], right[1], right[2], right[3]);
}

static void split_by(const char *resource) {
    MPI_Info hints;
    MPI_Comm part;
    MPI_Info_create(&hints);
    MPI_Info_set(hints, "mpi_hw_resource_type", resource);
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_HW_GUIDED, 0, hints, &part);
    printf("split by %s: %d\n", resource, part != MPI_COMM_NULL);
    MPI_Info_free(&hints);
}

static void count_error(MPI_Comm *comm, int *code, ...) { /* NOLINT(readability-non-const-parameter) */
    printf("the handler was given the world: %d\n", *comm == MPI_COMM_WORLD);
}

static void unset_handlers(void) {
    MPI_Comm copy;
    MPI_Win window;
    MPI_Errhandler handler;
    MPI_Comm_dup(MPI_COMM_WORLD, &copy);
    MPI_Win_create_dynamic(MPI_INFO_NULL, MPI_COMM_WORLD, &window);
    MPI_Comm_create_errhandler(count_error, &handler);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
    MPI_Send("", 1, MPI_CHAR, 99, 0, copy);
    MPI_Win_lock(-5, 0, 0, window);
    MPI_Comm_get_errhandler(copy, &handler);
    printf("the copy's handler is fatal: %d\n", handler == MPI_ERRORS_ARE_FATAL);
    MPI_Win_free(&window);
}

int main(void) {
    MPI_Init(NULL, NULL);
    grids();
#if MPICH_NUMVERSION < 40200000 /* later ones refuse it on real numbers */
    exclusive_or();
#endif
    split_by("mpi_shared_memory");
    split_by("no such thing");
    unset_handlers();
    return MPI_Finalize();
}
