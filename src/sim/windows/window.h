/* The state of a window, which the files of this folder share. Ranks here are those of the window's
 * communicator. */
#ifndef RH_SIM_WINDOWS_WINDOW_H
#define RH_SIM_WINDOWS_WINDOW_H

#include "sim/collectives/collectives.h"

typedef struct rh_window rh_window;
typedef struct rh_window_member rh_window_member;

/* A step of the stream's current action, which is on the window of `own`. */
typedef void rh_window_step(rh_window_member *own, rh_stream *stream);

/* What all of a job's windows share. */
typedef struct {
    const rh_job_context *job;
    rh_transport *transport;
    rh_collectives *collectives;
    rh_pool messages;
    GHashTable *all; /* owns the windows */
} rh_window_set;

typedef enum {
    RH_UNLOCKED,
    RH_LOCK_REQUESTED,
    RH_LOCKED,
} rh_lock_state;

/* Accesses that are not yet complete at their origin, and at their target. */
typedef struct {
    size_t local, remote;
} rh_incomplete;

/* The state between one origin and one target. Made on first use. */
typedef struct {
    uint64_t key;
    int origin, target;
    rh_incomplete accesses;
    uint64_t writes_arrived;
    GQueue unserved;  /* a running program's accesses, in the order of their calls */
    GSList *watchers; /* streams that spin on those writes */
    rh_lock_state lock;
    bool is_exclusive, is_unchecked; /* of that lock; the target knows nothing of an unchecked one */
    bool is_in_access_epoch;
    int posts_arrived, completions_due;
    uint64_t lock_span; /* see spans.h */
} rh_window_pair;

struct rh_window_member {
    rh_window *window;
    int rank;
    enum {
        RH_NOT_CREATED,
        RH_CREATED,
        RH_FREED,
    } life;
    rh_data_handle *memory;
    uint64_t bytes;
    uint64_t fence_span, access_span, exposure_span; /* of its epochs; see spans.h */

    /* As an origin. */
    rh_incomplete accesses;
    bool has_fenced, has_started, has_locked_all, locked_all_unchecked;
    int locks, posts_missing;
    GSList *epoch_pairs; /* the targets of win_start, or those that lock_all has locked so far */

    /* As a target. */
    bool has_posted;
    int completions_missing, shared_holders;
    const rh_window_pair *exclusive_holder;
    GQueue lock_queue; /* of rh_window_pair */
};

struct rh_window {
    uint64_t key, serial; /* the second counts windows in the order of their creation */
    uint32_t number;
    const char *name;
    rh_window_set *set;
    const rh_job_context *job;
    rh_communicator *comm;
    rh_action_kind created_by;
    int size, frees;
    const int32_t *world_ranks;
    rh_window_member *members;
    GHashTable *pairs;
    size_t references; /* members that have yet to leave win_free, and messages on their way */
};

static inline uint64_t rh_window_key(uint32_t high, int low) {
    return (uint64_t)high << 32 | (uint32_t)low;
}

/* For the action that creates it. It takes `comm` over, and the set owns the window. */
rh_window *rh_window_new(rh_window_set *set, const rh_action *action, rh_communicator *comm,
                         const rh_comm_view *view);
void rh_window_destroy(void *window);

/* Drops one reference, and the window with its last. */
void rh_window_release(rh_window *window);

/* The window owns it. */
rh_window_pair *rh_window_pair_of(rh_window *window, int origin, int target);

static inline rh_window_pair *rh_window_pair_to(const rh_window_member *origin, int target) {
    return rh_window_pair_of(origin->window, origin->rank, target);
}

/* The member's first stream. */
rh_stream *rh_window_stream_of(const rh_window *window, int rank);

/* Sets the step that goes on with the action. */
void rh_window_then(rh_window_member *own, rh_stream *stream, rh_window_step *step);

/* The same, but the stream first waits until a message of a window reaches it. */
void rh_window_block(rh_window_member *own, rh_stream *stream, rh_window_wait reason, int peer,
                     rh_window_step *step);

/* True if the stream has to wait for these accesses of its own, after which it takes `step` again. */
bool rh_window_await_accesses(rh_window_member *own, rh_stream *stream, size_t incomplete,
                              rh_window_step *step);

/* Starts the collective that stands for the call `name`. */
void rh_window_start_collective(const rh_window_member *own, rh_stream *stream, const char *name,
                                rh_collective collective);

/* Ends the simulation with "on window W, rank R WHAT". */
void rh_window_misuse(const rh_job_context *job, const rh_stream *stream, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

#endif
