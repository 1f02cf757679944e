/* The wall clock is cheap and the CPU clock is not, so the second is read only after a long stretch, to which
 * all the time spent off the core since the last reading is then charged. */
#include "record/stopwatch.h"

#include "record/log.h"

#include <sys/param.h>
#include <sys/resource.h>
#include <time.h>

enum {
    LONG_STRETCH = 50000,
    CALIBRATION_READINGS = 100,
};

typedef struct {
    uint64_t wall, cpu;
    long sleeps;
} reading;

static reading last_reading;
static uint64_t started, entered, left, day_offset, clock_cost;

static uint64_t read_clock(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static uint64_t nanoseconds_in(struct timeval time) {
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_usec * 1000;
}

/* Of the whole process: while its other threads work, the rank is computing. */
static reading take_reading(uint64_t wall) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return (reading){wall, nanoseconds_in(usage.ru_utime) + nanoseconds_in(usage.ru_stime), usage.ru_nvcsw};
}

static uint64_t excess(uint64_t larger, uint64_t smaller) {
    return larger > smaller ? larger - smaller : 0;
}

void rh_stopwatch_start(void) {
    clock_cost = UINT64_MAX;
    for (int i = 0; i < CALIBRATION_READINGS; i++) {
        uint64_t before = read_clock(CLOCK_MONOTONIC);
        started = read_clock(CLOCK_MONOTONIC);
        clock_cost = MIN(clock_cost, started - before);
    }
    day_offset = read_clock(CLOCK_REALTIME) - read_clock(CLOCK_MONOTONIC);
    entered = started;
    last_reading = take_reading(started);
}

rh_gap rh_stopwatch_enter(void) {
    entered = read_clock(CLOCK_MONOTONIC);
    rh_log->duration = entered - started;
    uint64_t elapsed = excess(entered - left, clock_cost);
    if (elapsed < LONG_STRETCH)
        return (rh_gap){elapsed, 0};
    reading now = take_reading(entered);
    uint64_t off_core = MIN(elapsed, excess(now.wall - last_reading.wall, now.cpu - last_reading.cpu));
    bool has_slept = now.sleeps > last_reading.sleeps;
    last_reading = now;
    rh_log->preempted += has_slept ? 0 : off_core;
    return (rh_gap){elapsed - off_core, has_slept ? off_core : 0};
}

void rh_stopwatch_leave(void) {
    left = read_clock(CLOCK_MONOTONIC);
    if (left - entered < LONG_STRETCH)
        return;
    last_reading = take_reading(left);
    left = read_clock(CLOCK_MONOTONIC);
}

uint64_t rh_time_of_entry(void) {
    return entered + day_offset;
}

uint64_t rh_time_of_day(void) {
    return read_clock(CLOCK_MONOTONIC) + day_offset;
}
