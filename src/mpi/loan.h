/* A large message that waits for its receive is not packed. Its sender lends the buffer, and the receiver
 * copies straight from it. Where that cannot be done, the sender fills the parcel after all. */
#ifndef RH_MPI_LOAN_H
#define RH_MPI_LOAN_H

#include "channel/channel.h"
#include "mpi/data.h"

/* Lets the simulator's other ranks read this process. */
void rh_mpi_loans_init(void);

/* NULL if the data is small, scattered or folded. */
rh_parcel *rh_mpi_lend(const rh_mpi_data *data, rh_receipt *receipt);

/* Does nothing if the data does not fit in one private run, or the system forbids it. */
void rh_mpi_borrow(rh_parcel *parcel, const rh_mpi_data *data);

/* Fills the parcel of the receipt's send, if that is still on loan. */
void rh_mpi_recall_loan(rh_receipt *receipt);

#endif
