#include "live/recording.h"

#include "base/hash.h"
#include "measure/interval.h"
#include "measure/subjects.h"
#include "measure/wildcards.h"
#include "trace/trace_builder.h"

#include <math.h>

/* Failed polls with nothing but sleeps between them, in simulated seconds. */
typedef struct {
    bool is_open;
    double began;
    double testing, probing, sleeping;
} recorded_polls;

typedef struct {
    uint64_t request;
    rh_side arrival;
} match;

typedef struct {
    rh_trace_builder *builder;
    GHashTable *matches; /* the rank's set, by request, of the matches not yet given to the builders */
    bool has_blocking_match;
    rh_side blocking_match;
    recorded_polls row;
    uint64_t marks;
    bool is_at_mark;
} stream_log;

typedef struct {
    stream_log first;
    GPtrArray *later; /* of stream_log. This and the next are NULL while the rank has one stream */
    GHashTable *uses; /* a set, by subject, of the latest use of each */
} rank_log;

typedef struct {
    uint64_t subject;
    int stream;
} use;

struct rh_recording {
    rh_store *store;
    const rh_settings *settings;
    GPtrArray *logs; /* of rank_log */
};

static GHashTable *new_set_by_number(void) {
    return g_hash_table_new_full(rh_hash_int64, g_int64_equal, g_free, NULL);
}

rh_recording *rh_recording_new(rh_store *store, const rh_settings *settings) {
    rh_recording *recording = g_new(rh_recording, 1);
    *recording = (rh_recording){store, settings, g_ptr_array_new_with_free_func(g_free)};
    return recording;
}

/* Logs are made on first use, since a run may gain ranks. */
static rank_log *log_of_rank(rh_recording *recording, int rank) {
    while (recording->logs->len <= (guint)rank) {
        rank_log added = {.first = {.builder = rh_trace_builder_new(
                                        recording->store, (int)recording->logs->len, "the recording"),
                                    .matches = new_set_by_number()}};
        g_ptr_array_add(recording->logs, g_memdup2(&added, sizeof added));
    }
    return recording->logs->pdata[rank];
}

static stream_log *log_of(rh_recording *recording, rh_stream_name who) {
    rank_log *log = log_of_rank(recording, who.rank);
    return who.stream == 0 ? &log->first : log->later->pdata[who.stream - 1];
}

void rh_recording_add_stream(rh_recording *recording, int rank) {
    rank_log *log = log_of_rank(recording, rank);
    if (log->later == NULL) {
        log->later = g_ptr_array_new_with_free_func(g_free);
        log->uses = new_set_by_number();
    }
    stream_log added = {.builder = rh_trace_builder_new_stream(log->first.builder, (int)log->later->len + 1),
                        .matches = log->first.matches};
    g_ptr_array_add(log->later, g_memdup2(&added, sizeof added));
}

static void store(stream_log *log, const rh_action *action) {
    log->is_at_mark = action->kind == RH_ACTION_MARK;
    rh_trace_builder_add(log->builder, action);
}

/* Less than half the clock's precision is only rounding. */
static double without_rounding(const rh_recording *recording, double seconds) {
    return seconds >= recording->settings->precision / 2 ? seconds : 0;
}

/* Returns the time that is left over from whole polls. */
static double add_polls(rh_interval *interval, rh_action_kind kind, double seconds, double each) {
    double count = each > 0 ? floor(seconds / each + 1e-3) : 0;
    rh_interval_add_polls(interval, kind, (uint64_t)count);
    return seconds - count * each;
}

/* `next` is the action that follows the polls, or NULL. */
static void end_row(const rh_recording *recording, stream_log *log, const rh_action *next) {
    recorded_polls row = log->row;
    if (!row.is_open)
        return;
    log->row = (recorded_polls){0};
    const rh_settings *settings = recording->settings;
    rh_interval interval = {0};
    row.sleeping += add_polls(&interval, RH_ACTION_FAILED_TESTS, row.testing, settings->failed_test_seconds);
    row.sleeping +=
        add_polls(&interval, RH_ACTION_FAILED_PROBES, row.probing, settings->failed_probe_seconds);
    interval.slept_in_spin = 1e9 * without_rounding(recording, row.sleeping);
    rh_action actions[RH_MOST_INTERVAL_ACTIONS];
    size_t count = rh_interval_close(&interval, next, actions);
    for (size_t i = 0; i < count; i++)
        store(log, &actions[i]);
}

void rh_recording_pause(rh_recording *recording, rh_stream_name who, const rh_action *action, double began,
                        double ended) {
    stream_log *log = log_of(recording, who);
    /* The wait or the probe that follows will record a blocking call. */
    if (!rh_pause_is_poll(action)) {
        end_row(recording, log, NULL);
        return;
    }
    if (!log->row.is_open)
        log->row = (recorded_polls){.is_open = true, .began = began};
    *(action->kind == RH_ACTION_PROBE ? &log->row.probing : &log->row.testing) += ended - began;
}

void rh_recording_match(rh_recording *recording, rh_stream_name who, uint64_t request, rh_side arrival) {
    stream_log *log = log_of(recording, who);
    if (request != RH_BLOCKING) {
        g_hash_table_add(log->matches, g_memdup2(&(match){request, arrival}, sizeof(match)));
        return;
    }
    log->has_blocking_match = true;
    log->blocking_match = arrival;
}

static void pass_on_match(stream_log *log, uint64_t request) {
    const match *found = g_hash_table_lookup(log->matches, &request);
    if (found != NULL)
        rh_trace_builder_matched(log->builder, request, found->arrival);
    g_hash_table_remove(log->matches, &request);
}

static void hold_blocking_match(stream_log *log, rh_action *action) {
    if (log->has_blocking_match)
        rh_hold_match(action, log->blocking_match);
    log->has_blocking_match = false;
}

static void add_with_outcome(stream_log *log, rh_action action) {
    rh_list listed = rh_action_list(&action, RH_REQUESTS);
    for (size_t i = 0; i < listed.count; i++)
        pass_on_match(log, listed.values[i]);
    if (action.kind == RH_ACTION_WAIT || action.kind == RH_ACTION_REQUEST_FREE)
        pass_on_match(log, action.request);
    else if ((action.kind == RH_ACTION_RECV || action.kind == RH_ACTION_SENDRECV) &&
             action.request == RH_BLOCKING)
        hold_blocking_match(log, &action);
    action.place = RH_NOWHERE;
    if (action.kind != RH_ACTION_CANCEL)
        store(log, &action);
    else if (!g_hash_table_contains(log->matches, &action.request))
        rh_trace_builder_cancelled(log->builder, action.request);
}

void rh_recording_add(rh_recording *recording, rh_stream_name who, const rh_action *action, double began,
                      double ready_at) {
    stream_log *log = log_of(recording, who);
    if (log->row.is_open && action->kind == RH_ACTION_SLEEP) {
        log->row.sleeping += action->amount;
        return;
    }
    /* A spin that sleeps is a wait, and then the time that it took to notice. */
    bool ends_spin = log->row.is_open && rh_action_ends_spin(action);
    double noticing = ends_spin ? without_rounding(recording, began - MAX(ready_at, log->row.began)) : 0;
    end_row(recording, log, action);
    add_with_outcome(log, *action);
    if (noticing > 0)
        store(log, &(rh_action){.kind = RH_ACTION_SLEEP, .amount = noticing});
}

/* Polls that are still going on come after such a mark. */
static rh_stream_mark mark_before_polls(rh_recording *recording, rh_stream_name who) {
    stream_log *log = log_of(recording, who);
    if (!log->is_at_mark)
        store(log, &(rh_action){.kind = RH_ACTION_MARK, .number = ++log->marks});
    return (rh_stream_mark){who.stream, log->marks};
}

rh_stream_mark rh_recording_mark(rh_recording *recording, rh_stream_name who) {
    end_row(recording, log_of(recording, who), NULL);
    return mark_before_polls(recording, who);
}

static void add_after(stream_log *log, rh_stream_mark mark) {
    store(log, &(rh_action){.kind = RH_ACTION_AFTER, .recv.peer = mark.stream, .number = mark.number});
}

void rh_recording_after(rh_recording *recording, rh_stream_name who, rh_stream_mark mark) {
    stream_log *log = log_of(recording, who);
    end_row(recording, log, NULL);
    if (mark.stream != who.stream)
        add_after(log, mark);
}

typedef struct {
    rh_recording *recording;
    rh_stream_name who;
    const rh_action *action;
} user;

static void use_subject(uint64_t subject, void *context) {
    const user *by = context;
    GHashTable *uses = log_of_rank(by->recording, by->who.rank)->uses;
    use *latest = g_hash_table_lookup(uses, &subject);
    if (latest == NULL) {
        g_hash_table_add(uses, g_memdup2(&(use){subject, by->who.stream}, sizeof(use)));
    } else if (latest->stream != by->who.stream) {
        stream_log *log = log_of(by->recording, by->who);
        if (!rh_action_ends_spin(by->action))
            end_row(by->recording, log, NULL);
        add_after(log, mark_before_polls(by->recording, (rh_stream_name){by->who.rank, latest->stream}));
        latest->stream = by->who.stream;
    }
}

/* What a rank did before it had a second stream comes before all of that stream anyway. */
void rh_recording_begin(rh_recording *recording, rh_stream_name who, const rh_action *action) {
    if (log_of_rank(recording, who.rank)->uses != NULL)
        rh_visit_subjects(action, use_subject, &(user){recording, who, action});
}

static bool finish_rank(const rh_recording *recording, rank_log *log, GError **error) {
    end_row(recording, &log->first, NULL);
    for (guint i = 0; log->later != NULL && i < log->later->len; i++)
        end_row(recording, log->later->pdata[i], NULL);
    g_hash_table_unref(log->first.matches);
    g_clear_pointer(&log->later, g_ptr_array_unref);
    g_clear_pointer(&log->uses, g_hash_table_unref);
    return rh_trace_builder_finish(log->first.builder, error);
}

bool rh_recording_finish(rh_recording *recording, GError **error) {
    bool is_whole = true;
    for (guint rank = 0; rank < recording->logs->len; rank++)
        is_whole = finish_rank(recording, recording->logs->pdata[rank], error) && is_whole;
    g_ptr_array_unref(recording->logs);
    g_free(recording);
    return is_whole;
}
