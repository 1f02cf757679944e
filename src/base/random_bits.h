/* Random choices that follow from a key, so that a run repeats exactly. */
#ifndef RH_BASE_RANDOM_BITS_H
#define RH_BASE_RANDOM_BITS_H

#include <stddef.h>
#include <stdint.h>

/* A generator of one word (SplitMix64), as each flow of ECMP seeds its own and a GRand takes 2.5 kB. */
typedef struct {
    uint64_t state;
} rh_random;

static inline uint64_t rh_random_next(rh_random *generator) {
    uint64_t bits = generator->state += UINT64_C(0x9E3779B97F4A7C15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
    return bits ^ bits >> 31;
}

/* A generator that depends on this one and on a further key. */
static inline rh_random rh_random_with(rh_random generator, uint64_t key) {
    return (rh_random){rh_random_next(&generator) ^ key};
}

static inline uint32_t rh_random_below(rh_random *generator, size_t limit) {
    return (uint32_t)((rh_random_next(generator) >> 32) * limit >> 32);
}

/* From 0 up to 1. */
static inline double rh_random_fraction(rh_random *generator) {
    return (double)(rh_random_next(generator) >> 11) * 0x1p-53;
}

#endif
