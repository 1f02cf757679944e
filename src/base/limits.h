/* Input beyond one of these is refused. docs/limits.md lists them. */
#ifndef RH_BASE_LIMITS_H
#define RH_BASE_LIMITS_H

#include <stdint.h>

#define RH_MAX_RANKS (1 << 24)
#define RH_MAX_HOSTS (1 << 21)
#define RH_MAX_LINKS (1 << 24)
#define RH_MAX_CORES (1 << 20)
#define RH_MAX_LINE_BYTES ((size_t)128 << 20)
#define RH_MAX_PLATFORM_BYTES ((size_t)256 << 20)

/* One message, or one buffer of a collective: folded memory still takes address space. */
#define RH_MAX_BUFFER_BYTES (UINT64_C(1) << 44)

/* Flops, seconds, speeds and bandwidths; their quotients stay far from overflow. */
#define RH_MAX_QUANTITY 1e30
#define RH_MIN_RATE 1e-9

#endif
