#include "trace/trace_builder.h"

#include "action/check.h"
#include "action/history.h"
#include "action/kept.h"
#include "action/persistent.h"
#include "base/hash.h"
#include "measure/interval.h"
#include "measure/wildcards.h"

enum {
    MOST_HELD = 4096
};

typedef struct {
    rh_action *action;
    uint64_t number; /* among the actions in the overflow */
    bool is_open;
} entry;

/* Actions are held back behind an open request. When too many are, they go to an overflow store, and only the
 * open ones stay in memory. */
struct rh_trace_builder {
    rh_store *store, *overflow;
    int rank, stream;
    rh_trace_builder *first, *next; /* of the rank's streams */
    const char *file;
    GQueue held, overflowed;
    GHashTable *open;         /* shared by the rank's streams */
    rh_persistent persistent; /* only the first stream's is used */
    rh_history history;       /* of the actions that are stored */
    GArray *regions;          /* that the rank is in */
    rh_interval interval;     /* since the last action */
    uint32_t site;            /* of the calls that are added now */
    GError *error;
};

rh_trace_builder *rh_trace_builder_new(rh_store *store, int rank, const char *file) {
    rh_trace_builder *builder = g_new(rh_trace_builder, 1);
    *builder = (rh_trace_builder){.store = store,
                                  .rank = rank,
                                  .first = builder,
                                  .file = file,
                                  .open = g_hash_table_new(rh_hash_int64, g_int64_equal),
                                  .regions = g_array_new(FALSE, FALSE, sizeof(uint32_t))};
    return builder;
}

rh_trace_builder *rh_trace_builder_new_stream(rh_trace_builder *first, int stream) {
    g_assert(first->first == first && stream > 0);
    rh_trace_builder *builder = rh_trace_builder_new(first->store, first->rank, first->file);
    g_hash_table_unref(builder->open);
    builder->open = g_hash_table_ref(first->open);
    builder->stream = stream;
    builder->first = first;
    builder->next = first->next;
    first->next = builder;
    rh_store_open_stream(first->store, first->rank, stream, (rh_place){first->file, 0}, &(int){0},
                         &builder->error);
    return builder;
}

static void free_entry(void *freed) {
    g_free(((entry *)freed)->action);
    g_free(freed);
}

static void store_action(rh_trace_builder *builder, rh_action *action) {
    action->place.file = builder->file;
    if (builder->error == NULL &&
        rh_action_check(action, builder->rank, &rh_store_source(builder->store)->definitions,
                        &builder->error) &&
        rh_history_check(&builder->history, action, builder->rank, rh_store_source(builder->store),
                         &builder->error))
        rh_store_add(
            builder->store,
            rh_stream_table_index(&rh_store_source(builder->store)->streams, builder->rank, builder->stream),
            action, &builder->error);
}

static void release(rh_trace_builder *builder, entry *oldest) {
    g_assert(oldest != NULL);
    if (builder->overflow == NULL && oldest->is_open)
        builder->overflow = rh_store_new(1);
    if (builder->overflow == NULL) {
        store_action(builder, oldest->action);
    } else {
        oldest->number = rh_store_source(builder->overflow)->actions;
        rh_store_add(builder->overflow, 0, oldest->action, &builder->error);
    }
    if (oldest->is_open)
        g_queue_push_tail(&builder->overflowed, oldest);
    else
        free_entry(oldest);
}

static void close_request(rh_trace_builder *builder, uint64_t request) {
    entry *opener = g_hash_table_lookup(builder->open, &request);
    if (opener == NULL)
        return;
    g_assert(opener->is_open);
    opener->is_open = false;
    g_hash_table_remove(builder->open, &request);
}

static void release_closed(rh_trace_builder *builder) {
    while (builder->held.length > MOST_HELD ||
           (builder->held.head != NULL && !((entry *)builder->held.head->data)->is_open))
        release(builder, g_queue_pop_head(&builder->held));
}

static void hold(rh_trace_builder *builder, const rh_action *action) {
    entry *added = g_new0(entry, 1);
    added->action = rh_action_keep(action);
    if (action->kind == RH_ACTION_WAIT || action->kind == RH_ACTION_REQUEST_FREE) {
        rh_list listed = rh_action_list(action, RH_REQUESTS);
        close_request(builder, action->request);
        for (size_t i = 0; i < listed.count; i++)
            close_request(builder, listed.values[i]);
    } else if (action->request != RH_BLOCKING && action->kind != RH_ACTION_CANCEL &&
               !rh_action_is(action, RH_PERSISTENT)) {
        close_request(builder, action->request);
        added->is_open = true;
        g_hash_table_insert(builder->open, &added->action->request, added);
    }
    g_queue_push_tail(&builder->held, added);
    release_closed(builder);
}

void rh_trace_builder_compute(rh_trace_builder *builder, uint64_t nanoseconds) {
    rh_interval_add_computation(&builder->interval, (double)nanoseconds, 1);
}

void rh_trace_builder_sleep(rh_trace_builder *builder, uint64_t nanoseconds) {
    rh_interval_add_sleep(&builder->interval, (double)nanoseconds);
}

void rh_trace_builder_failed_polls(rh_trace_builder *builder, rh_action_kind kind, uint64_t count,
                                   uint64_t nanoseconds) {
    rh_interval_add_polls(&builder->interval, kind, count);
    rh_interval_add_computation(&builder->interval, (double)nanoseconds, count);
}

/* `next` is NULL at the rank's end. */
static void hold_interval(rh_trace_builder *builder, const rh_action *next) {
    rh_action actions[RH_MOST_INTERVAL_ACTIONS];
    size_t count = rh_interval_close(&builder->interval, next, actions);
    for (size_t i = 0; i < count; i++) {
        actions[i].site = next != NULL && rh_action_is_call(next) ? RH_NO_SITE : builder->site;
        hold(builder, &actions[i]);
    }
}

void rh_trace_builder_set_site(rh_trace_builder *builder, uint32_t site) {
    builder->site = site;
}

bool rh_trace_builder_has_time(const rh_trace_builder *builder) {
    const rh_interval *interval = &builder->interval;
    return interval->computed > 0 || interval->slept > 0 || rh_interval_is_polling(interval);
}

void rh_trace_builder_add(rh_trace_builder *builder, const rh_action *action) {
    rh_action sited = *action;
    if (action->site == RH_NO_SITE && rh_action_is_call(action))
        sited.site = builder->site;
    hold_interval(builder, action);
    if (rh_action_is(action, RH_PERSISTENT))
        rh_persistent_define(&builder->first->persistent, action);
    hold(builder, &sited);
}

void rh_trace_builder_enter(rh_trace_builder *builder, uint32_t region) {
    g_array_append_val(builder->regions, region);
    rh_trace_builder_add(builder, &(rh_action){.kind = RH_ACTION_ENTER, .number = region});
}

void rh_trace_builder_leave(rh_trace_builder *builder, uint32_t region) {
    guint depth = builder->regions->len;
    while (depth > 0 && g_array_index(builder->regions, uint32_t, depth - 1) != region)
        depth--;
    while (depth > 0 && builder->regions->len >= depth) {
        guint innermost = builder->regions->len - 1;
        rh_trace_builder_add(builder,
                             &(rh_action){.kind = RH_ACTION_LEAVE,
                                          .number = g_array_index(builder->regions, uint32_t, innermost)});
        g_array_set_size(builder->regions, innermost);
    }
}

void rh_trace_builder_wait(rh_trace_builder *builder, GArray *requests, unsigned flags) {
    rh_lists lists = {.of[RH_REQUESTS] = {(const uint64_t *)(void *)requests->data, requests->len}};
    rh_action wait = {.kind = RH_ACTION_WAIT, .flags = flags};
    if (requests->len == 1)
        wait.request = g_array_index(requests, uint64_t, 0);
    else
        wait.lists = &lists;
    if (requests->len > 0)
        rh_trace_builder_add(builder, &wait);
    g_array_set_size(requests, 0);
}

void rh_trace_builder_epoch(rh_trace_builder *builder, const rh_action *action, const int32_t *peers,
                            size_t count) {
    const rh_definitions *definitions = &rh_store_source(builder->store)->definitions;
    uint32_t comm = rh_window_defined(definitions, action->window)->comm;
    g_autofree uint64_t *ranks = g_new(uint64_t, count);
    for (size_t i = 0; i < count; i++) {
        rh_comm_view view;
        ranks[i] = rh_comm_view_find(definitions, comm, peers[i], &view) ? (uint64_t)view.rank : INT32_MAX;
    }
    rh_lists lists = {0};
    lists.of[action->kind == RH_ACTION_WIN_POST ? RH_SOURCES : RH_DESTINATIONS] = (rh_list){ranks, count};
    rh_action listed = *action;
    listed.lists = &lists;
    rh_trace_builder_add(builder, &listed);
}

rh_action *rh_trace_builder_opener(rh_trace_builder *builder, uint64_t request) {
    entry *opener = g_hash_table_lookup(builder->open, &request);
    return opener != NULL ? opener->action : NULL;
}

void rh_trace_builder_matched(rh_trace_builder *builder, uint64_t request, rh_side arrival) {
    rh_action *opener = rh_trace_builder_opener(builder, request);
    if (opener == NULL)
        return;
    rh_action posted = *opener;
    if (opener->kind == RH_ACTION_START &&
        !rh_persistent_start(&builder->first->persistent, opener, &posted, NULL))
        return;
    unsigned wildcards = rh_wildcard_flags(posted.recv);
    if (opener->kind == RH_ACTION_RECV) {
        rh_hold_match(opener, arrival);
    } else if (posted.kind == RH_ACTION_RECV && wildcards != 0) {
        /* A start holds an outcome only with its flags, even one from MPI_PROC_NULL. */
        opener->recv = arrival;
        opener->flags |= wildcards;
    }
}

void rh_trace_builder_cancelled(rh_trace_builder *builder, uint64_t request) {
    rh_action *opener = rh_trace_builder_opener(builder, request);
    if (opener != NULL)
        opener->flags |= RH_WAS_CANCELLED;
}

static void list_open_request(void *member, void *requests) {
    const entry *opener = member;
    if (opener->is_open)
        g_array_append_val((GArray *)requests, opener->action->request);
}

static void free_open_requests(rh_trace_builder *builder) {
    g_autoptr(GArray) requests = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    g_queue_foreach(&builder->overflowed, list_open_request, requests);
    g_queue_foreach(&builder->held, list_open_request, requests);
    for (guint i = 0; i < requests->len; i++)
        hold(builder,
             &(rh_action){.kind = RH_ACTION_REQUEST_FREE, .request = g_array_index(requests, uint64_t, i)});
}

static void store_overflow(rh_trace_builder *builder) {
    g_autoptr(rh_source) overflow = rh_store_source(builder->overflow);
    const GList *amended = builder->overflowed.head;
    rh_action action;
    for (uint64_t number = 0; overflow->next(overflow, 0, &action, &builder->error); number++) {
        if (amended != NULL && ((entry *)amended->data)->number == number) {
            action = *((entry *)amended->data)->action;
            amended = amended->next;
        }
        store_action(builder, &action);
    }
}

static bool finish_stream(rh_trace_builder *builder, GError **error) {
    hold_interval(builder, NULL);
    free_open_requests(builder);
    release_closed(builder);
    g_assert(g_queue_is_empty(&builder->held));
    if (builder->overflow != NULL)
        store_overflow(builder);
    GError *failure = builder->error;
    g_queue_clear_full(&builder->overflowed, free_entry);
    g_hash_table_unref(builder->open);
    g_array_unref(builder->regions);
    rh_persistent_clear(&builder->persistent);
    rh_history_clear(&builder->history);
    g_free(builder);
    if (failure != NULL)
        rh_set_error(error, (rh_error_code)failure->code, RH_NOWHERE, "%s", failure->message);
    bool is_whole = failure == NULL;
    g_clear_error(&failure);
    return is_whole;
}

bool rh_trace_builder_finish(rh_trace_builder *builder, GError **error) {
    g_assert(builder->first == builder);
    bool is_whole = true;
    for (rh_trace_builder *next = NULL; builder != NULL; builder = next) {
        next = builder->next;
        is_whole = finish_stream(builder, error) && is_whole;
    }
    return is_whole;
}
