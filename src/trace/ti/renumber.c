/* An id keeps its number for as long as a request may be open under it. A test can only end one earlier. */
#include "trace/ti/renumber.h"

#include "base/pool.h"
#include "trace/ti/decoder.h"

typedef struct {
    uint64_t id; /* the key */
    uint64_t number, open;
    bool outlives_wait_all;
} alias;

typedef struct {
    GHashTable *aliases;
    GArray *free_numbers;
} rank_numbers;

typedef struct {
    rh_source source;
    rh_source *original;
    rank_numbers *ranks;
} renumbered;

static alias *alias_of(rank_numbers *numbers, const rh_action *action) {
    alias *entry = g_hash_table_lookup(numbers->aliases, &action->request);
    if (entry != NULL)
        return entry;
    entry = g_new(alias, 1);
    *entry = (alias){.id = action->request,
                     .number = g_hash_table_size(numbers->aliases) + 1,
                     .outlives_wait_all = rh_action_is(action, RH_OUTLIVES_WAIT_ALL)};
    GArray *free_numbers = numbers->free_numbers;
    if (free_numbers->len > 0) {
        entry->number = g_array_index(free_numbers, uint64_t, free_numbers->len - 1);
        g_array_set_size(free_numbers, free_numbers->len - 1);
    }
    g_hash_table_add(numbers->aliases, entry);
    return entry;
}

static gboolean release_at_wait_all(void *key, void *value, void *free_numbers) {
    const alias *entry = key;
    if (!entry->outlives_wait_all)
        g_array_append_val(free_numbers, entry->number);
    return !entry->outlives_wait_all;
}

static void renumber(rank_numbers *numbers, rh_action *action) {
    if (action->kind == RH_ACTION_WAIT_ALL) {
        g_hash_table_foreach_remove(numbers->aliases, release_at_wait_all, numbers->free_numbers);
    } else if (action->request != RH_BLOCKING) {
        alias *entry = alias_of(numbers, action);
        action->request = entry->number;
        entry->open += action->kind != RH_ACTION_WAIT && action->kind != RH_ACTION_SMPI_TEST;
        if (action->kind == RH_ACTION_WAIT && --entry->open == 0) {
            g_array_append_val(numbers->free_numbers, entry->number);
            g_hash_table_remove(numbers->aliases, entry);
        }
    }
    if (g_hash_table_size(numbers->aliases) == 0)
        g_array_set_size(numbers->free_numbers, 0);
}

static void forget(rank_numbers *numbers) {
    g_clear_pointer(&numbers->aliases, g_hash_table_unref);
    g_clear_pointer(&numbers->free_numbers, g_array_unref);
}

static bool next_action(rh_source *source, int rank, rh_action *action, GError **error) {
    renumbered *self = RH_CONTAINER_OF(source, renumbered, source);
    rank_numbers *numbers = &self->ranks[rank];
    if (!self->original->next(self->original, rank, action, error)) {
        forget(numbers);
        return false;
    }
    if (numbers->aliases == NULL)
        *numbers = (rank_numbers){rh_ti_id_table_new(), g_array_new(FALSE, FALSE, sizeof(uint64_t))};
    renumber(numbers, action);
    return true;
}

static void free_source(rh_source *source) {
    renumbered *self = RH_CONTAINER_OF(source, renumbered, source);
    for (int rank = 0; rank < source->ranks; rank++)
        forget(&self->ranks[rank]);
    self->original->free(self->original);
    g_free(self->ranks);
    g_free(self);
}

rh_source *rh_renumber_ti_requests(rh_source *source) {
    renumbered *self = g_new(renumbered, 1);
    *self = (renumbered){*source, source, g_new0(rank_numbers, (size_t)source->ranks)};
    self->source.next = next_action;
    self->source.free = free_source;
    self->source.copy = NULL;
    return &self->source;
}
