/* The simulator's end of the shared memory. It is a file with no name, so nothing of it can be left behind.
 */
#ifndef RH_LIVE_COMMONS_H
#define RH_LIVE_COMMONS_H

#include "base/error.h"
#include "channel/channel.h"

typedef struct {
    int file;
    rh_commons *commons;
    size_t bytes;
} rh_shared_memory;

bool rh_shared_memory_make(rh_shared_memory *memory, int ranks, bool must_suit_valgrind, GError **error);
void rh_shared_memory_clear(rh_shared_memory *memory);

/* Makes the file that the ranks fold their shared allocations onto. */
void rh_commons_allow_folding(rh_commons *commons);

/* NULL, with the error set, when the memory is full. */
void *rh_commons_take(rh_commons *commons, uint64_t bytes, GError **error);

#endif
