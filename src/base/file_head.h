#ifndef RH_BASE_FILE_HEAD_H
#define RH_BASE_FILE_HEAD_H

#include <stddef.h>

/* A file's first bytes and a 0, for g_free. What cannot be read is zeros. */
char *rh_file_head(const char *path, size_t bytes);

#endif
