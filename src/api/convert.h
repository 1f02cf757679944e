/* Writes a trace in another format. */
#ifndef RH_API_CONVERT_H
#define RH_API_CONVERT_H

#include "api/setup.h"

/* The request owns its notes, its setup and its inputs. */
typedef struct {
    rh_config config;
    const char *const *operands; /* the files of one trace, the output, then NULL; borrowed */
    rh_progress *progress;       /* borrowed; may be NULL */
    const char *format;
    rh_ti_syntax ti_syntax;
    rh_setup setup; /* its options say how to read a graph, and for which machine to write GOAL */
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
