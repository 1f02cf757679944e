/* SimGrid's time-independent (TI) traces. docs/ti-traces.md says how each line is read. */
#ifndef RH_TRACE_TI_TI_H
#define RH_TRACE_TI_TI_H

#include "action/source.h"
#include "base/notes.h"
#include "base/progress.h"

typedef enum {
    RH_TI_DETECT,
    RH_TI_OLD, /* up to SimGrid 3.19.1: no tags */
    RH_TI_NEW,
} rh_ti_syntax;

/* `paths` ends with NULL and names one index, or trace files. The whole trace is checked before this returns.
 * NULL on error. `progress` may be NULL. */
rh_source *rh_ti_read(const char *const *paths, rh_ti_syntax syntax, rh_notes *notes, rh_progress *progress,
                      GError **error);

#endif
