/* Shared malloc. `folded exchange BYTES` and `folded plain BYTES` run on any number of ranks; the second
 * takes its memory from malloc. `folded model SEED` checks partly shared buffers byte by byte, on 4. */
#include "cases.h"

#include <rehearse.h>
#include <stdlib.h>

enum {
    BYTES = 40000,
    RANGES = 3,
    ROUNDS = 60,
    MEBIBYTE = 1 << 20
};

/* Its share of the pages in use, and its page tables. */
static long own_kibibytes(void) {
    char line[200];
    long total = 0;
    const char *files[] = {"/proc/self/smaps_rollup", "/proc/self/status"};
    for (int i = 0; i < 2; i++) {
        FILE *file = fopen(files[i], "r");
        while (fgets(line, sizeof line, file) != NULL)
            if (strncmp(line, "Pss:", 4) == 0 || strncmp(line, "VmPTE:", 6) == 0)
                total += strtol(strchr(line, ':') + 1, NULL, 10);
        (void)fclose(file);
    }
    return total;
}

/* Pairs of ranks swap all of it; then it is reduced, and put. */
static void exchange(char *memory, size_t bytes) {
    MPI_Datatype mebibyte;
    MPI_Win window;
    int count = (int)(bytes / MEBIBYTE);
    MPI_Type_contiguous(MEBIBYTE, MPI_BYTE, &mebibyte);
    MPI_Type_commit(&mebibyte);
    memory[0] = memory[bytes - 1] = 1;
    MPI_Barrier(WORLD);
    double start = MPI_Wtime();
    MPI_Sendrecv_replace(memory, count, mebibyte, rank ^ 1, 0, rank ^ 1, 0, WORLD, MPI_STATUS_IGNORE);
    double seconds = MPI_Wtime() - start;
    MPI_Allreduce(MPI_IN_PLACE, memory, (int)(bytes / sizeof(double)), MPI_DOUBLE, MPI_SUM, WORLD);
    MPI_Win_create(memory, (MPI_Aint)bytes, 1, MPI_INFO_NULL, WORLD, &window);
    MPI_Win_fence(0, window);
    MPI_Put(memory, count, mebibyte, rank ^ 1, 0, count, mebibyte, window);
    MPI_Win_fence(0, window);
    MPI_Win_free(&window);
    long total = own_kibibytes();
    MPI_Allreduce(MPI_IN_PLACE, &total, 1, MPI_LONG, MPI_SUM, WORLD);
    if (rank == 0)
        printf("%.9f %ld\n", seconds, 1024 * total);
}

static size_t bounds[RANKS][2 * RANGES];

static int is_private(int owner, int at) {
    for (int i = 0; i < 2 * RANGES; i += 2)
        if (bounds[owner][i] <= (size_t)at && (size_t)at < bounds[owner][i + 1])
            return 0;
    return 1;
}

static unsigned char first_value(int owner, int at) {
    return (unsigned char)(at * 7 + at / 251 + owner * 61);
}

typedef enum {
    SEND,
    BROADCAST,
    REDUCE,
    PUT,
    GET,
    ACCUMULATE,
    WAYS
} way;

/* From rank 0's bytes at `from` to rank 1's at `to`. */
static void move(way how, unsigned char *memory, int from, int to, int count) {
    MPI_Win window;
    MPI_Comm pair;
    unsigned char *own = memory + (rank == 0 ? from : to);
    MPI_Comm_split(WORLD, rank / 2, 0, &pair);
    MPI_Win_create(memory, BYTES, 1, MPI_INFO_NULL, pair, &window);
    MPI_Win_fence(0, window);
    if (how == SEND && rank == 0)
        MPI_Send(own, count, MPI_BYTE, 1, 0, pair);
    if (how == SEND && rank == 1)
        MPI_Recv(own, count, MPI_BYTE, 0, 0, pair, MPI_STATUS_IGNORE);
    if (how == BROADCAST)
        MPI_Bcast(own, count, MPI_BYTE, 0, pair);
    if (how == REDUCE && rank < 2)
        MPI_Reduce(rank == 1 ? MPI_IN_PLACE : own, own, count, MPI_BYTE, MPI_BXOR, 1, pair);
    if (how == PUT && rank == 0)
        MPI_Put(own, count, MPI_BYTE, 1, to, count, MPI_BYTE, window);
    if (how == GET && rank == 1)
        MPI_Get(own, count, MPI_BYTE, 0, from, count, MPI_BYTE, window);
    if (how == ACCUMULATE && rank == 0)
        MPI_Accumulate(own, count, MPI_BYTE, 1, to, count, MPI_BYTE, MPI_BXOR, window);
    MPI_Win_fence(0, window);
    MPI_Win_free(&window);
    MPI_Comm_free(&pair);
}

static int compare_round(void) {
    for (int owner = 0; owner < RANKS; owner++)
        for (int i = 0; i < 2 * RANGES; i++)
            bounds[owner][i] = (i > 0 ? bounds[owner][i - 1] : 0) + (size_t)below(below(2) ? BYTES / 6 : 20);
    unsigned char *memory = rehearse_partly_shared_malloc(BYTES, bounds[rank], RANGES);
    for (int at = 0; at < BYTES; at++)
        memory[at] = first_value(rank, at);
    way how = (way)below(WAYS);
    int from = below(2) ? 8 : below(BYTES / 4);
    int to = below(BYTES / 4), count = below(BYTES / 2), compared = 0;
    move(how, memory, from, to, count);
    for (int at = 0; rank == 1 && at < BYTES; at++) {
        int source = from + at - to, is_moved = at >= to && at < to + count;
        int kept = !is_moved || how == REDUCE || how == ACCUMULATE ? first_value(1, at) : 0;
        if (is_private(1, at) && (!is_moved || is_private(0, source))) {
            CHECK(memory[at] == (kept ^ (is_moved ? first_value(0, source) : 0)));
            compared += is_moved;
        }
    }
    rehearse_shared_free(memory);
    return compared;
}

/* Large blocks of malloc's are mapped, and so take the addresses that were just freed. */
static void freed_ranges_are_private_again(void) {
    rehearse_shared_free(rehearse_shared_malloc(8UL * MEBIBYTE));
    int *values = malloc(4UL * MEBIBYTE);
    fill(values, MEBIBYTE, rank);
    MPI_Bcast(values, MEBIBYTE, MPI_INT, 2, WORLD);
    CHECK(is_filled(values, MEBIBYTE, 2));
    free(values);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    size_t bytes = random_state = strtoul(argv[2], NULL, 10);
    if (strcmp(argv[1], "model") == 0) {
        int compared = 0;
        for (int round = 0; round < ROUNDS; round++)
            compared += compare_round();
        freed_ranges_are_private_again();
        if (rank == 1)
            printf("%d\n", compared);
    } else {
        int is_plain = strcmp(argv[1], "plain") == 0;
        char *memory = is_plain ? malloc(bytes) : rehearse_shared_malloc(bytes);
        exchange(memory, bytes);
        (is_plain ? free : rehearse_shared_free)(memory);
    }
    MPI_Finalize();
}
