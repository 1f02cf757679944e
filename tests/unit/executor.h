/* Runs a collective's schedules on real data, buffering no send. It fails the test on a deadlock, a message
 * of another size than its receive, or an access out of bounds. */
#ifndef RH_TESTS_UNIT_EXECUTOR_H
#define RH_TESTS_UNIT_EXECUTOR_H

#include "coll/algorithm.h"

/* The function x -> scale * x + shift. Composing these is associative and does not commute, unless every
 * scale is 1, and then it is addition. */
typedef struct {
    uint32_t scale, shift;
} element;

static inline element combine(element lower, element higher) {
    return (element){lower.scale * higher.scale, lower.shift * higher.scale + higher.shift};
}

typedef struct {
    rh_call call;
    element *input, *output;
    int entry_step;      /* when the rank enters, among the executor's steps */
    int completion_step; /* set by the executor */
} participant;

void execute(const rh_algorithm *algorithm, participant *ranks, const char *label);

#endif
