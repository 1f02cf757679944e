/* Large sends that end before their receives are posted, on a platform that sends them eagerly. Each sender
 * then writes over its buffer. */
#include "cases.h"

enum {
    COUNT = 50000
};

static int sent[COUNT], received[COUNT];

static void blocking(int peer) {
    MPI_Send(sent, COUNT, MPI_INT, peer, 0, WORLD);
}

static void waited_for(int peer) {
    MPI_Request request;
    MPI_Isend(sent, COUNT, MPI_INT, peer, 0, WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void inspected(int peer) {
    MPI_Request request;
    MPI_Isend(sent, COUNT, MPI_INT, peer, 0, WORLD, &request);
    for (int flag = 0; !flag;)
        MPI_Request_get_status(request, &flag, MPI_STATUS_IGNORE);
    fill(sent, COUNT, -1);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void persistent(int peer) {
    MPI_Request request;
    MPI_Send_init(sent, COUNT, MPI_INT, peer, 0, WORLD, &request);
    MPI_Start(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Request_free(&request);
}

static void freed(int peer) {
    MPI_Request request;
    MPI_Isend(sent, COUNT, MPI_INT, peer, 0, WORLD, &request);
    MPI_Request_free(&request);
}

static void with_receive(int peer) {
    MPI_Sendrecv(sent, COUNT, MPI_INT, peer, 0, NULL, 0, MPI_INT, MPI_PROC_NULL, 0, WORLD, MPI_STATUS_IGNORE);
}

static void with_replacement(int peer) {
    MPI_Sendrecv_replace(sent, COUNT, MPI_INT, peer, 0, MPI_PROC_NULL, 0, WORLD, MPI_STATUS_IGNORE);
}

static void with_nonblocking_receive(int peer) {
    MPI_Request request;
    MPI_Isendrecv(sent, COUNT, MPI_INT, peer, 0, NULL, 0, MPI_INT, MPI_PROC_NULL, 0, WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void messages(void) {
    void (*const sends[])(int) = {blocking, waited_for,   inspected,        persistent,
                                  freed,    with_receive, with_replacement, with_nonblocking_receive};
    for (int i = 0; i < LENGTH(sends); i++) {
        fill(sent, COUNT, 10 * i + rank);
        sends[i](next);
        fill(sent, COUNT, -1);
    }
    MPI_Barrier(WORLD);
    for (int i = 0; i < LENGTH(sends); i++) {
        MPI_Recv(received, COUNT, MPI_INT, previous, 0, WORLD, MPI_STATUS_IGNORE);
        CHECK(is_filled(received, COUNT, 10 * i + previous));
    }
}

static void partitioned(void) {
    MPI_Request send, receive;
    MPI_Psend_init(sent, 2, COUNT / 2, MPI_INT, next, 0, WORLD, MPI_INFO_NULL, &send);
    MPI_Precv_init(received, 2, COUNT / 2, MPI_INT, previous, 0, WORLD, MPI_INFO_NULL, &receive);
    MPI_Barrier(WORLD);
    fill(sent, COUNT, rank);
    MPI_Start(&send);
    MPI_Pready_range(0, 1, send);
    MPI_Wait(&send, MPI_STATUS_IGNORE);
    fill(sent, COUNT, -1);
    MPI_Barrier(WORLD);
    MPI_Start(&receive);
    MPI_Wait(&receive, MPI_STATUS_IGNORE);
    CHECK(is_filled(received, COUNT, previous));
    MPI_Request_free(&send);
    MPI_Request_free(&receive);
}

/* So many bytes that the origin puts off packing the last. */
static void puts_flushed_locally(void) {
    MPI_Win window;
    MPI_Win_create(received, sizeof received, sizeof(int), MPI_INFO_NULL, WORLD, &window);
    MPI_Win_lock_all(0, window);
    fill(sent, COUNT, rank);
    for (int i = 0; i < 100; i++)
        MPI_Accumulate(sent, COUNT, MPI_INT, next, 0, COUNT, MPI_INT, MPI_REPLACE, window);
    MPI_Win_flush_local(next, window);
    fill(sent, COUNT, -1);
    MPI_Win_unlock_all(window);
    MPI_Win_free(&window);
    CHECK(is_filled(received, COUNT, previous));
}

int main(int argc, char **argv) {
    const named_case cases[] = {CASE(messages), CASE(partitioned), CASE(puts_flushed_locally)};
    MPI_Init(&argc, &argv);
    return run_case(cases, LENGTH(cases), argv[1]);
}
