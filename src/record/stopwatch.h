/* Measures the time between MPI calls, without the recorder's own. */
#ifndef RH_RECORD_STOPWATCH_H
#define RH_RECORD_STOPWATCH_H

#include <stdint.h>

/* Nanoseconds. */
typedef struct {
    uint64_t computed, slept;
} rh_gap;

void rh_stopwatch_start(void);

/* The first thing that a wrapper does, and the last. */
rh_gap rh_stopwatch_enter(void);
void rh_stopwatch_leave(void);

/* In nanoseconds since 1970, so that the ranks can be compared. */
uint64_t rh_time_of_entry(void);
uint64_t rh_time_of_day(void);

#endif
