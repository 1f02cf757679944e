/* One-sided communication: each flavour of window, each operation, and each kind of synchronisation. */
#include "cases.h"

enum {
    INTS = 64,
    BYTES = INTS * sizeof(int)
};

static int *memory;
static MPI_Win window;

/* Rank r's memory starts as the numbers from 100 r upwards. */
static void open_window(void) {
    /* MPICH 4.0.2 misplaces data in a window that is not aligned to 16 bytes. */
    static _Alignas(16) int own[INTS];
    memory = own;
    fill(memory, INTS, 100 * rank);
    MPI_Win_create(memory, BYTES, sizeof(int), MPI_INFO_NULL, WORLD, &window);
}

static void put_to_next_and_free(int count, MPI_Aint displacement) {
    int out[INTS];
    fill(out, count, 10 * rank);
    MPI_Win_fence(0, window);
    MPI_Put(out, count, MPI_INT, next, displacement, count, MPI_INT, window);
    MPI_Win_fence(0, window);
    CHECK(is_filled(memory, count, 10 * previous));
    MPI_Win_free(&window);
}

static void flavours(void) {
    open_window();
    put_to_next_and_free(1, 0);
    MPI_Win_allocate((MPI_Aint)BYTES * (rank + 1), sizeof(int), MPI_INFO_NULL, WORLD, &memory, &window);
    put_to_next_and_free(2, 0);
    MPI_Comm host;
    MPI_Comm_split_type(WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
    MPI_Win_allocate_shared(BYTES, sizeof(int), MPI_INFO_NULL, host, &memory, &window);
    MPI_Comm_free(&host);
    put_to_next_and_free(4, 0);
}

static void dynamic(void) {
    static _Alignas(16) int attached[INTS];
    int out[8];
    fill(out, 8, rank);
    MPI_Win_create_dynamic(MPI_INFO_NULL, WORLD, &window);
    MPI_Win_attach(window, attached, BYTES);
    MPI_Aint address;
    MPI_Get_address(attached, &address);
    MPI_Sendrecv_replace(&address, 1, MPI_AINT, previous, 0, next, 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Win_fence(0, window);
    MPI_Put(out, 8, MPI_INT, next, address, 8, MPI_INT, window);
    MPI_Win_fence(0, window);
    CHECK(is_filled(attached, 8, previous));
    MPI_Win_detach(window, attached);
    MPI_Win_free(&window);
}

/* Each operation once, on its own part of the next rank's memory, between two fences. */
static void operations(void) {
    int out[8], got[3], before[5], read[6], fetched, swapped, expected = 100 * next + 41;
    fill(out, 8, 1);
    MPI_Datatype every_other;
    MPI_Type_vector(2, 1, 2, MPI_INT, &every_other);
    MPI_Type_commit(&every_other);
    open_window();
    MPI_Win_fence(MPI_MODE_NOPRECEDE, window);
    MPI_Put(out, 2, MPI_INT, next, 0, 1, every_other, window);
    MPI_Get(got, 3, MPI_INT, next, 8, 3, MPI_INT, window);
    MPI_Accumulate(out, 4, MPI_INT, next, 16, 4, MPI_INT, MPI_SUM, window);
    MPI_Get_accumulate(out, 5, MPI_INT, before, 5, MPI_INT, next, 24, 5, MPI_INT, MPI_REPLACE, window);
    MPI_Get_accumulate(NULL, 0, MPI_INT, read, 6, MPI_INT, next, 32, 6, MPI_INT, MPI_NO_OP, window);
    MPI_Fetch_and_op(out, &fetched, MPI_INT, next, 40, MPI_SUM, window);
    MPI_Compare_and_swap(out, &expected, &swapped, MPI_INT, next, 41, window);
    MPI_Put(out, 8, MPI_INT, MPI_PROC_NULL, 0, 8, MPI_INT, window);
    MPI_Win_fence(MPI_MODE_NOSUCCEED, window);
    int own = 100 * rank, theirs = 100 * next;
    CHECK(memory[0] == 1 && memory[1] == own + 1 && memory[2] == 2);
    CHECK(is_filled(got, 3, theirs + 8));
    CHECK(memory[19] == own + 19 + 4);
    CHECK(is_filled(before, 5, theirs + 24) && is_filled(memory + 24, 5, 1));
    CHECK(is_filled(read, 6, theirs + 32));
    CHECK(fetched == theirs + 40 && memory[40] == own + 41);
    CHECK(swapped == expected && memory[41] == 1);
    MPI_Type_free(&every_other);
    MPI_Win_free(&window);
}

static void expose_to(MPI_Group origins, int by_polling) {
    MPI_Win_post(origins, 0, window);
    if (!by_polling)
        MPI_Win_wait(window);
    for (int done = !by_polling; !done;)
        MPI_Win_test(window, &done);
}

/* On a communicator in reverse order, whose rank 3 is world rank 0: two others put there, twice. */
static void post_and_start(void) {
    MPI_Comm reversed;
    MPI_Group world, peers;
    MPI_Comm_split(WORLD, 0, -rank, &reversed);
    MPI_Win_allocate(BYTES, sizeof(int), MPI_INFO_NULL, reversed, &memory, &window);
    MPI_Comm_group(WORLD, &world);
    MPI_Group_incl(world, rank == 0 ? 2 : 1, rank == 0 ? (int[]){1, 2} : (int[]){0}, &peers);
    for (int round = 0; round < 2 && rank < 3; round++) {
        int out[5];
        if (rank == 0) {
            expose_to(peers, round);
            CHECK(is_filled(memory + 5, 10, round + 5));
            continue;
        }
        fill(out, 5, round + 5 * rank);
        MPI_Win_start(peers, 0, window);
        MPI_Put(out, 5, MPI_INT, 3, 5L * rank, 5, MPI_INT, window);
        pause_for(30L * round);
        MPI_Win_complete(window);
    }
    MPI_Group_free(&peers);
    MPI_Group_free(&world);
    MPI_Win_free(&window);
    MPI_Comm_free(&reversed);
}

/* The others each add 1 to a counter on rank 0 by reading and writing it, and then all read it. */
static void locks(void) {
    int counter;
    open_window();
    if (rank > 0) {
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, window);
        MPI_Get(&counter, 1, MPI_INT, 0, 0, 1, MPI_INT, window);
        MPI_Win_flush(0, window);
        counter++;
        MPI_Put(&counter, 1, MPI_INT, 0, 0, 1, MPI_INT, window);
        MPI_Win_flush_local(0, window);
        MPI_Win_unlock(0, window);
    }
    MPI_Barrier(WORLD);
    MPI_Win_lock(MPI_LOCK_SHARED, 0, rank == 3 ? MPI_MODE_NOCHECK : 0, window);
    MPI_Get(&counter, 1, MPI_INT, 0, 0, 1, MPI_INT, window);
    MPI_Win_unlock(0, window);
    CHECK(counter == RANKS - 1);
    MPI_Win_free(&window);
}

static void requests_under_lock_all(void) {
    int out[8], got[2], before[8];
    MPI_Request requests[4];
    fill(out, 8, 1);
    open_window();
    MPI_Win_lock_all(0, window);
    MPI_Rput(out, 1, MPI_INT, next, 0, 1, MPI_INT, window, &requests[0]);
    MPI_Rget(got, 2, MPI_INT, next, 8, 2, MPI_INT, window, &requests[1]);
    MPI_Raccumulate(out, 4, MPI_INT, next, 16, 4, MPI_INT, MPI_SUM, window, &requests[2]);
    MPI_Rget_accumulate(out, 8, MPI_INT, before, 8, MPI_INT, next, 24, 8, MPI_INT, MPI_REPLACE, window,
                        &requests[3]);
    MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
    CHECK(is_filled(got, 2, 100 * next + 8) && is_filled(before, 8, 100 * next + 24));
    MPI_Win_flush_local_all(window);
    MPI_Win_flush_all(window);
    MPI_Barrier(WORLD);
    MPI_Win_sync(window);
    CHECK(memory[0] == 1 && memory[16] == 100 * rank + 17 && is_filled(memory + 24, 8, 1));
    MPI_Win_unlock_all(window);
    MPI_Win_free(&window);
}

enum {
    FLAG = 0,
    RAISED = -1
};

/* Rank 1 writes data to rank 0 and, after a pause, raises a flag there. Rank `watcher` spins until then. */
static void spin_on_flag(int watcher, int (*read_flag)(void)) {
    int out[10], raised = RAISED;
    fill(out, 10, 7);
    MPI_Win_allocate(BYTES, sizeof(int), MPI_INFO_NULL, WORLD, &memory, &window);
    MPI_Win_lock_all(MPI_MODE_NOCHECK, window);
    memory[FLAG] = 0;
    MPI_Win_sync(window);
    MPI_Barrier(WORLD);
    if (rank == 1) {
        MPI_Put(out, 10, MPI_INT, 0, 1, 10, MPI_INT, window);
        MPI_Win_flush(0, window);
        pause_for(200);
        MPI_Accumulate(&raised, 1, MPI_INT, 0, FLAG, 1, MPI_INT, MPI_REPLACE, window);
        MPI_Win_flush(0, window);
    }
    while (rank == watcher && read_flag() != RAISED)
        continue;
    CHECK(rank != 0 || watcher != 0 || is_filled(memory + 1, 10, 7));
    MPI_Win_unlock_all(window);
    MPI_Win_free(&window);
}

/* MPICH applies others' writes only inside calls that make progress, such as MPI_Iprobe. */
static int load_flag(void) {
    int found;
    MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &found, MPI_STATUS_IGNORE);
    MPI_Win_sync(window);
    return ((volatile int *)memory)[FLAG];
}

static int fetch_flag(void) {
    int flag;
    MPI_Fetch_and_op(NULL, &flag, MPI_INT, 0, FLAG, MPI_NO_OP, window);
    MPI_Win_flush(0, window);
    return flag;
}

static void spin_on_own_memory(void) {
    spin_on_flag(0, load_flag);
}

static void spin_on_remote_memory(void) {
    spin_on_flag(2, fetch_flag);
}

/* Rank 0 reads its flag under a lock of its own. The loop ends inside that lock. */
static void spin_under_own_lock(void) {
    int raised = RAISED, found;
    MPI_Win_allocate(BYTES, sizeof(int), MPI_INFO_NULL, WORLD, &memory, &window);
    memory[FLAG] = 0;
    MPI_Barrier(WORLD);
    if (rank == 1) {
        pause_for(200);
        MPI_Win_lock(MPI_LOCK_SHARED, 0, 0, window);
        MPI_Accumulate(&raised, 1, MPI_INT, 0, FLAG, 1, MPI_INT, MPI_REPLACE, window);
        MPI_Win_unlock(0, window);
    } else if (rank == 0) {
        for (;; MPI_Win_unlock(0, window)) {
            MPI_Win_lock(MPI_LOCK_SHARED, 0, 0, window);
            MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &found, MPI_STATUS_IGNORE);
            if (((volatile int *)memory)[FLAG] == RAISED)
                break;
        }
        MPI_Put(&raised, 1, MPI_INT, 0, FLAG + 1, 1, MPI_INT, window);
        MPI_Win_unlock(0, window);
    }
    MPI_Win_free(&window);
}

/* The target is already in the next creation when the put comes. */
static void put_during_a_creation(void) {
    static int older, newer;
    MPI_Win first, second;
    MPI_Win_create(&older, sizeof older, sizeof older, MPI_INFO_NULL, WORLD, &first);
    if (rank == 0) {
        pause_for(10);
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 1, 0, first);
        MPI_Put(&(int){42}, 1, MPI_INT, 1, 0, 1, MPI_INT, first);
        MPI_Win_unlock(1, first);
    }
    MPI_Win_create(&newer, sizeof newer, sizeof newer, MPI_INFO_NULL, WORLD, &second);
    MPI_Win_free(&second);
    MPI_Win_free(&first);
    CHECK(older == (rank == 1 ? 42 : 0) && newer == 0);
}

int main(int argc, char **argv) {
    const named_case cases[] = {CASE(flavours),
                                CASE(dynamic),
                                CASE(operations),
                                CASE(post_and_start),
                                CASE(locks),
                                CASE(requests_under_lock_all),
                                CASE(spin_on_own_memory),
                                CASE(spin_on_remote_memory),
                                CASE(spin_under_own_lock),
                                CASE(put_during_a_creation)};
    MPI_Init(&argc, &argv);
    return run_case(cases, LENGTH(cases), argv[1]);
}
