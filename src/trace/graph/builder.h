/* Turns the operations that a reader finds into the source of a graph trace, and checks them. It takes one
 * rank at a time, in any order. */
#ifndef RH_TRACE_GRAPH_BUILDER_H
#define RH_TRACE_GRAPH_BUILDER_H

#include "action/source.h"

typedef struct rh_graph_builder rh_graph_builder;

rh_graph_builder *rh_graph_builder_new(int ranks);
void rh_graph_builder_free(rh_graph_builder *builder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rh_graph_builder, rh_graph_builder_free)

/* For its definitions and its origin. The builder owns it. */
rh_source *rh_graph_builder_source(rh_graph_builder *builder);

/* Adds the rank's next operation, of which `traits` gives `cpu`, `nic` and `is_pushed`. The name of the
 * action's file must outlive the source. */
bool rh_graph_builder_add(rh_graph_builder *builder, int rank, const rh_action *action,
                          rh_graph_operation traits, GError **error);

/* Operations are numbered from 0 within their rank. Both must have been added when the rank ends. */
bool rh_graph_builder_link(rh_graph_builder *builder, uint32_t from, rh_edge edge, rh_place place,
                           GError **error);

/* Appends what the trace calls an operation. */
typedef void rh_operation_namer(void *context, uint32_t index, GString *text);

/* Refuses a cycle. */
bool rh_graph_builder_end_rank(rh_graph_builder *builder, int rank, bool goes_by_position,
                               rh_operation_namer *name, void *context, GError **error);

/* Once every rank has ended. Refuses a collective that some member lacks. The caller frees the source. */
rh_source *rh_graph_builder_finish(rh_graph_builder *builder, GError **error);

#endif
