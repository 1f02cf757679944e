#include "trace/graph/source.h"

#include "action/check.h"
#include "action/codec.h"
#include "base/pool.h"

enum {
    LARGEST_BLOCK = 64 << 20
};

typedef struct {
    rh_source source;
    rh_graphs graphs;
    uint32_t *given; /* by rank: how many actions of its sequence */
    GArray *targets; /* of uint64_t */
    GSList *blocks;  /* that hold the graphs */
    char *unused;
    size_t unused_bytes, allocated;
    rh_lists lists;
    rh_list_storage storage;
} graph_source;

static void describe_operation(graph_source *own, const rh_rank_graph *graph, uint32_t index,
                               rh_action *action) {
    const rh_graph_operation *operation = &graph->operations[index];
    size_t count = operation[1].first_edge - operation->first_edge;
    uint64_t *targets = (void *)g_array_set_size(own->targets, (guint)count + 1)->data;
    size_t from_start = 0;
    for (size_t i = 0; i < count; i++) {
        targets[i] = rh_edge_target(graph->edges[operation->first_edge + i]) + 1;
        from_start += rh_edge_is_from_start(graph->edges[operation->first_edge + i]);
    }
    own->lists = (rh_lists){.of = {[RH_SOURCES] = {targets, from_start},
                                   [RH_DESTINATIONS] = {targets + from_start, count - from_start}}};
    *action = (rh_action){.kind = RH_ACTION_OPERATION,
                          .flags = (operation->is_pushed ? RH_PUSHED : 0U) |
                                   (graph->goes_by_position ? RH_BY_POSITION : 0U),
                          .root = operation->cpu,
                          .send.tag = operation->nic,
                          .lists = &own->lists,
                          .place = action->place};
}

static bool next_action(rh_source *source, int rank, rh_action *action, GError **error) {
    graph_source *own = RH_CONTAINER_OF(source, graph_source, source);
    const rh_rank_graph *graph = rh_graph_of_rank(&own->graphs, rank);
    uint32_t index = own->given[rank] / 2;
    if (index == graph->count)
        return false;
    rh_operation_action(&own->graphs, rank, index, action, &own->storage);
    action->number = 0;
    if (own->given[rank]++ % 2 == 0)
        describe_operation(own, graph, index, action);
    return true;
}

static void free_reader(rh_source *source) {
    graph_source *own = RH_CONTAINER_OF(source, graph_source, source);
    g_free(own->given);
    g_array_unref(own->targets);
    rh_list_storage_clear(&own->storage);
    g_free(own);
}

static rh_source *copy_source(const rh_source *source) {
    graph_source *copy = g_memdup2(RH_CONTAINER_OF(source, graph_source, source), sizeof(graph_source));
    copy->source.free = free_reader;
    copy->given = g_new0(uint32_t, (size_t)source->ranks);
    copy->targets = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    copy->storage = (rh_list_storage){0};
    return &copy->source;
}

static void free_source(rh_source *source) {
    graph_source *own = RH_CONTAINER_OF(source, graph_source, source);
    g_slist_free_full(own->blocks, g_free);
    g_free(own->graphs.of_rank);
    free_reader(source);
}

rh_source *rh_graph_source_new(int ranks) {
    graph_source *own = g_new(graph_source, 1);
    *own = (graph_source){
        .source = {.ranks = ranks,
                   .features = RH_USES_GRAPH,
                   .graphs = &own->graphs,
                   .next = next_action,
                   .free = free_source,
                   .copy = copy_source},
        .graphs = {.of_rank = g_new0(rh_rank_graph, (size_t)ranks), .count = ranks, .cpus = 1, .nics = 1},
        .given = g_new0(uint32_t, (size_t)ranks),
        .targets = g_array_new(FALSE, FALSE, sizeof(uint64_t)),
    };
    rh_definitions_init(&own->source.definitions, ranks);
    return &own->source;
}

void *rh_graph_source_allocate(rh_source *source, size_t bytes) {
    graph_source *own = RH_CONTAINER_OF(source, graph_source, source);
    bytes = bytes / sizeof(uint32_t) * sizeof(uint32_t) + sizeof(uint32_t);
    if (bytes > own->unused_bytes) {
        own->unused_bytes = MAX(bytes, MIN(4 * own->allocated, LARGEST_BLOCK));
        own->unused = rh_graph_allocate(own->unused_bytes);
        own->blocks = g_slist_prepend(own->blocks, own->unused);
    }
    own->allocated += bytes;
    own->unused_bytes -= bytes;
    own->unused += bytes;
    return own->unused - bytes;
}

static bool check_copy(graph_source *own, uint32_t index, GError **error) {
    rh_action action;
    rh_operation_action(&own->graphs, 0, index, &action, &own->storage);
    if (rh_kind_is_time(action.kind))
        return true;
    if (action.kind != RH_ACTION_COLLECTIVE || action.comm != RH_COMM_WORLD || action.lists != NULL ||
        rh_collective_has_private_sizes(action.collective))
        return rh_refuse(error, action.place,
                         "--ranks copies only computation, and collectives of one size over all ranks; the "
                         "partners of this %s are not known",
                         rh_kind_name(action.kind));
    action.number = 0;
    return rh_action_check(&action, 0, &own->source.definitions, error);
}

bool rh_graph_source_replicate(rh_source *source, int ranks, GError **error) {
    if (source->graphs == NULL || source->graphs->count != 1)
        return rh_refuse(
            error, ((rh_place){"--ranks", 0}),
            "a trace keeps its number of ranks, here %d. Only the graph of one rank, such as one "
            "Chakra file, can stand for several",
            source->ranks);
    graph_source *own = RH_CONTAINER_OF(source, graph_source, source);
    const rh_rank_graph *graph = own->graphs.of_rank;
    if ((uint64_t)graph->count * (uint64_t)ranks > UINT32_MAX)
        return rh_refuse(error, ((rh_place){"--ranks", 0}),
                         "%d copies of %u operations pass the limit of 2^32 in all", ranks, graph->count);
    source->ranks = own->graphs.copies = ranks;
    source->actions = (uint64_t)graph->count * (uint64_t)ranks;
    g_free(own->given);
    own->given = g_new0(uint32_t, (size_t)ranks);
    rh_definitions_clear(&source->definitions);
    rh_definitions_init(&source->definitions, ranks);
    for (uint32_t index = 0; index < graph->count; index++) {
        if (!check_copy(own, index, error))
            return false;
    }
    return true;
}

void rh_graph_source_hash(const rh_source *source, GChecksum *checksum) {
    for (int rank = 0; rank < source->graphs->count; rank++) {
        const rh_rank_graph *graph = &source->graphs->of_rank[rank];
        const rh_graph_operation *end = &graph->operations[graph->count];
        const uint32_t head[] = {graph->count, graph->goes_by_position};
        g_checksum_update(checksum, (const guchar *)head, sizeof head);
        g_checksum_update(checksum, (const guchar *)graph->operations,
                          (gssize)((graph->count + 1) * sizeof *end));
        g_checksum_update(checksum, (const guchar *)graph->edges,
                          (gssize)(end->first_edge * sizeof(rh_edge)));
        g_checksum_update(checksum, graph->records, end->record);
    }
}
