#include "sim/queue/interference.h"
#include "suites.h"

#include <stdbool.h>

enum {
    JOBS = 5,
    LINKS = 6,
    TICKS = 60
};

typedef struct {
    int flows[LINKS][JOBS];
    double seconds[LINKS][JOBS];
    bool met[LINKS][JOBS][JOBS];
} census;

static void count_tick(census *found) {
    for (int link = 0; link < LINKS; link++) {
        for (int job = 0; job < JOBS; job++) {
            bool shares = false;
            for (int other = 0; other < JOBS; other++) {
                bool meet = other != job && found->flows[link][job] > 0 && found->flows[link][other] > 0;
                found->met[link][job][other] |= meet;
                shares |= meet;
            }
            found->seconds[link][job] += shares;
        }
    }
}

static void compare(const census *found, int job, const rh_encounters *met) {
    guint shared = 0;
    for (int link = 0; link < LINKS; link++)
        shared += found->seconds[link][job] > 0;
    ck_assert_uint_eq(met->links->len, shared);
    for (guint i = 0; i < shared; i++) {
        const rh_shared_link *link = &g_array_index(met->links, rh_shared_link, i);
        guint others = 0;
        for (int other = 0; other < JOBS; other++)
            others += found->met[link->link][job][other];
        ck_assert(link->seconds == found->seconds[link->link][job]);
        ck_assert(i == 0 || link->seconds <= link[-1].seconds);
        ck_assert_uint_eq(link->jobs->len, others);
        for (guint other = 0; other < others; other++)
            ck_assert(found->met[link->link][job][g_array_index(link->jobs, int, other)]);
    }
}

START_TEST(agrees_with_counting_every_tick) {
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    rh_interference *interference = rh_interference_new(LINKS, JOBS);
    census found = {0};
    for (int tick = 0; tick < TICKS; tick++) {
        uint32_t link = random_below(random, LINKS);
        int job = random_below(random, JOBS);
        bool leaves = found.flows[link][job] > 0 && random_below(random, 4) > 0;
        (leaves ? rh_interference_leave : rh_interference_enter)(interference, job, &link, 1, tick);
        found.flows[link][job] += leaves ? -1 : 1;
        count_tick(&found);
    }
    rh_encounters *met = rh_interference_sum_up(interference, TICKS);
    for (int job = 0; job < JOBS; job++) {
        compare(&found, job, &met[job]);
        rh_encounters_clear(&met[job]);
    }
    g_free(met);
    rh_interference_free(interference);
}
END_TEST

SUITE(interference) {
    tcase_add_loop_test(tests, agrees_with_counting_every_tick, 0, 50);
}
