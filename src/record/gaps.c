#include "record/gaps.h"

#include "measure/interval.h"
#include "measure/thread_times.h"
#include "record/log.h"
#include "record/preload.h"
#include "record/sites.h"

#include <sys/param.h>

/* A spin lasts longer on a busy machine, so none of what the kernel charges to it may count as work. */
enum {
    SWITCH_COST = 20000, /* nanoseconds of CPU time for a yield or a sleep, with the cache misses after it */
    /* An interrupt makes one gap long among many thousands of brief ones. */
    INTERRUPT_TIME_PER_POLL = 4,
};

typedef struct {
    rh_stopwatch watch;
    rh_gap latest; /* not yet in the interval */
    rh_interval interval;
    uint64_t interrupt_allowance;
    uint64_t left_at; /* the time of day at which its last call ended */
} stream_gaps;

static stream_gaps of_stream[RH_MAX_STREAMS];
static uint64_t began, day_offset;
static bool logs_times_of_calls;

static stream_gaps *own(void) {
    return &of_stream[rh_log_stream()];
}

void rh_gaps_init(void) {
    rh_stopwatch *watch = &own()->watch;
    rh_stopwatch_init(watch, RH_MEASURE_CPU_AND_SLEEP, clock_gettime);
    began = rh_stopwatch_stopped_at(watch);
    rh_thread_times_read(0, false, true);
    day_offset = rh_stopwatch_clock(watch, CLOCK_REALTIME) - rh_stopwatch_clock(watch, CLOCK_MONOTONIC);
}

void rh_gaps_log_times_of_calls(void) {
    logs_times_of_calls = true;
}

static void log_waking(uint64_t since, rh_gap gap) {
    rh_log_numbers(RH_LOG_WAKING,
                   (uint64_t[]){since, rh_time_of_entry(), gap.computed, gap.slept, gap.waited}, 5);
}

void rh_gaps_begin_thread(void) {
    rh_stopwatch *watch = &own()->watch;
    struct timespec cpu;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &cpu);
    *own() = (stream_gaps){0};
    rh_stopwatch_init(watch, RH_MEASURE_CPU_AND_SLEEP, clock_gettime);
    log_waking(0, (rh_gap){.computed = MIN(rh_nanoseconds_in(cpu), rh_stopwatch_stopped_at(watch) - began)});
}

/* Threads that make calls have streams, and so stopwatches, of their own. */
static bool has_workers(void) {
    return rh_program_has_threads() && rh_log->later_streams == 0;
}

static void add_work_of_threads(rh_gap *gap) {
    uint64_t on_core = gap->computed - gap->helped;
    rh_thread_work work = rh_thread_times_read((double)on_core, false, true);
    uint64_t computed = MAX(gap->computed, on_core + (uint64_t)work.others);
    gap->waited -= MIN(gap->waited, computed - gap->computed);
    gap->uncertain = MIN(gap->uncertain, gap->slept);
    gap->computed = computed;
    own()->interval.threaded.parallel += work.threaded.parallel;
    own()->interval.threaded.overlapped += work.threaded.overlapped;
}

void rh_gaps_enter_call(bool may_be_spinning) {
    rh_stopwatch *watch = &own()->watch;
    if (rh_log->later_streams > 0)
        rh_stopwatch_ignore_other_threads(watch);
    rh_gap gap = rh_stopwatch_stop_at(watch, rh_nanoseconds_in(rh_preload_entry_time));
    if (gap.computed + gap.slept + gap.waited >= RH_LEAST_FOR_THREADS && has_workers())
        add_work_of_threads(&gap);
    rh_log->duration = MAX(rh_log->duration, rh_stopwatch_stopped_at(watch) - began);
    rh_log->preempted += gap.waited / (1 + rh_log->later_streams);
    rh_log->uncertain += gap.uncertain;
    if (rh_log->later_streams > 0 && gap.slept > 0 && !may_be_spinning &&
        !rh_interval_is_polling(&own()->interval))
        log_waking(own()->left_at, gap);
    else
        rh_gaps_add(gap);
}

void rh_gaps_leave_call(bool may_be_spinning) {
    if (has_workers() && rh_time_of_day() - rh_time_of_entry() >= RH_LEAST_FOR_THREADS)
        rh_log->beside_calls += (uint64_t)rh_thread_times_read(0, false, true).others;
    rh_preload_note_entry(); /* brings that code back into the caches before the next gap */
    rh_stopwatch_notice_yields(&own()->watch, may_be_spinning || rh_interval_is_polling(&own()->interval));
    if (logs_times_of_calls)
        own()->left_at = rh_time_of_day();
    rh_stopwatch_start(&own()->watch);
}

void rh_gap_accumulate(rh_gap *sum, rh_gap gap) {
    sum->computed += gap.computed;
    sum->slept += gap.slept;
    sum->switches += gap.switches;
}

void rh_gaps_add(rh_gap gap) {
    rh_gap_accumulate(&own()->latest, gap);
}

rh_gap rh_gaps_take(void) {
    rh_gap gap = own()->latest;
    own()->latest = (rh_gap){0};
    return gap;
}

/* Whether switches or an interrupt explain why gaps between polls were not brief. */
static bool is_kernels_time(rh_gap gap, uint64_t gaps) {
    if (gap.computed < gaps * RH_LONGEST_SPIN_GAP) {
        own()->interrupt_allowance =
            MIN(own()->interrupt_allowance + gaps * INTERRUPT_TIME_PER_POLL, RH_LONGEST_INTERRUPT);
        return false;
    }
    if (gap.computed < MIN(gap.switches, gaps) * SWITCH_COST)
        return true;
    if (gap.computed > own()->interrupt_allowance)
        return false;
    own()->interrupt_allowance -= gap.computed;
    return true;
}

static void move_to_interval(uint64_t gaps) {
    rh_gap gap = rh_gaps_take();
    if (rh_interval_is_polling(&own()->interval) && is_kernels_time(gap, gaps))
        own()->interval.computed_in_spin += (double)gap.computed;
    else
        rh_interval_add_computation(&own()->interval, (double)gap.computed, gaps);
    rh_interval_add_sleep(&own()->interval, (double)gap.slept);
}

void rh_gaps_failed_polls(rh_action_kind kind, uint64_t count) {
    /* The time lies before a single poll, and among several. */
    if (count == 1)
        move_to_interval(1);
    rh_interval_add_polls(&own()->interval, kind, count);
    if (count > 1)
        move_to_interval(count);
}

void rh_gaps_flush(void) {
    move_to_interval(1);
    if (own()->interval.computed > 0 || own()->interval.slept > 0)
        rh_log_numbers(RH_LOG_TIME,
                       (uint64_t[]){(uint64_t)own()->interval.computed, (uint64_t)own()->interval.slept}, 2);
    const rh_threaded_time *threaded = &own()->interval.threaded;
    if (threaded->overlapped > 0)
        rh_log_numbers(RH_LOG_THREADS,
                       (uint64_t[]){(uint64_t)threaded->parallel, (uint64_t)threaded->overlapped}, 2);
    if (rh_interval_is_polling(&own()->interval))
        rh_log_numbers(RH_LOG_POLLS,
                       (uint64_t[]){own()->interval.tests, own()->interval.probes,
                                    (uint64_t)own()->interval.computed_in_spin,
                                    (uint64_t)own()->interval.slept_in_spin},
                       4);
    own()->interval = (rh_interval){0};
}

static void log_with_time(const rh_action *action) {
    rh_gaps_flush();
    if (logs_times_of_calls)
        rh_log_numbers(RH_LOG_CALL, (uint64_t[]){rh_time_of_entry(), rh_time_of_day()}, 2);
    rh_log_action(RH_LOG_ACTION, action);
}

void rh_gaps_log_action(const rh_action *action) {
    rh_action sited = *action;
    sited.site = action->site != 0 ? action->site : rh_sites_current();
    log_with_time(&sited);
}

void rh_gaps_log_moment(void) {
    if (logs_times_of_calls)
        log_with_time(&(rh_action){.kind = RH_ACTION_MARK});
    else
        rh_gaps_flush();
}

uint64_t rh_time_of_entry(void) {
    return rh_stopwatch_stopped_at(&own()->watch) + day_offset;
}

uint64_t rh_time_of_day(void) {
    return rh_stopwatch_clock(&own()->watch, CLOCK_MONOTONIC) + day_offset;
}
