#ifndef RH_TRACE_TI_WRITER_H
#define RH_TRACE_TI_WRITER_H

#include "action/source.h"
#include "base/progress.h"

/* Writes all ranks to one file, or refuses the first action that TI would replay differently. Seconds become
 * flops at `recorded_speed`, without which they are refused. It uses the source up. */
bool rh_ti_write(rh_source *source, const char *path, double recorded_speed, rh_notes *notes,
                 rh_progress *progress, GError **error);

#endif
