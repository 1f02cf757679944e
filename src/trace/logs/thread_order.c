#include "trace/logs/thread_order.h"

#include "base/hash.h"
#include "measure/subjects.h"

typedef struct {
    uint64_t ended;
    bool is_awaited[2]; /* its beginning, and its end */
} call;

/* A wait of one stream for another's mark, before its own action or waking of that number. */
typedef struct {
    uint64_t before;
    int stream;
    uint64_t mark;
} dependence;

typedef struct {
    GArray *calls, *wakings;
    GArray *of_calls, *of_wakings;                                    /* of dependence, in order */
    guint calls_added, wakings_added, next_of_calls, next_of_wakings; /* in the second reading */
} stream_history;

struct rh_thread_order {
    int count;
    stream_history streams[];
};

typedef struct {
    uint64_t subject, began, ended, number;
    int stream;
} use;

typedef struct {
    rh_thread_order *order;
    GHashTable *uses; /* a set, by subject, of the latest use of each */
    use current;
} survey;

static call *call_of(const rh_thread_order *order, int stream, uint64_t number) {
    return &g_array_index(order->streams[stream].calls, call, number - 1);
}

static void depend(const rh_thread_order *order, GArray *list, uint64_t before, int stream, uint64_t number,
                   bool on_end) {
    call_of(order, stream, number)->is_awaited[on_end] = true;
    g_array_append_vals(list, &(dependence){before, stream, 2 * number - !on_end}, 1);
}

/* The log has the calls in the order of their ends. Of two that overlap, the later to begin waits for the
 * other to begin. So every wait is for something that was earlier in the recorded run, and none can close a
 * cycle. */
static void use_subject(uint64_t subject, void *context) {
    survey *seen = context;
    const use *current = &seen->current;
    const use *latest = g_hash_table_lookup(seen->uses, &subject);
    if (latest != NULL && latest->began >= current->began)
        return;
    if (latest != NULL && latest->stream != current->stream)
        depend(seen->order, seen->order->streams[current->stream].of_calls, current->number, latest->stream,
               latest->number, latest->ended <= current->began);
    seen->current.subject = subject;
    g_hash_table_add(seen->uses, g_memdup2(current, sizeof *current));
}

static uint64_t calls_ended_by(const stream_history *history, uint64_t time) {
    guint low = 0;
    for (guint high = history->calls->len; low < high;) {
        guint middle = low + (high - low) / 2;
        if (g_array_index(history->calls, call, middle).ended <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* A new thread's computation all comes after its start. Another may have computed before it blocked. */
static uint64_t latest_cause_of(const rh_log_waking *waking) {
    return waking->began == 0 ? waking->ended - MIN(waking->computed, waking->ended) : waking->ended;
}

static void explain_wakings(rh_thread_order *order, int stream) {
    const stream_history *own = &order->streams[stream];
    for (guint i = 0; i < own->wakings->len; i++) {
        const rh_log_waking *waking = &g_array_index(own->wakings, rh_log_waking, i);
        for (int other = 0; other < order->count; other++) {
            uint64_t number = calls_ended_by(&order->streams[other], latest_cause_of(waking));
            if (number > 0 && call_of(order, other, number)->ended > waking->began)
                depend(order, own->of_wakings, i + 1, other, number, true);
        }
    }
}

rh_thread_order *rh_thread_order_new(rh_log_events *events, GError **error) {
    rh_thread_order *order = g_malloc0(sizeof *order + (size_t)events->stream_count * sizeof *order->streams);
    order->count = events->stream_count;
    g_assert(order->count > 1);
    for (int i = 0; i < order->count; i++)
        order->streams[i] = (stream_history){.calls = g_array_new(FALSE, FALSE, sizeof(call)),
                                             .wakings = g_array_new(FALSE, FALSE, sizeof(rh_log_waking)),
                                             .of_calls = g_array_new(FALSE, FALSE, sizeof(dependence)),
                                             .of_wakings = g_array_new(FALSE, FALSE, sizeof(dependence))};
    g_autoptr(GHashTable) uses = g_hash_table_new_full(rh_hash_int64, g_int64_equal, g_free, NULL);
    for (rh_log_event event; rh_log_events_next(events, &event, error);) {
        g_assert(events->stream < order->count);
        const stream_history *own = &order->streams[events->stream];
        if (event.kind == RH_LOG_WAKING)
            g_array_append_val(own->wakings, event.waking);
        if (event.kind != RH_LOG_ACTION)
            continue;
        g_array_append_vals(own->calls, &(call){.ended = events->call_ended}, 1);
        rh_visit_subjects(
            &event.action, use_subject,
            &(survey){
                order, uses, {0, events->call_began, events->call_ended, own->calls->len, events->stream}});
    }
    for (int stream = 0; stream < order->count; stream++)
        explain_wakings(order, stream);
    return order;
}

void rh_thread_order_free(rh_thread_order *order) {
    for (const stream_history *each = order->streams; each < order->streams + order->count; each++) {
        g_array_unref(each->calls);
        g_array_unref(each->wakings);
        g_array_unref(each->of_calls);
        g_array_unref(each->of_wakings);
    }
    g_free(order);
}

int rh_thread_order_streams(const rh_thread_order *order) {
    return order->count;
}

/* NULL after the last that comes before that number. */
static const dependence *next_dependence(const GArray *list, guint *next, uint64_t before) {
    bool has_one = *next < list->len && g_array_index(list, dependence, *next).before == before;
    return has_one ? &g_array_index(list, dependence, (*next)++) : NULL;
}

static void add_after(rh_trace_builder *builder, int stream, const dependence *awaited) {
    if (awaited->stream != stream)
        rh_trace_builder_add(
            builder,
            &(rh_action){.kind = RH_ACTION_AFTER, .recv.peer = awaited->stream, .number = awaited->mark});
}

static void add_mark(rh_trace_builder *builder, bool is_awaited, uint64_t mark) {
    if (is_awaited)
        rh_trace_builder_add(builder, &(rh_action){.kind = RH_ACTION_MARK, .number = mark});
}

void rh_thread_order_add_action(rh_thread_order *order, int stream, rh_trace_builder *builder,
                                const rh_action *action) {
    stream_history *own = &order->streams[stream];
    uint64_t number = ++own->calls_added;
    /* A program that is still running may have added to its log since the first reading. */
    call added = number <= own->calls->len ? *call_of(order, stream, number) : (call){0};
    for (const dependence *each;
         (each = next_dependence(own->of_calls, &own->next_of_calls, number)) != NULL;)
        add_after(builder, stream, each);
    add_mark(builder, added.is_awaited[0], 2 * number - 1);
    if (action->kind != RH_ACTION_MARK)
        rh_trace_builder_add(builder, action);
    add_mark(builder, added.is_awaited[1], 2 * number);
}

static void add_time(rh_trace_builder *builder, rh_action_kind kind, uint64_t nanoseconds) {
    if (nanoseconds > 0)
        rh_trace_builder_add(builder, &(rh_action){.kind = kind, .amount = (double)nanoseconds / 1e9});
}

/* The time since the last call that it waited for is its own computation, as far as it has any, and then
 * sleep. */
bool rh_thread_order_add_waking(rh_thread_order *order, int stream, rh_trace_builder *builder,
                                const rh_log_waking *waking) {
    stream_history *own = &order->streams[stream];
    uint64_t number = ++own->wakings_added;
    uint64_t cause = 0;
    guint first = own->next_of_wakings;
    for (const dependence *each;
         (each = next_dependence(own->of_wakings, &own->next_of_wakings, number)) != NULL;)
        cause = MAX(cause, call_of(order, each->stream, each->mark / 2)->ended);
    uint64_t since = waking->ended - cause;
    uint64_t computed = MIN(waking->computed, since);
    uint64_t idle = since - MIN(since, computed + waking->waited);
    add_time(builder, RH_ACTION_COMPUTE_SECONDS, waking->computed - computed);
    for (guint i = first; i < own->next_of_wakings; i++)
        add_after(builder, stream, &g_array_index(own->of_wakings, dependence, i));
    add_time(builder, RH_ACTION_SLEEP, waking->began == 0 && cause > 0 ? idle : MIN(idle, waking->slept));
    add_time(builder, RH_ACTION_COMPUTE_SECONDS, computed);
    return waking->began != 0 && cause > 0;
}
