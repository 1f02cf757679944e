/* Other builds of MPICH name their library libmpi.so.12. This is linked under that name, and needs the real
 * one. */
#include "mpi/call.h"

RH_PUBLIC extern const int rh_mpi_alias_version;
const int rh_mpi_alias_version = MPI_VERSION;
