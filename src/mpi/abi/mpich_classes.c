/* What libmpichcxx, the library of MPICH's MPI:: classes, takes from inside MPICH. Where it is linked to bind
 * all its names at once, as in Debian 13, it does not load without these. A program that could reach them is
 * refused at its start, unless it is loaded after MPI_Init. */
#include "mpi/abi/callbacks.h"

static void refuse(void) {
    rehearse_abi_refuse_classes();
}

/* NOLINTBEGIN(readability-identifier-naming): MPICH gives the names */
RH_PUBLIC void MPII_Errhandler_set_cxx(void) __attribute__((alias("refuse")));
RH_PUBLIC void MPII_Keyval_set_proxy(void) __attribute__((alias("refuse")));
RH_PUBLIC void MPII_Op_set_cxx(void) __attribute__((alias("refuse")));
/* NOLINTEND(readability-identifier-naming) */
