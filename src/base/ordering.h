/* Comparisons for qsort and g_array_sort, for a rising order. */
#ifndef RH_BASE_ORDERING_H
#define RH_BASE_ORDERING_H

#include "base/curve.h"

#include <stdint.h>

static inline int rh_order_doubles(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static inline int rh_order_uint64s(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

static inline int rh_order_curve_points(const void *a, const void *b) {
    return rh_order_doubles(&((const rh_curve_point *)a)->bytes, &((const rh_curve_point *)b)->bytes);
}

#endif
