#include "base/step_function.h"
#include "suites.h"

#include <math.h>

enum {
    TICKS = 200
};

/* A function with whole times, and the same as a table of its value in each tick. */
static rh_step_function *draw(GRand *random, double *values) {
    rh_step_function *function = rh_step_function_new(1 + random_below(random, 2));
    double at_offset[TICKS];
    int first = random_below(random, 5);
    int last = first;
    for (int tick = 0; tick < TICKS; tick++)
        at_offset[tick] = -1;
    rh_step_function_add(function, first, at_offset[0] = 1);
    for (int jumps = random_below(random, 5); jumps > 0; jumps--) {
        last += 1 + random_below(random, 4);
        rh_step_function_add(function, last, at_offset[last - first] = random_below(random, 3));
    }
    int period = g_rand_boolean(random) ? last - first + 1 + random_below(random, 3) : 0;
    function->period = period;
    for (int tick = 0; tick < TICKS; tick++) {
        double jump = tick < first ? -1 : at_offset[period > 0 ? (tick - first) % period : tick - first];
        values[tick] = jump >= 0 ? jump : tick > 0 ? values[tick - 1] : function->first_value;
    }
    return function;
}

START_TEST(agrees_with_a_table) {
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    double values[TICKS];
    g_autoptr(rh_step_function) function = draw(random, values);
    double area = 0;
    for (int tick = 0; tick < TICKS / 2; tick++) {
        int zero = tick;
        while (zero < TICKS && values[zero] > 0)
            zero++;
        ck_assert(rh_step_function_at(function, tick) == values[tick]);
        ck_assert(rh_step_function_area(function, tick + 0.5) == area + values[tick] / 2);
        ck_assert(rh_step_function_next_zero(function, tick) == (zero < TICKS ? (double)zero : INFINITY));
        ck_assert(values[tick + 1] == values[tick] || rh_step_function_next(function, tick) == tick + 1);
        ck_assert(values[tick] == 0 || rh_step_function_time_of_area(function, area) == tick);
        area += values[tick];
    }
}
END_TEST

SUITE(step_function) {
    tcase_add_loop_test(tests, agrees_with_a_table, 0, 100);
}
