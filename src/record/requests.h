/* Gives each of the program's requests an id of its own, although an MPI reuses handles and may give several
 * finished operations the same one. */
#ifndef RH_RECORD_REQUESTS_H
#define RH_RECORD_REQUESTS_H

#include "record/call.h"

typedef struct rh_known_request rh_known_request;

struct rh_known_request {
    uint64_t id;
    const MPI_Request *address; /* tells apart those that share a handle */
    rh_known_request *next;     /* with the same handle */
    bool is_persistent, is_active, is_receive, may_be_cancelled;
};

uint64_t rh_request_id_take(void);
void rh_request_id_return(uint64_t id);

rh_known_request *rh_request_know(const MPI_Request *address, uint64_t id);

/* NULL for a null request, or one that no recorded call made. `address` may be NULL. */
rh_known_request *rh_request_find(MPI_Request handle, const MPI_Request *address);
void rh_request_forget(MPI_Request handle, rh_known_request *request);

/* Gives the action the call's new request, if it has one, and returns its entry. */
rh_known_request *rh_request_open(const rh_call *call, rh_action *action);

/* The same, and records the action. */
void rh_record_with_request(const rh_call *call, rh_action *action);

/* The sender, the tag and the size of what arrived. */
rh_side rh_arrival_of(const MPI_Status *status);

#endif
