#include "trace/graph/builder.h"

#include "action/check.h"
#include "action/codec.h"
#include "base/arrays.h"
#include "trace/graph/partners.h"
#include "trace/graph/source.h"

#include <string.h>

enum {
    MOST_CYCLE_MEMBERS_LISTED = 12
};

typedef struct {
    uint32_t from;
    rh_edge edge;
} dependency;

struct rh_graph_builder {
    rh_source *source;
    rh_partners *partners;
    /* Of the rank in hand. */
    GArray *operations, *dependencies;
    GByteArray *records;
};

rh_graph_builder *rh_graph_builder_new(int ranks) {
    rh_graph_builder builder = {rh_graph_source_new(ranks), rh_partners_new(),
                                g_array_new(FALSE, FALSE, sizeof(rh_graph_operation)),
                                g_array_new(FALSE, FALSE, sizeof(dependency)), g_byte_array_new()};
    return g_memdup2(&builder, sizeof builder);
}

void rh_graph_builder_free(rh_graph_builder *builder) {
    g_clear_pointer(&builder->source, rh_source_free);
    rh_partners_free(builder->partners);
    g_array_unref(builder->operations);
    g_array_unref(builder->dependencies);
    g_byte_array_unref(builder->records);
    g_free(builder);
}

rh_source *rh_graph_builder_source(rh_graph_builder *builder) {
    return builder->source;
}

static bool find_type(const rh_action *action, uint8_t *type, GError **error) {
    *type = action->kind == RH_ACTION_SEND         ? RH_OPERATION_SEND
            : action->kind == RH_ACTION_RECV       ? RH_OPERATION_RECEIVE
            : action->kind == RH_ACTION_COLLECTIVE ? RH_OPERATION_COLLECTIVE
                                                   : RH_OPERATION_WORK;
    if ((*type == RH_OPERATION_WORK && !rh_kind_is_time(action->kind)) || action->request != RH_BLOCKING)
        return rh_refuse(error, action->place,
                         "a graph holds only compute, sleep, send, recv and collectives, without requests");
    if (action->send.peer == RH_PROC_NULL || action->recv.peer == RH_PROC_NULL)
        return rh_refuse(error, action->place, "an operation of a graph cannot have a null peer");
    unsigned beyond = rh_action_features(action) & (RH_USES_SITES | RH_USES_THREADS);
    return beyond == 0 || rh_refuse(error, action->place, "a graph cannot have %s", rh_feature_name(beyond));
}

bool rh_graph_builder_add(rh_graph_builder *builder, int rank, const rh_action *action,
                          rh_graph_operation traits, GError **error) {
    rh_source *source = builder->source;
    rh_rank_graph *graph = &source->graphs->of_rank[rank];
    if (!find_type(action, &traits.type, error) ||
        !rh_action_check(action, rank, &source->definitions, error))
        return false;
    if (traits.is_pushed && traits.type != RH_OPERATION_SEND)
        return rh_refuse(error, action->place, "only a send can be pushed");
    size_t bound = rh_action_encoding_bound(action);
    if (builder->operations->len == RH_MOST_OPERATIONS || builder->records->len + bound > G_MAXINT32)
        return rh_refuse(error, action->place, "rank %d passes the limit of %d operations, or of 2 GiB", rank,
                         RH_MOST_OPERATIONS);
    if (builder->operations->len == 0)
        graph->first_line = action->place.line;
    rh_action stored = *action;
    stored.place.line -= graph->first_line;
    if (traits.type == RH_OPERATION_COLLECTIVE &&
        !rh_partners_find(builder->partners, &source->definitions, rank, action, &stored.number, error))
        return false;
    traits.record = builder->records->len;
    uint8_t *records = g_byte_array_set_size(builder->records, traits.record + (guint)bound)->data;
    g_byte_array_set_size(builder->records,
                          (guint)(rh_action_encode(&stored, records + traits.record) - records));
    g_array_append_val(builder->operations, traits);
    graph->file = action->place.file;
    graph->cpus = MAX(graph->cpus, traits.cpu + 1);
    graph->has_communication_stream |= rh_operation_has_own_stream(&traits);
    source->graphs->cpus = MAX(source->graphs->cpus, graph->cpus);
    source->graphs->nics = MAX(source->graphs->nics, traits.nic + 1);
    source->features |= rh_action_features(action);
    source->actions++;
    return true;
}

bool rh_graph_builder_link(rh_graph_builder *builder, uint32_t from, rh_edge edge, rh_place place,
                           GError **error) {
    if (builder->dependencies->len == RH_MOST_DEPENDENCIES)
        return rh_refuse(error, place, "the rank passes the limit of %d dependencies", RH_MOST_DEPENDENCIES);
    g_array_append_vals(builder->dependencies, &(dependency){from, edge}, 1);
    return true;
}

/* Each operation's edges keep the order in which they were given, since it decides ties. */
static void file_edges(rh_rank_graph *graph, const dependency *dependencies, uint32_t count) {
    rh_graph_operation *operations = graph->operations;
    for (uint32_t i = 0; i < count; i++) {
        g_assert(dependencies[i].from < graph->count && rh_edge_target(dependencies[i].edge) < graph->count);
        operations[dependencies[i].from].first_edge++;
        operations[rh_edge_target(dependencies[i].edge)].needs++;
    }
    for (uint32_t index = 1; index <= graph->count; index++)
        operations[index].first_edge += operations[index - 1].first_edge;
    for (int is_from_start = 0; is_from_start < 2; is_from_start++) {
        for (uint32_t i = count; i-- > 0;) {
            if (rh_edge_is_from_start(dependencies[i].edge) == is_from_start)
                graph->edges[--operations[dependencies[i].from].first_edge] = dependencies[i].edge;
        }
    }
}

/* Every operation that could not be sorted waits for another such. So a walk along those ends in a cycle. */
static uint32_t find_cycle(const rh_rank_graph *graph, const uint32_t *order, uint32_t sorted,
                           uint32_t *awaited) {
    g_autofree bool *is_sorted = rh_new_zeroed(bool, graph->count + 1);
    for (uint32_t i = 0; i < sorted; i++)
        is_sorted[order[i]] = true;
    uint32_t member = 0;
    for (uint32_t index = 0; index < graph->count; index++) {
        const rh_graph_operation *operation = &graph->operations[index];
        for (uint32_t edge = operation->first_edge; !is_sorted[index] && edge < operation[1].first_edge;
             edge++)
            awaited[rh_edge_target(graph->edges[edge])] = member = index;
    }
    for (uint32_t step = 0; step < graph->count; step++)
        member = awaited[member];
    uint32_t first = member;
    for (uint32_t other = awaited[member]; other != member; other = awaited[other])
        first = MIN(first, other);
    return first;
}

static bool check_order(const rh_graphs *graphs, int rank, rh_operation_namer *name, void *context,
                        GError **error) {
    const rh_rank_graph *graph = &graphs->of_rank[rank];
    g_autofree uint32_t *order = rh_new_zeroed(uint32_t, graph->count + 1);
    uint32_t sorted = rh_graph_sort(graph, order);
    if (sorted == graph->count)
        return true;
    g_autofree uint32_t *awaited = rh_new_zeroed(uint32_t, graph->count + 1);
    uint32_t first = find_cycle(graph, order, sorted, awaited);
    g_autoptr(GString) text = g_string_new(NULL);
    uint32_t member = first;
    int listed = 0;
    do {
        name(context, member, text);
        g_string_append(text, " -> ");
        member = awaited[member];
    } while (member != first && ++listed < MOST_CYCLE_MEMBERS_LISTED);
    g_string_append(text, member != first ? "... -> " : "");
    name(context, first, text);
    rh_action action;
    rh_list_storage storage = {0};
    rh_operation_action(graphs, rank, first, &action, &storage);
    rh_list_storage_clear(&storage);
    return rh_refuse(error, action.place,
                     "rank %d's dependencies form a cycle: %s, each waiting for the next", rank, text->str);
}

static void *keep(const rh_graph_builder *builder, const void *data, size_t bytes) {
    void *kept = rh_graph_source_allocate(builder->source, bytes);
    return bytes > 0 ? memcpy(kept, data, bytes) : kept;
}

bool rh_graph_builder_end_rank(rh_graph_builder *builder, int rank, bool goes_by_position,
                               rh_operation_namer *name, void *context, GError **error) {
    rh_rank_graph *graph = &builder->source->graphs->of_rank[rank];
    g_assert(graph->operations == NULL);
    graph->count = builder->operations->len;
    graph->cpus = MAX(graph->cpus, 1);
    graph->goes_by_position = goes_by_position;
    g_array_append_vals(builder->operations, &(rh_graph_operation){.record = builder->records->len}, 1);
    graph->operations =
        keep(builder, builder->operations->data, (graph->count + 1) * sizeof(rh_graph_operation));
    graph->records = keep(builder, builder->records->data, builder->records->len);
    graph->edges = rh_graph_source_allocate(builder->source, builder->dependencies->len * sizeof(rh_edge));
    file_edges(graph, (const void *)builder->dependencies->data, builder->dependencies->len);
    g_array_set_size(builder->operations, 0);
    g_array_set_size(builder->dependencies, 0);
    g_byte_array_set_size(builder->records, 0);
    return check_order(builder->source->graphs, rank, name, context, error);
}

rh_source *rh_graph_builder_finish(rh_graph_builder *builder, GError **error) {
    builder->source->graphs->collectives = rh_partners_count(builder->partners);
    return rh_partners_check(builder->partners, builder->source, error) ? g_steal_pointer(&builder->source)
                                                                        : NULL;
}
