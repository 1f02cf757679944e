/* What a thread of the program does to get the turn, and to give it up. */
#include "mpi/thread/turns.h"

#include "measure/thread_times.h"
#include "mpi/thread/dispatcher.h"
#include "mpi/thread/quiet.h"
#include "mpi/thread/streams.h"
#include "mpi/time/stopwatch.h"

#include <assert.h>
#include <errno.h>
#include <math.h>
#include <unistd.h>

static pthread_key_t stream_key;
static _Thread_local int own_stream __attribute__((tls_model("initial-exec"))) = RH_NOBODY;

static void await_turn(rh_mpi_waiter *self) {
    int could_be_cancelled = 0;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &could_be_cancelled);
    sem_post(&rh_mpi_turns.dispatchers_bell);
    while (sem_wait(&self->turn) != 0)
        continue;
    pthread_setcancelstate(could_be_cancelled, NULL);
}

/* Waits until the other threads are blocked. Their work until then is this stream's computation. */
static void await_quiet(void) {
    static rh_mpi_roster roster = {.is_parked = rh_mpi_is_thread_parked};
    bool measures = rh_mpi_segment->measures_computation;
    int programs_errno = errno;
    int could_be_cancelled = 0;
    int tries = 0;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &could_be_cancelled);
    rh_mpi_begin_watching();
    uint64_t before = measures ? rh_mpi_program_cpu_time() : 0;
    while (!rh_mpi_are_others_blocked(&roster)) {
        rh_mpi_account_for_watching();
        rh_mpi_let_others_run(tries++, NULL);
    }
    rh_mpi_account_for_watching();
    if (measures && tries > 0) {
        double seconds = fmax((double)rh_mpi_program_cpu_time() - (double)before, 0) / 1e9;
        rh_mpi_pending_computation(seconds);
        rh_mpi_channel->seconds_held_up += seconds;
    }
    pthread_setcancelstate(could_be_cancelled, NULL);
    errno = programs_errno;
}

static void settle(void) {
    if (rh_mpi_turns.is_settled)
        return;
    bool was_computing = rh_mpi_stopwatch_stop();
    await_quiet();
    if (rh_mpi_admit_and_take_core())
        rh_mpi_park();
    if (was_computing)
        rh_mpi_stopwatch_start();
}

static void begin_timed_call(bool reads_clock) {
    if (rh_mpi_is_within_batch(reads_clock))
        return;
    settle();
    if (reads_clock)
        rh_mpi_queue_pending_time();
}

/* Left to the next call, the dispatcher might be started by a clock reading of an allocator that holds its
 * lock, as ASan's does. Starting a thread allocates, and would wait for that lock for ever. */
static void prepare_for_new_thread(void) {
    if (rh_mpi_channel != NULL && rh_mpi_hooks != NULL)
        rh_mpi_require_dispatcher();
}

/* False if MPI was finalised meanwhile. */
static bool arrive(void) {
    rh_mpi_waiter self = {
        .thread = gettid(), .stream = own_stream, .needs_waking = true, .next = rh_mpi_turns.arrivals};
    self.arrived_at = rh_mpi_segment->measures_computation ? rh_mpi_program_cpu_time() : 0;
    sem_init(&self.turn, 0, 0);
    rh_mpi_turns.waiting_count++;
    do {
        if (self.next == &rh_mpi_turns.no_more_arrivals)
            return false;
    } while (!atomic_compare_exchange_weak(&rh_mpi_turns.arrivals, &self.next, &self));
    rh_mpi_channel->has_arrivals = true;
    await_turn(&self);
    if (rh_mpi_phase() == RH_FINALIZED)
        return false;
    own_stream = self.stream;
    pthread_setspecific(stream_key, &rh_mpi_turns.streams[own_stream]);
    rh_mpi_resume_stopwatch();
    return true;
}

static bool enter(void) {
    int expected = own_stream;
    if (rh_mpi_has_turn)
        return false;
    int programs_errno = errno;
    rh_mpi_has_turn = true;
    rh_mpi_require_dispatcher();
    rh_mpi_has_turn = (expected != RH_NOBODY &&
                       atomic_compare_exchange_strong(&rh_mpi_turns.outside, &expected, RH_NOBODY)) ||
                      arrive();
    errno = programs_errno;
    return rh_mpi_has_turn;
}

static void wait_in_library(void) {
    rh_mpi_stream *own = &rh_mpi_turns.streams[rh_mpi_turns.current];
    rh_mpi_waiter self = {
        .thread = gettid(), .stream = rh_mpi_turns.current, .needs_waking = own->awaits_core};
    sem_init(&self.turn, 0, 0);
    own->last_site = rh_mpi_channel->last_site;
    rh_mpi_add_waiter(&self);
    rh_mpi_turns.waiting_count++;
    rh_mpi_turns.has_parked = true;
    await_turn(&self);
} /* NOLINT(clang-analyzer-core.StackAddressEscape): let_go has taken the address back */

static void park(void) {
    assert(own_stream == rh_mpi_turns.current);
    bool was_computing = rh_mpi_stopwatch_stop();
    settle();
    rh_mpi_set_timeline_aside(wait_in_library);
    if (was_computing && rh_mpi_phase() == RH_INITIALIZED)
        rh_mpi_resume_stopwatch();
}

/* Another stream may use a request, say, as soon as the call has returned. So the simulator must have it by
 * then. */
static void finish_call(void) {
    while (rh_mpi_phase() == RH_INITIALIZED &&
           (rh_mpi_channel->queued > 0 || rh_mpi_turns.core_holders > 0)) {
        settle();
        double before = rh_mpi_channel->now;
        bool awaits_core = rh_mpi_channel->queued == 0 && rh_mpi_turns.core_holders > 0;
        if (awaits_core)
            rh_mpi_step_out(INFINITY);
        rh_mpi_turns.streams[rh_mpi_turns.current].awaits_core = awaits_core;
        rh_mpi_park();
        rh_mpi_channel->seconds_held_up += awaits_core ? rh_mpi_channel->now - before : 0;
    }
}

static void leave(bool is_call_over) {
    if (is_call_over && rh_mpi_turns.stream_count > 1)
        finish_call();
    rh_mpi_turns.is_settled = rh_mpi_has_turn = false;
    rh_mpi_turns.outside = own_stream;
}

static void notify(void) {
    rh_mpi_queue_for_threads((rh_command){.kind = RH_NOTIFY});
}

static bool has_several_streams(void) {
    return rh_mpi_turns.stream_count > 1;
}

static void end_thread(void *its_stream) {
    own_stream = RH_NOBODY;
    ((rh_mpi_stream *)its_stream)->has_thread = false;
}

void rh_mpi_allow_threads(void) {
    static const rh_mpi_thread_hooks HOOKS = {enter,  begin_timed_call,   leave, settle, park,
                                              notify, has_several_streams};
    if (rh_mpi_turns.stream_count > 0)
        return;
    sem_init(&rh_mpi_turns.dispatchers_bell, 0, 0);
    pthread_key_create(&stream_key, end_thread);
    own_stream = rh_mpi_vacant_stream();
    pthread_setspecific(stream_key, &rh_mpi_turns.streams[own_stream]);
    rh_mpi_turns.outside = own_stream;
    rh_mpi_hooks = &HOOKS;
    rh_before_each_new_thread(prepare_for_new_thread);
    if (!__libc_single_threaded)
        rh_mpi_require_dispatcher();
}

void rh_mpi_set_alarm(double seconds, pthread_cond_t *condition) {
    rh_mpi_stream *own = &rh_mpi_turns.streams[own_stream];
    own->alarm_time = rh_mpi_latest_reading() + seconds;
    own->alarm_condition = condition;
    own->alarm = RH_ALARM_SET;
    rh_mpi_turns.waiting_count++;
    sem_post(&rh_mpi_turns.dispatchers_bell);
}

bool rh_mpi_has_alarm_rung(void) {
    return rh_mpi_turns.streams[own_stream].alarm == RH_ALARM_RUNG;
}

bool rh_mpi_clear_alarm(void) {
    rh_mpi_stream *own = &rh_mpi_turns.streams[own_stream];
    bool has_rung = atomic_exchange(&own->alarm, RH_NO_ALARM) == RH_ALARM_RUNG;
    own->alarms_in_a_row = has_rung ? own->alarms_in_a_row : 0;
    rh_mpi_turns.waiting_count--;
    return has_rung;
}
