/* Threads that make MPI calls at once. */
#include "cases.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdlib.h>

enum {
    THREADS = 4,
    LARGE = 50000, /* ints: such a send waits for its receive */
};

static pthread_barrier_t gate;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static MPI_Comm comms[THREADS];

typedef struct {
    void (*work)(int number);
    int number;
} job;

static void *run_job(void *given) {
    ((const job *)given)->work(((const job *)given)->number);
    return NULL;
}

static void in_threads(void (*work)(int number)) {
    pthread_t threads[THREADS];
    job jobs[THREADS];
    pthread_barrier_init(&gate, NULL, THREADS);
    for (int i = 0; i < THREADS; i++) {
        jobs[i] = (job){work, i};
        CHECK(pthread_create(&threads[i], NULL, run_job, &jobs[i]) == 0);
    }
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    pthread_barrier_destroy(&gate);
}

static void in_threads_with_comms(void (*work)(int number)) {
    for (int i = 0; i < THREADS; i++)
        MPI_Comm_dup(WORLD, &comms[i]);
    in_threads(work);
    for (int i = 0; i < THREADS; i++)
        MPI_Comm_free(&comms[i]);
}

/* Even threads send and odd ones receive, so no rank could go on with one thread at a time. */
static void send_or_receive(int number) {
    int *values = malloc(LARGE * sizeof *values);
    for (int round = 0; round < 5; round++) {
        fill(values, LARGE, 1000 * rank + round);
        if (number % 2 == 0) {
            MPI_Ssend(values, LARGE, MPI_INT, next, number, WORLD);
            continue;
        }
        MPI_Recv(values, LARGE, MPI_INT, previous, number - 1, WORLD, MPI_STATUS_IGNORE);
        CHECK(is_filled(values, LARGE, 1000 * previous + round));
    }
    free(values);
}

static void blocking_messages(void) {
    for (int generation = 0; generation < 3; generation++)
        in_threads(send_or_receive);
}

static void reduce_and_split(int number) {
    MPI_Comm half;
    int sum = 0;
    pause_for((rank + number) % THREADS);
    MPI_Allreduce(&number, &sum, 1, MPI_INT, MPI_SUM, comms[number]);
    MPI_Comm_split(comms[number], (rank + number) / 2 % 2, -rank, &half);
    int members[2];
    MPI_Allgather(&rank, 1, MPI_INT, members, 1, MPI_INT, half);
    int partner = (rank + RANKS + ((rank + number) % 2 == 0 ? 1 : -1)) % RANKS;
    CHECK(sum == RANKS * number && members[0] > members[1] && members[0] + members[1] == rank + partner);
    MPI_Comm_free(&half);
}

static void collectives(void) {
    in_threads_with_comms(reduce_and_split);
}

/* Only the tags tell these creations apart. */
static void create_by_tag(int number) {
    MPI_Group everyone;
    MPI_Comm made;
    int highest = 0;
    pause_for((rank + number) % THREADS);
    MPI_Comm_group(WORLD, &everyone);
    MPI_Comm_create_group(WORLD, everyone, number, &made);
    MPI_Allreduce(&number, &highest, 1, MPI_INT, MPI_MAX, made);
    CHECK(highest == number);
    MPI_Comm_free(&made);
    MPI_Group_free(&everyone);
}

static void tagged_creations(void) {
    in_threads(create_by_tag);
}

static atomic_int received_sum;

static void take_any_message(int number) {
    for (int round = 0; round < 10; round++) {
        int values[40];
        MPI_Message message;
        MPI_Status status;
        int is_there = 0;
        if (number % 2 == 0)
            MPI_Mprobe(previous, 0, WORLD, &message, &status);
        while (number % 2 == 1 && !is_there)
            MPI_Improbe(previous, 0, WORLD, &is_there, &message, &status);
        MPI_Mrecv(values, ints_in(&status), MPI_INT, &message, MPI_STATUS_IGNORE);
        CHECK(is_filled(values, ints_in(&status), ints_in(&status)));
        received_sum += ints_in(&status);
    }
}

static void *send_all_sizes(void *unused) {
    for (int size = 1; size <= 10 * THREADS; size++) {
        int values[40];
        fill(values, size, size);
        MPI_Ssend(values, size, MPI_INT, next, 0, WORLD);
    }
    return NULL;
}

static void matched_probes(void) {
    pthread_t sender;
    pthread_create(&sender, NULL, send_all_sizes, NULL);
    in_threads(take_any_message);
    pthread_join(sender, NULL);
    CHECK(received_sum == 40 * 41 / 2);
}

static MPI_Request handed[THREADS];
static int inboxes[THREADS];

static void wait_for_neighbours_request(int number) {
    for (int round = 0; round < 4; round++) {
        int value = 100 * round + number;
        MPI_Irecv(&inboxes[number], 1, MPI_INT, previous, number, WORLD, &handed[number]);
        pthread_barrier_wait(&gate);
        MPI_Send(&value, 1, MPI_INT, next, number, WORLD);
        int other = (number + 1) % THREADS;
        MPI_Wait(&handed[other], MPI_STATUS_IGNORE);
        CHECK(inboxes[other] == 100 * round + other);
        pthread_barrier_wait(&gate);
    }
}

static void requests_handed_over(void) {
    in_threads(wait_for_neighbours_request);
}

static MPI_Win window;

static void add_to_next(int number) {
    for (int round = 0; round < 10; round++) {
        MPI_Accumulate(&(int){number + 1}, 1, MPI_INT, next, 0, 1, MPI_INT, MPI_SUM, window);
        MPI_Win_flush(next, window);
    }
}

static void one_window(void) {
    int *sum = NULL;
    MPI_Win_allocate(sizeof *sum, sizeof *sum, MPI_INFO_NULL, WORLD, &sum, &window);
    *sum = 0;
    MPI_Barrier(WORLD);
    MPI_Win_lock_all(0, window);
    in_threads(add_to_next);
    MPI_Win_unlock_all(window);
    MPI_Win_fence(0, window);
    CHECK(*sum == 10 * (1 + 2 + 3 + 4));
    MPI_Win_free(&window);
}

static int query(void *state, MPI_Status *status) {
    return MPI_Status_set_elements(status, MPI_INT, 7);
}

static int release(void *state) {
    return MPI_SUCCESS;
}

static int cancel(void *state, int is_complete) {
    return MPI_SUCCESS;
}

static void *complete_later(void *request) {
    pause_for(20);
    MPI_Grequest_complete(*(MPI_Request *)request);
    return NULL;
}

static void generalized_request(void) {
    MPI_Request request;
    MPI_Status status;
    pthread_t completer;
    MPI_Grequest_start(query, release, cancel, NULL, &request);
    MPI_Request copy = request;
    pthread_create(&completer, NULL, complete_later, &copy);
    MPI_Wait(&request, &status);
    CHECK(ints_in(&status) == 7);
    pause_for(10);
    pthread_join(completer, NULL);
}

static atomic_int has_arrived;

static void *receive_late(void *unused) {
    int value = 0;
    pause_for(30);
    MPI_Sendrecv(&rank, 1, MPI_INT, next, 0, &value, 1, MPI_INT, previous, 0, WORLD, MPI_STATUS_IGNORE);
    pthread_mutex_lock(&lock);
    has_arrived = 1;
    pthread_cond_signal(&changed);
    pthread_mutex_unlock(&lock);
    return NULL;
}

static struct timespec in_milliseconds(long milliseconds) {
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    long nanoseconds = deadline.tv_nsec + milliseconds * 1000000;
    return (struct timespec){deadline.tv_sec + nanoseconds / 1000000000, nanoseconds % 1000000000};
}

/* The first wait ends with the other thread's 30 ms, and the other two take 20 ms and 10 ms. */
static void timed_waits(void) {
    pthread_t receiver;
    sem_t never_posted;
    pthread_create(&receiver, NULL, receive_late, NULL);
    struct timespec deadline = in_milliseconds(60000);
    pthread_mutex_lock(&lock);
    while (!has_arrived)
        CHECK(pthread_cond_timedwait(&changed, &lock, &deadline) == 0);
    deadline = in_milliseconds(20);
    while (pthread_cond_timedwait(&changed, &lock, &deadline) != ETIMEDOUT)
        continue;
    pthread_mutex_unlock(&lock);
    sem_init(&never_posted, 0, 0);
    deadline = in_milliseconds(10);
    CHECK(sem_timedwait(&never_posted, &deadline) != 0 && errno == ETIMEDOUT);
    pthread_join(receiver, NULL);
}

static void yielding(void) {
    pthread_t receiver;
    pthread_create(&receiver, NULL, receive_late, NULL);
    while (!has_arrived)
        sched_yield();
    pthread_join(receiver, NULL);
}

static void *beat(void *unused) {
    for (;;)
        pause_for(7);
    return NULL;
}

static void thread_left_asleep(void) {
    pthread_t heart;
    pthread_create(&heart, NULL, beat, NULL);
    pause_for(10);
    MPI_Barrier(WORLD);
}

static pthread_t server;

static void *serve(void *unused) {
    MPI_Recv(NULL, 0, MPI_INT, rank, 9, WORLD, MPI_STATUS_IGNORE);
    return NULL;
}

static int stop_server(MPI_Comm comm, int keyval, void *value, void *state) {
    MPI_Send(NULL, 0, MPI_INT, rank, 9, WORLD);
    return pthread_join(server, NULL);
}

static void joined_in_finalize(void) {
    int keyval = 0;
    pthread_create(&server, NULL, serve, NULL);
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, stop_server, &keyval, NULL);
    MPI_Comm_set_attr(MPI_COMM_SELF, keyval, NULL);
}

static void use_own_window(int number) {
    int memory = -1, value = 10 * rank + number;
    MPI_Win window;
    MPI_Win_create(&memory, sizeof memory, sizeof memory, MPI_INFO_NULL, comms[number], &window);
    MPI_Win_fence(0, window);
    MPI_Put(&value, 1, MPI_INT, next, 0, 1, MPI_INT, window);
    MPI_Win_fence(0, window);
    CHECK(memory == 10 * previous + number);
    MPI_Win_free(&window);
}

static void own_windows(void) {
    in_threads_with_comms(use_own_window);
}

int main(int argc, char **argv) {
    const named_case cases[] = {CASE(blocking_messages),   CASE(collectives),          CASE(tagged_creations),
                                CASE(matched_probes),      CASE(requests_handed_over), CASE(one_window),
                                CASE(generalized_request), CASE(timed_waits),          CASE(yielding),
                                CASE(thread_left_asleep),  CASE(joined_in_finalize),   CASE(own_windows)};
    int provided = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    CHECK(provided == MPI_THREAD_MULTIPLE);
    return run_case(cases, LENGTH(cases), argv[1]);
}
