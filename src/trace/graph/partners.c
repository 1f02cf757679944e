#include "trace/graph/partners.h"

#include "action/codec.h"

#include <inttypes.h>

/* The collectives that are alike. */
typedef struct {
    GArray *numbers; /* of uint32_t */
    int rank;        /* that listed one last */
    guint listed;    /* by that rank */
} series;

typedef struct {
    rh_place place; /* on the first rank that listed it */
    uint64_t bytes;
    int rank, missing;
    uint32_t comm;
    rh_collective collective;
} listed_collective;

struct rh_partners {
    GHashTable *by_signature; /* of series */
    GArray *collectives;
};

static void free_series(void *alike) {
    g_array_unref(((series *)alike)->numbers);
    g_free(alike);
}

rh_partners *rh_partners_new(void) {
    rh_partners partners = {
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, free_series),
        g_array_new(FALSE, FALSE, sizeof(listed_collective))};
    return g_memdup2(&partners, sizeof partners);
}

void rh_partners_free(rh_partners *partners) {
    g_hash_table_unref(partners->by_signature);
    g_array_unref(partners->collectives);
    g_free(partners);
}

static uint64_t common_bytes(const rh_action *action) {
    return rh_collective_has_private_sizes(action->collective) ? 0 : action->recv.bytes;
}

static series *series_of(rh_partners *partners, int rank, const rh_action *action) {
    const uint64_t signature[] = {action->comm, action->collective, (uint64_t)action->root,
                                  common_bytes(action), action->comm == RH_COMM_SELF ? (uint64_t)rank : 0};
    g_autoptr(GBytes) key = g_bytes_new(signature, sizeof signature);
    series *alike = g_hash_table_lookup(partners->by_signature, key);
    if (alike == NULL) {
        alike = g_memdup2(&(series){g_array_new(FALSE, FALSE, sizeof(uint32_t)), rank, 0}, sizeof *alike);
        g_hash_table_insert(partners->by_signature, g_steal_pointer(&key), alike);
    }
    if (alike->rank != rank)
        *alike = (series){alike->numbers, rank, 0};
    return alike;
}

bool rh_partners_find(rh_partners *partners, const rh_definitions *definitions, int rank,
                      const rh_action *action, uint64_t *number, GError **error) {
    const rh_comm_definition *comm = rh_comm_defined(definitions, action->comm);
    if (comm->split > 0)
        return rh_refuse(error, action->place, "a graph cannot have a collective on an inter-communicator");
    series *alike = series_of(partners, rank, action);
    if (alike->listed == alike->numbers->len) {
        listed_collective first = {action->place, common_bytes(action),
                                   rank,          comm->group != NULL ? comm->group->size : 1,
                                   action->comm,  action->collective};
        g_array_append_val(alike->numbers, partners->collectives->len);
        g_array_append_val(partners->collectives, first);
    }
    *number = g_array_index(alike->numbers, uint32_t, alike->listed++);
    g_array_index(partners->collectives, listed_collective, *number).missing--;
    return true;
}

uint32_t rh_partners_count(const rh_partners *partners) {
    return partners->collectives->len;
}

static bool has_collective(const rh_graphs *graphs, int rank, uint32_t number) {
    const rh_rank_graph *graph = rh_graph_of_rank(graphs, rank);
    rh_list_storage storage = {0};
    bool is_found = false;
    for (uint32_t index = 0; index < graph->count && !is_found; index++) {
        rh_action action;
        rh_operation_action(graphs, rank, index, &action, &storage);
        is_found = action.kind == RH_ACTION_COLLECTIVE && action.number == number;
    }
    rh_list_storage_clear(&storage);
    return is_found;
}

bool rh_partners_check(const rh_partners *partners, const rh_source *source, GError **error) {
    for (uint32_t number = 0; number < partners->collectives->len; number++) {
        const listed_collective *listed = &g_array_index(partners->collectives, listed_collective, number);
        if (listed->missing == 0)
            continue;
        const rh_comm_definition *comm = rh_comm_defined(&source->definitions, listed->comm);
        const int32_t *member = comm->group->members;
        while (has_collective(source->graphs, *member, number))
            member++;
        return rh_refuse(error, listed->place,
                         "rank %d's %s of %" PRIu64 " bytes on %s has no partner on rank %d, which has fewer "
                         "of that size. That rank's part of the trace may be cut short",
                         listed->rank, rh_collective_name(listed->collective), listed->bytes, comm->name,
                         *member);
    }
    return true;
}
