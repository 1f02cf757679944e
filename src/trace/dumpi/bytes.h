/* Reads big-endian numbers. Past the end it gives zeros, and remembers that. */
#ifndef RH_TRACE_DUMPI_BYTES_H
#define RH_TRACE_DUMPI_BYTES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    const uint8_t *at, *end;
    bool has_overrun;
} rh_bytes;

static inline const uint8_t *rh_bytes_skip(rh_bytes *bytes, uint64_t count) {
    const uint8_t *start = bytes->at;
    bytes->has_overrun = bytes->has_overrun || count > (size_t)(bytes->end - start);
    bytes->at = bytes->has_overrun ? bytes->end : start + count;
    return start;
}

static inline uint64_t rh_big_endian(const uint8_t *at, size_t width) {
    uint64_t value = 0;
    for (size_t i = 0; i < width; i++)
        value = value << 8 | at[i];
    return value;
}

static inline uint64_t rh_bytes_take(rh_bytes *bytes, size_t width) {
    const uint8_t *start = rh_bytes_skip(bytes, width);
    return bytes->has_overrun ? 0 : rh_big_endian(start, width);
}

#endif
