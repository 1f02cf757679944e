/* The half of details.F90 that is in C. */
#include <mpi.h>
#include <stdio.h>

void use_in_c_(const MPI_Fint *handle, const MPI_Fint *keyval, MPI_Fint *own_keyval, MPI_Fint *made) {
    static char memory[24];
    MPI_Win window = MPI_Win_f2c(*handle);
    MPI_Aint *value = NULL;
    int is_set, rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Win_get_attr(window, *keyval, &value, &is_set);
    printf("%d: from Fortran %ld\n", rank, *value);
    (void)fflush(stdout);
    MPI_Win_create_keyval(MPI_WIN_NULL_COPY_FN, MPI_WIN_NULL_DELETE_FN, own_keyval, NULL);
    MPI_Win_set_attr(window, *own_keyval, (void *)0x123456789);
    MPI_Win_fence(0, window);
    MPI_Put(&rank, 1, MPI_INT, (rank + 1) % 4, 2, 1, MPI_INT, window);
    MPI_Win_fence(0, window);
    MPI_Win_create(memory, sizeof memory, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
    *made = MPI_Win_c2f(window);
}
