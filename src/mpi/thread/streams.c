#include "mpi/thread/streams.h"

#include "measure/thread_times.h"
#include "mpi/time/stopwatch.h"

#include <math.h>
#include <unistd.h>

/* Shorter computations are not worth the turn that it takes to keep other threads out of the program. */
#define LEAST_THAT_TAKES_THE_CORE 2e-5

rh_mpi_turn_state rh_mpi_turns;
_Thread_local bool rh_mpi_has_turn __attribute__((tls_model("initial-exec")));

bool rh_mpi_is_thread_parked(pid_t thread) {
    for (int i = 0; i < rh_mpi_turns.stream_count; i++) {
        if (rh_mpi_turns.streams[i].waiting_thread == thread)
            return true;
    }
    return thread == rh_mpi_channel->dispatcher;
}

void rh_mpi_add_waiter(rh_mpi_waiter *added) {
    rh_mpi_turns.streams[added->stream].waiting = added;
    rh_mpi_turns.streams[added->stream].waiting_thread = added->thread;
}

void rh_mpi_queue_for_threads(rh_command command) {
    command.site = rh_mpi_turns.streams[rh_mpi_turns.current].last_site;
    rh_mpi_queue(command, &(rh_action){0});
}

void rh_mpi_step_out(double until) {
    rh_mpi_queue_for_threads((rh_command){.kind = RH_STEP_OUT, .seconds = until});
}

static void wake(int number) {
    rh_mpi_queue_for_threads((rh_command){.kind = RH_WAKE, .key = number});
}

int rh_mpi_vacant_stream(void) {
    int number = 0;
    while (number < rh_mpi_turns.stream_count && rh_mpi_turns.streams[number].has_thread)
        number++;
    if (number == RH_MAX_STREAMS)
        rh_mpi_die("has more than %d threads that call MPI, sleep or read a clock, which is the limit",
                   RH_MAX_STREAMS);
    rh_mpi_turns.stream_count += number == rh_mpi_turns.stream_count;
    rh_mpi_turns.streams[number].has_thread = true;
    rh_mpi_turns.streams[number].alarms_in_a_row = 0;
    return number;
}

/* Without measured times, threads go in the order of their creation, which their ids follow. */
static bool comes_before(const rh_mpi_waiter *a, const rh_mpi_waiter *b) {
    pid_t first = getpid();
    return a->arrived_at != b->arrived_at ? a->arrived_at < b->arrived_at
                                          : (uint32_t)(a->thread - first) < (uint32_t)(b->thread - first);
}

static rh_mpi_waiter *take_arrivals_in_order(void) {
    rh_mpi_waiter *sorted = NULL;
    rh_mpi_channel->has_arrivals = false;
    for (rh_mpi_waiter *each = atomic_exchange(&rh_mpi_turns.arrivals, NULL), *next = NULL; each != NULL;
         each = next) {
        rh_mpi_waiter **link = &sorted;
        while (*link != NULL && comes_before(*link, each))
            link = &(*link)->next;
        next = each->next;
        each->next = *link;
        *link = each;
    }
    return sorted;
}

/* Each arrival's call starts at the point of this turn's computation at which it was made. */
static void admit_arrivals(void) {
    uint64_t now = rh_mpi_segment->measures_computation ? rh_mpi_program_cpu_time() : 0;
    rh_mpi_turns.is_settled = true;
    for (rh_mpi_waiter *each = take_arrivals_in_order(); each != NULL; each = each->next) {
        each->stream = each->stream != RH_NOBODY ? each->stream : rh_mpi_vacant_stream();
        rh_mpi_add_waiter(each);
        rh_mpi_queue_computation_except(fmax((double)now - (double)each->arrived_at, 0) / 1e9);
        wake(each->stream);
    }
}

/* A measured computation is really over before the simulator starts on it. So no other thread may go back to
 * the program, and see its results, until it has been simulated. */
bool rh_mpi_admit_and_take_core(void) {
    bool is_long = rh_mpi_pending_computation(0) >= LEAST_THAT_TAKES_THE_CORE;
    admit_arrivals();
    if (!is_long || rh_mpi_turns.stream_count == 1)
        return false;
    rh_mpi_catch_up();
    rh_mpi_turns.streams[rh_mpi_turns.current].has_core = true;
    rh_mpi_turns.core_holders++;
    return true;
}

void rh_mpi_release_core(void) {
    rh_mpi_turns.streams[rh_mpi_turns.current].has_core = false;
    if (--rh_mpi_turns.core_holders > 0)
        return;
    for (int i = 0; i < rh_mpi_turns.stream_count; i++) {
        if (rh_mpi_turns.streams[i].awaits_core)
            wake(i);
        rh_mpi_turns.streams[i].awaits_core = false;
    }
}

void rh_mpi_resume_stopwatch(void) {
    rh_mpi_stopwatch_was_parked();
    if (rh_mpi_segment->measures_computation && !rh_mpi_stopwatch_is_running())
        rh_mpi_stopwatch_start();
}
