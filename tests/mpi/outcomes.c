/* Calls whose outcome the run decides: wildcards, choices among requests, polls, probes and cancellations.
 * Rank 0 makes them. A message from rank r has r ints unless a case says otherwise. */
#include "cases.h"

enum {
    ROOM = 16,
    GO = 99
};

static void send_to_first(int tag) {
    int out[ROOM];
    fill(out, rank, 10 * rank);
    MPI_Send(out, rank, MPI_INT, 0, tag, WORLD);
}

static int is_from(const int *in, int sender) {
    return is_filled(in, sender, 10 * sender);
}

static void let_go(int other) {
    MPI_Send(NULL, 0, MPI_INT, other, GO, WORLD);
}

static void await_go(void) {
    MPI_Recv(NULL, 0, MPI_INT, 0, GO, WORLD, MPI_STATUS_IGNORE);
}

/* Ranks 3, 2 and 1 send in turn, twice, and no status is asked for. */
static void wildcards(void) {
    for (int round = 0; rank > 0 && round < 2; round++) {
        await_go();
        send_to_first(10 * round + rank);
    }
    if (rank > 0)
        return;
    int in[ROOM];
    MPI_Request request;
    let_go(3);
    MPI_Recv(in, ROOM, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, MPI_STATUS_IGNORE);
    CHECK(is_from(in, 3));
    MPI_Irecv(in, ROOM, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &request);
    let_go(2);
    MPI_Waitall(1, &request, MPI_STATUSES_IGNORE);
    CHECK(is_from(in, 2));
    MPI_Sendrecv(NULL, 0, MPI_INT, 1, GO, in, ROOM, MPI_INT, MPI_ANY_SOURCE, 1, WORLD, MPI_STATUS_IGNORE);
    CHECK(is_from(in, 1));
    MPI_Recv_init(in, ROOM, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &request);
    for (int sender = 3; sender > 0; sender--) {
        MPI_Start(&request);
        let_go(sender);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        CHECK(is_from(in, sender));
    }
    MPI_Request_free(&request);
}

/* Only one of the open receives can end at a time: rank 2's, then 3's, then 1's. */
static void choices(void) {
    if (rank > 0) {
        await_go();
        send_to_first(0);
        return;
    }
    int in[RANKS][ROOM], index, count, indices[RANKS];
    MPI_Request requests[RANKS] = {MPI_REQUEST_NULL};
    for (int sender = 1; sender < RANKS; sender++)
        MPI_Irecv(in[sender], ROOM, MPI_INT, sender, 0, WORLD, &requests[sender]);
    MPI_Status status;
    let_go(2);
    MPI_Waitany(RANKS, requests, &index, &status);
    CHECK(index == 2 && status.MPI_SOURCE == 2 && is_from(in[2], 2));
    let_go(3);
    MPI_Waitsome(RANKS, requests, &count, indices, MPI_STATUSES_IGNORE);
    CHECK(count == 1 && indices[0] == 3 && is_from(in[3], 3));
    let_go(1);
    MPI_Waitany(RANKS, requests, &index, MPI_STATUS_IGNORE);
    CHECK(index == 1 && is_from(in[1], 1));
    MPI_Waitany(RANKS, requests, &index, MPI_STATUS_IGNORE);
    CHECK(index == MPI_UNDEFINED);
    MPI_Waitsome(RANKS, requests, &count, indices, MPI_STATUSES_IGNORE);
    CHECK(count == MPI_UNDEFINED);
}

enum {
    TEST,
    TESTALL,
    TESTANY,
    TESTSOME,
    GET_STATUS,
    IPROBE,
    IMPROBE,
    POLL_COUNT
};

static int poll_once(int poll, MPI_Request *request, MPI_Message *message) {
    int done = 0, index;
    MPI_Status status;
    if (poll == TEST)
        MPI_Test(request, &done, &status);
    else if (poll == TESTALL)
        MPI_Testall(1, request, &done, &status);
    else if (poll == TESTANY)
        MPI_Testany(1, request, &index, &done, &status);
    else if (poll == TESTSOME)
        MPI_Testsome(1, request, &done, &index, &status);
    else if (poll == GET_STATUS)
        MPI_Request_get_status(*request, &done, &status);
    else if (poll == IPROBE)
        MPI_Iprobe(1, poll, WORLD, &done, &status);
    else
        MPI_Improbe(1, poll, WORLD, &done, message, &status);
    CHECK(!done || status.MPI_TAG == poll);
    return done;
}

/* Rank 0 spins in each way for a message that rank 1 holds back. */
static void spins(void) {
    for (int poll = 0; rank == 1 && poll < POLL_COUNT; poll++) {
        await_go();
        pause_for(30);
        send_to_first(poll);
    }
    for (int poll = 0; rank == 0 && poll < POLL_COUNT; poll++) {
        int in = 0;
        MPI_Request request = MPI_REQUEST_NULL;
        MPI_Message message;
        if (poll < IPROBE)
            MPI_Irecv(&in, 1, MPI_INT, 1, poll, WORLD, &request);
        let_go(1);
        while (!poll_once(poll, &request, &message))
            continue;
        if (poll == GET_STATUS)
            MPI_Wait(&request, MPI_STATUS_IGNORE);
        else if (poll == IPROBE)
            MPI_Recv(&in, 1, MPI_INT, 1, poll, WORLD, MPI_STATUS_IGNORE);
        else if (poll == IMPROBE)
            MPI_Mrecv(&in, 1, MPI_INT, &message, MPI_STATUS_IGNORE);
        CHECK(is_from(&in, 1));
    }
}

/* 70 tests and 50 probes for what cannot have been sent yet. */
static void polls_given_up(void) {
    if (rank == 1) {
        await_go();
        send_to_first(0);
    }
    if (rank > 0)
        return;
    int in, done;
    MPI_Request request;
    MPI_Irecv(&in, 1, MPI_INT, 1, 0, WORLD, &request);
    for (int i = 0; i < 70; i++) {
        MPI_Test(&request, &done, MPI_STATUS_IGNORE);
        CHECK(!done);
    }
    for (int i = 0; i < 50; i++) {
        MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &done, MPI_STATUS_IGNORE);
        CHECK(!done);
    }
    let_go(1);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    CHECK(is_from(&in, 1));
}

static void probes(void) {
    if (rank > 0) {
        send_to_first(rank);
        return;
    }
    int in[ROOM];
    MPI_Status status;
    MPI_Probe(MPI_ANY_SOURCE, 3, WORLD, &status);
    MPI_Recv(in, ints_in(&status), MPI_INT, status.MPI_SOURCE, 3, WORLD, MPI_STATUS_IGNORE);
    CHECK(is_from(in, 3));
    MPI_Message first, second;
    MPI_Mprobe(MPI_ANY_SOURCE, 2, WORLD, &first, MPI_STATUS_IGNORE);
    MPI_Mprobe(1, MPI_ANY_TAG, WORLD, &second, &status);
    MPI_Mrecv(in, ints_in(&status), MPI_INT, &second, MPI_STATUS_IGNORE);
    CHECK(is_from(in, 1));
    MPI_Request request;
    MPI_Imrecv(in, ROOM, MPI_INT, &first, &request);
    MPI_Wait(&request, &status);
    CHECK(status.MPI_SOURCE == 2 && is_from(in, 2));
}

static int cancel(MPI_Request *request) {
    MPI_Status status;
    int was_cancelled;
    MPI_Cancel(request);
    MPI_Wait(request, &status);
    MPI_Test_cancelled(&status, &was_cancelled);
    return was_cancelled;
}

/* Two cancellations take effect, and leave a message to a later receive. The third comes too late. */
static void cancellations(void) {
    int in = 0;
    if (rank == 1) {
        await_go();
        MPI_Ssend(&rank, 1, MPI_INT, 0, 0, WORLD);
        send_to_first(1);
    }
    if (rank > 0)
        return;
    MPI_Request request;
    MPI_Irecv(&in, 1, MPI_INT, 1, 0, WORLD, &request);
    CHECK(cancel(&request));
    MPI_Irecv(&in, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &request);
    MPI_Cancel(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Irecv(&in, 1, MPI_INT, 1, 0, WORLD, &request);
    let_go(1);
    int after;
    MPI_Recv(&after, 1, MPI_INT, 1, 1, WORLD, MPI_STATUS_IGNORE);
    CHECK(!cancel(&request) && in == 1);
}

int main(int argc, char **argv) {
    const named_case cases[] = {CASE(wildcards),      CASE(choices), CASE(spins),
                                CASE(polls_given_up), CASE(probes),  CASE(cancellations)};
    MPI_Init(&argc, &argv);
    return run_case(cases, LENGTH(cases), argv[1]);
}
