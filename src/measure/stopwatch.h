/* Measures the gaps between a process's MPI calls as they would be if it had a core to itself.
 * All times are nanoseconds. No function here changes errno, or keeps a file open. */
#ifndef RH_MEASURE_STOPWATCH_H
#define RH_MEASURE_STOPWATCH_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>
#include <time.h>

enum {
    RH_LONGEST_INTERRUPT = 100000 /* that the kernel may charge to a gap */
};

typedef struct {
    uint64_t computed, slept;
    uint64_t waited;    /* for a core */
    uint64_t uncertain; /* of the three above, the time that could only be estimated */
    uint64_t switches;  /* how often the thread left its core */
    uint64_t helped;    /* of `computed`, the time in which it was blocked and other threads worked */
} rh_gap;

/* What the kernel counted during a gap, for the thread that makes the MPI calls. */
typedef struct {
    uint64_t elapsed, on_core;
    uint64_t blocked;           /* neither on a core nor ready to run */
    uint64_t other_threads_cpu; /* of the same process */
    double waiting_per_cpu;     /* the thread's waiting for a core over its CPU time, since it began */
} rh_gap_usage;

typedef enum {
    RH_MEASURE_CPU,           /* `computed` is the CPU time of all threads, and nothing else is measured */
    RH_MEASURE_CPU_AND_SLEEP, /* the elapsed time is split by rh_gap_from_usage */
} rh_stopwatch_mode;

typedef int rh_clock_function(clockid_t clock, struct timespec *reading);

typedef struct {
    uint64_t wall, cpu;
    /* For RH_MEASURE_CPU_AND_SLEEP. They were read at `counted_at`, and the thread has kept its core since.
     */
    uint64_t counted_at, other_threads_cpu, run_delay, sleeps, preemptions;
    pid_t thread;
    bool has_run_delay;
} rh_stopwatch_reading;

/* The fields are private. */
typedef struct {
    rh_stopwatch_mode mode;
    rh_clock_function *read_clock;
    uint64_t started, stopped, overhead, longest_unchecked;
    rh_stopwatch_reading reference;
    bool is_running, has_reference, ignores_other_threads;
} rh_stopwatch;

/* Leaves the stopwatch stopped. `read_clock` is the C library's clock_gettime. */
void rh_stopwatch_init(rh_stopwatch *watch, rh_stopwatch_mode mode, rh_clock_function *read_clock);

/* A gap runs from a start to the next stop, without what these two cost. */
void rh_stopwatch_start(rh_stopwatch *watch);
rh_gap rh_stopwatch_stop(rh_stopwatch *watch);

/* The same, with a reading of CLOCK_MONOTONIC that the thread has just taken. */
rh_gap rh_stopwatch_stop_at(rh_stopwatch *watch, uint64_t wall);

static inline uint64_t rh_nanoseconds_in(struct timespec time) {
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

/* Ends a short gap and begins the next with one reading of the clock, whose cost stays in the gap. False,
 * with nothing changed, if the gap needs a stop and a start. */
bool rh_stopwatch_lap(rh_stopwatch *watch, uint64_t *computed);

static inline bool rh_stopwatch_is_running(const rh_stopwatch *watch) {
    return watch->is_running;
}

/* CLOCK_MONOTONIC at the latest stop. */
static inline uint64_t rh_stopwatch_stopped_at(const rh_stopwatch *watch) {
    return watch->stopped;
}

/* Tells a stopped watch that the thread has been off its core, however briefly. */
void rh_stopwatch_left_core(rh_stopwatch *watch);

/* While this is on, even the briefest absence from the core is noticed, at the price of more system calls. */
void rh_stopwatch_notice_yields(rh_stopwatch *watch, bool is_on);

/* For a thread whose fellows have stopwatches too: its waiting for them is sleep, and not computation. */
static inline void rh_stopwatch_ignore_other_threads(rh_stopwatch *watch) {
    watch->ignores_other_threads = true;
}

uint64_t rh_stopwatch_clock(const rh_stopwatch *watch, clockid_t clock);

rh_gap rh_gap_from_usage(const rh_gap_usage *usage);

#endif
