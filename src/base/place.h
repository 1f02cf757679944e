#ifndef RH_BASE_PLACE_H
#define RH_BASE_PLACE_H

#include <stddef.h>
#include <stdint.h>

/* `file` may name an option or be NULL; `line` is 0 where there is none. */
typedef struct {
    const char *file;
    uint64_t line;
} rh_place;

#define RH_NOWHERE ((rh_place){NULL, 0})

#endif
