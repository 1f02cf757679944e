/* Says where two predictions differ. */
#ifndef RH_API_DIFF_H
#define RH_API_DIFF_H

#include "api/json_output.h"

typedef struct {
    rh_config config;
    const char *const *paths; /* ends with NULL; borrowed */
    rh_json_output json;
} rh_diff_request;

void rh_diff_request_init(rh_diff_request *request);
void rh_diff_request_clear(rh_diff_request *request);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(rh_diff_request, rh_diff_request_clear)

/* The summary or the JSON, for g_free; NULL on error. */
char *rh_diff(rh_diff_request *request, GError **error);

#endif
