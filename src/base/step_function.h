/* A figure that jumps from value to value as time passes, and may repeat. */
#ifndef RH_BASE_STEP_FUNCTION_H
#define RH_BASE_STEP_FUNCTION_H

#include <glib.h>
#include <stdbool.h>

typedef struct {
    double time, value;
    double area; /* under the function, from 0 to `time` */
} rh_jump;

typedef struct {
    double first_value; /* until the first jump */
    double period;      /* after which each jump comes again; 0 for never */
    GArray *jumps;
} rh_step_function;

rh_step_function *rh_step_function_new(double first_value);
void rh_step_function_free(rh_step_function *function);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rh_step_function, rh_step_function_free)

/* Times must not fall, values must not be negative, and all jumps must lie within one period. */
void rh_step_function_add(rh_step_function *function, double time, double value);

/* The value after the last jump that has been added. */
double rh_step_function_last(const rh_step_function *function);

double rh_step_function_at(const rh_step_function *function, double time);

/* The time of the first jump after `time`; INFINITY if there is none. */
double rh_step_function_next(const rh_step_function *function, double time);

/* The first time from `time` on at which the value is 0; INFINITY if there is none. */
double rh_step_function_next_zero(const rh_step_function *function, double time);

/* The integral from 0 to `time`, and the last time at which it is `area`. That must exist. */
double rh_step_function_area(const rh_step_function *function, double time);
double rh_step_function_time_of_area(const rh_step_function *function, double area);

#endif
