/* One read or write of a file, with the hints that change how it is carried out, as an action. */
#ifndef RH_MEASURE_FILE_ACCESS_H
#define RH_MEASURE_FILE_ACCESS_H

#include "action/action.h"

/* An access without one of the first two flags uses the rank's own file pointer. */
typedef enum {
    RH_FILE_AT_OFFSET = 1 << 0,
    RH_FILE_AT_SHARED_POINTER = 1 << 1,
    RH_FILE_WRITES = 1 << 2,
    RH_FILE_COLLECTIVE = 1 << 3,
    RH_FILE_SPLIT = 1 << 4,
    RH_FILE_ALL_AT_OFFSETS = RH_FILE_AT_OFFSET | RH_FILE_COLLECTIVE,
    RH_FILE_ORDERED = RH_FILE_AT_SHARED_POINTER | RH_FILE_COLLECTIVE,
} rh_file_access_flag;

/* What an access touches. `span` reaches from `offset`, which is -1 if it is unknown, to the end of the last
 * piece. */
typedef struct {
    int64_t bytes, offset, span, pieces;
} rh_footprint;

/* In the terms of an action, so all zeros is ROMIO's defaults. */
typedef struct {
    struct {
        unsigned aggregation, sieving; /* flags */
        int32_t sieve_buffer;
    } reads, writes;
    int32_t buffer, aggregators, per_host;
} rh_file_hints;

/* The value that an info object has for the key, or NULL. It need last only until the next call. */
typedef const char *rh_hint_finder(void *info, const char *key);

/* Changes the hints for which the info object has a valid value. Only an open chooses the aggregators. */
void rh_file_hints_take(rh_file_hints *hints, rh_hint_finder *find, void *info, bool is_opening);

/* `flags` are of rh_file_access_flag, and `comm` is the file's. The caller adds any request. */
rh_action rh_file_access_action(const rh_file_hints *hints, uint32_t comm, unsigned flags,
                                rh_footprint footprint);

/* In an open, the first rank broadcasts how its own went, and then all reduce theirs. */
enum {
    RH_OPEN_BCAST_BYTES = 16,
    RH_OPEN_ALLREDUCE_BYTES = 8,
};

enum {
    RH_PREALLOCATION_ACTIONS = 2
};

/* What a file's first rank does in MPI_File_preallocate. */
void rh_preallocation_actions(uint32_t comm, int64_t old_size, int64_t size,
                              rh_action actions[static RH_PREALLOCATION_ACTIONS]);

#endif
