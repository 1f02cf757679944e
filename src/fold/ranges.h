/* Shared malloc for a program: allocations with addresses of their own, whose folded bytes all alias one
 * file. Needs only the C library. Where there is no mmap, or until there is a file, they come from malloc. */
#ifndef RH_FOLD_RANGES_H
#define RH_FOLD_RANGES_H

#include <stdbool.h>
#include <stddef.h>

/* A sparse file, which other processes may fold onto too. */
void rh_ranges_use_file(int file, size_t bytes);

/* `bounds` has a start and an end for each of `count` folded ranges, in rising order. The other bytes are
 * private. NULL when the address space is not to be had. */
void *rh_ranges_allocate(size_t bytes, const size_t *bounds, size_t count);

/* False, with nothing done, for a block that came from malloc. */
bool rh_ranges_release(void *block);

/* 0 for such a block. */
size_t rh_ranges_size_of(const void *block);

bool rh_ranges_exist(void);

/* How many of the bytes from `start` are alike: all folded, or all private. */
size_t rh_ranges_run_at(const void *start, size_t bytes, bool *is_folded);

#endif
