#include "mpi/time/timeline.h"

#include "base/limits.h"
#include "measure/interval.h"
#include "measure/stopwatch.h"
#include "mpi/core/call.h"
#include "mpi/time/stopwatch.h"
#include "mpi/time/workers.h"

#include <math.h>
#include <string.h>
#include <sys/single_threaded.h>

enum {
    PLAIN_READINGS = 1024, /* of the clock, with no other call between them */
    /* The simulator is asked once for a batch of polls, whose size is this share of the polls so far. */
    BATCH_DIVISOR = 16,
    BATCH_DIVISOR_WITH_CLOCK = 256,
    POLLS_AT_PLAIN_COST = 1 << 17,
    MOST_POLLS = 1 << 24,
    MOST_BATCHES = 1 << 18,
    PROBES_REMEMBERED = 16,
    FREE_SYNCS = 2,
};

#define LEAST_COMPUTATION 1e-7
#define LEAST_WORK_BETWEEN_POLLS (RH_LONGEST_SPIN_GAP / 1e9)
#define LEAST_WORK_BETWEEN_READS 2e-5
#define LATEST_END_OF_A_SPIN 0.05 /* after what it waits for, as a share of its length */
#define LONGEST_BATCH_OF_READINGS 1e-5

typedef struct {
    uint32_t comm;
    int32_t source, tag;
} envelope;

/* Failed polls, with nothing but sleeps and clock readings between them. */
static struct row_of_polls {
    uint64_t polls;
    uint64_t left_in_batch;
    uint64_t quiet_since; /* the number of polls at the latest news: a message or a completion */
    uint64_t batches;     /* since that news */
    double seconds;       /* simulated, of all the batches */
    double unused;        /* of those seconds, what the measured time of the loop has not yet filled */
    double first_poll_at;
    double began; /* to watch memory */
    bool has_read_clock, watches_memory, has_yielded;
    rh_offset site;
    /* Probes that are sure to fail while there is no news. */
    uint64_t news, probe_count;
    envelope probes[PROBES_REMEMBERED];
} row;

/* Not yet queued. */
static double computed, slept;

static uint64_t progress, idle_syncs;
static uint64_t idle_sleeps; /* of one of several threads, since it last did anything else */
static int idle_threads;     /* that pause until another acts */
static double outside;       /* simulated seconds before MPI_Init and after MPI_Finalize */
static _Atomic double latest_reading;

static void queue_time(rh_action_kind kind, double *seconds, double least) {
    if (*seconds < least)
        return;
    rh_action action = {.kind = kind, .amount = *seconds};
    *seconds = 0;
    if (kind == RH_ACTION_COMPUTE_SECONDS && !__libc_single_threaded)
        rh_mpi_divide_among_workers(&action, true);
    rh_mpi_queue((rh_command){.kind = RH_DO, .is_between_calls = true}, &action);
}

static void queue_sleep(void) {
    queue_time(RH_ACTION_SLEEP, &slept, 1e-12);
}

/* The time of a polling loop is already in the simulated cost of its polls, and only the excess is work. */
static void read_stopwatch(void) {
    double gap = rh_mpi_stopwatch_take();
    /* A loop that yields does nothing else. */
    if (row.has_yielded && gap < LEAST_WORK_BETWEEN_READS)
        return;
    double covered = fmin(fmin(gap, row.unused), RH_LONGEST_INTERRUPT / 1e9);
    row.unused -= covered;
    computed += gap - covered;
}

static void give_up_row(void) {
    static bool has_warned;
    if (row.polls > POLLS_AT_PLAIN_COST && !row.has_yielded && !has_warned) {
        has_warned = true;
        rh_mpi_warn(
            row.site,
            "gives up after %lu polls in a row. Beyond %d they grow dearer, to end spins quickly, so their "
            "%g s is too much; declare any work between them with rehearse_compute",
            row.polls, POLLS_AT_PLAIN_COST, row.seconds);
    }
    rh_mpi_channel->seconds_in_vain += row.has_yielded ? 0 : row.seconds;
    memset(&row, 0, sizeof row);
}

/* Polls that went on long after the thing was ready were not waiting for it. */
static bool has_polled_for_something_else(double ready_at) {
    double now = rh_mpi_channel->now;
    return row.polls > POLLS_AT_PLAIN_COST &&
           now - ready_at > LATEST_END_OF_A_SPIN * (now - row.first_poll_at);
}

static void close_spin(rh_action *action, double ready_at) {
    if (has_polled_for_something_else(ready_at))
        give_up_row();
    queue_sleep();
    /* In the rest of the loop's time, another thread could take the message that a matched probe has found.
     */
    if (rh_mpi_has_several_streams())
        computed = 0;
    memset(&row, 0, sizeof row);
    if (!rh_action_ends_spin(action))
        action->flags |= RH_WAS_POLLED;
    rh_mpi_queue((rh_command){.kind = RH_DO, .seconds = ready_at}, action);
}

/* A spin on window memory stands for a wait for the write that ended it. */
static void end_row(void) {
    const rh_write *write = &rh_mpi_channel->last_write;
    if (row.watches_memory && write->number > 0 && write->at >= row.began)
        close_spin(&(rh_action){.kind = RH_ACTION_WIN_AWAIT,
                                .window = write->window,
                                .send.peer = write->target,
                                .recv.peer = write->origin,
                                .number = write->number},
                   write->at);
    else
        give_up_row();
}

void rh_mpi_catch_up(void) {
    read_stopwatch();
    if (row.polls > 0)
        end_row();
    progress += computed >= LEAST_WORK_BETWEEN_READS;
    queue_time(RH_ACTION_COMPUTE_SECONDS, &computed, LEAST_COMPUTATION);
    queue_sleep();
}

static void catch_up_unless_spinning(void) {
    read_stopwatch();
    if (row.polls == 0 || computed >= LEAST_WORK_BETWEEN_POLLS)
        rh_mpi_catch_up();
}

double rh_mpi_pending_computation(double more) {
    read_stopwatch();
    computed += more;
    return computed;
}

void rh_mpi_queue_computation_except(double kept) {
    kept = fmin(kept, computed);
    if (row.polls > 0 && computed < LEAST_WORK_BETWEEN_POLLS)
        return;
    computed -= kept;
    rh_mpi_catch_up();
    computed += kept;
}

bool rh_mpi_is_within_batch(bool reads_clock) {
    read_stopwatch();
    return reads_clock ? computed + slept < LONGEST_BATCH_OF_READINGS
                       : row.left_in_batch > 0 && computed < LEAST_WORK_BETWEEN_POLLS;
}

void rh_mpi_queue_pending_time(void) {
    catch_up_unless_spinning();
    queue_sleep();
}

void rh_mpi_set_timeline_aside(void (*wait)(void)) {
    read_stopwatch();
    struct row_of_polls own_row = row;
    double seconds[] = {computed, slept};
    uint64_t counts[] = {idle_syncs, idle_sleeps};
    memset(&row, 0, sizeof row);
    computed = slept = 0;
    idle_syncs = idle_sleeps = 0;
    wait();
    row = own_row;
    computed = seconds[0];
    slept = seconds[1];
    idle_syncs = counts[0];
    idle_sleeps = counts[1];
}

void rh_mpi_wake_idle_threads(void) {
    if (idle_threads > 0)
        rh_mpi_notify_threads();
}

void rh_mpi_do(rh_command command, const rh_action *action) {
    rh_mpi_catch_up();
    rh_mpi_wake_idle_threads();
    idle_syncs = idle_sleeps = 0;
    progress += action->kind != RH_ACTION_WAIT &&
                (!rh_action_is_on_window(action) || rh_kind_is_active_sync(action->kind));
    rh_mpi_queue(command, action);
}

uint64_t rh_mpi_progress_count(void) {
    return progress;
}

void rh_mpi_reach_present(void) {
    catch_up_unless_spinning();
    if (rh_mpi_channel->queued == 0)
        return;
    queue_sleep();
    rh_mpi_park();
}

/* A pause that is a poll is a failed test with a count, or the probe with RH_WAS_POLLED. */
static void pause_for(double seconds, uint64_t news, const rh_action *probe, bool is_poll) {
    rh_action action =
        probe != NULL ? *probe : (rh_action){.kind = RH_ACTION_FAILED_TESTS, .number = is_poll};
    action.flags = probe != NULL && is_poll ? RH_WAS_POLLED : 0U;
    queue_sleep();
    rh_mpi_queue((rh_command){.kind = RH_PAUSE, .news = news, .seconds = seconds}, &action);
    rh_mpi_park();
}

void rh_mpi_await_news(uint64_t news, const rh_action *probe) {
    rh_mpi_catch_up();
    pause_for(INFINITY, news, probe, false);
}

static bool is_sure_to_fail(const envelope *sought) {
    for (uint64_t i = 0; i < row.probe_count && i < PROBES_REMEMBERED; i++) {
        if (memcmp(&row.probes[i], sought, sizeof *sought) == 0)
            return true;
    }
    return false;
}

/* News makes the batches small again, since a poll for something else may now succeed. */
static void check_for_news(void) {
    if (row.news == rh_mpi_channel->news)
        return;
    row.news = rh_mpi_channel->news;
    row.probe_count = row.batches = row.left_in_batch = 0;
    row.quiet_since = row.polls;
}

static double seconds_of_batch(uint64_t polls, bool is_probe) {
    double growth = fmax(1, (double)row.polls / POLLS_AT_PLAIN_COST);
    return (double)polls * growth * growth *
           (is_probe ? rh_mpi_segment->probe_seconds : rh_mpi_segment->test_seconds);
}

static bool is_hopeless(void) {
    if (row.has_read_clock || (row.polls - row.quiet_since < MOST_POLLS && row.batches < MOST_BATCHES))
        return false;
    rh_mpi_warn(0, "has polled in vain for so long that it is taken never to give up");
    return true;
}

static void simulate_batch(uint64_t news, const rh_action *probe) {
    uint64_t polls =
        1 + (row.polls - row.quiet_since) / (row.has_read_clock ? BATCH_DIVISOR_WITH_CLOCK : BATCH_DIVISOR);
    double seconds =
        is_hopeless() ? INFINITY : seconds_of_batch(polls, probe != NULL && probe->kind == RH_ACTION_PROBE);
    double before = rh_mpi_channel->now;
    row.first_poll_at = row.polls == 0 ? before : row.first_poll_at;
    row.site = rh_mpi_site();
    row.batches++;
    row.left_in_batch = polls;
    bool awaits_threads = isinf(seconds) || row.has_yielded;
    idle_threads += awaits_threads;
    pause_for(seconds, news, probe, true);
    idle_threads -= awaits_threads;
    double spent = fmin(seconds, rh_mpi_channel->now - before);
    row.seconds += spent;
    row.unused += spent;
}

bool rh_mpi_poll(uint64_t news, const rh_action *probe) {
    envelope sought = {0};
    if (probe != NULL)
        sought = probe->kind == RH_ACTION_PROBE ? (envelope){probe->comm, probe->recv.peer, probe->recv.tag}
                                                : (envelope){probe->window, RH_PROC_NULL, 0};
    catch_up_unless_spinning();
    check_for_news();
    rh_mpi_channel->would_succeed = false;
    bool must_look = probe != NULL && !is_sure_to_fail(&sought);
    if (row.left_in_batch == 0)
        simulate_batch(news, probe);
    else if (must_look)
        pause_for(0, news, probe, true);
    row.left_in_batch--;
    row.polls++;
    check_for_news();
    if (must_look && !rh_mpi_channel->would_succeed)
        row.probes[row.probe_count++ % PROBES_REMEMBERED] = sought;
    return rh_mpi_channel->would_succeed;
}

void rh_mpi_yield(void) {
    catch_up_unless_spinning();
    row.has_yielded = true;
    rh_mpi_poll(rh_mpi_channel->news, NULL);
}

void rh_mpi_end_spin(rh_action *action, double ready_at) {
    catch_up_unless_spinning();
    close_spin(action, ready_at);
}

void rh_mpi_poll_memory(void) {
    rh_mpi_reach_present();
    if (row.polls == 0 && idle_syncs++ < FREE_SYNCS)
        return;
    row.began = row.watches_memory ? row.began : rh_mpi_channel->now;
    row.watches_memory = true;
    rh_mpi_poll(rh_mpi_channel->news, NULL);
}

/* A pause ends early when the rank's own messages complete, so it is repeated until time has passed. */
void rh_mpi_stall(double polls) {
    rh_mpi_reach_present();
    double before = rh_mpi_channel->now;
    rh_write write = rh_mpi_channel->last_write;
    rh_mpi_catch_up();
    do
        pause_for(polls * rh_mpi_segment->test_seconds, rh_mpi_channel->news, NULL, true);
    while (rh_mpi_channel->now == before && rh_mpi_channel->last_write.number == write.number);
}

void rh_mpi_stall_in_spin(uint64_t repeats, int plain_repeats, const char *what_repeats) {
    if (repeats == (uint64_t)plain_repeats + 1)
        rh_mpi_warn(0,
                    "%s more than %d times in a row. That is taken for a spin, and growing pauses are added; "
                    "a loop that ends by itself then takes too long",
                    what_repeats, plain_repeats);
    rh_mpi_stall(pow((double)repeats / plain_repeats, 4));
}

static double simulated_now(void) {
    const rh_rank_channel *channel = rh_mpi_channel;
    read_stopwatch();
    /* Where the rank can work the time out itself, the stretch stays whole. */
    if (channel->queued > 0 && channel->pace >= 0 && row.polls == 0 && rh_mpi_threads() == NULL)
        rh_mpi_park();
    else if (channel->queued > 0 || (channel->pace < 0 && computed >= LEAST_COMPUTATION))
        rh_mpi_reach_present();
    row.has_read_clock = row.polls > 0;
    rh_action pending = {.kind = RH_ACTION_COMPUTE_SECONDS, .amount = computed};
    if (channel->cores > 1)
        rh_mpi_divide_among_workers(&pending, false);
    double now = channel->now + slept +
                 computed * rh_action_time_on(&pending, fmax(channel->cores, 1)) * fmax(channel->pace, 0);
    slept += rh_mpi_segment->clock_seconds;
    return now;
}

/* A loop that waits on the clock reads it 10^8 times for each second, so such readings skip the lock and the
 * frame. Where computation is measured, they keep the cost of reading this machine's clock. */
static bool read_clock_in_loop(double *now) {
    static uint64_t calls, readings;
    const rh_rank_channel *channel = rh_mpi_channel;
    if (!__libc_single_threaded)
        return false;
    readings = calls == channel->calls ? readings + 1 : 0;
    calls = channel->calls;
    if (readings <= PLAIN_READINGS || channel->phase != RH_INITIALIZED || channel->queued > 0 ||
        channel->stretch == RH_TURN_TAKEN_BACK || row.polls > 0 || channel->pace < 0 ||
        rh_mpi_current_call() != NULL ||
        (rh_mpi_segment->measures_computation && !rh_mpi_stopwatch_lap(&computed))) {
        calls = channel->calls + 1; /* the full reading counts as a call */
        return false;
    }
    *now = channel->now + slept + computed * channel->pace;
    *now = *now > latest_reading ? *now : latest_reading;
    atomic_store_explicit(&latest_reading, *now, memory_order_relaxed);
    slept += rh_mpi_segment->clock_seconds;
    return true;
}

double rh_mpi_read_clock(void) {
    rh_mpi_frame frame;
    double in_loop = 0;
    if (rh_mpi_channel == NULL || read_clock_in_loop(&in_loop))
        return in_loop;
    double now = rh_mpi_channel->now;
    if (rh_mpi_try_enter(&frame, NULL, NULL)) {
        if (rh_mpi_phase() == RH_INITIALIZED)
            now = simulated_now();
        else
            outside += rh_mpi_segment->clock_seconds;
        now += rh_mpi_phase() == RH_BEFORE_INIT ? slept : 0;
        latest_reading = now = fmax(now, latest_reading);
        rh_mpi_leave(&frame);
        return now;
    }
    return fmax(now, latest_reading);
}

double rh_mpi_latest_reading(void) {
    return latest_reading;
}

double rh_mpi_seconds_outside_the_run(void) {
    return outside;
}

/* A thread that only sleeps would keep a deadlocked run going for ever. */
static void count_idle_sleep(void) {
    if (++idle_sleeps < MOST_BATCHES)
        return;
    rh_mpi_warn(0, "has a thread that has slept so often in a row that it is taken to wait for another");
    idle_threads++;
    pause_for(INFINITY, rh_mpi_channel->news, NULL, true);
    idle_threads--;
    idle_sleeps = 0;
}

void rh_mpi_sleep(double seconds) {
    if (rh_mpi_phase() == RH_INITIALIZED)
        catch_up_unless_spinning();
    *(rh_mpi_phase() == RH_FINALIZED ? &outside : &slept) += seconds;
    if (rh_mpi_phase() != RH_INITIALIZED)
        return;
    row.batches += row.polls > 0;
    queue_sleep();
    rh_mpi_park();
    if (rh_mpi_has_several_streams())
        count_idle_sleep();
}

double rh_mpi_wtime(void) {
    return rh_mpi_read_clock();
}

double rh_mpi_wtick(void) {
    return 1e-9;
}

void rehearse_compute(double flops) {
    rh_mpi_frame frame;
    if (rh_mpi_enter(&frame, "rehearse_compute", RH_TIMED, __builtin_return_address(0)) &&
        rh_mpi_require(flops >= 0 && flops <= RH_MAX_QUANTITY, MPI_ERR_ARG, "%g is not a number of flops",
                       flops)) {
        rh_mpi_do((rh_command){.kind = RH_DO, .is_between_calls = true},
                  &(rh_action){.kind = RH_ACTION_COMPUTE, .amount = flops});
        if (!rh_mpi_segment->defers_computation)
            rh_mpi_park();
    }
    rh_mpi_leave(&frame);
}
