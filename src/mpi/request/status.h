#ifndef RH_MPI_REQUEST_STATUS_H
#define RH_MPI_REQUEST_STATUS_H

#include "mpi/core/frame.h"

#include <limits.h>

/* A count, as a call without large counts gives it. */
static inline int rh_mpi_narrowed(MPI_Count count) {
    return count <= INT_MAX ? (int)count : MPI_UNDEFINED;
}

MPI_Status rh_mpi_status_of(int source, int tag, uint64_t bytes);

static inline MPI_Status rh_mpi_empty_status(void) {
    return rh_mpi_status_of(MPI_ANY_SOURCE, MPI_ANY_TAG, 0);
}

/* Leaves MPI_ERROR alone, as a call with one status must. `to` may be NULL. */
void rh_mpi_give_status(MPI_Status *to, MPI_Status status);

#endif
