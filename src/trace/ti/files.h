/* The files that make up a trace. */
#ifndef RH_TRACE_TI_FILES_H
#define RH_TRACE_TI_FILES_H

#include "base/error.h"

typedef struct {
    GPtrArray *paths; /* interned, each once */
    uint64_t bytes;
    const char *name; /* for errors about the whole trace */
    int ranks;        /* as an index of several lines states it; otherwise 0 */
} rh_ti_files;

bool rh_ti_files_find(rh_ti_files *files, const char *const *arguments, GError **error);
void rh_ti_files_clear(rh_ti_files *files);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(rh_ti_files, rh_ti_files_clear)

#endif
