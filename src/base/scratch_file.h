#ifndef RH_BASE_SCRATCH_FILE_H
#define RH_BASE_SCRATCH_FILE_H

#include "base/error.h"

G_BEGIN_DECLS

/* A nameless file in the temporary directory, which goes when it is closed or the process dies. -1 on error.
 */
int rh_scratch_file_open(GError **error);

bool rh_scratch_file_write(int file, const void *data, size_t bytes, uint64_t offset, GError **error);

/* Its first bytes, to read and to change, for munmap. NULL on error. */
void *rh_scratch_file_map(int file, size_t bytes, GError **error);

G_END_DECLS

#endif
