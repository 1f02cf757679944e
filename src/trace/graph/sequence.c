#include "trace/graph/sequence.h"

#include "trace/graph/builder.h"

#include <inttypes.h>

typedef struct {
    rh_graph_builder *builder;
    uint32_t count;
    uint64_t furthest; /* the highest number that a list has named, and where */
    rh_place furthest_place;
    GError **error;
} rank_reader;

static void name_by_number(void *unused, uint32_t index, GString *text) {
    g_string_append_printf(text, "operation %u", index + 1);
}

static bool link_list(rank_reader *reading, const rh_action *operation, rh_list_name name) {
    rh_list targets = rh_action_list(operation, name);
    for (size_t i = 0; i < targets.count; i++) {
        if (targets.values[i] > reading->furthest) {
            reading->furthest = targets.values[i];
            reading->furthest_place = operation->place;
        }
        if (!rh_graph_builder_link(reading->builder, reading->count,
                                   rh_edge_to((uint32_t)targets.values[i] - 1, name == RH_SOURCES),
                                   operation->place, reading->error))
            return false;
    }
    return true;
}

static bool read_rank(rh_source *source, int rank, rh_graph_builder *builder, GError **error) {
    rank_reader reading = {.builder = builder, .error = error};
    bool goes_by_position = false;
    for (rh_action action; rh_source_next(source, rank, 0, &action, error); reading.count++) {
        rh_graph_operation traits = {0};
        rh_place place = action.place;
        if (action.kind == RH_ACTION_OPERATION) {
            traits = (rh_graph_operation){.cpu = (uint8_t)action.root,
                                          .nic = (uint8_t)action.send.tag,
                                          .is_pushed = rh_action_is(&action, RH_PUSHED)};
            goes_by_position = goes_by_position || rh_action_is(&action, RH_BY_POSITION);
            if (!link_list(&reading, &action, RH_SOURCES) || !link_list(&reading, &action, RH_DESTINATIONS))
                return false;
            if (!rh_source_next(source, rank, 0, &action, error) || action.kind == RH_ACTION_OPERATION)
                return rh_refuse(error, place, "rank %d's action must follow this operation line", rank);
        }
        if (!rh_graph_builder_add(builder, rank, &action, traits, error))
            return false;
    }
    if (*error == NULL && reading.furthest > reading.count)
        return rh_refuse(error, reading.furthest_place, "there is no operation %" PRIu64 ": rank %d has %u",
                         reading.furthest, rank, reading.count);
    return *error == NULL &&
           rh_graph_builder_end_rank(builder, rank, goes_by_position, name_by_number, NULL, error);
}

bool rh_graph_from_sequence(rh_source **source, GError **error) {
    rh_source *sequence = *source;
    if ((sequence->features & RH_USES_GRAPH) == 0 || sequence->graphs != NULL)
        return true;
    if (rh_stream_table_further(&sequence->streams) > 0)
        return rh_refuse(error, RH_NOWHERE, "a trace has either operations or streams, but not both");
    g_autoptr(rh_graph_builder) builder = rh_graph_builder_new(sequence->ranks);
    rh_source *graph = rh_graph_builder_source(builder);
    /* Both need the definitions while the actions pass, so the graph borrows them until it is whole. */
    rh_definitions unused = graph->definitions;
    graph->definitions = sequence->definitions;
    bool is_read = true;
    for (int rank = 0; rank < sequence->ranks && is_read; rank++)
        is_read = read_rank(sequence, rank, builder, error);
    if (!is_read || rh_graph_builder_finish(builder, error) == NULL) {
        graph->definitions = unused;
        return false;
    }
    graph->origin = sequence->origin;
    graph->format = sequence->format;
    sequence->definitions = unused;
    sequence->origin = (rh_origin){0};
    rh_source_free(sequence);
    *source = graph;
    return true;
}
