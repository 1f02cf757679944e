#include "mpi/request/request.h"

#include "mpi/core/errors.h"
#include "mpi/point_to_point/single_copy.h"
#include "mpi/time/timeline.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

static rh_mpi_request *freed_while_active;
static uint64_t last_id;

static void release_parts(rh_mpi_request *request) {
    for (size_t i = 0; i < request->part_count; i++)
        rh_mpi_release(request->parts[i]);
    free(request->parts);
    request->parts = NULL;
    request->part_count = 0;
}

static void clear(void *object) {
    rh_mpi_request *request = object;
    release_parts(request);
    if (request->behavior->clear != NULL)
        request->behavior->clear(request);
    rh_mpi_release(request->comm);
}

void *rh_mpi_request_new(const rh_mpi_behavior *behavior, size_t bytes, rh_mpi_comm *comm) {
    rh_mpi_request *request = rh_mpi_new(RH_MPI_REQUEST, bytes, clear);
    request->behavior = behavior;
    request->comm = rh_mpi_hold(comm);
    request->site = rh_mpi_site();
    return request;
}

void rh_mpi_request_advance(rh_mpi_request *request, rh_mpi_request_state next) {
    assert(next == (request->state == RH_REQUEST_FINISHED ? RH_REQUEST_INACTIVE : request->state + 1));
    assert(request->completion == NULL);
    request->state = next;
}

static uint64_t id_for_start(const rh_mpi_request *request) {
    return request->defined_as != 0 ? request->defined_as : ++last_id;
}

rh_completion *rh_mpi_request_open(rh_mpi_request *request, bool is_blocking) {
    rh_mpi_request_advance(request, RH_REQUEST_PENDING);
    request->is_cancelling = false;
    request->status = rh_mpi_empty_status();
    if (request->behavior->has_all_parts != NULL)
        return NULL;
    request->completion = rh_mpi_share(sizeof(rh_completion));
    *request->completion = (rh_completion){.request = is_blocking ? RH_BLOCKING : id_for_start(request)};
    return request->completion;
}

void rh_mpi_request_add_part(rh_mpi_request *request, rh_mpi_request *part) {
    /* The array doubles whenever its length is a power of two. */
    if ((request->part_count & (request->part_count - 1)) == 0)
        request->parts = rh_mpi_resize(request->parts, 2 * request->part_count, sizeof(rh_mpi_request *));
    request->parts[request->part_count++] = part;
}

double rh_mpi_request_completion_time(rh_mpi_request *request) {
    if (request->completion != NULL)
        return request->completion->is_complete ? request->completion->completed_at : INFINITY;
    if (!rh_mpi_request_is_simulated(request))
        return request->state == RH_REQUEST_FINISHED ? 0 : INFINITY;
    double latest = rh_mpi_request_lacks_parts(request) ? INFINITY : 0;
    for (size_t i = request->part_count; i > 0 && !isinf(latest); i--)
        latest = fmax(latest, rh_mpi_request_completion_time(request->parts[i - 1]));
    return latest;
}

size_t rh_mpi_request_list_ids(const rh_mpi_request *request, uint64_t *ids) {
    size_t count = 0;
    if (request->completion != NULL)
        ids[count++] = request->completion->request;
    for (size_t i = 0; i < request->part_count; i++) {
        if (request->parts[i]->completion != NULL)
            ids[count++] = request->parts[i]->completion->request;
    }
    return count;
}

void rh_mpi_request_finish(rh_mpi_request *request) {
    for (size_t i = 0; i < request->part_count; i++) {
        if (request->parts[i]->completion != NULL)
            rh_mpi_request_finish(request->parts[i]);
    }
    /* The platform may end a send before its receive, and the program may then reuse the buffer. */
    if (request->completion != NULL)
        rh_mpi_withdraw_single_copy(request->completion);
    if (request->behavior->finish != NULL)
        request->behavior->finish(request);
    release_parts(request);
    rh_mpi_unshare(request->completion);
    request->completion = NULL;
    rh_mpi_request_advance(request, RH_REQUEST_FINISHED);
}

bool rh_mpi_request_launch(rh_mpi_request *request, rh_mpi_form form, MPI_Status *status) {
    request->is_persistent = form.is_persistent;
    if (form.request != NULL)
        *form.request = rh_mpi_hand_out(request);
    if (form.is_persistent && request->behavior->define != NULL) {
        request->defined_as = ++last_id;
        request->behavior->define(request);
    }
    if (form.is_persistent)
        return true;
    rh_mpi_request_open(request, form.request == NULL);
    bool must_wait = request->behavior->start(request);
    if (form.request != NULL)
        return true;
    if (must_wait)
        rh_mpi_park();
    rh_mpi_request_finish(request);
    rh_mpi_give_status(status, request->status);
    bool is_well = request->status.MPI_ERROR == MPI_SUCCESS;
    rh_mpi_release(request);
    return is_well;
}

rh_mpi_request *rh_mpi_take_request(MPI_Request handle) {
    rh_mpi_request *request = rh_mpi_take(RH_MPI_REQUEST, handle, MPI_ERR_REQUEST, "request");
    bool is_usable =
        request != NULL && rh_mpi_require(request->object.programs_holds > 0 && !request->is_message,
                                          MPI_ERR_REQUEST, "the request has been freed");
    return is_usable ? request : NULL;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): MPI's signature */
bool rh_mpi_start(MPI_Request *request) {
    rh_mpi_request *started = rh_mpi_take_request(*request);
    if (started == NULL)
        return false;
    if (started->comm != NULL)
        rh_mpi_blame(started->comm, started->comm->errhandler);
    if (!started->is_persistent || started->state != RH_REQUEST_INACTIVE)
        return rh_mpi_fail(MPI_ERR_REQUEST, "the request is %s",
                           started->is_persistent ? "active already" : "not persistent");
    rh_mpi_request_open(started, false);
    started->behavior->start(started);
    return true;
}

bool rh_mpi_startall(int count, MPI_Request *requests) {
    bool is_well = rh_mpi_is_array(requests, count, "requests");
    for (int i = 0; i < count && is_well; i++)
        is_well = rh_mpi_start(&requests[i]);
    return is_well;
}

static void tell_simulator(const rh_mpi_request *request, rh_action_kind kind) {
    rh_mpi_withdraw_single_copy(request->completion);
    rh_mpi_do((rh_command){.kind = RH_DO},
              &(rh_action){.kind = kind, .request = request->completion->request});
}

static bool is_message(const rh_mpi_request *request) {
    return request->behavior->is_send || request->behavior->is_receive;
}

/* A send is never cancelled, as MPI allows. */
/* NOLINTNEXTLINE(readability-non-const-parameter): MPI's signature */
bool rh_mpi_cancel(MPI_Request *request) {
    rh_mpi_request *cancelled = rh_mpi_take_request(*request);
    if (cancelled == NULL)
        return false;
    if (cancelled->behavior->is_generalized)
        return rh_mpi_generalized_cancel(cancelled);
    if (!is_message(cancelled) || cancelled->state == RH_REQUEST_INACTIVE)
        return rh_mpi_fail(MPI_ERR_REQUEST, "only an active send or receive can be cancelled");
    if (cancelled->behavior->is_receive && cancelled->state == RH_REQUEST_PENDING &&
        !cancelled->is_cancelling)
        tell_simulator(cancelled, RH_ACTION_CANCEL);
    cancelled->is_cancelling = true;
    return true;
}

static void free_while_pending(rh_mpi_request *freed) {
    for (size_t i = 0; i < freed->part_count; i++)
        free_while_pending(freed->parts[i]);
    if (freed->completion == NULL)
        return;
    tell_simulator(freed, RH_ACTION_REQUEST_FREE);
    /* Another thread's turn must not release it while the simulator has yet to see this. */
    if (rh_mpi_has_several_streams())
        rh_mpi_park();
    freed->next_freed = freed_while_active;
    freed_while_active = rh_mpi_hold(freed);
}

bool rh_mpi_request_free(MPI_Request *request) {
    rh_mpi_request *freed = rh_mpi_take_request(*request);
    if (freed == NULL)
        return false;
    if (rh_mpi_request_is_simulated(freed) && !is_message(freed) && !freed->behavior->may_be_freed)
        return rh_mpi_fail(MPI_ERR_REQUEST, "%s cannot be freed while it is active", freed->behavior->noun);
    if (rh_mpi_request_is_simulated(freed)) {
        free_while_pending(freed);
    } else if (freed->defined_as != 0) {
        rh_mpi_do((rh_command){.kind = RH_DO},
                  &(rh_action){.kind = RH_ACTION_REQUEST_FREE, .request = freed->defined_as});
    }
    return rh_mpi_free_handle(freed, request, MPI_ERR_REQUEST);
}

/* This runs when the queue is empty, so the simulator has seen each free and has let go of a send's record.
 */
void rh_mpi_finish_freed_requests(void) {
    for (rh_mpi_request **link = &freed_while_active; *link != NULL;) {
        rh_mpi_request *freed = *link;
        if (freed->behavior->is_receive && freed->completion->packed_message == 0 && !freed->is_cancelling) {
            link = &freed->next_freed;
            continue;
        }
        *link = freed->next_freed;
        if (freed->behavior->is_receive)
            rh_mpi_request_finish(freed);
        rh_mpi_unshare(freed->completion);
        rh_mpi_release(freed);
    }
}

static void abandon(void *object) {
    const rh_mpi_request *request = object;
    if (request->object.programs_holds == 0)
        return;
    rh_mpi_warn(request->site, "leaks this request: %s is never %s", request->behavior->noun,
                request->state != RH_REQUEST_INACTIVE ? "waited for" : "freed");
    if (request->completion != NULL)
        tell_simulator(request, RH_ACTION_REQUEST_FREE);
    for (size_t i = 0; i < request->part_count; i++) {
        if (request->parts[i]->completion != NULL)
            tell_simulator(request->parts[i], RH_ACTION_REQUEST_FREE);
    }
}

void rh_mpi_abandon_requests(void) {
    rh_mpi_for_each(RH_MPI_REQUEST, abandon);
}
