/* Byte streams, written in any order and then read once, in bounded memory and with one open
 * file. Each stream keeps its last chunk in memory, so a small trace never touches the disk. */
#ifndef RH_TRACE_SPOOL_H
#define RH_TRACE_SPOOL_H

#include "base/error.h"

typedef struct rh_spool rh_spool;

/* `memory_bytes` is shared out among the streams, once for writing and once for reading. */
rh_spool *rh_spool_new(int streams, size_t memory_bytes);
void rh_spool_free(rh_spool *spool);

/* Another reader of a spool that is unread, and that must stay so and outlive it. */
rh_spool *rh_spool_copy(const rh_spool *spool);

/* Makes room for more streams, before any is read. Each has as much memory as the first ones. */
void rh_spool_grow(rh_spool *spool, int streams);

bool rh_spool_write(rh_spool *spool, int stream, const void *data, size_t bytes, GError **error);

/* False at the end of the stream, or with `error` set. A stream that has been read takes no more writes. */
bool rh_spool_read(rh_spool *spool, int stream, void *data, size_t bytes, GError **error);

#endif
