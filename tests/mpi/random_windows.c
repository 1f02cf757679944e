/* random_windows SEED EPOCHS. Every rank draws the whole program, does its own part through MPI, and applies
 * all of it in order to a plain array. Within an epoch a slot has one origin, or takes sums alone. */
#include "cases.h"

#include <stdlib.h>

enum {
    MAX_RANKS = 16,
    SLOTS = 6,
    WIDTH = 64,
    REPEATS = 3
};

typedef enum {
    PUT,
    GET,
    REPLACE,
    SUM,
    FETCH_XOR,
    FETCH_ONE,
    SWAP,
    KINDS
} operation;
typedef enum {
    FENCE,
    START,
    LOCK,
    LOCK_ALL,
    STYLES
} style;

static int size, model[MAX_RANKS][SLOTS * WIDTH];
static MPI_Win window;
static MPI_Aint bases[MAX_RANKS], unit = 1;
static struct {
    int out[2 * WIDTH], got[2 * WIDTH], expected[2 * WIDTH];
} calls[MAX_RANKS * SLOTS * REPEATS], *call;

static MPI_Datatype strided(int count, int stride) {
    MPI_Datatype type;
    MPI_Type_vector(count, 1, stride, MPI_INT, &type);
    MPI_Type_commit(&type);
    return type;
}

typedef struct {
    operation kind;
    int origin, target, first, count, near_stride, far_stride, has_request;
} access;

static void issue(access it) {
    MPI_Datatype near = strided(it.count, it.near_stride), far = strided(it.count, it.far_stride);
    MPI_Aint place = bases[it.target] + it.first * unit;
    MPI_Op op = it.kind == SUM ? MPI_SUM : MPI_REPLACE;
    MPI_Request request = MPI_REQUEST_NULL;
#define EITHER(plain, with_request, ...) \
    (it.has_request ? with_request(__VA_ARGS__, window, &request) : plain(__VA_ARGS__, window))
    if (it.kind == PUT)
        EITHER(MPI_Put, MPI_Rput, call->out, 1, near, it.target, place, 1, far);
    else if (it.kind == GET)
        EITHER(MPI_Get, MPI_Rget, call->got, 1, near, it.target, place, 1, far);
    else if (it.kind == REPLACE || it.kind == SUM)
        EITHER(MPI_Accumulate, MPI_Raccumulate, call->out, 1, near, it.target, place, 1, far, op);
    else if (it.kind == FETCH_XOR)
        EITHER(MPI_Get_accumulate, MPI_Rget_accumulate, call->out, 1, near, call->got, 1, near, it.target,
               place, 1, far, MPI_BXOR);
    else if (it.kind == FETCH_ONE)
        MPI_Fetch_and_op(call->out, call->got, MPI_INT, it.target, place, MPI_MAX, window);
    else
        MPI_Compare_and_swap(call->out, call->out + 1, call->got, MPI_INT, it.target, place, window);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Type_free(&near);
    MPI_Type_free(&far);
}

static int after(operation kind, int held, const int *out) {
    const int values[] = {
        *out, held, *out, held + *out, held ^ *out, held > *out ? held : *out, held == out[1] ? *out : held};
    return values[kind];
}

static void draw(access it, int slot) {
    it.count = it.kind >= FETCH_ONE ? 1 : 1 + below(WIDTH / 2);
    it.near_stride = 1 + below(2);
    it.far_stride = 1 + below(2);
    it.first = slot * WIDTH + below(WIDTH - (it.count - 1) * it.far_stride);
    int *held = &model[it.target][it.first];
    memset(call, 0, sizeof *call);
    for (int i = 0; i < 2 * WIDTH; i++)
        call->out[i] = below(1000);
    call->out[1] = it.kind == SWAP ? *held + below(2) : call->out[1];
    for (long i = 0; i < it.count; i++) {
        if (it.origin == rank && (it.kind == GET || it.kind >= FETCH_XOR))
            call->expected[i * it.near_stride] = held[i * it.far_stride];
        held[i * it.far_stride] = after(it.kind, held[i * it.far_stride], &call->out[i * it.near_stride]);
    }
    if (it.origin == rank)
        issue(it);
    call++;
}

/* One origin may repeat an accumulate on a slot, since MPI keeps those in order. */
static void access_target(int target, style how) {
    int is_exclusive = below(2);
    if (how == LOCK)
        MPI_Win_lock(is_exclusive ? MPI_LOCK_EXCLUSIVE : MPI_LOCK_SHARED, target, 0, window);
    for (int slot = 0; slot < SLOTS; slot++) {
        access it = {.kind = (operation)below(KINDS), .target = target};
        it.origin = below(size);
        for (int left = below(it.kind <= GET ? 2 : REPEATS + 1); left > 0; left--) {
            it.origin = it.kind == SUM ? below(size) : it.origin;
            it.has_request = below(2) && how >= LOCK;
            draw(it, slot);
        }
    }
    if (how == LOCK)
        MPI_Win_unlock(target, window);
    if (how == LOCK_ALL && is_exclusive)
        MPI_Win_flush(target, window);
}

static void epoch(style how, MPI_Group all) {
    call = calls;
    if (how == FENCE)
        MPI_Win_fence(MPI_MODE_NOPRECEDE, window);
    if (how == START) {
        MPI_Win_post(all, 0, window);
        MPI_Win_start(all, 0, window);
    }
    if (how == LOCK_ALL)
        MPI_Win_lock_all(0, window);
    for (int target = 0; target < size; target++)
        access_target(target, how);
    if (how == FENCE)
        MPI_Win_fence(MPI_MODE_NOSUCCEED, window);
    if (how == START) {
        MPI_Win_complete(window);
        MPI_Win_wait(window);
    }
    if (how == LOCK_ALL)
        MPI_Win_unlock_all(window);
    while (call-- > calls)
        CHECK(memcmp(call->got, call->expected, sizeof call->got) == 0);
}

static int *open_window(int flavor) {
    static int own[SLOTS * WIDTH];
    int *memory = own;
    if (flavor == 0)
        MPI_Win_create(own, sizeof own, sizeof(int), MPI_INFO_NULL, WORLD, &window);
    if (flavor == 1)
        MPI_Win_allocate(sizeof own, sizeof(int), MPI_INFO_NULL, WORLD, &memory, &window);
    if (flavor == 2) {
        MPI_Win_create_dynamic(MPI_INFO_NULL, WORLD, &window);
        MPI_Win_attach(window, own, sizeof own);
        MPI_Get_address(own, &bases[rank]);
        MPI_Allgather(MPI_IN_PLACE, 0, MPI_AINT, bases, 1, MPI_AINT, WORLD);
        unit = sizeof(int);
    }
    return memset(memory, 0, sizeof own);
}

int main(int argc, char **argv) {
    MPI_Group all;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &size);
    MPI_Comm_group(WORLD, &all);
    random_state = strtoul(argv[1], NULL, 10);
    const int *memory = open_window((int)(random_state % 3));
    for (long left = strtol(argv[2], NULL, 10); left > 0; left--) {
        MPI_Barrier(WORLD);
        epoch((style)below(STYLES), all);
        MPI_Barrier(WORLD);
        CHECK(memcmp(memory, model[rank], sizeof *model) == 0);
    }
    show("ends with %08x", hash_of(memory, sizeof *model));
    MPI_Win_free(&window);
    MPI_Finalize();
}
