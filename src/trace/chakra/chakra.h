/* Chakra execution traces, as ASTRA-sim reads them: a file of protobuf messages for each rank. */
#ifndef RH_TRACE_CHAKRA_CHAKRA_H
#define RH_TRACE_CHAKRA_CHAKRA_H

#include "action/source.h"
#include "base/progress.h"

/* All zeros asks for nothing special. */
typedef struct {
    const char *groups; /* a JSON file of process groups */
    int ranks;          /* for which one rank's graph is to stand */
} rh_graph_options;

/* A folder with such files, or any one of them. */
bool rh_chakra_recognises(const char *path);

/* With `options->ranks`, a file is read without the others, as a trace of one rank. Otherwise this is as
 * trace/format.h describes. */
rh_source *rh_chakra_read(const char *path, const rh_graph_options *options, rh_progress *progress,
                          GError **error);

#endif
