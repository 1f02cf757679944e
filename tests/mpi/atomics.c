/* atomics counter|swap|ticket|queue ROUNDS. Each rank adds to a total on rank 0, under a lock of that kind or
 * with none, and rank 0 prints it. */
#include "cases.h"

#include <stdlib.h>

enum {
    TOTAL,
    TAIL,
    SERVING,
    FOLLOWER,
    MAY_GO,
    WORDS
};

static MPI_Win window;

static int fetch(MPI_Op op, int value, int target, int word) {
    int before;
    MPI_Fetch_and_op(&value, &before, MPI_INT, target, word, op, window);
    MPI_Win_flush(target, window);
    return before;
}

static int swaps_tail(int expected, int value) {
    int before;
    MPI_Compare_and_swap(&value, &expected, &before, MPI_INT, 0, TAIL, window);
    MPI_Win_flush(0, window);
    return before == expected;
}

/* Two ranks that did this at once would lose a count. */
static void add_by_get_and_put(void) {
    int total;
    MPI_Get(&total, 1, MPI_INT, 0, TOTAL, 1, MPI_INT, window);
    MPI_Win_flush(0, window);
    total++;
    MPI_Put(&total, 1, MPI_INT, 0, TOTAL, 1, MPI_INT, window);
    MPI_Win_flush(0, window);
}

static void counter(void) {
    static int last = -1;
    int drawn = fetch(MPI_SUM, 1, 0, TOTAL);
    CHECK(drawn > last);
    last = drawn;
}

static void swap(void) {
    while (!swaps_tail(0, rank + 1))
        continue;
    add_by_get_and_put();
    CHECK(swaps_tail(rank + 1, 0));
}

static void ticket(void) {
    for (int own = fetch(MPI_SUM, 1, 0, TAIL); fetch(MPI_NO_OP, 0, 0, SERVING) != own;)
        continue;
    add_by_get_and_put();
    fetch(MPI_SUM, 1, 0, SERVING);
}

static int take_own(int word) {
    while (fetch(MPI_NO_OP, 0, rank, word) == 0)
        continue;
    return fetch(MPI_REPLACE, 0, rank, word);
}

/* The lock of Mellor-Crummey and Scott, with ranks counted from 1. */
static void queue(void) {
    int ahead = fetch(MPI_REPLACE, rank + 1, 0, TAIL);
    if (ahead != 0) {
        fetch(MPI_REPLACE, rank + 1, ahead - 1, FOLLOWER);
        take_own(MAY_GO);
    }
    add_by_get_and_put();
    if (!swaps_tail(rank + 1, 0))
        fetch(MPI_REPLACE, 1, take_own(FOLLOWER) - 1, MAY_GO);
}

int main(int argc, char **argv) {
    const named_case cases[] = {CASE(counter), CASE(swap), CASE(ticket), CASE(queue)};
    static int words[WORDS];
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Win_create(words, sizeof words, sizeof *words, MPI_INFO_NULL, WORLD, &window);
    MPI_Win_lock_all(0, window);
    for (long round = strtol(argv[2], NULL, 10); round > 0; round--)
        for (int i = 0; i < LENGTH(cases); i++)
            if (strcmp(cases[i].name, argv[1]) == 0)
                cases[i].run();
    MPI_Win_unlock_all(window);
    MPI_Win_free(&window);
    if (rank == 0)
        printf("%d\n", words[TOTAL]);
    MPI_Finalize();
}
