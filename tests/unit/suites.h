#ifndef RH_TESTS_UNIT_SUITES_H
#define RH_TESTS_UNIT_SUITES_H

#include <check.h>
#include <glib.h>

#define SUITES(ENTRY) \
    ENTRY(base)       \
    ENTRY(text)       \
    ENTRY(fold)       \
    ENTRY(sharing)    \
    ENTRY(flows)      \
    ENTRY(schedules)  \
    ENTRY(rules)      \
    ENTRY(matching)   \
    ENTRY(store)      \
    ENTRY(draft)      \
    ENTRY(native)     \
    ENTRY(otf2)

#define DECLARE_SUITE(name) void add_##name##_tests(TCase *tests);
SUITES(DECLARE_SUITE)

static inline int random_below(GRand *random, int end) {
    return g_rand_int_range(random, 0, end);
}

#endif
