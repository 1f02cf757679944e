/* Finds an action's window, and leads each window from its creation to win_free. */
#include "sim/windows/windows.h"

#include "base/hash.h"
#include "base/limits.h"
#include "sim/windows/access.h"
#include "sim/windows/active.h"
#include "sim/windows/message.h"
#include "sim/windows/passive.h"

struct rh_windows {
    rh_window_set set;
    rh_communicators *communicators;
    GHashTable *open; /* by key: those that some member has yet to free */
    uint64_t created;
};

rh_windows *rh_windows_new(const rh_job_context *job, rh_transport *transport,
                           rh_communicators *communicators, rh_collectives *collectives) {
    rh_windows *windows = g_new(rh_windows, 1);
    *windows = (rh_windows){
        .set = {job, transport, collectives, .messages.item_size = sizeof(rh_window_message),
                .all = g_hash_table_new_full(NULL, NULL, rh_window_destroy, NULL)},
        .communicators = communicators,
        .open = g_hash_table_new(rh_hash_int64, g_int64_equal),
    };
    return windows;
}

void rh_windows_free(rh_windows *windows) {
    g_hash_table_unref(windows->open);
    g_hash_table_unref(windows->set.all);
    rh_pool_clear(&windows->set.messages);
    g_free(windows);
}

static rh_window *open_window(rh_windows *windows, const rh_action *action, uint64_t key,
                              const rh_comm_view *view) {
    rh_communicator *comm = rh_communicator_new_for_window(windows->communicators, action->window);
    rh_window *window = rh_window_new(&windows->set, action, comm, view);
    window->key = key;
    window->serial = windows->created++;
    g_hash_table_add(windows->open, window);
    int hosts = rh_communicator_facts_of(comm)->layout->hosts;
    if (action->kind == RH_ACTION_WIN_ALLOCATE_SHARED && hosts > 1)
        rh_note_recurring(
            window->job->scenario->notes, action->place,
            "the ranks of shared window %s are on %d hosts here, which could not share memory. The "
            "trace has none of their loads and stores, so those cost no messages",
            window->name, hosts);
    return window;
}

static void resize_memory(rh_window_member *own, const rh_stream *stream, uint64_t bytes) {
    rh_data *data = own->window->job->data;
    data->release(data, own->memory);
    own->bytes = bytes;
    own->memory = bytes > 0 ? data->expose(data, bytes, rh_stream_action(stream)->place) : NULL;
}

static void create(rh_window_member *own, rh_stream *stream) {
    const rh_action *action = rh_stream_action(stream);
    if (own->life != RH_NOT_CREATED) {
        rh_window_misuse(own->window->job, stream, "creates it a second time");
        return;
    }
    own->life = RH_CREATED;
    resize_memory(own, stream, action->recv.bytes);
    rh_window_start_collective(own, stream, rh_kind_name(action->kind), RH_ALLREDUCE);
}

static void attach_or_detach(rh_window_member *own, rh_stream *stream) {
    const rh_action *action = rh_stream_action(stream);
    if (own->window->created_by != RH_ACTION_WIN_CREATE_DYNAMIC)
        rh_window_misuse(own->window->job, stream,
                         "attaches or detaches memory, but the window is not dynamic");
    else if (action->kind == RH_ACTION_WIN_ATTACH)
        resize_memory(own, stream, MIN(own->bytes + action->recv.bytes, RH_MAX_BUFFER_BYTES));
    else
        resize_memory(own, stream, own->bytes - MIN(own->bytes, action->recv.bytes));
}

static void leave_window(rh_window_member *own, rh_stream *stream) {
    resize_memory(own, stream, 0);
    rh_window_release(own->window);
}

static void free_window(rh_window_member *own, rh_stream *stream) {
    rh_window *window = own->window;
    if (own->locks > 0 || own->has_locked_all || own->has_started || own->has_posted) {
        rh_window_misuse(window->job, stream, "calls win_free within an epoch that %s has to end",
                         own->has_started  ? "win_complete"
                         : own->has_posted ? "win_wait"
                                           : "an unlock");
        return;
    }
    if (rh_window_await_accesses(own, stream, own->accesses.remote, free_window))
        return;
    own->life = RH_FREED;
    if (++window->frees == window->size)
        g_hash_table_remove(RH_CONTAINER_OF(window->set, rh_windows, set)->open, window);
    rh_window_start_collective(own, stream, "win_free", RH_BARRIER);
    rh_window_then(own, stream, leave_window);
}

/* Others may be spinning on what a running program has stored in a shared window. */
static void synchronize(rh_window_member *own, rh_stream *stream) {
    const rh_window *window = own->window;
    window->job->data->announce(window->job->data, window->world_ranks, window->size,
                                rh_stream_rank_number(stream));
}

static const struct {
    rh_window_step *start;
    rh_wait_cause cause;
} HANDLERS[RH_ACTION_KIND_COUNT] = {
    [RH_ACTION_WIN_CREATE] = {create, RH_WAIT_COLLECTIVES},
    [RH_ACTION_WIN_ALLOCATE] = {create, RH_WAIT_COLLECTIVES},
    [RH_ACTION_WIN_ALLOCATE_SHARED] = {create, RH_WAIT_COLLECTIVES},
    [RH_ACTION_WIN_CREATE_DYNAMIC] = {create, RH_WAIT_COLLECTIVES},
    [RH_ACTION_WIN_ATTACH] = {attach_or_detach, RH_WAIT_COLLECTIVES},
    [RH_ACTION_WIN_DETACH] = {attach_or_detach, RH_WAIT_COLLECTIVES},
    [RH_ACTION_WIN_FREE] = {free_window, RH_WAIT_COLLECTIVES},
    [RH_ACTION_PUT] = {rh_win_access, RH_WAIT_TRANSFERS},
    [RH_ACTION_GET] = {rh_win_access, RH_WAIT_TRANSFERS},
    [RH_ACTION_ACCUMULATE] = {rh_win_access, RH_WAIT_TRANSFERS},
    [RH_ACTION_GET_ACCUMULATE] = {rh_win_access, RH_WAIT_TRANSFERS},
    [RH_ACTION_FETCH_AND_OP] = {rh_win_access, RH_WAIT_TRANSFERS},
    [RH_ACTION_COMPARE_AND_SWAP] = {rh_win_access, RH_WAIT_TRANSFERS},
    [RH_ACTION_WIN_FENCE] = {rh_win_fence, RH_WAIT_FENCES},
    [RH_ACTION_WIN_POST] = {rh_win_post, RH_WAIT_POST_AND_WAIT},
    [RH_ACTION_WIN_START] = {rh_win_start, RH_WAIT_POST_AND_WAIT},
    [RH_ACTION_WIN_COMPLETE] = {rh_win_complete, RH_WAIT_POST_AND_WAIT},
    [RH_ACTION_WIN_WAIT] = {rh_win_wait, RH_WAIT_POST_AND_WAIT},
    [RH_ACTION_WIN_LOCK] = {rh_win_lock, RH_WAIT_LOCKS},
    [RH_ACTION_WIN_UNLOCK] = {rh_win_unlock, RH_WAIT_TRANSFERS},
    [RH_ACTION_WIN_LOCK_ALL] = {rh_win_lock_all, RH_WAIT_LOCKS},
    [RH_ACTION_WIN_UNLOCK_ALL] = {rh_win_unlock_all, RH_WAIT_TRANSFERS},
    [RH_ACTION_WIN_FLUSH] = {rh_win_flush, RH_WAIT_TRANSFERS},
    [RH_ACTION_WIN_FLUSH_ALL] = {rh_win_flush, RH_WAIT_TRANSFERS},
    [RH_ACTION_WIN_FLUSH_LOCAL] = {rh_win_flush, RH_WAIT_TRANSFERS},
    [RH_ACTION_WIN_FLUSH_LOCAL_ALL] = {rh_win_flush, RH_WAIT_TRANSFERS},
    [RH_ACTION_WIN_SYNC] = {synchronize, RH_WAIT_TRANSFERS},
    [RH_ACTION_WIN_AWAIT] = {rh_win_await, RH_WAIT_LATE_SENDER},
};

/* A window on RH_COMM_SELF is another one for each rank. */
static uint64_t locate(const rh_windows *windows, const rh_rank *rank, const rh_action *action,
                       rh_comm_view *view) {
    uint32_t comm = rh_window_defined(windows->set.job->definitions, action->window)->comm;
    *view = rh_rank_view(rank, comm);
    return rh_window_key(action->window, comm == RH_COMM_SELF ? rh_rank_number(rank) : 0);
}

void rh_windows_perform(rh_windows *windows, rh_stream *stream) {
    const rh_action *action = rh_stream_action(stream);
    rh_comm_view view;
    uint64_t key = locate(windows, rh_stream_rank(stream), action, &view);
    rh_window *window = g_hash_table_lookup(windows->open, &key);
    bool creates = rh_kind_creates_window(action->kind);
    if (window == NULL && creates)
        window = open_window(windows, action, key, &view);
    if (window == NULL || (!creates && window->members[view.rank].life != RH_CREATED)) {
        rh_window_misuse(windows->set.job, stream,
                         "makes this call before it has created the window, or after win_free");
        return;
    }
    rh_stream_set_activity(stream, RH_IN_ONE_SIDED, HANDLERS[action->kind].cause);
    HANDLERS[action->kind].start(&window->members[view.rank], stream);
}

bool rh_windows_exposure_is_over(const rh_windows *windows, const rh_rank *rank, const rh_action *wait) {
    rh_comm_view view;
    uint64_t key = locate(windows, rank, wait, &view);
    const rh_window *window = g_hash_table_lookup(windows->open, &key);
    return window->members[view.rank].completions_missing <= 0;
}

char *rh_windows_describe_missed_call(const rh_windows *windows) {
    char *text = NULL;
    uint64_t oldest = UINT64_MAX;
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, windows->set.all);
    for (void *entry; g_hash_table_iter_next(&iterator, &entry, NULL);) {
        const rh_window *window = entry;
        char *missed = window->serial < oldest ? rh_communicator_describe_missed_call(window->comm) : NULL;
        if (missed != NULL) {
            g_free(text);
            text = missed;
            oldest = window->serial;
        }
    }
    return text;
}
