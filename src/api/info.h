/* Describes what a trace holds, and what it lacks. */
#ifndef RH_API_INFO_H
#define RH_API_INFO_H

#include "api/json_output.h"
#include "trace/trace.h"

typedef struct {
    rh_config config;
    const char *const *traces; /* the files of one trace, then NULL; borrowed */
    rh_progress *progress;     /* borrowed; may be NULL */
    rh_ti_syntax ti_syntax;
    rh_graph_options graph;
    rh_json_output json;
} rh_info_request;

void rh_info_request_init(rh_info_request *request, rh_progress *progress);
void rh_info_request_clear(rh_info_request *request);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(rh_info_request, rh_info_request_clear)

/* Returns the summary or the JSON, for g_free, or NULL. */
char *rh_describe_trace(rh_info_request *request, GError **error);

#endif
