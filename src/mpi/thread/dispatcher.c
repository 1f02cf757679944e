#include "mpi/thread/dispatcher.h"

#include "channel/limits.h"
#include "measure/thread_times.h"
#include "mpi/thread/quiet.h"
#include "mpi/thread/streams.h"
#include "mpi/time/stopwatch.h"

#include <math.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

enum {
    MOST_ALARMS_IN_A_ROW = 1 << 18,
    PARKS_PER_DOUBLING = 8,
};

static void let_go(rh_mpi_stream *stream) {
    stream->waiting_thread = 0;
    rh_mpi_turns.waiting_count--;
    sem_post(&atomic_exchange(&stream->waiting, NULL)->turn);
}

static void step_out_until_alarm(void) {
    const rh_mpi_stream *own = &rh_mpi_turns.streams[rh_mpi_turns.current];
    bool may_ring = own->alarm == RH_ALARM_SET && own->alarms_in_a_row < MOST_ALARMS_IN_A_ROW;
    rh_mpi_step_out(may_ring ? own->alarm_time : INFINITY);
}

/* The current thread is blocked outside MPI, or has ended. */
static void end_turn_for_thread(void) {
    rh_mpi_stopwatch_stop();
    rh_mpi_turns.streams[rh_mpi_turns.current].last_site = rh_mpi_channel->last_site;
    bool has_core = rh_mpi_admit_and_take_core();
    rh_mpi_catch_up();
    if (rh_mpi_turns.streams[rh_mpi_turns.current].alarms_in_a_row == 0)
        rh_mpi_wake_idle_threads();
    if (!has_core)
        step_out_until_alarm();
}

/* A thread at a semaphore looks blocked until it next looks at its alarm. */
static bool is_yet_to_hear_alarm(const rh_mpi_stream *stream) {
    return stream->alarm == RH_ALARM_RUNG && stream->alarm_condition == NULL;
}

/* A thread that blocks while no other waits keeps the turn, as it would without threads. */
static bool has_turn_ended(void) {
    static rh_mpi_roster roster = {.is_parked = rh_mpi_is_thread_parked};
    int number = rh_mpi_turns.current;
    if (rh_mpi_turns.waiting_count == 0 || rh_mpi_turns.outside != number ||
        is_yet_to_hear_alarm(&rh_mpi_turns.streams[number]) || !rh_mpi_are_others_blocked(&roster) ||
        !atomic_compare_exchange_strong(&rh_mpi_turns.outside, &number, RH_NOBODY))
        return false;
    rh_mpi_account_for_watching();
    end_turn_for_thread();
    return true;
}

/* The longer turns have ended in MPI, the later it first looks whether this one has ended outside. */
static void await_end_of_turn(void) {
    static int parks_in_a_row;
    rh_mpi_begin_watching();
    for (int tries = parks_in_a_row / PARKS_PER_DOUBLING; !rh_mpi_turns.has_parked; tries++) {
        rh_mpi_account_for_watching();
        if (rh_mpi_turns.waiting_count > 0)
            rh_mpi_let_others_run(tries, &rh_mpi_turns.dispatchers_bell);
        else
            sem_wait(&rh_mpi_turns.dispatchers_bell);
        if (!rh_mpi_turns.has_parked && has_turn_ended()) {
            parks_in_a_row = 0;
            return;
        }
    }
    parks_in_a_row += parks_in_a_row < INT16_MAX;
    rh_mpi_turns.has_parked = false;
}

/* The stream's alarm is due, or the simulator has heard of an arrival that no turn led to. */
static void give_turn_to_absent_thread(rh_mpi_stream *stream) {
    rh_mpi_alarm expected = RH_ALARM_SET;
    rh_mpi_turns.is_settled = false;
    rh_mpi_resume_stopwatch();
    rh_mpi_turns.outside = rh_mpi_turns.current;
    if (rh_mpi_channel->now < stream->alarm_time - 1e-9 ||
        !atomic_compare_exchange_strong(&stream->alarm, &expected, RH_ALARM_RUNG))
        return;
    stream->alarms_in_a_row++;
    if (stream->alarm_condition != NULL)
        pthread_cond_broadcast(stream->alarm_condition);
}

/* False if the dispatcher has taken the turn itself. */
static bool give_turn(void) {
    rh_mpi_turns.current = rh_mpi_channel->stream;
    rh_mpi_turns.stream_count = rh_mpi_turns.current < rh_mpi_turns.stream_count ? rh_mpi_turns.stream_count
                                                                                 : rh_mpi_turns.current + 1;
    rh_mpi_stream *stream = &rh_mpi_turns.streams[rh_mpi_turns.current];
    const rh_mpi_waiter *waiting = stream->waiting;
    bool had_core = stream->has_core;
    rh_mpi_channel->last_site = stream->last_site;
    if (had_core)
        rh_mpi_release_core();
    if (waiting != NULL && (!waiting->needs_waking || rh_mpi_channel->was_woken)) {
        let_go(stream);
    } else if (waiting != NULL || had_core) {
        step_out_until_alarm();
        return false;
    } else {
        give_turn_to_absent_thread(stream);
    }
    return true;
}

/* After MPI_Finalize, the threads go on as in any process. */
static void let_all_go(void) {
    rh_mpi_hooks = NULL;
    for (rh_mpi_waiter *each = atomic_exchange(&rh_mpi_turns.arrivals, &rh_mpi_turns.no_more_arrivals),
                       *next = NULL;
         each != NULL; each = next) {
        next = each->next;
        sem_post(&each->turn);
    }
    for (int i = 0; i < rh_mpi_turns.stream_count; i++) {
        if (rh_mpi_turns.streams[i].waiting != NULL)
            let_go(&rh_mpi_turns.streams[i]);
    }
}

static void *dispatch(void *unused) {
    rh_mpi_frame frame = {.manner = RH_TIMED};
    rh_mpi_push_frame(&frame);
    rh_mpi_has_turn = true;
    rh_mpi_channel->dispatcher = gettid();
    prctl(PR_SET_TIMERSLACK, 1000UL, 0, 0, 0);
    for (;;) {
        await_end_of_turn();
        do {
            rh_mpi_park_process();
            if (rh_mpi_phase() == RH_FINALIZED) {
                rh_mpi_pop_frame(&frame);
                let_all_go();
                return NULL;
            }
        } while (!give_turn());
    }
}

/* The program's signals are not for the dispatcher. The frame is for an allocator that reads the clock. */
static void start_dispatcher(void) {
    rh_mpi_frame frame = {.manner = RH_TIMED};
    pthread_attr_t attributes;
    sigset_t all;
    pthread_t dispatcher;
    sigfillset(&all);
    pthread_attr_init(&attributes);
    pthread_attr_setsigmask_np(&attributes, &all);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    rh_mpi_push_frame(&frame);
    rh_thread_times_ignore_new(true);
    int failure = pthread_create(&dispatcher, &attributes, dispatch, NULL);
    rh_thread_times_ignore_new(false);
    rh_mpi_pop_frame(&frame);
    if (failure != 0)
        rh_mpi_die("cannot start a thread for MPI_THREAD_MULTIPLE: %s%s", strerror(failure),
                   rh_limit_behind(failure));
    pthread_attr_destroy(&attributes);
}

void rh_mpi_require_dispatcher(void) {
    static atomic_flag is_started = ATOMIC_FLAG_INIT;
    if (rh_mpi_channel->dispatcher == 0 && !atomic_flag_test_and_set(&is_started))
        start_dispatcher();
}
