/* The dispatcher is a thread of ours. It finds that a turn has ended, parks the process, and gives the turn
 * to the stream that the simulator names. */
#ifndef RH_MPI_THREAD_DISPATCHER_H
#define RH_MPI_THREAD_DISPATCHER_H

/* Starts it, unless that has been done. */
void rh_mpi_require_dispatcher(void);

#endif
