#include "base/step_function.h"

#include <math.h>

rh_step_function *rh_step_function_new(double first_value) {
    rh_step_function function = {first_value, 0, g_array_new(FALSE, FALSE, sizeof(rh_jump))};
    return g_memdup2(&function, sizeof function);
}

void rh_step_function_free(rh_step_function *function) {
    g_array_unref(function->jumps);
    g_free(function);
}

static const rh_jump *jump_at(const rh_step_function *function, guint index) {
    return &g_array_index(function->jumps, rh_jump, index);
}

static rh_jump last_jump(const rh_step_function *function) {
    guint count = function->jumps->len;
    return count > 0 ? *jump_at(function, count - 1) : (rh_jump){0, function->first_value, 0};
}

static double area_at(rh_jump jump, double time) {
    return jump.area + jump.value * (time - jump.time);
}

void rh_step_function_add(rh_step_function *function, double time, double value) {
    rh_jump last = last_jump(function);
    g_assert(time >= last.time && value >= 0);
    g_array_append_vals(function->jumps, &(rh_jump){time, value, area_at(last, time)}, 1);
}

double rh_step_function_last(const rh_step_function *function) {
    return last_jump(function).value;
}

static bool repeats(const rh_step_function *function) {
    return function->period > 0 && function->jumps->len > 0;
}

static double area_of_period(const rh_step_function *function) {
    const rh_jump *first = jump_at(function, 0);
    return area_at(last_jump(function), first->time + function->period) - first->area;
}

/* Jumps are numbered on through the periods. This is the one after `passed` of them. */
static rh_jump jump_after(const rh_step_function *function, double periods, guint passed) {
    if (passed == function->jumps->len && !repeats(function))
        return (rh_jump){INFINITY, 0, INFINITY};
    periods += passed == function->jumps->len;
    rh_jump jump = *jump_at(function, passed % function->jumps->len);
    if (periods > 0) {
        jump.time += periods * function->period;
        jump.area += periods * area_of_period(function);
    }
    return jump;
}

typedef struct {
    double periods; /* whole ones since the first jump */
    guint passed;   /* the jumps since then */
} position;

/* Finds a time, or an area. */
static position find(const rh_step_function *function, double sought, bool is_area) {
    position at = {0, 0};
    if (repeats(function)) {
        const rh_jump *first = jump_at(function, 0);
        at.periods = fmax(0, floor(is_area ? (sought - first->area) / area_of_period(function)
                                           : (sought - first->time) / function->period));
        sought -= at.periods * (is_area ? area_of_period(function) : function->period);
        at.passed = at.periods > 0;
    }
    for (guint end = function->jumps->len; at.passed < end;) {
        guint middle = (at.passed + end) / 2;
        if ((is_area ? jump_at(function, middle)->area : jump_at(function, middle)->time) <= sought)
            at.passed = middle + 1;
        else
            end = middle;
    }
    return at;
}

static rh_jump jump_before(const rh_step_function *function, position at) {
    return at.passed > 0 ? jump_after(function, at.periods, at.passed - 1)
                         : (rh_jump){0, function->first_value, 0};
}

double rh_step_function_at(const rh_step_function *function, double time) {
    return jump_before(function, find(function, time, false)).value;
}

double rh_step_function_next(const rh_step_function *function, double time) {
    position at = find(function, time, false);
    return fmax(jump_after(function, at.periods, at.passed).time, nextafter(time, INFINITY));
}

double rh_step_function_next_zero(const rh_step_function *function, double time) {
    position at = find(function, time, false);
    if (jump_before(function, at).value == 0)
        return time;
    guint count = function->jumps->len;
    for (guint passed = at.passed; passed < count + (repeats(function) ? at.passed : 0); passed++) {
        rh_jump jump = jump_after(function, at.periods + (passed >= count), passed % count);
        if (jump.value == 0)
            return jump.time;
    }
    return INFINITY;
}

double rh_step_function_area(const rh_step_function *function, double time) {
    return area_at(jump_before(function, find(function, time, false)), time);
}

double rh_step_function_time_of_area(const rh_step_function *function, double area) {
    position at = find(function, area, true);
    rh_jump jump = jump_before(function, at);
    /* Rounding may land in the stretch of zeros that ends a period. */
    return jump.value > 0 ? jump.time + (area - jump.area) / jump.value
                          : jump_after(function, at.periods, at.passed).time;
}
