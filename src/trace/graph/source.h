/* The source of a graph trace. It owns the graphs, and also gives them as sequences of actions. */
#ifndef RH_TRACE_GRAPH_SOURCE_H
#define RH_TRACE_GRAPH_SOURCE_H

#include "action/source.h"

/* Its graphs are empty. The caller frees it. */
rh_source *rh_graph_source_new(int ranks);

/* Zeros for a part of a graph, which last as long as the source. */
void *rh_graph_source_allocate(rh_source *source, size_t bytes);

/* Lets the graph of one rank stand for so many, whose collectives then span them all. It may be called again
 * with another number. Refuses any other trace. */
bool rh_graph_source_replicate(rh_source *source, int ranks, GError **error);

void rh_graph_source_hash(const rh_source *source, GChecksum *checksum);

#endif
