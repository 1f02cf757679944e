#include "measure/wildcards.h"
#include "mpi/point_to_point/point_to_point.h"
#include "mpi/time/timeline.h"

static const rh_packed_message *await_message(const rh_action *probe) {
    do
        rh_mpi_await_news(rh_mpi_channel->news, probe);
    while (!rh_mpi_channel->would_succeed);
    return rh_mpi_at(rh_mpi_channel->found);
}

static const rh_packed_message *poll_for_message(const rh_action *probe) {
    return rh_mpi_poll(rh_mpi_channel->news, probe) ? rh_mpi_at(rh_mpi_channel->found) : NULL;
}

/* The simulator is told what was found as a probe that succeeds at once, which is what gets recorded. */
static void confirm(rh_action *probe, const rh_packed_message *packed_message, bool is_poll) {
    probe->flags = 0;
    rh_hold_match(probe, (rh_side){packed_message->source, packed_message->tag, 0});
    if (is_poll)
        rh_mpi_end_spin(probe, packed_message->sent_at);
    else
        rh_mpi_do((rh_command){.kind = RH_DO}, probe);
}

/* `flag` is NULL for a probe that blocks, and `message` for one that does not match. */
static bool look(int source, int tag, rh_mpi_comm *comm, int *flag, MPI_Message *message,
                 MPI_Status *status) {
    static const rh_packed_message FROM_NOBODY = {.source = MPI_PROC_NULL, .tag = MPI_ANY_TAG};
    rh_action probe = {.kind = RH_ACTION_PROBE, .comm = comm->number};
    if (!rh_mpi_take_source(source, tag, comm, &probe.recv))
        return false;
    const rh_packed_message *packed_message = &FROM_NOBODY;
    if (source != MPI_PROC_NULL)
        packed_message = flag != NULL ? poll_for_message(&probe) : await_message(&probe);
    if (flag != NULL)
        *flag = packed_message != NULL;
    if (packed_message == NULL)
        return true;
    rh_side found = {packed_message->source, packed_message->tag, packed_message->bytes};
    rh_mpi_give_status(status, rh_mpi_status_of(found.peer, found.tag, found.bytes));
    if (source != MPI_PROC_NULL)
        confirm(&probe, packed_message, flag != NULL);
    if (message != NULL)
        *message = source != MPI_PROC_NULL ? rh_mpi_claim_message(comm, found) : MPI_MESSAGE_NO_PROC;
    return true;
}

bool rh_mpi_probe(int source, int recvtag, rh_mpi_comm *comm, MPI_Status *status) {
    return look(source, recvtag, comm, NULL, NULL, status);
}

bool rh_mpi_iprobe(int source, int recvtag, rh_mpi_comm *comm, int *flag, MPI_Status *status) {
    return look(source, recvtag, comm, flag, NULL, status);
}

bool rh_mpi_mprobe(int source, int recvtag, rh_mpi_comm *comm, MPI_Message *newmessage, MPI_Status *status) {
    return look(source, recvtag, comm, NULL, newmessage, status);
}

bool rh_mpi_improbe(int source, int recvtag, rh_mpi_comm *comm, int *flag, MPI_Message *newmessage,
                    MPI_Status *status) {
    return look(source, recvtag, comm, flag, newmessage, status);
}
