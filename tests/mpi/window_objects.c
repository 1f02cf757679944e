/* Windows as objects, and the corners of their data. */
#include "cases.h"

static MPI_Win window;

static void *attribute(int keyval) {
    void *value = NULL;
    int is_set = 0;
    MPI_Win_get_attr(window, keyval, &value, &is_set);
    CHECK(is_set);
    return value;
}

static void show_attributes_and_free(const void *base, int flavor) {
    int model = *(int *)attribute(MPI_WIN_MODEL);
    CHECK(attribute(MPI_WIN_BASE) == base && *(int *)attribute(MPI_WIN_CREATE_FLAVOR) == flavor);
    CHECK(model == MPI_WIN_UNIFIED || model == MPI_WIN_SEPARATE);
    /* Open MPI gives a dynamic window the size -1. */
    long size = *(MPI_Aint *)attribute(MPI_WIN_SIZE);
#ifndef OPEN_MPI
    CHECK(flavor != MPI_WIN_FLAVOR_DYNAMIC || size == 0);
#endif
    show("size %ld, unit %d", size > 0 ? size : 0, *(int *)attribute(MPI_WIN_DISP_UNIT));
    MPI_Win_free(&window);
    CHECK(window == MPI_WIN_NULL);
}

static void predefined_attributes(void) {
    double own[RANKS];
    void *base = NULL;
    MPI_Win_create(own, 8L * (rank + 1), 8, MPI_INFO_NULL, WORLD, &window);
    show_attributes_and_free(own, MPI_WIN_FLAVOR_CREATE);
    MPI_Win_allocate(100 + rank, 2, MPI_INFO_NULL, WORLD, &base, &window);
    show_attributes_and_free(base, MPI_WIN_FLAVOR_ALLOCATE);
    MPI_Win_allocate_shared(48, 3 + rank, MPI_INFO_NULL, WORLD, &base, &window);
    show_attributes_and_free(base, MPI_WIN_FLAVOR_SHARED);
    MPI_Win_create_dynamic(MPI_INFO_NULL, WORLD, &window);
    show_attributes_and_free(MPI_BOTTOM, MPI_WIN_FLAVOR_DYNAMIC);
}

static int on_delete(MPI_Win owner, int keyval, void *value, void *state) {
    CHECK(owner == window);
    show("deletes %s as call %d", (char *)value, ++*(int *)state);
    return MPI_SUCCESS;
}

static void keyvals(void) {
    int keyval, calls = 0, is_set = 1;
    void *value = NULL;
    MPI_Win_create(NULL, 0, 1, MPI_INFO_NULL, WORLD, &window);
    MPI_Win_create_keyval(MPI_WIN_NULL_COPY_FN, on_delete, &keyval, &calls);
    MPI_Win_set_attr(window, keyval, "the overwritten");
    MPI_Win_set_attr(window, keyval, "the deleted");
    show("holds %s", (char *)attribute(keyval));
    MPI_Win_delete_attr(window, keyval);
    MPI_Win_get_attr(window, keyval, &value, &is_set);
    MPI_Win_set_attr(window, keyval, "the one that outlives its keyval");
    MPI_Win_free_keyval(&keyval);
    CHECK(!is_set && keyval == MPI_KEYVAL_INVALID && calls == 2);
    MPI_Win_free(&window);
    CHECK(calls == 3);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the standard gives the type */
static void on_error(MPI_Win *owner, int *code, ...) {
    int class;
    MPI_Error_class(*code, &class);
    show("handles %d %d on its window: %d", class == MPI_ERR_RANK, class == MPI_ERR_OTHER, *owner == window);
}

static void names_groups_and_handlers(void) {
    char name[MPI_MAX_OBJECT_NAME];
    int length, own_rank;
    MPI_Comm reversed;
    MPI_Group group;
    MPI_Info hints;
    MPI_Errhandler handler;
    MPI_Comm_split(WORLD, 0, -rank, &reversed);
    MPI_Win_create(name, 8, 1, MPI_INFO_NULL, reversed, &window);
    MPI_Comm_free(&reversed);
    MPI_Win_set_name(window, "halo");
    MPI_Win_get_name(window, name, &length);
    MPI_Win_get_group(window, &group);
    MPI_Group_rank(group, &own_rank);
    MPI_Group_free(&group);
    show("%s, of length %d, has it as rank %d", name, length, own_rank);
    MPI_Win_get_info(window, &hints);
    MPI_Info_set(hints, "no_locks", "false");
    MPI_Win_set_info(window, hints);
    MPI_Info_free(&hints);
    MPI_Win_get_info(window, &hints);
    MPI_Info_free(&hints);
    MPI_Win_get_errhandler(window, &handler);
    CHECK(handler == MPI_ERRORS_ARE_FATAL);
    MPI_Win_create_errhandler(on_error, &handler);
    MPI_Win_set_errhandler(window, handler);
    MPI_Errhandler_free(&handler);
    CHECK(MPI_Win_lock(MPI_LOCK_SHARED, RANKS, 0, window) != MPI_SUCCESS);
    MPI_Win_call_errhandler(window, MPI_ERR_OTHER);
    MPI_Win_free(&window);
}

/* Rank 0 brings nothing. */
static void loads_and_stores(void) {
    int *own, *first, *theirs, unit;
    MPI_Aint bytes;
    MPI_Win_allocate_shared(4L * rank, 4, MPI_INFO_NULL, WORLD, &own, &window);
    MPI_Win_shared_query(window, MPI_PROC_NULL, &bytes, &unit, &first);
    CHECK(bytes == 4 && (rank == 0 || own == first + rank * (rank - 1) / 2));
    MPI_Win_shared_query(window, next, &bytes, &unit, &theirs);
    MPI_Win_fence(0, window);
    fill(theirs, (int)bytes / unit, 10 * rank);
    MPI_Win_fence(0, window);
    show_ints("sees", first, 6);
    MPI_Win_free(&window);
}

static void token_in_shared_memory(void) {
    volatile int *token;
    MPI_Win_allocate_shared(rank == 0 ? 4 : 0, 4, MPI_INFO_NULL, WORLD, &token, &window);
    MPI_Win_shared_query(window, 0, &(MPI_Aint){0}, &(int){0}, &token);
    MPI_Win_lock_all(MPI_MODE_NOCHECK, window);
    if (rank == 0)
        *token = 0;
    MPI_Win_sync(window);
    MPI_Barrier(WORLD);
    for (int turn = RANKS - 1 - rank; turn < 3 * RANKS; turn += RANKS) {
        while (*token != turn)
            MPI_Win_sync(window);
        pause_for(1);
        *token = turn + 1;
        MPI_Win_sync(window);
    }
    MPI_Win_unlock_all(window);
    MPI_Win_free(&window);
}

/* The window is two ints on the stack, at an odd multiple of 4. */
static void accumulates_keep_their_order(void) {
    _Alignas(16) int room[4] = {-1, 0, 0, -1};
    int values[] = {5, 3, 7, rank + 1};
    MPI_Op operations[] = {MPI_REPLACE, MPI_SUM, MPI_PROD};
    MPI_Win_create(room + 1, 8, 4, MPI_INFO_NULL, WORLD, &window);
    MPI_Win_fence(0, window);
    for (int i = 0; i < 3; i++)
        MPI_Accumulate(&values[i], 1, MPI_INT, next, 0, 1, MPI_INT, operations[i], window);
    MPI_Accumulate(&values[3], 1, MPI_INT, 0, 1, 1, MPI_INT, MPI_SUM, window);
    MPI_Win_fence(0, window);
    show_ints("holds", room, 4);
    MPI_Win_free(&window);
}

/* The small message would overtake the large one on the network. */
static void a_small_accumulate_follows_a_large_one(void) {
    static int large[100000], memory[100000];
    int last = -7;
    fill(large, LENGTH(large), rank);
    MPI_Win_create(memory, sizeof memory, 4, MPI_INFO_NULL, WORLD, &window);
    MPI_Win_fence(0, window);
    MPI_Accumulate(large, LENGTH(large), MPI_INT, next, 0, LENGTH(large), MPI_INT, MPI_REPLACE, window);
    MPI_Accumulate(&last, 1, MPI_INT, next, 0, 1, MPI_INT, MPI_REPLACE, window);
    MPI_Win_fence(0, window);
    CHECK(memory[0] == last && is_filled(memory + 1, LENGTH(memory) - 1, previous + 1));
    MPI_Win_free(&window);
}

static void derived_types_at_both_ends(void) {
    int memory[48], out[24], in[24] = {0}, before[24] = {0};
    struct {
        int value;
        int place;
    } best[2] = {{0, -1}, {2, -1}}, offer[2] = {{rank % 3, rank}, {1, rank}};
    MPI_Datatype pairs, backwards;
    MPI_Type_vector(3, 2, 4, MPI_INT, &pairs);
    MPI_Type_indexed(3, (int[]){1, 3, 2}, (int[]){9, 4, 0}, MPI_INT, &backwards);
    MPI_Type_commit(&pairs);
    MPI_Type_commit(&backwards);
    fill(memory, LENGTH(memory), 100 * rank);
    fill(out, LENGTH(out), 1000);
    MPI_Win_create(memory, sizeof memory, 4, MPI_INFO_NULL, WORLD, &window);
    MPI_Win_fence(0, window);
    MPI_Put(out, 1, pairs, next, 0, 1, backwards, window);
    MPI_Get(in, 1, backwards, next, 12, 1, pairs, window);
    MPI_Accumulate(out, 1, backwards, next, 24, 1, pairs, MPI_SUM, window);
    MPI_Get_accumulate(out, 6, MPI_INT, before, 1, pairs, next, 36, 1, backwards, MPI_BXOR, window);
    MPI_Type_free(&pairs);
    MPI_Type_free(&backwards);
    MPI_Win_fence(0, window);
    show_ints("holds", memory, LENGTH(memory));
    show_ints("got", in, 12);
    show_ints("fetched", before, 12);
    MPI_Win_free(&window);
    MPI_Win_create(best, sizeof best, sizeof *best, MPI_INFO_NULL, WORLD, &window);
    MPI_Win_fence(0, window);
    MPI_Accumulate(offer, 2, MPI_2INT, 0, 0, 2, MPI_2INT, MPI_MAXLOC, window);
    MPI_Win_fence(0, window);
    show("best %d at %d, %d at %d", best[0].value, best[0].place, best[1].value, best[1].place);
    MPI_Win_free(&window);
}

static void the_target_need_not_call_mpi(void) {
    int *memory, value = 42;
    MPI_Win_allocate(4, 4, MPI_INFO_NULL, WORLD, &memory, &window);
    *memory = 0;
    MPI_Barrier(WORLD);
    double start = MPI_Wtime();
    if (rank == 0)
        pause_for(1000);
    if (rank == 3) {
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, window);
        MPI_Put(&value, 1, MPI_INT, 0, 0, 1, MPI_INT, window);
        MPI_Win_unlock(0, window);
        CHECK(MPI_Wtime() - start < 0.9);
    }
    MPI_Barrier(WORLD);
    CHECK(rank != 0 || *memory == value);
    MPI_Win_free(&window);
}

int main(int argc, char **argv) {
    const named_case cases[] = {CASE(predefined_attributes),
                                CASE(keyvals),
                                CASE(names_groups_and_handlers),
                                CASE(loads_and_stores),
                                CASE(token_in_shared_memory),
                                CASE(accumulates_keep_their_order),
                                CASE(a_small_accumulate_follows_a_large_one),
                                CASE(derived_types_at_both_ends),
                                CASE(the_target_need_not_call_mpi)};
    MPI_Init(&argc, &argv);
    return run_case(cases, LENGTH(cases), argv[1]);
}
