/* A large message that waits for its receive is not packed. The receiver copies it straight from the sender's
 * buffer. Where that cannot be done, or the send ends first, the sender packs it after all. */
#ifndef RH_MPI_POINT_TO_POINT_SINGLE_COPY_H
#define RH_MPI_POINT_TO_POINT_SINGLE_COPY_H

#include "channel/channel.h"
#include "mpi/datatype/data.h"

/* Lets the simulator's other ranks read this process. */
void rh_mpi_allow_single_copies(void);

/* A packed message without the data, which its receiver returns to the arena. NULL if
 * the data is small, scattered or folded. */
rh_packed_message *rh_mpi_offer_single_copy(const rh_mpi_data *data, rh_completion *completion);

/* Copies an offered message into `data`. Does nothing if the data does not fit in one private run, or the
 * system forbids it. */
void rh_mpi_copy_from_sender(rh_packed_message *packed_message, const rh_mpi_data *data);

/* Packs the data of this record's send, if the receiver has yet to copy it. */
void rh_mpi_withdraw_single_copy(rh_completion *completion);

#endif
