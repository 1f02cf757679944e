#include "record/requests.h"

#include "record/handles.h"
#include "record/spins.h"

#include <stdlib.h>

enum {
    LONGEST_SEARCH = 256 /* among finished operations with one handle; past it, the oldest will do */
};

typedef struct {
    rh_handle handle;
    rh_known_request *oldest, *newest;
} namesakes;

static rh_handles requests;

/* Small ids that recur make a trace easy to read and to pack. */
static uint64_t *returned_ids;
static size_t returned_count, ids_issued, id_room;

uint64_t rh_request_id_take(void) {
    if (returned_count == ids_issued)
        returned_count = ids_issued = 0;
    return returned_count > 0 ? returned_ids[--returned_count] : ++ids_issued;
}

void rh_request_id_return(uint64_t id) {
    if (returned_count == id_room) {
        id_room = 2 * ids_issued;
        returned_ids = rh_resize(returned_ids, id_room * sizeof *returned_ids);
    }
    returned_ids[returned_count++] = id;
}

rh_known_request *rh_request_know(const MPI_Request *address, uint64_t id) {
    rh_known_request *request = rh_resize(NULL, sizeof *request);
    *request = (rh_known_request){.id = id, .address = address, .is_active = true};
    namesakes *list = rh_handles_add(&requests, (rh_handle)*address, sizeof *list);
    *(list->newest != NULL ? &list->newest->next : &list->oldest) = request;
    list->newest = request;
    return request;
}

rh_known_request *rh_request_find(MPI_Request handle, const MPI_Request *address) {
    const namesakes *list = rh_handles_find(&requests, (rh_handle)handle);
    if (list == NULL)
        return NULL;
    rh_known_request *request = list->oldest;
    for (int tried = 0; request != NULL && tried < LONGEST_SEARCH; request = request->next, tried++) {
        if (request->address == address)
            return request;
    }
    return list->oldest;
}

void rh_request_forget(MPI_Request handle, rh_known_request *request) {
    namesakes *list = rh_handles_find(&requests, (rh_handle)handle);
    rh_known_request *before = NULL;
    for (rh_known_request *each = list->oldest; each != request; each = each->next)
        before = each;
    *(before != NULL ? &before->next : &list->oldest) = request->next;
    if (list->newest == request)
        list->newest = before;
    if (list->oldest == NULL)
        rh_handles_remove(&requests, (rh_handle)handle);
    rh_request_id_return(request->id);
    free(request);
}

rh_known_request *rh_request_open(const rh_call *call, rh_action *action) {
    if (call->newrequest == NULL)
        return NULL;
    action->request = rh_request_id_take();
    action->flags |= call->is_persistent ? RH_PERSISTENT : 0;
    rh_known_request *request = rh_request_know(call->newrequest, action->request);
    request->is_persistent = call->is_persistent;
    request->is_active = !call->is_persistent;
    request->is_receive = action->kind == RH_ACTION_RECV && action->recv.peer != RH_PROC_NULL;
    return request;
}

void rh_record_with_request(const rh_call *call, rh_action *action) {
    rh_request_open(call, action);
    rh_record(action);
}

rh_side rh_arrival_of(const MPI_Status *status) {
    MPI_Count bytes = 0;
    PMPI_Get_elements_x(status, MPI_BYTE, &bytes);
    return (rh_side){status->MPI_SOURCE, status->MPI_TAG, (uint64_t)bytes};
}
