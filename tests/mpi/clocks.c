/* Time in a live run. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "cases.h"

#include <poll.h>
#include <rehearse.h>
#include <sys/time.h>
#include <unistd.h>

static double on_clock(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void sleeps(void) {
    struct timeval before, after;
    struct timespec date;
    time_t first = time(NULL);
    double start = MPI_Wtime(), uptime = on_clock(CLOCK_MONOTONIC);
    gettimeofday(&before, NULL);
    sleep(997);
    pselect(0, NULL, NULL, NULL, &(struct timespec){1, 0}, NULL);
    ppoll(NULL, 0, &(struct timespec){2, 0}, NULL);
    usleep(500000);
    pause_for(250);
    poll(NULL, 0, 125);
    select(0, NULL, NULL, NULL, &(struct timeval){1, 0});
    clock_gettime(CLOCK_REALTIME, &date);
    date.tv_sec += 2;
    clock_nanosleep(CLOCK_REALTIME, TIMER_ABSTIME, &date, NULL);
    gettimeofday(&after, NULL);
    show("%.4f %.4f %.4f %ld", MPI_Wtime() - start, on_clock(CLOCK_MONOTONIC) - uptime,
         (double)(after.tv_sec - before.tv_sec) + (double)(after.tv_usec - before.tv_usec) / 1e6,
         (long)(time(NULL) - first));
}

static void declared(void) {
    char host[MPI_MAX_PROCESSOR_NAME];
    int length;
    MPI_Get_processor_name(host, &length);
    rehearse_compute((RANKS - rank) * 1e9);
    show("%s at %.6f, on day %ld", host, MPI_Wtime(), (long)time(NULL) / 86400);
}

static void burn(double seconds) {
    double end = on_clock(CLOCK_PROCESS_CPUTIME_ID) + seconds;
    while (on_clock(CLOCK_PROCESS_CPUTIME_ID) < end)
        continue;
}

static void measured(void) {
    double start = MPI_Wtime();
    burn(0.05);
    show("%f", MPI_Wtime() - start);
}

/* Work between polls is not lost, and hides the message. */
static void work_between_polls(void) {
    int flag;
    for (int i = 0; i < 5000; i++) {
        burn(1e-5);
        MPI_Iprobe(MPI_ANY_SOURCE, 0, WORLD, &flag, MPI_STATUS_IGNORE);
    }
}

static void watches_the_clock(void) {
    while (MPI_Wtime() < 0.001)
        continue;
}

/* Each of the other ranks waits in its own way for a message that rank 0 sends after 100 s. */
static void long_spins(void) {
    MPI_Request requests[2];
    int flag = 0, value = 0, other;
    if (rank == 0) {
        rehearse_compute(100e9);
        for (int peer = 1; peer < RANKS; peer++)
            MPI_Send(&value, 1, MPI_INT, peer, 1, WORLD);
        return;
    }
    while (rank == 1 && !flag) {
        MPI_Iprobe(2, 0, WORLD, &other, MPI_STATUS_IGNORE);
        MPI_Iprobe(0, 1, WORLD, &flag, MPI_STATUS_IGNORE);
    }
    MPI_Irecv(&value, 1, MPI_INT, 0, 1, WORLD, &requests[0]);
    for (flag = 0; !flag;) {
        if (rank == 3)
            usleep(300000);
        MPI_Test(&requests[0], &flag, MPI_STATUS_IGNORE);
    }
    show("%.5f", MPI_Wtime());
}

static void polls_with_a_deadline(void) {
    int flag;
    while (MPI_Wtime() < 0.002)
        MPI_Iprobe(MPI_ANY_SOURCE, 0, WORLD, &flag, MPI_STATUS_IGNORE);
}

static void gives_up_late(void) {
    int flag;
    for (int i = 0; i < 300000; i++)
        MPI_Iprobe(MPI_ANY_SOURCE, 0, WORLD, &flag, MPI_STATUS_IGNORE);
}

static void gives_up_and_tests(void) {
    MPI_Request request;
    int flag;
    MPI_Irecv(NULL, 0, MPI_INT, previous, 1, WORLD, &request);
    MPI_Send(NULL, 0, MPI_INT, next, 1, WORLD);
    gives_up_late();
    MPI_Test(&request, &flag, MPI_STATUS_IGNORE);
    CHECK(flag);
}

static void lock_own_window(int times, int step) {
    int memory = 0;
    MPI_Win window;
    MPI_Win_create(&memory, sizeof memory, sizeof memory, MPI_INFO_NULL, WORLD, &window);
    for (int i = 0; rank == 0 && i < times; i++) {
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, window);
        memory += step;
        MPI_Win_unlock(0, window);
    }
    MPI_Win_free(&window);
}

static void looks_at_its_window(void) {
    lock_own_window(2000, 0);
}

static void stores_to_its_window(void) {
    lock_own_window(5000, 1);
}

static void leaves_no_region(void) {
    for (int i = 0; i < 5; i++) {
        rehearse_leave("solve");
        MPI_Barrier(WORLD);
    }
}

static void reads_input(void) {
    char line[100];
    show("%s", fgets(line, sizeof line, stdin) != NULL ? line : "nothing");
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    const named_case cases[] = {CASE(sleeps),
                                CASE(declared),
                                CASE(measured),
                                CASE(work_between_polls),
                                CASE(watches_the_clock),
                                CASE(long_spins),
                                CASE(polls_with_a_deadline),
                                CASE(gives_up_late),
                                CASE(gives_up_and_tests),
                                CASE(looks_at_its_window),
                                CASE(stores_to_its_window),
                                CASE(leaves_no_region),
                                CASE(reads_input)};
    return run_case(cases, LENGTH(cases), argv[1]);
}
