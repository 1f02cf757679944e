#include "trace/logs/writes.h"

#include "base/hash.h"

typedef struct {
    uint64_t time, count; /* its place among the writes of its origin to this target, from 1 */
    int origin;
} timed_write;

typedef struct {
    uint64_t key;
    GArray *writes;
    bool is_sorted;
    int spinner;
    guint awaited; /* that spinner has waited for the writes before this one */
} target;

struct rh_writes {
    const rh_definitions *definitions;
    GHashTable *targets;
};

static void free_target(void *freed) {
    g_array_unref(((target *)freed)->writes);
    g_free(freed);
}

rh_writes *rh_writes_new(const rh_definitions *definitions) {
    rh_writes *writes = g_new(rh_writes, 1);
    *writes =
        (rh_writes){definitions, g_hash_table_new_full(rh_hash_int64, g_int64_equal, NULL, free_target)};
    return writes;
}

void rh_writes_free(rh_writes *writes) {
    g_hash_table_unref(writes->targets);
    g_free(writes);
}

static target *target_of(rh_writes *writes, const rh_action *action) {
    uint64_t key = (uint64_t)action->window << 32 | (uint32_t)action->send.peer;
    target *found = g_hash_table_lookup(writes->targets, &key);
    if (found == NULL) {
        found = g_new(target, 1);
        *found = (target){.key = key, .writes = g_array_new(FALSE, FALSE, sizeof(timed_write))};
        g_hash_table_add(writes->targets, found);
    }
    return found;
}

static int rank_in_window(const rh_writes *writes, int rank, const rh_action *action) {
    rh_comm_view view = {0};
    rh_comm_view_find(writes->definitions, rh_window_defined(writes->definitions, action->window)->comm, rank,
                      &view);
    return view.rank;
}

void rh_writes_add(rh_writes *writes, int rank, const rh_action *write) {
    GArray *list = target_of(writes, write)->writes;
    timed_write added = {write->number, 1, rank_in_window(writes, rank, write)};
    const timed_write *last = list->len > 0 ? &g_array_index(list, timed_write, list->len - 1) : NULL;
    if (last != NULL && last->origin == added.origin)
        added.count += last->count;
    g_array_append_val(list, added);
}

static int by_time(const void *a, const void *b) {
    uint64_t first = ((const timed_write *)a)->time;
    uint64_t second = ((const timed_write *)b)->time;
    return (first > second) - (first < second);
}

bool rh_writes_resolve(rh_writes *writes, int rank, rh_action *spin) {
    target *polled = target_of(writes, spin);
    if (!polled->is_sorted)
        g_array_sort(polled->writes, by_time);
    polled->is_sorted = true;
    if (polled->spinner != rank)
        polled->awaited = 0;
    polled->spinner = rank;
    int own_rank = rank_in_window(writes, rank, spin);
    const timed_write *ending = NULL;
    for (; polled->awaited < polled->writes->len; polled->awaited++) {
        const timed_write *next = &g_array_index(polled->writes, timed_write, polled->awaited);
        if (next->time > spin->number)
            break;
        ending = next->origin != own_rank ? next : ending;
    }
    if (ending == NULL)
        return false;
    spin->recv.peer = ending->origin;
    spin->number = ending->count;
    return true;
}
