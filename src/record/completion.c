/* Starts, waits, tests and cancellations. */
#include "record/handles.h"
#include "record/journal.h"
#include "record/requests.h"
#include "record/spins.h"

#include <string.h>

/* One of each for every request of the call in hand. */
static MPI_Request *handles;
static MPI_Status *own_statuses;
static uint64_t *ended_ids;
static size_t room, ended_count;

static void make_room(MPI_Count count) {
    if (count <= 0 || (size_t)count <= room)
        return;
    room = (size_t)count;
    handles = rh_resize(handles, room * sizeof(MPI_Request));
    own_statuses = rh_resize(own_statuses, room * sizeof *own_statuses);
    ended_ids = rh_resize(ended_ids, room * sizeof *ended_ids);
}

MPI_Status *rh_keep_status(rh_call *call) {
    static MPI_Status own;
    if (call->status == MPI_STATUS_IGNORE)
        call->status = &own;
    return call->status;
}

MPI_Status *rh_keep_statuses(rh_call *call) {
    make_room(call->count > 0 ? call->count : 1);
    if (call->statuses == MPI_STATUSES_IGNORE)
        call->statuses = own_statuses;
    return call->statuses;
}

void rh_before_completion(rh_call *call) {
    if (call->request != NULL) {
        call->requests = call->request;
        call->count = 1;
    }
    make_room(call->count);
    if (call->count > 0 && call->requests != NULL)
        memcpy(handles, call->requests, (size_t)call->count * sizeof(MPI_Request));
}

bool rh_saw_start(const rh_call *call, int variant) {
    const MPI_Request *started = call->request != NULL ? call->request : call->requests;
    bool are_known = true;
    for (MPI_Count i = 0; i < (call->request != NULL ? 1 : call->count); i++) {
        rh_known_request *request = rh_request_find(started[i], &started[i]);
        are_known = are_known && request != NULL;
        if (request == NULL)
            continue;
        request->is_active = true;
        request->may_be_cancelled = false;
        rh_record(&(rh_action){.kind = RH_ACTION_START, .request = request->id});
    }
    return are_known;
}

static void log_outcome(const rh_known_request *request, const MPI_Status *status) {
    int was_cancelled = 0;
    if (request->may_be_cancelled)
        PMPI_Test_cancelled(status, &was_cancelled);
    if (was_cancelled)
        rh_log_action(RH_EVENT_OUTCOME, &(rh_action){.request = request->id, .flags = RH_WAS_CANCELLED});
    else if (request->is_receive)
        rh_log_action(RH_EVENT_OUTCOME, &(rh_action){.request = request->id, .recv = rh_arrival_of(status)});
}

static void end_operation(rh_known_request *request, const MPI_Status *status) {
    if (!request->is_active)
        return;
    request->is_active = false;
    log_outcome(request, status);
    ended_ids[ended_count++] = request->id;
}

static void end_request(const rh_call *call, int index, const MPI_Status *status) {
    rh_known_request *request = rh_request_find(handles[index], &call->requests[index]);
    if (request == NULL)
        return;
    end_operation(request, status);
    if (!request->is_persistent)
        rh_request_forget(handles[index], request);
}

static void record_wait(unsigned flags) {
    rh_lists lists = {.of[RH_REQUESTS] = {ended_ids, ended_count}};
    if (ended_count == 1)
        rh_record(&(rh_action){.kind = RH_ACTION_WAIT, .flags = flags, .request = ended_ids[0]});
    else if (ended_count > 1)
        rh_record(&(rh_action){.kind = RH_ACTION_WAIT, .flags = flags, .lists = &lists});
    ended_count = 0;
}

static bool had_choice(const rh_call *call) {
    size_t candidates = 0;
    for (MPI_Count i = 0; i < call->count; i++)
        candidates += handles[i] != MPI_REQUEST_NULL;
    return (call->chosen != NULL || call->outcount != NULL) && candidates > ended_count;
}

bool rh_saw_completion(const rh_call *call, int variant) {
    bool is_poll = call->function[strlen("MPI_")] == 'T';
    if ((call->flag != NULL && !*call->flag) || (call->outcount != NULL && *call->outcount == 0)) {
        rh_journal_failed_polls(RH_ACTION_FAILED_TESTS, 1);
        return true;
    }
    if (call->chosen != NULL) {
        if (*call->chosen != MPI_UNDEFINED)
            end_request(call, *call->chosen, call->status);
    } else if (call->outcount != NULL) {
        for (int i = 0; *call->outcount != MPI_UNDEFINED && i < *call->outcount; i++)
            end_request(call, call->indices[i], &call->statuses[i]);
    } else {
        for (int i = 0; i < call->count; i++)
            end_request(call, i, call->request != NULL ? call->status : &call->statuses[i]);
    }
    record_wait((is_poll ? RH_WAS_POLLED : 0U) | (had_choice(call) ? RH_WAS_CHOSEN : 0U));
    return true;
}

/* The request lives on, so the wait that frees it later has nothing left to record. */
bool rh_saw_inspection(const rh_call *call, int variant) {
    rh_known_request *request = rh_request_find(call->inspected, NULL);
    make_room(1);
    if (!*call->flag)
        rh_journal_failed_polls(RH_ACTION_FAILED_TESTS, 1);
    else if (request != NULL)
        end_operation(request, call->status);
    record_wait(RH_WAS_POLLED);
    return true;
}

bool rh_saw_request_free(const rh_call *call, int variant) {
    rh_known_request *request = rh_request_find(handles[0], call->request);
    if (request == NULL)
        return true;
    if (request->is_active || request->is_persistent)
        rh_record(&(rh_action){.kind = RH_ACTION_REQUEST_FREE, .request = request->id});
    rh_request_forget(handles[0], request);
    return true;
}

/* Asks for the outcome at once, since many programs never wait for what they cancel. */
bool rh_saw_cancel(const rh_call *call, int variant) {
    rh_known_request *request = rh_request_find(*call->request, call->request);
    if (request == NULL || !request->is_active)
        return true;
    request->may_be_cancelled = true;
    MPI_Status status;
    int has_ended = 0;
    PMPI_Request_get_status(*call->request, &has_ended, &status);
    if (has_ended)
        log_outcome(request, &status);
    return true;
}
