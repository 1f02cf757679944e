/* Preloaded into a run that is not recorded. Each rank adds its time from MPI_Init to MPI_Finalize to a file.
 */
#include <mpi.h>
#include <stdio.h>

static double start;

int MPI_Init(int *argc, char ***argv) {
    int code = PMPI_Init(argc, argv);
    PMPI_Barrier(MPI_COMM_WORLD);
    start = PMPI_Wtime();
    return code;
}

int MPI_Init_thread(int *argc, char ***argv, int required, int *provided) {
    *provided = MPI_THREAD_SINGLE;
    return MPI_Init(argc, argv);
}

int MPI_Finalize(void) {
    double seconds = PMPI_Wtime() - start;
    FILE *file = fopen("seconds", "a");
    (void)fprintf(file, "%.6f\n", seconds);
    (void)fclose(file);
    return PMPI_Finalize();
}
