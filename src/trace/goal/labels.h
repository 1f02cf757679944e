/* The labels of one rank's block, and the dependencies between them. A label may be used before it is
 * defined. One that is never defined stands for the only label that differs from it in letter case. */
#ifndef RH_TRACE_GOAL_LABELS_H
#define RH_TRACE_GOAL_LABELS_H

#include "trace/goal/scanner.h"
#include "trace/graph/builder.h"

typedef struct rh_goal_labels rh_goal_labels;

rh_goal_labels *rh_goal_labels_new(void);
void rh_goal_labels_free(rh_goal_labels *labels);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rh_goal_labels, rh_goal_labels_free)

bool rh_goal_labels_define(rh_goal_labels *labels, rh_goal_token name, uint32_t operation, rh_place place,
                           GError **error);

void rh_goal_labels_require(rh_goal_labels *labels, rh_goal_token waiting, rh_goal_token awaited,
                            bool is_from_start, rh_place place);

/* Hands the dependencies to the builder, and ends the rank there. */
bool rh_goal_labels_end_rank(rh_goal_labels *labels, rh_graph_builder *builder, int rank, const char *path,
                             GError **error);

#endif
