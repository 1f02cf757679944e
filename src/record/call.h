/* A call as the generated wrappers hand it to the hooks that hooks.txt names. */
#ifndef RH_RECORD_CALL_H
#define RH_RECORD_CALL_H

#include "action/action.h"

#include <mpi.h>

typedef struct {
    const int *plain;
    const MPI_Count *large;
} rh_counts;

/* A wrapper fills in the members that are named like its parameters. The others are 0. */
typedef struct {
    const char *function;
    bool is_persistent;
    const void *sendbuf, *recvbuf, *result_addr, *base;
    MPI_Count count, sendcount, recvcount, target_count, result_count;
    rh_counts sendcounts, recvcounts;
    MPI_Datatype sendtype, recvtype, target_datatype, result_datatype;
    const MPI_Datatype *sendtypes, *recvtypes;
    MPI_Aint size, target_disp;
    int dest, source, root, target_rank, sendtag, recvtag, assertion, lock_type;
    int *flag, *chosen, *outcount, *indices;
    MPI_Op op;
    MPI_Group group;
    MPI_Comm comm, *newcomm, *freed_comm;
    MPI_Win win, *newwin, *freed_win;
    MPI_Message *message, *newmessage;
    MPI_Request inspected, *request, *requests, *newrequest;
    MPI_Status *status, *statuses;
} rh_call;

typedef enum {
    RH_COPY_OF_PARENT,
    RH_MADE_BY_PARENT,
    RH_MADE_BY_MEMBERS,
} rh_comm_making;

/* False for a call that no action can stand for. */
typedef bool rh_hook(const rh_call *call, int variant);

/* False if the call is to go straight to the real MPI. Otherwise rh_call_end must follow. */
bool rh_call_begin(void);
bool rh_call_begin_init(void);
void rh_call_end(const rh_call *call, rh_hook *hook, int variant);

/* The program's statuses, or ours if it ignores them. */
MPI_Status *rh_keep_status(rh_call *call);
MPI_Status *rh_keep_statuses(rh_call *call);

/* These save the handles that the call is about to free. */
void rh_before_completion(rh_call *call);
void rh_before_matched_recv(rh_call *call);
void rh_before_comm_free(rh_call *call);
void rh_before_win_free(rh_call *call);

void rh_before_finalize(rh_call *call);

rh_hook rh_saw_init, rh_saw_nothing, rh_saw_unrecorded;
rh_hook rh_saw_send, rh_saw_recv, rh_saw_sendrecv, rh_saw_probe, rh_saw_matched_recv;
rh_hook rh_saw_start, rh_saw_completion, rh_saw_inspection, rh_saw_request_free, rh_saw_cancel;
rh_hook rh_saw_collective, rh_saw_reduction, rh_saw_neighborhood;
rh_hook rh_saw_new_comm, rh_saw_comm_free;
rh_hook rh_saw_new_window, rh_saw_attachment, rh_saw_win_free, rh_saw_access, rh_saw_epoch,
    rh_saw_synchronisation;

static inline int32_t rh_peer_of(int rank) {
    if (rank == MPI_PROC_NULL)
        return RH_PROC_NULL;
    return rank == MPI_ANY_SOURCE ? RH_ANY_SOURCE : rank;
}

/* The type may be null if the count is 0. */
static inline uint64_t rh_bytes_of(MPI_Count count, MPI_Datatype type) {
    MPI_Count size = 0;
    if (count > 0)
        PMPI_Type_size_x(type, &size);
    return (uint64_t)(count * size);
}

#endif
