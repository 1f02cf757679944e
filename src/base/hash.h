/* The hash of a 64-bit key, for a GHashTable. */
#ifndef RH_BASE_HASH_H
#define RH_BASE_HASH_H

#include <glib.h>
#include <stdint.h>

/* All bits count. GLib's own function drops the upper half before 2.76, and many keys are two numbers. */
static inline guint rh_hash_int64(const void *key) {
    return (guint)(*(const uint64_t *)key * UINT64_C(0x9E3779B97F4A7C15) >> 32);
}

#endif
