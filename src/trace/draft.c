#include "trace/draft.h"

#include "action/check.h"
#include "action/kept.h"
#include "action/persistent.h"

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
struct rh_draft {
    rh_store *store, *overflow;
    int rank;
    const char *file;
    GQueue held, overflowed;
    GHashTable *open;
    rh_persistent persistent;
    GArray *regions;                /* that the rank is in */
    uint64_t computed, slept, spun; /* nanoseconds since the last action */
    uint64_t failed_tests, failed_probes;
    GError *error;
};

rh_draft *rh_draft_new(rh_store *store, int rank, const char *file) {
    rh_draft *draft = g_new(rh_draft, 1);
    *draft = (rh_draft){.store = store,
                        .rank = rank,
                        .file = file,
                        .open = g_hash_table_new(g_int64_hash, g_int64_equal),
                        .regions = g_array_new(FALSE, FALSE, sizeof(uint32_t))};
    return draft;
}

static void free_entry(void *freed) {
    g_free(((entry *)freed)->action);
    g_free(freed);
}

static void store_action(rh_draft *draft, rh_action *action) {
    action->place.file = draft->file;
    if (draft->error == NULL &&
        rh_action_check(action, draft->rank, &rh_store_source(draft->store)->definitions, &draft->error))
        rh_store_add(draft->store, draft->rank, action, &draft->error);
}

static void release(rh_draft *draft, entry *oldest) {
    if (draft->overflow == NULL && oldest->is_open)
        draft->overflow = rh_store_new(1);
    if (draft->overflow == NULL) {
        store_action(draft, oldest->action);
    } else {
        oldest->number = rh_store_source(draft->overflow)->actions;
        rh_store_add(draft->overflow, 0, oldest->action, &draft->error);
    }
    if (oldest->is_open)
        g_queue_push_tail(&draft->overflowed, oldest);
    else
        free_entry(oldest);
}

static void close_request(rh_draft *draft, uint64_t request) {
    entry *opener = g_hash_table_lookup(draft->open, &request);
    if (opener == NULL)
        return;
    opener->is_open = false;
    g_hash_table_remove(draft->open, &request);
}

static void hold(rh_draft *draft, const rh_action *action) {
    entry *added = g_new0(entry, 1);
    added->action = rh_action_keep(action);
    if (action->kind == RH_ACTION_WAIT || action->kind == RH_ACTION_REQUEST_FREE) {
        rh_list listed = rh_action_list(action, RH_REQUESTS);
        close_request(draft, action->request);
        for (size_t i = 0; i < listed.count; i++)
            close_request(draft, listed.values[i]);
    } else if (action->request != RH_BLOCKING && action->kind != RH_ACTION_CANCEL &&
               !rh_action_is(action, RH_PERSISTENT)) {
        close_request(draft, action->request);
        added->is_open = true;
        g_hash_table_insert(draft->open, &added->action->request, added);
    }
    g_queue_push_tail(&draft->held, added);
    while (draft->held.length > MOST_HELD ||
           (draft->held.head != NULL && !((entry *)draft->held.head->data)->is_open))
        release(draft, g_queue_pop_head(&draft->held));
}

static bool is_polling(const rh_draft *draft) {
    return draft->failed_tests > 0 || draft->failed_probes > 0;
}

void rh_draft_compute(rh_draft *draft, uint64_t nanoseconds) {
    *(is_polling(draft) && nanoseconds < RH_LONGEST_SPIN_GAP ? &draft->spun : &draft->computed) +=
        nanoseconds;
}

static void hold_time(rh_draft *draft, rh_action_kind kind, uint64_t *nanoseconds) {
    if (*nanoseconds > 0)
        hold(draft, &(rh_action){.kind = kind, .amount = (double)*nanoseconds / 1e9});
    *nanoseconds = 0;
}

void rh_draft_sleep(rh_draft *draft, uint64_t nanoseconds) {
    draft->slept += nanoseconds;
}

void rh_draft_failed_polls(rh_draft *draft, rh_action_kind kind, uint64_t count, uint64_t nanoseconds) {
    if (!is_polling(draft))
        hold_time(draft, RH_ACTION_SLEEP, &draft->slept);
    *(kind == RH_ACTION_FAILED_TESTS ? &draft->failed_tests : &draft->failed_probes) += count;
    *(nanoseconds / MAX(count, 1) < RH_LONGEST_SPIN_GAP ? &draft->spun : &draft->computed) += nanoseconds;
}

static void hold_polls(rh_draft *draft, rh_action_kind kind, uint64_t *count) {
    if (*count > 0)
        hold(draft, &(rh_action){.kind = kind, .number = *count});
    *count = 0;
}

static void hold_interval(rh_draft *draft, bool ends_spin) {
    if (ends_spin && is_polling(draft))
        draft->failed_tests = draft->failed_probes = draft->slept = 0;
    else
        draft->computed += draft->spun;
    draft->spun = 0;
    hold_time(draft, RH_ACTION_COMPUTE_SECONDS, &draft->computed);
    hold_time(draft, RH_ACTION_SLEEP, &draft->slept);
    hold_polls(draft, RH_ACTION_FAILED_TESTS, &draft->failed_tests);
    hold_polls(draft, RH_ACTION_FAILED_PROBES, &draft->failed_probes);
}

void rh_draft_add(rh_draft *draft, const rh_action *action) {
    hold_interval(draft, rh_action_is(action, RH_WAS_POLLED) || action->kind == RH_ACTION_WIN_AWAIT);
    if (rh_action_is(action, RH_PERSISTENT))
        rh_persistent_define(&draft->persistent, action);
    hold(draft, action);
}

void rh_draft_enter(rh_draft *draft, uint32_t region) {
    g_array_append_val(draft->regions, region);
    rh_draft_add(draft, &(rh_action){.kind = RH_ACTION_ENTER, .number = region});
}

void rh_draft_leave(rh_draft *draft, uint32_t region) {
    guint depth = draft->regions->len;
    while (depth > 0 && g_array_index(draft->regions, uint32_t, depth - 1) != region)
        depth--;
    while (depth > 0 && draft->regions->len >= depth) {
        guint innermost = draft->regions->len - 1;
        rh_draft_add(draft, &(rh_action){.kind = RH_ACTION_LEAVE,
                                         .number = g_array_index(draft->regions, uint32_t, innermost)});
        g_array_set_size(draft->regions, innermost);
    }
}

void rh_draft_wait(rh_draft *draft, GArray *requests, unsigned flags) {
    rh_lists lists = {.of[RH_REQUESTS] = {(const uint64_t *)(void *)requests->data, requests->len}};
    rh_action wait = {.kind = RH_ACTION_WAIT, .flags = flags};
    if (requests->len == 1)
        wait.request = g_array_index(requests, uint64_t, 0);
    else
        wait.lists = &lists;
    if (requests->len > 0)
        rh_draft_add(draft, &wait);
    g_array_set_size(requests, 0);
}

void rh_draft_epoch(rh_draft *draft, const rh_action *action, const int32_t *peers, size_t count) {
    const rh_definitions *definitions = &rh_store_source(draft->store)->definitions;
    uint32_t comm = rh_window_defined(definitions, action->window)->comm;
    g_autofree uint64_t *ranks = g_new(uint64_t, count);
    for (size_t i = 0; i < count; i++) {
        rh_seat seat;
        ranks[i] = rh_seat_find(definitions, comm, peers[i], &seat) ? (uint64_t)seat.rank : INT32_MAX;
    }
    rh_lists lists = {0};
    lists.of[action->kind == RH_ACTION_WIN_POST ? RH_SOURCES : RH_DESTINATIONS] = (rh_list){ranks, count};
    rh_action listed = *action;
    listed.lists = &lists;
    rh_draft_add(draft, &listed);
}

rh_action *rh_draft_opener(rh_draft *draft, uint64_t request) {
    entry *opener = g_hash_table_lookup(draft->open, &request);
    return opener != NULL ? opener->action : NULL;
}

void rh_draft_matched(rh_draft *draft, uint64_t request, rh_side arrival) {
    rh_action *opener = rh_draft_opener(draft, request);
    if (opener == NULL)
        return;
    rh_action posted = *opener;
    if (opener->kind == RH_ACTION_START && !rh_persistent_start(&draft->persistent, opener, &posted, NULL))
        return;
    unsigned wildcards = (posted.recv.peer == RH_ANY_SOURCE ? RH_WAS_ANY_SOURCE : 0U) |
                         (posted.recv.tag == RH_ANY_TAG ? RH_WAS_ANY_TAG : 0U);
    if (posted.kind != RH_ACTION_RECV || (opener->kind == RH_ACTION_START && wildcards == 0))
        return;
    if (arrival.peer == RH_PROC_NULL && opener->kind != RH_ACTION_START)
        wildcards = 0;
    opener->recv = arrival;
    opener->flags |= wildcards;
}

void rh_draft_cancelled(rh_draft *draft, uint64_t request) {
    rh_action *opener = rh_draft_opener(draft, request);
    if (opener != NULL)
        opener->flags |= RH_WAS_CANCELLED;
}

static void list_open_request(void *member, void *requests) {
    const entry *opener = member;
    if (opener->is_open)
        g_array_append_val((GArray *)requests, opener->action->request);
}

static void free_open_requests(rh_draft *draft) {
    g_autoptr(GArray) requests = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    g_queue_foreach(&draft->overflowed, list_open_request, requests);
    g_queue_foreach(&draft->held, list_open_request, requests);
    for (guint i = 0; i < requests->len; i++)
        hold(draft,
             &(rh_action){.kind = RH_ACTION_REQUEST_FREE, .request = g_array_index(requests, uint64_t, i)});
}

static void store_overflow(rh_draft *draft) {
    g_autoptr(rh_source) overflow = rh_store_source(draft->overflow);
    const GList *amended = draft->overflowed.head;
    rh_action action;
    for (uint64_t number = 0; overflow->next(overflow, 0, &action, &draft->error); number++) {
        if (amended != NULL && ((entry *)amended->data)->number == number) {
            action = *((entry *)amended->data)->action;
            amended = amended->next;
        }
        store_action(draft, &action);
    }
}

bool rh_draft_finish(rh_draft *draft, GError **error) {
    hold_interval(draft, false);
    free_open_requests(draft);
    if (draft->overflow != NULL)
        store_overflow(draft);
    GError *failure = draft->error;
    g_queue_clear_full(&draft->overflowed, free_entry);
    g_hash_table_unref(draft->open);
    g_array_unref(draft->regions);
    rh_persistent_clear(&draft->persistent);
    g_free(draft);
    if (failure != NULL)
        rh_set_error(error, (rh_error_code)failure->code, RH_NOWHERE, "%s", failure->message);
    bool is_whole = failure == NULL;
    g_clear_error(&failure);
    return is_whole;
}
