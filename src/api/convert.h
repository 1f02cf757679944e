/* Writes a trace in another format. */
#ifndef RH_API_CONVERT_H
#define RH_API_CONVERT_H

#include "api/options.h"

/* The request owns its notes and its inputs. */
typedef struct {
    rh_config config;
    const char *const *operands; /* the files of one trace, the output, then NULL; borrowed */
    rh_progress *progress;       /* borrowed; may be NULL */
    const char *format;
    double recorded_speed;
    rh_ti_syntax ti_syntax;
    rh_options options; /* those for reading a graph, and for expanding collectives */
    rh_notes *notes;

    /* Set by rh_convert_prepare. */
    GStrv inputs;
    const char *output; /* unless -o has given it */
} rh_convert_request;

void rh_convert_request_init(rh_convert_request *request, rh_progress *progress);
void rh_convert_request_clear(rh_convert_request *request);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(rh_convert_request, rh_convert_request_clear)

/* The first step, once all keys have been given. Chooses the format, and refuses an output that cannot be
 * written or that is an input. */
bool rh_convert_prepare(rh_convert_request *request, GError **error);

bool rh_convert(rh_convert_request *request, GError **error);

#endif
