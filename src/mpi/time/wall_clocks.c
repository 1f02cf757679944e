/* Fortified headers would define some of these functions themselves. */
#undef _FORTIFY_SOURCE

#include "mpi/time/wall_clocks.h"

#include "mpi/core/call.h"
#include "mpi/time/stopwatch.h"
#include "mpi/time/timeline.h"

#include <dlfcn.h>
#include <errno.h>
#include <math.h>
#include <poll.h>
#include <sys/select.h>
#include <sys/time.h>
#include <threads.h>
#include <unistd.h>

enum {
    BILLION = 1000000000,
    UPTIME_AT_START = 1000,
};

#define CALLER __builtin_return_address(0)

/* The C library's function of this name. */
#define REAL(function) (__extension__(__typeof__(&(function))) dlsym(RTLD_NEXT, #function))

static struct timespec calendar_start, uptime_start;

void rh_mpi_take_over_clocks(bool has_read_clocks) {
    calendar_start = (struct timespec){rh_mpi_segment->epoch, 0};
    uptime_start = (struct timespec){UPTIME_AT_START, 0};
    if (has_read_clocks) {
        rh_mpi_real_clock(CLOCK_REALTIME, &calendar_start);
        rh_mpi_real_clock(CLOCK_MONOTONIC, &uptime_start);
    }
}

/* NULL for a clock that stays real, as those of CPU time do. */
static const struct timespec *start_of(clockid_t clock) {
    if (rh_mpi_channel == NULL)
        return NULL;
    if (clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE || clock == CLOCK_TAI)
        return &calendar_start;
    bool is_uptime = clock == CLOCK_MONOTONIC || clock == CLOCK_MONOTONIC_RAW ||
                     clock == CLOCK_MONOTONIC_COARSE || clock == CLOCK_BOOTTIME;
    return is_uptime ? &uptime_start : NULL;
}

static int read_clock(clockid_t clock, struct timespec *reading) {
    const struct timespec *start = start_of(clock);
    if (start == NULL)
        return rh_mpi_real_clock(clock, reading);
    double seconds = rh_mpi_read_clock() + rh_mpi_seconds_outside_the_run();
    long nanoseconds = start->tv_nsec + lround((seconds - floor(seconds)) * BILLION);
    *reading =
        (struct timespec){start->tv_sec + (time_t)seconds + nanoseconds / BILLION, nanoseconds % BILLION};
    return 0;
}

/* False if the sleep must be a real one. Below MPI_THREAD_MULTIPLE that holds for other threads, which the
 * simulator does not know. */
static bool simulate_sleep(double seconds, const char *function, const void *caller) {
    rh_mpi_frame frame;
    if (rh_mpi_channel == NULL || !rh_mpi_is_calling_thread() || !rh_mpi_try_enter(&frame, function, caller))
        return false;
    rh_mpi_sleep(seconds);
    rh_mpi_leave(&frame);
    return true;
}

static bool is_valid(const struct timespec *span) {
    return span != NULL && span->tv_sec >= 0 && span->tv_nsec >= 0 && span->tv_nsec < BILLION;
}

static double seconds_in(const struct timespec *span) {
    return (double)span->tv_sec + (double)span->tv_nsec / BILLION;
}

static struct timespec span_until(clockid_t clock, const struct timespec *end) {
    struct timespec now;
    read_clock(clock, &now);
    bool borrows = end->tv_nsec < now.tv_nsec;
    struct timespec span = {end->tv_sec - now.tv_sec - borrows,
                            end->tv_nsec - now.tv_nsec + (borrows ? BILLION : 0)};
    return span.tv_sec >= 0 ? span : (struct timespec){0};
}

double rh_mpi_seconds_until(clockid_t clock, const struct timespec *deadline) {
    struct timespec span = span_until(clock, deadline);
    return seconds_in(&span);
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's names are reserved */
RH_PUBLIC int clock_gettime(clockid_t clock, struct timespec *reading) {
    return read_clock(clock, reading);
}

RH_PUBLIC int gettimeofday(struct timeval *reading, void *zone) {
    struct timespec now;
    read_clock(CLOCK_REALTIME, &now);
    if (zone != NULL)
        REAL(gettimeofday)(reading, zone);
    *reading = (struct timeval){now.tv_sec, now.tv_nsec / 1000};
    return 0;
}

RH_PUBLIC time_t time(time_t *reading) {
    struct timespec now;
    read_clock(CLOCK_REALTIME, &now);
    if (reading != NULL)
        *reading = now.tv_sec;
    return now.tv_sec;
}

RH_PUBLIC int timespec_get(struct timespec *reading, int base) {
    return base == TIME_UTC && read_clock(CLOCK_REALTIME, reading) == 0 ? base : 0;
}

RH_PUBLIC unsigned sleep(unsigned seconds) {
    return simulate_sleep(seconds, "sleep", CALLER) ? 0 : REAL(sleep)(seconds);
}

RH_PUBLIC int usleep(useconds_t microseconds) {
    return simulate_sleep(microseconds / 1e6, "usleep", CALLER) ? 0 : REAL(usleep)(microseconds);
}

RH_PUBLIC int nanosleep(const struct timespec *span, struct timespec *rest) {
    return is_valid(span) && simulate_sleep(seconds_in(span), "nanosleep", CALLER)
               ? 0
               : REAL(nanosleep)(span, rest);
}

RH_PUBLIC int thrd_sleep(const struct timespec *span, struct timespec *rest) {
    return is_valid(span) && simulate_sleep(seconds_in(span), "thrd_sleep", CALLER)
               ? 0
               : REAL(thrd_sleep)(span, rest);
}

RH_PUBLIC int clock_nanosleep(clockid_t clock, int flags, const struct timespec *given,
                              struct timespec *rest) {
    if (start_of(clock) == NULL || !is_valid(given))
        return REAL(clock_nanosleep)(clock, flags, given, rest);
    bool is_absolute = (flags & TIMER_ABSTIME) != 0;
    struct timespec span = is_absolute ? span_until(clock, given) : *given;
    return simulate_sleep(seconds_in(&span), "clock_nanosleep", CALLER)
               ? 0
               : REAL(clock_nanosleep)(clock, 0, &span, is_absolute ? NULL : rest);
}

/* With no descriptors, these four are sleeps. */
RH_PUBLIC int select(int count, fd_set *readers, fd_set *writers, fd_set *others, struct timeval *limit) {
    bool is_sleep = count == 0 && limit != NULL && limit->tv_sec >= 0 && limit->tv_usec >= 0;
    if (!is_sleep || !simulate_sleep((double)limit->tv_sec + (double)limit->tv_usec / 1e6, "select", CALLER))
        return REAL(select)(count, readers, writers, others, limit);
    *limit = (struct timeval){0};
    return 0;
}

RH_PUBLIC int poll(struct pollfd *descriptors, nfds_t count, int milliseconds) {
    return count == 0 && milliseconds >= 0 && simulate_sleep(milliseconds / 1e3, "poll", CALLER)
               ? 0
               : REAL(poll)(descriptors, count, milliseconds);
}

RH_PUBLIC int pselect(int count, fd_set *readers, fd_set *writers, fd_set *others,
                      const struct timespec *limit, const sigset_t *mask) {
    bool has_slept = count == 0 && is_valid(limit) && simulate_sleep(seconds_in(limit), "pselect", CALLER);
    /* Even after a simulated sleep, the real call delivers the signals that the mask lets through. */
    return REAL(pselect)(count, readers, writers, others, has_slept ? &(struct timespec){0} : limit, mask);
}

RH_PUBLIC int ppoll(struct pollfd *descriptors, nfds_t count, const struct timespec *limit,
                    const sigset_t *mask) {
    bool has_slept = count == 0 && is_valid(limit) && simulate_sleep(seconds_in(limit), "ppoll", CALLER);
    return REAL(ppoll)(descriptors, count, has_slept ? &(struct timespec){0} : limit, mask);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
