#include "sim/messages/polls.h"

#include "base/quantity.h"
#include "sim/messages/point_to_point.h"
#include "sim/rank/completion.h"

#include <math.h>

struct rh_polls {
    const rh_job_context *job;
    rh_transfers *transfers;
    double failed_tests, failed_probes; /* in a row. SMPI counts them across all ranks */
    bool are_hopeless;                  /* no probe can ever succeed */
    double *seconds_in_vain;            /* by rank; made on first use */
    double most_seconds_in_vain;
};

rh_polls *rh_polls_new(const rh_job_context *job, rh_transfers *transfers) {
    rh_polls *polls = g_new(rh_polls, 1);
    *polls = (rh_polls){.job = job, .transfers = transfers};
    return polls;
}

void rh_polls_free(rh_polls *polls) {
    g_free(polls->seconds_in_vain);
    g_free(polls);
}

static bool probe_succeeds(const rh_polls *polls, const rh_stream *stream) {
    rh_envelope wanted = rh_wanted_envelope(rh_stream_rank(stream), rh_stream_action(stream));
    return wanted.source == RH_PROC_NULL || rh_transfers_peek(polls->transfers, &wanted, NULL);
}

static void block_on_message(rh_polls *polls, rh_stream *stream, rh_stream_step *step) {
    rh_envelope wanted = rh_wanted_envelope(rh_stream_rank(stream), rh_stream_action(stream));
    rh_stream_block(
        stream,
        (rh_blocked_on){RH_ON_MESSAGE, .probe = {.is_set = true, .source = wanted.source, .tag = wanted.tag}},
        step, polls);
}

static void look_for_message(void *context, rh_stream *stream) {
    rh_polls *polls = context;
    if (probe_succeeds(polls, stream))
        rh_transfers_count_probes(polls->transfers, -1);
    else
        block_on_message(polls, stream, look_for_message);
}

void rh_probe(rh_polls *polls, rh_stream *stream) {
    rh_transfers_count_probes(polls->transfers, 1);
    look_for_message(polls, stream);
}

/* Polls would otherwise keep a deadlocked simulation alive for ever. */
static bool only_hopeless_polls_are_left(const rh_polls *polls) {
    const rh_job_context *job = polls->job;
    size_t pending = rh_world_pending_work(job->world);
    if (pending >= (size_t)rh_transfers_count_probes(polls->transfers, 0))
        return false;
    size_t polling = 0;
    for (int rank = 0; rank < job->definitions->ranks; rank++) {
        for (rh_stream *stream = rh_ranks_stream(job->ranks, rank); stream != NULL;
             stream = rh_stream_next_sibling(stream)) {
            if (rh_stream_blocked_on(stream)->kind != RH_ON_MESSAGE)
                continue;
            if (probe_succeeds(polls, stream))
                return false;
            polling += rh_task_is_asleep(rh_stream_task(stream));
        }
    }
    return pending == polling;
}

static void end_poll(void *context, rh_stream *stream);

static void poll_for(rh_polls *polls, rh_stream *stream, double seconds) {
    const rh_job_context *job = polls->job;
    rh_task *task = rh_stream_task(stream);
    job->hosts->poll(job->hosts, task, seconds);
    if (rh_task_is_asleep(task))
        block_on_message(polls, stream, end_poll);
    else
        rh_stream_then(stream, end_poll, polls);
}

static void poll_once(rh_polls *polls, rh_stream *stream) {
    poll_for(polls, stream, (polls->failed_probes + 1) * polls->job->settings->probe_seconds);
}

/* Polls of one length need not be played one by one: a send wakes the rank, which finishes the one it is in.
 */
static void finish_current_poll(void *context, rh_stream *stream) {
    rh_polls *polls = context;
    double period = polls->job->settings->probe_seconds;
    double elapsed = rh_world_now(polls->job->world) - rh_stream_action_start(stream);
    poll_for(polls, stream, period > 0 ? period - fmod(elapsed, period) : 0);
}

static void end_poll(void *context, rh_stream *stream) {
    rh_polls *polls = context;
    const rh_settings *settings = polls->job->settings;
    if (probe_succeeds(polls, stream)) {
        polls->failed_probes = 0;
        rh_transfers_count_probes(polls->transfers, -1);
        return;
    }
    polls->failed_probes += settings->polls_grow;
    polls->are_hopeless = polls->are_hopeless || only_hopeless_polls_are_left(polls);
    bool have_one_length = !settings->polls_grow &&
                           rh_world_has_enough_cores(polls->job->world, rh_rank_host(rh_stream_rank(stream)));
    if (polls->are_hopeless || settings->probe_seconds == 0 || have_one_length)
        block_on_message(polls, stream, finish_current_poll);
    else
        poll_once(polls, stream);
}

void rh_smpi_probe(rh_polls *polls, rh_stream *stream) {
    rh_transfers_count_probes(polls->transfers, 1);
    poll_once(polls, stream);
}

static void forget_failed_tests(void *context, rh_stream *stream) {
    ((rh_polls *)context)->failed_tests = 0;
}

/* As in SMPI's replay, a tested request goes behind the others with its id. A completed one stays there until
 * one more wait or test has named it, since the recorded run may have needed that call. */
static void end_test(void *context, rh_stream *stream) {
    rh_polls *polls = context;
    rh_request *request = rh_named_request(polls->job, stream, rh_stream_action(stream)->request);
    g_assert(request != NULL);
    rh_rank_make_request_newest(rh_stream_rank(stream), request);
    if (request->counter.pending > 0) {
        polls->failed_tests += polls->job->settings->polls_grow;
        return;
    }
    request->was_completed_by_test = true;
    rh_stream_operations(stream)->owed += request->counter.owed;
    request->counter.owed = 0;
    rh_stream_then(stream, forget_failed_tests, polls);
}

void rh_smpi_test(rh_polls *polls, rh_stream *stream) {
    rh_request *request = rh_named_request(polls->job, stream, rh_stream_action(stream)->request);
    if (request == NULL || request->was_completed_by_test) {
        rh_wait_for(stream, request);
        return;
    }
    rh_task_sleep(rh_stream_task(stream), (polls->failed_tests + 1) * polls->job->settings->test_seconds);
    rh_stream_then(stream, end_test, polls);
}

void rh_poll_in_vain(rh_polls *polls, rh_stream *stream) {
    const rh_settings *settings = polls->job->settings;
    const rh_action *action = rh_stream_action(stream);
    double each = action->kind == RH_ACTION_FAILED_TESTS ? settings->failed_test_seconds
                                                         : settings->failed_probe_seconds;
    double seconds = (double)action->number * each;
    if (polls->seconds_in_vain == NULL)
        polls->seconds_in_vain = g_new0(double, rh_most_ranks(polls->job->scenario->placement));
    double *total = &polls->seconds_in_vain[rh_stream_rank_number(stream)];
    *total += seconds;
    polls->most_seconds_in_vain = MAX(polls->most_seconds_in_vain, *total);
    rh_task_sleep(rh_stream_task(stream), seconds);
}

double rh_polls_most_seconds_in_vain(const rh_polls *polls) {
    return polls->most_seconds_in_vain;
}

void rh_note_polls_in_vain(rh_notes *notes, double most, double whole, double test, double probe) {
    if (most > whole / 100)
        rh_note(
            notes, RH_NOWHERE,
            "polls that the program gave up on take up to %s of a rank's time, at %s a test and %s a probe; "
            "smpi/test and smpi/iprobe set those costs",
            rh_format_seconds(most).text, rh_format_seconds(test).text, rh_format_seconds(probe).text);
}
