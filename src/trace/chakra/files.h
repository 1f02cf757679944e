/* Finds the files of a Chakra trace, PREFIX.RANK.et, each of which may end in .gz. */
#ifndef RH_TRACE_CHAKRA_FILES_H
#define RH_TRACE_CHAKRA_FILES_H

#include "base/error.h"

/* The interned paths by rank, from the folder or from any one of them. NULL on error, as for a gap. */
GPtrArray *rh_chakra_files(const char *path, GError **error);

#endif
