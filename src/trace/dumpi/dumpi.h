/* SST DUMPI traces. docs/dumpi.md says how they are read. */
#ifndef RH_TRACE_DUMPI_DUMPI_H
#define RH_TRACE_DUMPI_DUMPI_H

#include "action/source.h"
#include "base/progress.h"

bool rh_dumpi_recognises(const char *path);
rh_source *rh_dumpi_read(const char *path, rh_progress *progress, GError **error);

#endif
