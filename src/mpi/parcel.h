/* The program's data on its way to another rank. Folded bytes are left out. */
#ifndef RH_MPI_PARCEL_H
#define RH_MPI_PARCEL_H

#include "mpi/data.h"

/* Packs `count` buffers end to end, in shared memory. */
rh_parcel *rh_mpi_wrap(const rh_mpi_data *list, size_t count);

/* Fills as much of the buffers as the parcel has bytes for. */
void rh_mpi_unwrap(const rh_parcel *parcel, const rh_mpi_data *list, size_t count);

bool rh_mpi_has_folded_bytes(const rh_mpi_data *list, size_t count);

/* Combines `left` into `right`, wherever both have whole elements. */
void rh_mpi_combine_parcels(rh_arithmetic how, uint64_t element_bytes, const rh_parcel *left,
                            rh_parcel *right);

#endif
