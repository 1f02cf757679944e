/* Opens a trace in any format that Rehearse reads, or a pattern. */
#ifndef RH_TRACE_TRACE_H
#define RH_TRACE_TRACE_H

#include "trace/chakra/chakra.h"
#include "trace/ti/ti.h"

/* The format is recognised from the first path's contents; only a TI trace may have several. `paths` ends
 * with NULL, and it and `notes` must last until the source has been read to its end. The caller frees the
 * source. NULL on error. `progress` may be NULL. */
rh_source *rh_trace_read(const char *const *paths, rh_ti_syntax syntax, rh_notes *notes,
                         rh_progress *progress, GError **error);

/* The same, with the options of a graph trace. They are refused for any other. */
rh_source *rh_trace_read_with(const char *const *paths, rh_ti_syntax syntax, const rh_graph_options *options,
                              rh_notes *notes, rh_progress *progress, GError **error);

/* Whether the file is in a format that can hold a graph. */
bool rh_trace_may_be_graph(const char *path);

#endif
