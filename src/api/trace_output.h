/* The trace that `record`, `run` or `convert` is to write. */
#ifndef RH_API_TRACE_OUTPUT_H
#define RH_API_TRACE_OUTPUT_H

#include "action/source.h"
#include "base/notes.h"
#include "base/progress.h"

typedef bool rh_trace_writer(rh_source *source, const char *path, rh_progress *progress, GError **error);

/* The writer for "trace" or "rtz", or NULL. */
rh_trace_writer *rh_trace_writer_named(const char *name);

/* The writer that the path's ending asks for. */
rh_trace_writer *rh_trace_writer_for(const char *path, GError **error);

/* Writes a copy, so the source must have one, and stays unread. */
bool rh_write_unread_trace(rh_trace_writer *write, const rh_source *source, const char *path, GError **error);

/* Refuses, before any work is done, a path that cannot be written or that should not be. */
bool rh_check_trace_output(const char *path, GError **error);

/* `path`, or with a note another name, since an incomplete recording must not replace an older file. That
 * name lasts as long as the process. */
const char *rh_name_of_recording(const char *path, const rh_source *recording, rh_notes *notes);

#endif
