#include "report/otf2_records.h"

#include "action/form.h"
#include "base/arrays.h"
#include "report/otf2_sizes.h"
#include "trace/otf2/exact.h"

/* After its name comes BEGIN or END, the time of the call at which it lies, and then its fields. */
#define RECORD(name, ...) (void)OTF2_EvtWriter_##name(call->track->events, NULL, __VA_ARGS__)
#define BEGIN rh_otf2_stamp(call->track, call->begin)
#define END rh_otf2_stamp(call->track, call->end)

static const OTF2_RmaSyncLevel FULL_SYNC = OTF2_RMA_SYNC_LEVEL_PROCESS | OTF2_RMA_SYNC_LEVEL_MEMORY;

/* An operation whose end has a record of its own. */
typedef struct {
    GList link;       /* in `requests` or in `accesses` */
    uint64_t id;      /* the archive's, which no other operation of the rank has */
    rh_action action; /* without its lists */
    rh_otf2_collective collective;
    const rh_logged_call *logged;
} operation;

struct rh_otf2_recorder {
    const rh_definitions *named;
    rh_otf2_definitions *definitions;
    GQueue requests;        /* the oldest first */
    GHashTable *by_request; /* a GQueue of those for each of the trace's ids */
    GQueue accesses;        /* to windows, without a request */
    GHashTable *epochs;     /* the group of each window's last post and start */
    uint64_t ids;
    int rank;
    bool is_finalizing;
};

rh_otf2_recorder *rh_otf2_recorder_new(const rh_report *report, rh_otf2_definitions *definitions, int rank) {
    rh_otf2_recorder *recorder = g_new(rh_otf2_recorder, 1);
    *recorder = (rh_otf2_recorder){&report->scenario->source->definitions, definitions,
                                   .by_request =
                                       g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_queue_free),
                                   .epochs = g_hash_table_new(NULL, NULL), .rank = rank};
    return recorder;
}

void rh_otf2_recorder_free(rh_otf2_recorder *recorder) {
    for (GList *link; (link = g_queue_pop_head_link(&recorder->requests)) != NULL ||
                      (link = g_queue_pop_head_link(&recorder->accesses)) != NULL;)
        g_free(link->data);
    g_hash_table_unref(recorder->by_request);
    g_hash_table_unref(recorder->epochs);
    g_free(recorder);
}

static rh_comm_view view_of(const rh_otf2_recorder *recorder, uint32_t comm, int rank) {
    rh_comm_view view;
    bool is_member = rh_comm_view_find(recorder->named, comm, rank, &view);
    g_assert(is_member);
    return view;
}

static GQueue *requests_with(const rh_otf2_recorder *recorder, uint64_t request) {
    return g_hash_table_lookup(recorder->by_request, GSIZE_TO_POINTER(request));
}

static operation *begin_operation(rh_otf2_recorder *recorder, const rh_otf2_timed_call *call) {
    uint64_t request = call->action->request;
    operation *begun = g_new(operation, 1);
    *begun = (operation){{.data = begun}, recorder->ids++, *call->action, .logged = call->logged};
    begun->action.lists = NULL;
    g_queue_push_tail_link(request != RH_BLOCKING ? &recorder->requests : &recorder->accesses, &begun->link);
    if (request == RH_BLOCKING)
        return begun;
    if (requests_with(recorder, request) == NULL)
        g_hash_table_insert(recorder->by_request, GSIZE_TO_POINTER(request), g_queue_new());
    g_queue_push_tail(requests_with(recorder, request), begun);
    return begun;
}

static void write_end(const rh_otf2_recorder *recorder, const rh_otf2_timed_call *call,
                      const operation *ended) {
    const rh_action *action = &ended->action;
    const rh_logged_call *logged = ended->logged;
    const rh_otf2_collective *collective = &ended->collective;
    if (rh_action_is(action, RH_WAS_CANCELLED) ||
        (action->kind == RH_ACTION_RECV && logged->matched_sender < 0))
        RECORD(MpiRequestCancelled, END, ended->id);
    else if (action->kind == RH_ACTION_SEND)
        RECORD(MpiIsendComplete, END, ended->id);
    else if (action->kind == RH_ACTION_RECV)
        RECORD(MpiIrecv, END, (uint32_t)view_of(recorder, action->comm, logged->matched_sender).rank,
               action->comm, (uint32_t)logged->matched_tag, logged->matched_bytes, ended->id);
    else if (rh_action_is_rma(action))
        RECORD(RmaOpCompleteNonBlocking, END, action->window, ended->id);
    else if (rh_kind_is_on_file(action->kind))
        RECORD(IoOperationComplete, END, rh_otf2_file_on(recorder->definitions, action->comm),
               action->send.bytes, ended->id);
    else
        RECORD(NonBlockingCollectiveComplete, END, collective->operation, action->comm, collective->root,
               collective->sent, collective->received, ended->id);
}

static void end_request(rh_otf2_recorder *recorder, const rh_otf2_timed_call *call, operation *ended) {
    GQueue *namesakes = requests_with(recorder, ended->action.request);
    write_end(recorder, call, ended);
    g_queue_remove(namesakes, ended);
    if (namesakes->length == 0)
        g_hash_table_remove(recorder->by_request, GSIZE_TO_POINTER(ended->action.request));
    g_queue_unlink(&recorder->requests, &ended->link);
    g_free(ended);
}

static operation *oldest_with(const rh_otf2_recorder *recorder, uint64_t request) {
    GQueue *namesakes = requests_with(recorder, request);
    return namesakes != NULL ? g_queue_peek_head(namesakes) : NULL;
}

static rh_list named_requests(const rh_action *action) {
    return action->request != RH_BLOCKING ? (rh_list){&action->request, 1}
                                          : rh_action_list(action, RH_REQUESTS);
}

static bool ends_in_wait_all(const rh_otf2_recorder *recorder, const operation *open) {
    return recorder->is_finalizing || !rh_action_is(&open->action, RH_OUTLIVES_WAIT_ALL);
}

static void end_requests(rh_otf2_recorder *recorder, const rh_otf2_timed_call *call) {
    rh_list named = named_requests(call->action);
    for (size_t i = 0; i < named.count; i++) {
        operation *open = oldest_with(recorder, named.values[i]);
        if (open != NULL)
            end_request(recorder, call, open);
    }
    for (GList *link = recorder->requests.head; call->action->kind == RH_ACTION_WAIT_ALL && link != NULL;) {
        operation *open = link->data;
        link = link->next;
        if (ends_in_wait_all(recorder, open))
            end_request(recorder, call, open);
    }
}

bool rh_otf2_ends_request(const rh_otf2_recorder *recorder, const rh_action *action) {
    rh_list named = named_requests(action);
    bool ends = false;
    for (size_t i = 0; i < named.count && !ends; i++)
        ends = requests_with(recorder, named.values[i]) != NULL;
    for (const GList *link = recorder->requests.head;
         action->kind == RH_ACTION_WAIT_ALL && link != NULL && !ends; link = link->next)
        ends = ends_in_wait_all(recorder, link->data);
    return ends;
}

void rh_otf2_requeue_request(rh_otf2_recorder *recorder, uint64_t request) {
    GQueue *namesakes = requests_with(recorder, request);
    if (namesakes != NULL)
        g_queue_push_tail(namesakes, g_queue_pop_head(namesakes));
}

void rh_otf2_begin_finalizing(rh_otf2_recorder *recorder) {
    recorder->is_finalizing = true;
}

static void write_blocking_transfer(const rh_otf2_recorder *recorder, const rh_otf2_timed_call *call) {
    const rh_action *action = call->action;
    const rh_logged_call *logged = call->logged;
    const rh_side *sent = &action->send;
    if (action->kind != RH_ACTION_RECV && sent->peer != RH_PROC_NULL)
        RECORD(MpiSend, BEGIN, (uint32_t)sent->peer, action->comm, (uint32_t)sent->tag, sent->bytes);
    if (logged->matched_sender >= 0)
        RECORD(MpiRecv, END, (uint32_t)view_of(recorder, action->comm, logged->matched_sender).rank,
               action->comm, (uint32_t)logged->matched_tag, logged->matched_bytes);
    else if (action->kind == RH_ACTION_SENDRECV && action->recv.peer != RH_PROC_NULL && logged->end >= 0)
        /* It ended with no match, so the rank copied to itself. */
        RECORD(MpiRecv, END, (uint32_t)sent->peer, action->comm, (uint32_t)sent->tag, sent->bytes);
}

static void begin_transfer(rh_otf2_recorder *recorder, const rh_otf2_timed_call *call) {
    const rh_action *action = call->action;
    uint64_t id = begin_operation(recorder, call)->id;
    if (action->kind == RH_ACTION_SEND)
        RECORD(MpiIsend, BEGIN, (uint32_t)action->send.peer, action->comm, (uint32_t)action->send.tag,
               action->send.bytes, id);
    else
        RECORD(MpiIrecvRequest, BEGIN, id);
}

static void write_collective(rh_otf2_recorder *recorder, const rh_otf2_timed_call *call) {
    const rh_action *action = call->action;
    rh_comm_view view = view_of(recorder, action->comm, recorder->rank);
    rh_otf2_collective collective = rh_otf2_collective_of(action, &view);
    if (action->request != RH_BLOCKING) {
        operation *begun = begin_operation(recorder, call);
        begun->collective = collective;
        RECORD(NonBlockingCollectiveRequest, BEGIN, begun->id);
        return;
    }
    RECORD(MpiCollectiveBegin, BEGIN);
    RECORD(MpiCollectiveEnd, END, collective.operation, action->comm, collective.root, collective.sent,
           collective.received);
}

static void begin_access(rh_otf2_recorder *recorder, const rh_otf2_timed_call *call) {
    const rh_action *action = call->action;
    uint64_t id = begin_operation(recorder, call)->id;
    uint32_t target = (uint32_t)action->send.peer;
    uint64_t bytes = action->send.bytes;
    if (action->kind == RH_ACTION_PUT)
        RECORD(RmaPut, BEGIN, action->window, target, bytes, id);
    else if (action->kind == RH_ACTION_GET)
        RECORD(RmaGet, BEGIN, action->window, target, bytes, id);
    else if (action->kind == RH_ACTION_ACCUMULATE)
        RECORD(RmaAtomic, BEGIN, action->window, target, OTF2_RMA_ATOMIC_TYPE_ACCUMULATE, bytes, 0, id);
    else if (action->kind == RH_ACTION_COMPARE_AND_SWAP)
        RECORD(RmaAtomic, BEGIN, action->window, target, OTF2_RMA_ATOMIC_TYPE_COMPARE_AND_SWAP, 2 * bytes,
               bytes, id);
    else
        RECORD(RmaAtomic, BEGIN, action->window, target, OTF2_RMA_ATOMIC_TYPE_FETCH_AND_ACCUMULATE,
               rh_action_is(action, RH_NO_OP) ? 0 : bytes, bytes, id);
}

/* The call completes the accesses to its window: to its target, if it names one. */
static void end_accesses(rh_otf2_recorder *recorder, const rh_otf2_timed_call *call) {
    const rh_action *action = call->action;
    bool has_target = (rh_action_form_of(action).required & RH_FIELD_TO) != 0;
    for (GList *link = recorder->accesses.head; link != NULL;) {
        operation *open = link->data;
        link = link->next;
        if (open->action.window != action->window ||
            (has_target && open->action.send.peer != action->send.peer))
            continue;
        write_end(recorder, call, open);
        g_queue_unlink(&recorder->accesses, &open->link);
        g_free(open);
    }
}

static void write_window_collective(rh_otf2_recorder *recorder, const rh_otf2_timed_call *call) {
    const rh_action *action = call->action;
    bool creates = rh_kind_creates_window(action->kind);
    RECORD(RmaCollectiveBegin, BEGIN);
    end_accesses(recorder, call);
    if (creates)
        RECORD(RmaWinCreate, END, action->window);
    else if (action->kind == RH_ACTION_WIN_FREE)
        RECORD(RmaWinDestroy, END, action->window);
    RECORD(RmaCollectiveEnd, END,
           creates                              ? OTF2_COLLECTIVE_OP_CREATE_HANDLE
           : action->kind == RH_ACTION_WIN_FREE ? OTF2_COLLECTIVE_OP_DESTROY_HANDLE
                                                : OTF2_COLLECTIVE_OP_BARRIER,
           FULL_SYNC, action->window, OTF2_COLLECTIVE_ROOT_NONE, 0, 0);
}

static OTF2_GroupRef group_of_epoch(const rh_otf2_recorder *recorder, const rh_action *action,
                                    rh_list peers) {
    rh_comm_view view =
        view_of(recorder, rh_window_defined(recorder->named, action->window)->comm, recorder->rank);
    g_autofree int32_t *members = rh_new_zeroed(int32_t, peers.count + 1);
    for (size_t i = 0; i < peers.count; i++)
        members[i] = view.peers[peers.values[i]];
    return rh_otf2_group_with(recorder->definitions, members, peers.count);
}

static void write_group_sync(rh_otf2_recorder *recorder, const rh_otf2_timed_call *call) {
    const rh_action *action = call->action;
    bool exposes = action->kind == RH_ACTION_WIN_POST || action->kind == RH_ACTION_WIN_WAIT;
    bool opens = action->kind == RH_ACTION_WIN_POST || action->kind == RH_ACTION_WIN_START;
    void *epoch = GSIZE_TO_POINTER(2 * (size_t)action->window + exposes);
    if (opens)
        g_hash_table_insert(
            recorder->epochs, epoch,
            GUINT_TO_POINTER(group_of_epoch(recorder, action,
                                            rh_action_list(action, exposes ? RH_SOURCES : RH_DESTINATIONS))));
    else if (!exposes)
        end_accesses(recorder, call);
    RECORD(RmaGroupSync, END, opens ? OTF2_RMA_SYNC_LEVEL_NONE : FULL_SYNC, action->window,
           GPOINTER_TO_UINT(g_hash_table_lookup(recorder->epochs, epoch)));
}

static void write_lock(rh_otf2_recorder *recorder, const rh_otf2_timed_call *call) {
    const rh_action *action = call->action;
    bool is_of_all = action->kind == RH_ACTION_WIN_LOCK_ALL || action->kind == RH_ACTION_WIN_UNLOCK_ALL;
    uint32_t target = is_of_all ? OTF2_UNDEFINED_UINT32 : (uint32_t)action->send.peer;
    if (rh_kind_locks(action->kind)) {
        RECORD(RmaRequestLock, BEGIN, action->window, target, 0,
               rh_action_is(action, RH_EXCLUSIVE) ? OTF2_LOCK_EXCLUSIVE : OTF2_LOCK_SHARED);
        return;
    }
    end_accesses(recorder, call);
    RECORD(RmaReleaseLock, END, action->window, target, 0);
}

static void write_window_call(rh_otf2_recorder *recorder, const rh_otf2_timed_call *call) {
    rh_action_kind kind = call->action->kind;
    if (rh_kind_is_rma(kind))
        begin_access(recorder, call);
    else if (rh_kind_creates_window(kind) || kind == RH_ACTION_WIN_FREE || kind == RH_ACTION_WIN_FENCE)
        write_window_collective(recorder, call);
    else if (rh_kind_is_active_sync(kind))
        write_group_sync(recorder, call);
    else if (rh_kind_locks(kind) || kind == RH_ACTION_WIN_UNLOCK || kind == RH_ACTION_WIN_UNLOCK_ALL)
        write_lock(recorder, call);
    else if (rh_kind_flushes(kind))
        end_accesses(recorder, call);
    else if (kind == RH_ACTION_WIN_AWAIT)
        RECORD(RmaWaitChange, END, call->action->window);
}

static void write_file_access(rh_otf2_recorder *recorder, const rh_otf2_timed_call *call) {
    const rh_action *action = call->action;
    OTF2_IoHandleRef file = rh_otf2_file_on(recorder->definitions, action->comm);
    bool blocks = action->request == RH_BLOCKING;
    bool writes = action->kind == RH_ACTION_FILE_WRITE || action->kind == RH_ACTION_FILE_WRITE_ALL;
    bool is_collective = action->kind == RH_ACTION_FILE_READ_ALL || action->kind == RH_ACTION_FILE_WRITE_ALL;
    uint64_t id = blocks ? recorder->ids++ : begin_operation(recorder, call)->id;
    OTF2_AttributeList *offset = OTF2_AttributeList_New();
    if (action->number != RH_NEXT_OFFSET)
        OTF2_AttributeList_AddUint64(offset, RH_OTF2_OFFSET, action->number);
    OTF2_EvtWriter_IoOperationBegin(call->track->events, offset, BEGIN, file,
                                    writes ? OTF2_IO_OPERATION_MODE_WRITE : OTF2_IO_OPERATION_MODE_READ,
                                    (blocks ? 0U : OTF2_IO_OPERATION_FLAG_NON_BLOCKING) |
                                        (is_collective ? OTF2_IO_OPERATION_FLAG_COLLECTIVE : 0U),
                                    action->send.bytes, id);
    OTF2_AttributeList_Delete(offset);
    if (blocks)
        RECORD(IoOperationComplete, END, file, action->send.bytes, id);
    else
        RECORD(IoOperationIssued, END, file, id);
}

void rh_otf2_write_records(rh_otf2_recorder *recorder, const rh_otf2_timed_call *call) {
    const rh_action *action = call->action;
    switch (action->kind) {
    case RH_ACTION_SEND:
    case RH_ACTION_RECV:
    case RH_ACTION_SENDRECV:
        if (action->request == RH_BLOCKING)
            write_blocking_transfer(recorder, call);
        else
            begin_transfer(recorder, call);
        break;
    case RH_ACTION_COLLECTIVE:
    case RH_ACTION_COMM_CREATE:
    case RH_ACTION_COMM_FREE:
        write_collective(recorder, call);
        break;
    case RH_ACTION_WAIT:
    case RH_ACTION_WAIT_ALL:
    case RH_ACTION_SMPI_TEST:
    case RH_ACTION_REQUEST_FREE:
        /* A call that the end of the run cut short has completed nothing. */
        if (call->logged->end >= 0 || recorder->is_finalizing)
            end_requests(recorder, call);
        break;
    case RH_ACTION_FILE_OPEN:
        RECORD(IoCreateHandle, END, rh_otf2_file_on(recorder->definitions, action->comm),
               OTF2_IO_ACCESS_MODE_READ_WRITE, OTF2_IO_CREATION_FLAG_NONE, OTF2_IO_STATUS_FLAG_NONE);
        break;
    case RH_ACTION_FILE_CLOSE:
        RECORD(IoDestroyHandle, END, rh_otf2_file_on(recorder->definitions, action->comm));
        break;
    default:
        if (rh_action_is_on_window(action))
            write_window_call(recorder, call);
        else if (rh_accesses_file(action->kind))
            write_file_access(recorder, call);
    }
}
