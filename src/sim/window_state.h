/* What the files on windows share. Ranks here are those of the window's communicator. */
#ifndef RH_SIM_WINDOW_STATE_H
#define RH_SIM_WINDOW_STATE_H

#include "sim/window.h"

typedef enum {
    RH_UNLOCKED,
    RH_LOCK_REQUESTED,
    RH_LOCKED,
} rh_lock_state;

/* Operations that are not yet complete at their origin, and at their target. */
typedef struct {
    size_t local, remote;
} rh_incomplete;

/* From one origin to one target. Made on first use. */
typedef struct {
    uint64_t key;
    int origin, target;
    rh_incomplete operations;
    uint64_t writes_arrived;
    GQueue unserved;  /* a running program's operations, in the order of their calls */
    GSList *watchers; /* ranks that spin on those writes */
    rh_lock_state lock;
    bool is_exclusive, is_unchecked; /* of that lock; the target knows nothing of an unchecked one */
    bool is_in_access_epoch;
    int posts_arrived, completions_due;
} rh_channel;

typedef struct {
    enum {
        RH_NOT_CREATED,
        RH_CREATED,
        RH_FREED,
    } life;
    void *memory;
    uint64_t bytes;

    /* As an origin. */
    rh_incomplete operations;
    bool has_fenced, has_started, has_locked_all, locked_all_unchecked;
    int locks, posts_missing;
    GSList *epoch_channels; /* the targets of win_start, or those that lock_all has locked so far */

    /* As a target. */
    bool has_posted;
    int completions_missing, shared_holders;
    const rh_channel *exclusive_holder;
    GQueue lock_queue; /* of rh_channel */
} rh_window_member;

struct rh_window {
    uint64_t key, serial;
    uint32_t number;
    rh_sim *sim;
    rh_comm *comm;
    rh_action_kind flavour;
    const int32_t *world_ranks;
    rh_window_member *members;
    GHashTable *channels;
    int frees;
    size_t references; /* members that have yet to leave win_free, and messages on their way */
};

static inline rh_window_member *rh_own_member(const rh_rank *rank) {
    return &rank->window->members[rank->window_rank];
}

rh_channel *rh_channel_of(rh_window *window, int origin, int target);

/* To the target that the rank's action names. */
static inline rh_channel *rh_own_channel(const rh_rank *rank) {
    return rh_channel_of(rank->window, rank->window_rank, rank->action.send.peer);
}

void rh_window_release(rh_window *window);

/* Ends the simulation with "rank R WHAT on window W". */
void rh_window_misuse(rh_rank *rank, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* A message of the protocol. No rank has to take it, so it is served while its receiver computes. */
typedef struct rh_window_message rh_window_message;
typedef void rh_window_handler(rh_window_message *message);

struct rh_window_message {
    rh_task task;
    rh_window *window;
    rh_channel *channel;
    rh_window_handler *on_arrival;
    rh_rank *receiver;
    /* Of an operation. */
    uint64_t reply_bytes;
    bool writes, reads, is_locally_complete;
    rh_tally *request;
    void *access; /* a running program's, until it has been served */
};

typedef enum {
    RH_TO_TARGET,
    RH_TO_ORIGIN,
} rh_direction;

rh_window_message *rh_window_message_new(rh_window *window, rh_channel *channel);

/* The handler may send the message on; otherwise it is freed. The rank that it reaches is woken if it is
 * parked. Between a rank and itself it arrives at once, and is not counted. */
void rh_window_message_send(rh_window_message *message, rh_direction direction, uint64_t bytes,
                            rh_window_handler *on_arrival);

/* Sends an empty message. */
void rh_window_signal(rh_window *window, rh_channel *channel, rh_direction direction,
                      rh_window_handler *on_arrival);

/* Each takes the rank's current action. */
void rh_rma_start(rh_rank *rank);
void rh_window_await(rh_rank *rank);

void rh_window_fence(rh_rank *rank);
void rh_window_post(rh_rank *rank);
void rh_window_start(rh_rank *rank);
void rh_window_complete(rh_rank *rank);
void rh_window_wait(rh_rank *rank);

void rh_window_lock(rh_rank *rank);
void rh_window_unlock(rh_rank *rank);
void rh_window_lock_all(rh_rank *rank);
void rh_window_unlock_all(rh_rank *rank);
void rh_window_flush(rh_rank *rank);

/* Asks for the lock that a lock_all stands for, when an operation first needs it. */
void rh_window_lock_on_demand(rh_rank *rank, rh_channel *channel);

#endif
