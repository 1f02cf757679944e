/* Point-to-point calls, and their requests. */
#include "base/hash.h"
#include "measure/wildcards.h"
#include "trace/dumpi/rank.h"

enum {
    NULL_REQUEST = 1
};

typedef struct {
    uint64_t id;
    rh_side posted;
    int receiver; /* a world rank, or RH_PROC_NULL where no message is sent or received */
    bool is_receive, is_persistent, is_active, may_be_cancelled;
} request;

static void free_queue(void *queue) {
    g_queue_free_full(queue, g_free);
}

GHashTable *rh_dumpi_requests_new(void) {
    return g_hash_table_new_full(rh_hash_int64, g_int64_equal, g_free, free_queue);
}

static GQueue *requests_named(rh_dumpi_rank *rank, int64_t handle) {
    GQueue *queue = g_hash_table_lookup(rank->requests, &handle);
    if (queue == NULL) {
        queue = g_queue_new();
        g_hash_table_insert(rank->requests, g_memdup2(&handle, sizeof handle), queue);
    }
    return queue;
}

static bool has_wildcard(rh_side side) {
    return rh_wildcard_flags(side) != 0;
}

/* Adds a message, or takes one back with a `change` of -1. */
static void count_message(rh_dumpi_rank *rank, bool is_receive, int receiver, int change) {
    if (receiver == RH_PROC_NULL)
        return;
    rh_dumpi_balance *balance = &rank->balances[receiver];
    *(is_receive ? &balance->received : &balance->sent) += change;
    if (!is_receive && receiver == rank->handles.rank)
        balance->sent_by_itself += change;
}

/* A destination outside the communicator is left for the builder to refuse. */
static int receiver_of(const rh_dumpi_rank *rank, const rh_action *action, bool is_receive) {
    rh_comm_view view;
    if (is_receive)
        return action->recv.peer == RH_PROC_NULL ? RH_PROC_NULL : rank->handles.rank;
    return rh_comm_view_find(rank->handles.definitions, action->comm, rank->handles.rank, &view) &&
                   action->send.peer >= 0 && action->send.peer < view.peer_count
               ? view.peers[action->send.peer]
               : RH_PROC_NULL;
}

/* What a wildcard receive or probe matched. False if that is unknown. `status` is NULL if the program ignored
 * it. */
static bool find_arrival(rh_dumpi_rank *rank, rh_side posted, const rh_dumpi_status *status, bool is_probe,
                         rh_side *arrival) {
    rh_dumpi_balance *balance = &rank->balances[rank->handles.rank];
    rh_dumpi_ambiguity ambiguity = status == NULL ? RH_DUMPI_NO_STATUS : RH_DUMPI_ZERO_STATUS;
    bool is_ambiguous = posted.peer == RH_ANY_SOURCE &&
                        (status == NULL || (status->bytes == 0 && status->source == 0 && status->tag == 0));
    bool is_null = status != NULL && (status->source < 0 || (is_ambiguous && posted.tag > 0));
    if (is_null || (is_ambiguous && balance->are_null[ambiguity])) {
        *arrival = (rh_side){.peer = RH_PROC_NULL};
        return true;
    }
    balance->ambiguous[ambiguity] += is_ambiguous && !is_probe;
    rank->doubts->open_wildcards += status == NULL;
    if (status != NULL)
        *arrival = (rh_side){status->source, status->tag, posted.bytes};
    return status != NULL;
}

static void describe_receive(rh_dumpi_rank *rank, const rh_dumpi_record *record, rh_action *action) {
    bool replaces = !record->recvcount.is_given && action->kind == RH_ACTION_SENDRECV;
    rh_side posted = {
        (int32_t)MAX(record->source.value, RH_PROC_NULL), (int32_t)MAX(record->recvtag.value, RH_ANY_TAG),
        replaces ? action->send.bytes
                 : rh_dumpi_bytes(&rank->types, record->recvcount.value, record->recvtype.value)};
    action->recv = posted;
    rh_dumpi_status status;
    if (!has_wildcard(posted) || record->request.is_given)
        return;
    rh_side arrival;
    if (find_arrival(rank, posted, rh_dumpi_status_at(record, 0, &status) ? &status : NULL,
                     action->kind == RH_ACTION_PROBE, &arrival))
        rh_hold_match(action, arrival);
}

void rh_dumpi_open_request(rh_dumpi_rank *rank, const rh_dumpi_record *record, rh_action *action) {
    rh_dumpi_family family = record->function->family;
    bool is_persistent = family == RH_DUMPI_SEND_INIT || family == RH_DUMPI_RECV_INIT;
    bool is_receive = action->kind == RH_ACTION_RECV;
    request opened = {.id = ++rank->last_request,
                      .posted = action->recv,
                      .receiver = rh_kind_is_on_file(action->kind) ? RH_PROC_NULL
                                                                   : receiver_of(rank, action, is_receive),
                      .is_receive = is_receive,
                      .is_persistent = is_persistent,
                      .is_active = !is_persistent};
    g_queue_push_tail(requests_named(rank, record->request.value), g_memdup2(&opened, sizeof opened));
    action->request = opened.id;
    action->flags |= is_persistent ? RH_PERSISTENT : 0U;
}

bool rh_dumpi_message(rh_dumpi_rank *rank, const rh_dumpi_record *record) {
    if (record->flag.is_given && record->flag.value == 0) {
        rh_trace_builder_failed_polls(rank->builder, RH_ACTION_FAILED_PROBES, 1, 0);
        return true;
    }
    rh_action action = {.kind = RH_ACTION_RECV,
                        .comm = rh_dumpi_find(rank->handles.comms, record->comm.value)};
    if (action.comm == RH_DUMPI_UNKNOWN)
        return false;
    if (record->function->family == RH_DUMPI_PROBE) {
        action.kind = RH_ACTION_PROBE;
        action.flags = record->function->variant;
    } else if (record->dest.is_given) {
        action.kind = record->source.is_given ? RH_ACTION_SENDRECV : RH_ACTION_SEND;
        action.mode = record->function->variant;
        action.send =
            (rh_side){record->dest.value < 0 ? RH_PROC_NULL : (int32_t)record->dest.value,
                      (int32_t)record->sendtag.value,
                      rh_dumpi_bytes(&rank->types, record->sendcount.value, record->sendtype.value)};
    }
    if (record->source.is_given)
        describe_receive(rank, record, &action);
    if (record->request.is_given)
        rh_dumpi_open_request(rank, record, &action);
    if (record->dest.is_given && !rh_action_is(&action, RH_PERSISTENT))
        count_message(rank, false, receiver_of(rank, &action, false), 1);
    if (record->source.is_given && action.kind != RH_ACTION_PROBE && !rh_action_is(&action, RH_PERSISTENT))
        count_message(rank, true, receiver_of(rank, &action, true), 1);
    rh_trace_builder_add(rank->builder, &action);
    return true;
}

static int64_t count_of(const rh_dumpi_record *record) {
    return record->request.is_given ? 1 : record->requests.value;
}

static int64_t handle_at(const rh_dumpi_record *record, int64_t index) {
    return record->request.is_given ? record->request.value : rh_dumpi_item(&record->requests, index);
}

/* Counts a request that no recorded call has made. An index outside the list gives handle 0, which is none.
 */
static GQueue *named_at(rh_dumpi_rank *rank, const rh_dumpi_record *record, int64_t index) {
    GQueue *queue = requests_named(rank, handle_at(record, index));
    rank->doubts->unknown_requests += queue->length == 0 && handle_at(record, index) > NULL_REQUEST;
    return queue;
}

bool rh_dumpi_start(rh_dumpi_rank *rank, const rh_dumpi_record *record) {
    bool are_known = true;
    for (int64_t i = 0; i < count_of(record); i++) {
        request *started = g_queue_peek_tail(requests_named(rank, handle_at(record, i)));
        are_known = are_known && started != NULL;
        if (started == NULL)
            continue;
        started->is_active = true;
        count_message(rank, started->is_receive, started->receiver, 1);
        rh_trace_builder_add(rank->builder, &(rh_action){.kind = RH_ACTION_START, .request = started->id});
    }
    return are_known;
}

/* Without a status, the replay decides what a wildcard matches and whether a cancellation comes in time. */
static void settle_outcome(rh_dumpi_rank *rank, const request *ended, const rh_dumpi_status *status) {
    bool is_void = false;
    if (ended->may_be_cancelled && status == NULL) {
        if (ended->is_receive)
            rh_trace_builder_add(rank->builder, &(rh_action){.kind = RH_ACTION_CANCEL, .request = ended->id});
        rank->doubts->open_cancellations++;
        rank->doubts->open_wildcards += ended->is_receive && has_wildcard(ended->posted);
        is_void = !ended->is_receive;
    } else if (ended->may_be_cancelled && status->was_cancelled) {
        rh_trace_builder_cancelled(rank->builder, ended->id);
        is_void = true;
    } else if (ended->is_receive && has_wildcard(ended->posted)) {
        rh_side arrival;
        if (!find_arrival(rank, ended->posted, status, false, &arrival))
            return;
        rh_trace_builder_matched(rank->builder, ended->id, arrival);
        is_void = arrival.peer == RH_PROC_NULL;
    }
    if (is_void)
        count_message(rank, ended->is_receive, ended->receiver, -1);
}

static void end_request(rh_dumpi_rank *rank, const rh_dumpi_record *record, int64_t index,
                        int64_t status_index) {
    GQueue *queue = named_at(rank, record, index);
    request *ended = g_queue_peek_head(queue);
    if (ended == NULL)
        return;
    rh_dumpi_status status;
    if (ended->is_active) {
        settle_outcome(rank, ended, rh_dumpi_status_at(record, status_index, &status) ? &status : NULL);
        g_array_append_val(rank->numbers, ended->id);
    }
    ended->is_active = ended->may_be_cancelled = false;
    if (!ended->is_persistent && record->function->family != RH_DUMPI_INSPECTION)
        g_free(g_queue_pop_head(queue));
}

bool rh_dumpi_completion(rh_dumpi_rank *rank, const rh_dumpi_record *record) {
    if ((record->flag.is_given && record->flag.value == 0) ||
        (record->count.is_given && record->count.value == 0)) {
        rh_trace_builder_failed_polls(rank->builder, RH_ACTION_FAILED_TESTS, 1, 0);
        return true;
    }
    g_array_set_size(rank->numbers, 0);
    uint64_t unknown_before = rank->doubts->unknown_requests;
    if (record->index.is_given) {
        end_request(rank, record, record->index.value, 0);
    } else if (record->indices.is_given) {
        for (int64_t i = 0; i < MIN(record->count.value, record->indices.value); i++)
            end_request(rank, record, rh_dumpi_item(&record->indices, i), i);
    } else {
        for (int64_t i = 0; i < count_of(record); i++)
            end_request(rank, record, i, i);
    }
    if (rank->doubts->unknown_requests > unknown_before)
        rank->unknown_wait += record->returned - MIN(record->entered, record->returned);
    rh_trace_builder_wait(rank->builder, rank->numbers, record->function->variant);
    return true;
}

bool rh_dumpi_cancel(rh_dumpi_rank *rank, const rh_dumpi_record *record) {
    request *cancelled = g_queue_peek_head(named_at(rank, record, 0));
    if (cancelled != NULL)
        cancelled->may_be_cancelled = true;
    return true;
}

bool rh_dumpi_request_free(rh_dumpi_rank *rank, const rh_dumpi_record *record) {
    g_autofree request *freed = g_queue_pop_head(named_at(rank, record, 0));
    if (freed != NULL && freed->is_active)
        settle_outcome(rank, freed, NULL);
    if (freed != NULL && (freed->is_active || freed->is_persistent))
        rh_trace_builder_add(rank->builder,
                             &(rh_action){.kind = RH_ACTION_REQUEST_FREE, .request = freed->id});
    return true;
}
