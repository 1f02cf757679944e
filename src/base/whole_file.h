/* Reads a file or a pipe into memory. */
#ifndef RH_BASE_WHOLE_FILE_H
#define RH_BASE_WHOLE_FILE_H

#include "base/error.h"

/* It stops soon after `limit` bytes, so a longer result means that the file is too large. The caller owns the
 * result. NULL on error. */
GString *rh_read_whole_file(const char *path, size_t limit, GError **error);

#endif
