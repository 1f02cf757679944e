#include "sim/request.h"

static rh_key key_of(const rh_task *owner, uint64_t id) {
    return (rh_key){(uintptr_t)owner, id};
}

rh_request *rh_request_open(rh_sim *sim, rh_task *owner, uint64_t id) {
    rh_request *request = rh_pool_take(&sim->request_pool);
    *request = (rh_request){
        .keyed.key = key_of(owner, id), .owner = owner, .in_order.data = request, .activity = RH_IN_MESSAGES};
    rh_bucket_append(&owner->unfiled, &request->keyed);
    return request;
}

/* Requests that a waitall takes in their order are never filed. */
static void file_requests(rh_sim *sim, rh_task *owner) {
    for (rh_keyed *keyed; (keyed = owner->unfiled.first) != NULL;) {
        owner->unfiled.first = keyed->next;
        rh_keyed_push(&sim->requests, keyed);
    }
}

rh_request *rh_request_find(rh_sim *sim, rh_task *owner, uint64_t id) {
    file_requests(sim, owner);
    rh_keyed *keyed = rh_keyed_peek(&sim->requests, key_of(owner, id));
    return keyed != NULL ? RH_CONTAINER_OF(keyed, rh_request, keyed) : NULL;
}

void rh_request_make_newest(rh_sim *sim, rh_request *request) {
    rh_keyed_push(&sim->requests, rh_keyed_pop(&sim->requests, request->keyed.key));
}

void rh_request_hand_over(rh_sim *sim, rh_request *request, rh_tally *heir) {
    heir->owed += request->tally.owed;
    heir->ideal = MAX(heir->ideal, request->tally.ideal);
    if (request->tally.pending > 0) {
        heir->pending++;
        *request->reporter = heir;
        if (request->collective != NULL) {
            request->collective->in_background = false;
            rh_task_wake(request->collective);
        }
    }
    if (request->owner->unfiled.first == &request->keyed) {
        request->owner->unfiled.first = request->keyed.next;
    } else {
        file_requests(sim, request->owner);
        rh_keyed_remove(&sim->requests, &request->keyed);
    }
    rh_pool_return(&sim->request_pool, request);
}
