/* The CPU time of each of the program's threads. This takes over pthread_create and pthread_join, so that it
 * also knows of a thread that begins and ends between two MPI calls. Times are nanoseconds. */
#ifndef RH_MEASURE_THREAD_TIMES_H
#define RH_MEASURE_THREAD_TIMES_H

#include "action/parallelism.h"

/* The recorder has this in its preloaded library, and calls it from another. */
#ifndef RH_HIDES_THREAD_TIMES
#pragma GCC visibility push(default)
#else
#pragma GCC visibility push(hidden)
#endif

/* Reading the threads' clocks takes system calls, so their work in a shorter time counts with the next. */
enum {
    RH_LEAST_FOR_THREADS = 20000
};

typedef struct {
    double others; /* the CPU time of all but the calling thread */
    rh_threaded_time threaded;
} rh_thread_work;

/* Whether the program has ever started a thread. */
bool rh_program_has_threads(void);

/* What the threads have done since the last restart. `cpu` is the caller's own time, or with
 * `includes_others` that of all. With `restarts`, the next stretch begins now. */
rh_thread_work rh_thread_times_read(double cpu, bool includes_others, bool restarts);

/* While this is on, the threads that the caller starts are an MPI's own, and are not measured. */
void rh_thread_times_ignore_new(bool is_on);

/* Has pthread_create call the function first. */
void rh_before_each_new_thread(void (*function)(void));

#pragma GCC visibility pop

#endif
