#include "action/history.h"

#include "action/check.h"
#include "base/hash.h"

#include <inttypes.h>

enum {
    LOW_REQUESTS = 64
};

static void *as_key(uint64_t request) {
    return GSIZE_TO_POINTER(request); /* NOLINT(performance-no-int-to-ptr) */
}

static void close_all(rh_history *history) {
    history->low_requests = 0;
    g_clear_pointer(&history->high_requests, g_hash_table_unref);
}

void rh_history_clear(rh_history *history) {
    close_all(history);
    rh_persistent_clear(&history->persistent);
}

static void clear_element(void *history) {
    rh_history_clear(history);
}

GArray *rh_histories_new(int count) {
    GArray *histories = g_array_sized_new(FALSE, TRUE, sizeof(rh_history), (guint)count);
    g_array_set_clear_func(histories, clear_element);
    return g_array_set_size(histories, (guint)count);
}

/* False if it was open already. */
static bool open_request(rh_history *history, uint64_t request) {
    if (request < LOW_REQUESTS) {
        uint64_t before = history->low_requests;
        history->low_requests |= UINT64_C(1) << request;
        return history->low_requests != before;
    }
    if (history->high_requests == NULL)
        history->high_requests = g_hash_table_new(NULL, NULL);
    return g_hash_table_add(history->high_requests, as_key(request));
}

static void close_request(rh_history *history, uint64_t request) {
    if (request < LOW_REQUESTS)
        history->low_requests &= ~(UINT64_C(1) << request);
    else if (history->high_requests != NULL)
        g_hash_table_remove(history->high_requests, as_key(request));
}

static void note_oddity(rh_notes *notes, rh_oddity oddity, const rh_oddity_cases *first) {
    if (oddity == RH_REUSED_REQUEST)
        rh_note_recurring(notes, first->place,
                          "rank %d reuses request %" PRIu64
                          " while it is still open; a wait for that number ends only the oldest",
                          first->rank, first->number);
    else if (oddity == RH_SPLIT_ELEMENT)
        rh_note_recurring(notes, first->place,
                          "an element of %u bytes does not divide the %" PRIu64
                          " bytes to reduce; all of them are moved, and a piece may end inside an element",
                          first->element_bytes, first->number);
    else
        rh_note_recurring(
            notes, first->place,
            "rank %d names rank %" PRIu64
            " twice in one group, which MPI does not allow; that rank must then name it twice too",
            first->rank, first->number);
}

void rh_history_send_notes(rh_source *source, rh_notes *notes) {
    source->notes = notes;
    for (rh_oddity oddity = 0; notes != NULL && oddity < RH_ODDITY_COUNT; oddity++) {
        for (rh_oddity_cases *cases = &source->oddities[oddity]; cases->count > 0; cases->count--)
            note_oddity(notes, oddity, cases);
    }
}

static void count_oddity(rh_source *source, rh_oddity oddity, const rh_action *action, int rank,
                         uint64_t number) {
    if (source->oddities[oddity].count++ == 0)
        source->oddities[oddity] = (rh_oddity_cases){action->place, rank, number, action->element_bytes, 1};
    rh_history_send_notes(source, source->notes);
}

static void note_split_element(rh_source *source, const rh_action *action, int rank) {
    rh_list sizes = rh_action_recv_sizes(action);
    size_t whole = 0;
    while (whole < sizes.count && sizes.values[whole] % action->element_bytes == 0)
        whole++;
    if (whole < sizes.count)
        count_oddity(source, RH_SPLIT_ELEMENT, action, rank, sizes.values[whole]);
}

static void note_repeated_peer(rh_source *source, const rh_action *action, int rank) {
    rh_list peers = rh_action_list(action, action->kind == RH_ACTION_WIN_POST ? RH_SOURCES : RH_DESTINATIONS);
    size_t ascending = 1;
    while (ascending < peers.count && peers.values[ascending - 1] < peers.values[ascending])
        ascending++;
    if (ascending >= peers.count)
        return;
    g_autoptr(GHashTable) listed = g_hash_table_new(rh_hash_int64, g_int64_equal);
    size_t distinct = 0;
    while (distinct < peers.count && g_hash_table_add(listed, (void *)&peers.values[distinct]))
        distinct++;
    if (distinct < peers.count)
        count_oddity(source, RH_REPEATED_PEER, action, rank, peers.values[distinct]);
}

static bool check_start(const rh_history *history, const rh_action *start, int rank, const rh_source *source,
                        GError **error) {
    rh_action started;
    return !rh_action_is(start, RH_WILDCARDS | RH_WAS_CANCELLED) ||
           !rh_persistent_has(&history->persistent, start->request) ||
           (rh_persistent_start(&history->persistent, start, &started, error) &&
            rh_action_check(&started, rank, &source->definitions, error));
}

bool rh_history_check(rh_history *history, const rh_action *action, int rank, rh_source *source,
                      GError **error) {
    rh_action_kind kind = action->kind;
    if (action->element_bytes > 1 && kind == RH_ACTION_COLLECTIVE)
        note_split_element(source, action, rank);
    if (kind == RH_ACTION_WIN_POST || kind == RH_ACTION_WIN_START) {
        note_repeated_peer(source, action, rank);
    } else if (kind == RH_ACTION_AFTER) {
        /* The other stream may have ended or freed any request. */
        rh_history_clear(history);
    } else if (kind == RH_ACTION_WAIT_ALL) {
        close_all(history);
    } else if (kind == RH_ACTION_WAIT || kind == RH_ACTION_SMPI_TEST || kind == RH_ACTION_REQUEST_FREE) {
        rh_list listed = rh_action_list(action, RH_REQUESTS);
        close_request(history, action->request);
        for (size_t i = 0; i < listed.count; i++)
            close_request(history, listed.values[i]);
        if (kind == RH_ACTION_REQUEST_FREE)
            rh_persistent_forget(&history->persistent, action->request);
    } else if (action->request != RH_BLOCKING && kind != RH_ACTION_CANCEL) {
        /* A trace that comes from TI shares one number among requests by design. */
        if (!open_request(history, action->request) && !source->origin.lacks_communicators)
            count_oddity(source, RH_REUSED_REQUEST, action, rank, action->request);
        if (rh_action_is(action, RH_PERSISTENT)) {
            close_request(history, action->request);
            rh_persistent_define(&history->persistent, action);
        }
    }
    return kind != RH_ACTION_START || check_start(history, action, rank, source, error);
}
