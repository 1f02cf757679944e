#ifndef RH_BASE_ARRAYS_H
#define RH_BASE_ARRAYS_H

#include <stddef.h>

/* g_new0 for a g_autofree variable, which clang-tidy would take for a leak if it saw the allocation. */
#define rh_new_zeroed(type, count) ((type *)rh_allocate_zeroed(count, sizeof(type)))

void *rh_allocate_zeroed(size_t count, size_t bytes) __attribute__((returns_nonnull));

#endif
