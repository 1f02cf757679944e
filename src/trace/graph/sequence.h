/* Our own format holds a graph as a sequence of actions. This makes the graph again. */
#ifndef RH_TRACE_GRAPH_SEQUENCE_H
#define RH_TRACE_GRAPH_SEQUENCE_H

#include "action/source.h"

/* Reads the source to its end, and replaces it. It does nothing to one that has no operations. */
bool rh_graph_from_sequence(rh_source **source, GError **error);

#endif
