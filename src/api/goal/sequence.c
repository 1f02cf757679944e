/* Each action waits for the one before it: for its start if that does not block, and otherwise for its end.
 */
#include "api/goal/ranks.h"
#include "base/hash.h"

#include "action/persistent.h"
#include "base/arrays.h"
#include "trace/native/verbs.h"

#include <inttypes.h>

static const rh_goal_units OWN_CPU = {0, 0};

/* A non-blocking collective goes on while its rank computes. */
static const rh_goal_units BESIDE = {1, 0};

typedef struct {
    uint64_t id;
    GArray *end; /* a front */
    bool is_listed;
} request;

typedef struct {
    rh_goal_writing *writing;
    GArray *front;
    GQueue requests;   /* oldest first */
    GHashTable *by_id; /* of GQueue, with links of that one */
    uint32_t *calls;   /* by communicator: its collectives so far */
    rh_persistent persistent;
} sequence;

static void free_request(void *freed) {
    g_array_unref(((request *)freed)->end);
    g_free(freed);
}

/* Returns the front that a wait for it will add. */
static GArray *open_request(sequence *own, const rh_action *action) {
    request opened = {action->request, rh_goal_front_new(), !rh_action_is(action, RH_OUTLIVES_WAIT_ALL)};
    g_queue_push_tail(&own->requests, g_memdup2(&opened, sizeof opened));
    if (!g_hash_table_contains(own->by_id, &opened.id))
        g_hash_table_insert(own->by_id, g_memdup2(&opened.id, sizeof opened.id), g_queue_new());
    g_queue_push_tail(g_hash_table_lookup(own->by_id, &opened.id), own->requests.tail);
    return opened.end;
}

static void close_request(sequence *own, GList *link, bool waits) {
    request *closed = link->data;
    GQueue *alike = g_hash_table_lookup(own->by_id, &closed->id);
    g_queue_remove(alike, link);
    if (alike->length == 0)
        g_hash_table_remove(own->by_id, &closed->id);
    if (waits)
        g_array_append_vals(own->front, closed->end->data, closed->end->len);
    free_request(closed);
    g_queue_delete_link(&own->requests, link);
}

static bool close_named(sequence *own, const rh_action *action, uint64_t id) {
    GQueue *alike = g_hash_table_lookup(own->by_id, &id);
    if (alike != NULL)
        close_request(own, alike->head->data, action->kind == RH_ACTION_WAIT);
    return alike != NULL || rh_action_is(action, RH_MAY_BE_COMPLETE) ||
           rh_persistent_has(&own->persistent, id) ||
           rh_program_failed(own->writing->error, action->place, "rank %d's request %" PRIu64 " is not open",
                             own->writing->schedule->rank, id);
}

static bool close_all_named(sequence *own, const rh_action *action) {
    rh_list listed = rh_action_list(action, RH_REQUESTS);
    bool is_closed = action->request == RH_BLOCKING || close_named(own, action, action->request);
    for (size_t i = 0; i < listed.count && is_closed; i++)
        is_closed = close_named(own, action, listed.values[i]);
    return is_closed;
}

static void wait_for_all(sequence *own) {
    for (GList *link = own->requests.head, *next; link != NULL; link = next) {
        next = link->next;
        if (((const request *)link->data)->is_listed)
            close_request(own, link, true);
    }
}

/* Returns its label, or 0 if it moves nothing. What follows waits for its start, unless it `blocks`. */
static uint32_t write_side(sequence *own, const rh_action *action, bool is_send, bool blocks) {
    if ((is_send ? action->send : action->recv).peer == RH_PROC_NULL ||
        rh_action_is(action, RH_WAS_CANCELLED))
        return 0;
    uint32_t label = rh_goal_side(own->writing->schedule, action, is_send, OWN_CPU, own->front);
    rh_goal_front_add(own->front, label, !blocks);
    return label;
}

static void write_transfer(sequence *own, const rh_action *action) {
    bool blocks = action->request == RH_BLOCKING;
    uint32_t label = write_side(own, action, action->kind == RH_ACTION_SEND, blocks);
    GArray *end = blocks ? NULL : open_request(own, action);
    if (end != NULL && label > 0)
        rh_goal_front_add(end, label, false);
    rh_goal_count_mode(own->writing, action);
}

static void write_exchange(sequence *own, const rh_action *action) {
    rh_comm_view view;
    rh_comm_view_find(own->writing->schedule->definitions, action->comm, own->writing->schedule->rank, &view);
    /* A replay takes no time for a copy to oneself. */
    if (!view.is_inter && action->send.peer == view.rank && action->recv.peer == view.rank &&
        action->send.tag == action->recv.tag)
        return;
    uint32_t send = write_side(own, action, true, false);
    write_side(own, action, false, true);
    if (send > 0)
        rh_goal_front_add(own->front, send, false);
}

/* `number` is the same on all members. */
static void write_collective(sequence *own, const rh_action *action, uint32_t number) {
    GArray *front = own->front;
    if (action->request != RH_BLOCKING) {
        uint32_t launch = rh_goal_calc(own->writing->schedule, 0, OWN_CPU, own->front);
        rh_goal_front_add(own->front, launch, false);
        front = open_request(own, action);
        rh_goal_front_add(front, launch, false);
    }
    rh_goal_units units = action->request != RH_BLOCKING ? BESIDE : OWN_CPU;
    rh_goal_expand(own->writing->expander, action, number, units, units.cpu, front);
    /* The call is over only when its CPU is free, and a send may end before that. */
    if (action->request != RH_BLOCKING)
        rh_goal_front_add(front, rh_goal_calc(own->writing->schedule, 0, BESIDE, front), false);
    own->writing->lost.backgrounds += action->request != RH_BLOCKING;
    own->writing->collectives |= RH_FOR(action->collective);
}

static bool write_action(sequence *own, rh_action *action) {
    rh_goal_writing *writing = own->writing;
    bool is_start = action->kind == RH_ACTION_START;
    if (rh_action_is(action, RH_PERSISTENT)) {
        /* Persistent collectives match by the order of their definitions. */
        if (action->kind == RH_ACTION_COLLECTIVE)
            action->number = own->calls[action->comm]++;
        rh_persistent_define(&own->persistent, action);
        return true;
    }
    if (is_start && !rh_persistent_start(&own->persistent, action, action, writing->error))
        return false;
    switch (action->kind) {
    case RH_ACTION_COMPUTE:
    case RH_ACTION_COMPUTE_SECONDS:
    case RH_ACTION_SLEEP:
        rh_goal_front_add(
            own->front,
            rh_goal_calc(writing->schedule, rh_goal_seconds(writing, action), OWN_CPU, own->front), false);
        return true;
    case RH_ACTION_SEND:
    case RH_ACTION_RECV:
        write_transfer(own, action);
        return true;
    case RH_ACTION_SENDRECV:
        write_exchange(own, action);
        return true;
    case RH_ACTION_COMM_CREATE:
        action->collective = RH_ALLREDUCE;
        action->recv.bytes = action->element_bytes = 8;
        write_collective(own, action, own->calls[action->comm]++);
        return true;
    case RH_ACTION_COLLECTIVE:
        write_collective(own, action, is_start ? (uint32_t)action->number : own->calls[action->comm]++);
        return true;
    case RH_ACTION_WAIT:
    case RH_ACTION_REQUEST_FREE:
        return close_all_named(own, action);
    case RH_ACTION_WAIT_ALL:
        wait_for_all(own);
        return true;
    case RH_ACTION_PROBE:
    case RH_ACTION_SMPI_PROBE:
    case RH_ACTION_FAILED_TESTS:
    case RH_ACTION_FAILED_PROBES:
        writing->lost.polls++;
        return true;
    default:
        return action->kind == RH_ACTION_COMM_FREE || rh_kind_is_region(action->kind) ||
               rh_refuse(writing->error, action->place,
                         "GOAL has only sends, receives and computation, so it cannot hold this %s",
                         rh_text_verb_of(action)->name);
    }
}

bool rh_goal_write_sequence(rh_goal_writing *writing) {
    g_autoptr(GArray) front = rh_goal_front_new();
    g_autoptr(GHashTable) by_id =
        g_hash_table_new_full(rh_hash_int64, g_int64_equal, g_free, (GDestroyNotify)g_queue_free);
    g_autofree uint32_t *calls = rh_new_zeroed(uint32_t, writing->source->definitions.comms->len);
    sequence own = {writing, front, G_QUEUE_INIT, by_id, calls, {0}};
    for (rh_action action;
         rh_source_next(writing->source, writing->schedule->rank, 0, &action, writing->error) &&
         write_action(&own, &action);)
        continue;
    g_queue_clear_full(&own.requests, free_request);
    rh_persistent_clear(&own.persistent);
    return *writing->error == NULL;
}
