/* For sources that were written for SMPI. */
#include "../mpi.h"
