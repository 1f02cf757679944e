/* Random choices among paths. Private to this folder. */
#ifndef RH_NET_RANDOM_PATHS_H
#define RH_NET_RANDOM_PATHS_H

#include "base/random_bits.h"
#include "machine/paths.h"

/* An rh_chooser whose context is a generator. */
static inline size_t rh_choose_at_random(void *generator, uint32_t node, const rh_next_hop *steps,
                                         size_t count) {
    return rh_random_below(generator, count);
}

/* The messages from one origin take the detours in turn, from a random one on. `turns` counts them by origin.
 */
static inline uint32_t rh_first_detour(uint32_t seed, uint32_t *turns, uint32_t origin, uint32_t detours) {
    rh_random generator = rh_random_with((rh_random){seed}, origin);
    return (rh_random_below(&generator, detours) + turns[origin]++) % MAX(1, detours);
}

#endif
