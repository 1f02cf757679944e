/* A request counts an operation that nobody is waiting for yet. It belongs to a task and has an id. */
#ifndef RH_SIM_REQUEST_H
#define RH_SIM_REQUEST_H

#include "sim/state.h"

typedef struct {
    rh_keyed keyed;
    rh_task *owner;
    GList in_order; /* in its rank's list for waitall, if `is_listed` */
    rh_tally tally;
    rh_tally **reporter; /* the operation's pointer to `tally`; it dangles once that is complete */
    rh_task *collective; /* the task that does the work, or NULL; likewise */
    rh_rank *watcher;    /* in a live run, with its receipt */
    void *receipt;
    rh_activity activity; /* of a rank that waits for it */
    bool is_receive, is_listed;
    bool was_completed_by_test;
} rh_request;

rh_request *rh_request_open(rh_sim *sim, rh_task *owner, uint64_t id);

/* The oldest with this id, or NULL. */
rh_request *rh_request_find(rh_sim *sim, rh_task *owner, uint64_t id);

/* These take a request that is the oldest with its id. */
void rh_request_make_newest(rh_sim *sim, rh_request *request);

/* Frees the request; from now on `heir` counts the operation, and is owed its overhead. */
void rh_request_hand_over(rh_sim *sim, rh_request *request, rh_tally *heir);

#endif
