#include "mpi/point_to_point/buffers.h"

#include "mpi/request/request.h"
#include "mpi/request/status.h"
#include "mpi/session/session.h"

static rh_mpi_attached_buffer of_process;

static bool is_automatic(const void *buffer) {
    return (intptr_t)buffer == -2;
}

bool rh_mpi_fits_attached_buffer(const rh_mpi_comm *comm, const rh_side *send) {
    const rh_mpi_session *session = comm->group->session;
    const rh_mpi_attached_buffer *used =
        session != NULL && session->buffer.is_attached ? &session->buffer : &of_process;
    used = comm->buffer.is_attached ? &comm->buffer : used;
    return send->peer == RH_PROC_NULL || is_automatic(used->start) ||
           rh_mpi_require(used->is_attached && (MPI_Count)send->bytes <= used->bytes, MPI_ERR_BUFFER,
                          "the message has %lu bytes, and MPI_Buffer_attach has given %ld", send->bytes,
                          used->bytes);
}

static bool attach(rh_mpi_attached_buffer *place, void *buffer, MPI_Count length) {
    if (place->is_attached)
        return rh_mpi_fail(MPI_ERR_BUFFER, "a buffer is attached already");
    *place = (rh_mpi_attached_buffer){true, buffer, is_automatic(buffer) ? 0 : length};
    return true;
}

static MPI_Count detach(rh_mpi_attached_buffer *place, void *baseptr) {
    MPI_Count bytes = place->bytes;
    *(void **)baseptr = place->start;
    *place = (rh_mpi_attached_buffer){0};
    return bytes;
}

bool rh_mpi_buffer_attach(void *buffer, MPI_Count length) {
    return attach(&of_process, buffer, length);
}

bool rh_mpi_buffer_detach(void *baseptr, int *result) {
    *result = rh_mpi_narrowed(detach(&of_process, baseptr));
    return true;
}

bool rh_mpi_buffer_detach_c(void *baseptr, MPI_Count *result) {
    *result = detach(&of_process, baseptr);
    return true;
}

bool rh_mpi_comm_attach_buffer(rh_mpi_comm *comm, void *buffer, MPI_Count length) {
    return attach(&comm->buffer, buffer, length);
}

bool rh_mpi_comm_detach_buffer(rh_mpi_comm *comm, void *baseptr, int *result) {
    *result = rh_mpi_narrowed(detach(&comm->buffer, baseptr));
    return true;
}

bool rh_mpi_comm_detach_buffer_c(rh_mpi_comm *comm, void *baseptr, MPI_Count *result) {
    *result = detach(&comm->buffer, baseptr);
    return true;
}

bool rh_mpi_session_attach_buffer(rh_mpi_session *session, void *buffer, MPI_Count length) {
    return attach(&session->buffer, buffer, length);
}

bool rh_mpi_session_detach_buffer(rh_mpi_session *session, void *baseptr, int *result) {
    *result = rh_mpi_narrowed(detach(&session->buffer, baseptr));
    return true;
}

bool rh_mpi_session_detach_buffer_c(rh_mpi_session *session, void *baseptr, MPI_Count *result) {
    *result = detach(&session->buffer, baseptr);
    return true;
}

/* A buffered message is packed elsewhere, so a flush has nothing to wait for. */
bool rh_mpi_buffer_flush(void) {
    return true;
}

bool rh_mpi_comm_flush_buffer(rh_mpi_comm *comm) {
    return rh_mpi_buffer_flush();
}

bool rh_mpi_session_flush_buffer(rh_mpi_session *session) {
    return rh_mpi_buffer_flush();
}

bool rh_mpi_buffer_iflush(MPI_Request *newrequest) {
    static const rh_mpi_behavior FLUSH = {.noun = "the flush of a buffer"};
    rh_mpi_request *flush = rh_mpi_request_new(&FLUSH, sizeof *flush, NULL);
    flush->status = rh_mpi_empty_status();
    rh_mpi_request_advance(flush, RH_REQUEST_PENDING);
    rh_mpi_request_advance(flush, RH_REQUEST_FINISHED);
    *newrequest = rh_mpi_hand_out(flush);
    return true;
}

bool rh_mpi_comm_iflush_buffer(rh_mpi_comm *comm, MPI_Request *newrequest) {
    return rh_mpi_buffer_iflush(newrequest);
}

bool rh_mpi_session_iflush_buffer(rh_mpi_session *session, MPI_Request *newrequest) {
    return rh_mpi_buffer_iflush(newrequest);
}
