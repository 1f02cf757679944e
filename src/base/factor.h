/* A value such as x4 or x0.5, which multiplies what was there before. */
#ifndef RH_BASE_FACTOR_H
#define RH_BASE_FACTOR_H

#include "base/quantity.h"

/* Whether it is meant as one. */
static inline bool rh_is_factor(const char *text) {
    return g_ascii_tolower(*text) == 'x';
}

/* False unless the text is a factor of 0 or more. */
static inline bool rh_parse_factor(const char *text, double *factor) {
    return rh_is_factor(text) && rh_parse_number(text + 1, factor) && *factor >= 0;
}

#endif
