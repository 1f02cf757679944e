/* A stream is a sequence of actions, taken one after another. A rank starts with one, and may gain more.
 *
 * It runs in steps. The first step of an action is its handler. A handler that cannot finish at once leaves
 * the rest as a further step, which runs when the stream is awake and its operations are complete. A stream
 * with no step left takes its next action. */
#ifndef RH_SIM_RANK_STREAM_H
#define RH_SIM_RANK_STREAM_H

#include "sim/rank/context.h"
#include "sim/schedule/counter.h"

typedef struct rh_rank rh_rank;
typedef struct rh_stream rh_stream;
typedef struct rh_streams rh_streams;

typedef void rh_stream_step(void *context, rh_stream *stream);

typedef enum {
    RH_NOT_BLOCKED,   /* it is running, or sleeps for a known time */
    RH_ON_OPERATIONS, /* those in its completion counter */
    RH_ON_MESSAGE,    /* a probe, until a message is sent to its rank */
    RH_ON_WINDOW,     /* until a message of a window reaches its rank */
    RH_ON_NEWS,       /* a running program polls, and only it knows for what */
    RH_ON_STREAM,     /* until another stream of its rank passes a mark, or ends */
    RH_ON_THREAD,     /* its thread of a running program is outside MPI */
    RH_ON_CORE,       /* another stream of its rank is computing */
    RH_ON_GRAPH,      /* until an operation of its rank's graph is ready for it */
    RH_AT_END,        /* it has no actions left */
} rh_block_kind;

typedef struct {
    bool is_set;
    bool is_connection;  /* in place of a message, from a rank that connects */
    int32_t source, tag; /* the source is a world rank, or RH_ANY_SOURCE */
} rh_awaited_message;

typedef enum {
    RH_FOR_OWN_ACCESSES,
    RH_FOR_POSTS,
    RH_FOR_COMPLETIONS,
    RH_FOR_LOCK,  /* of `peer` */
    RH_FOR_WRITE, /* from `peer` */
} rh_window_wait;

typedef struct {
    const struct rh_window_member *member;
    rh_window_wait reason;
    int peer; /* a rank of the window */
} rh_awaited_window;

typedef struct {
    int number;
    uint64_t mark; /* 0 for its end */
} rh_awaited_stream;

/* How far a stream has come, for the streams that wait for it. */
typedef struct {
    uint64_t mark;
    double ideal_time; /* at that mark, or at its end */
    bool has_ended;
} rh_stream_progress;

/* Why a stream cannot go on. It decides who may wake the stream, and the deadlock report reads it. */
typedef struct {
    rh_block_kind kind;
    union {
        rh_awaited_message probe; /* RH_ON_MESSAGE; and RH_ON_NEWS, if the poll is a probe */
        rh_awaited_window window; /* RH_ON_WINDOW */
        rh_awaited_stream stream; /* RH_ON_STREAM */
    };
} rh_blocked_on;

/* The streams of all the job's ranks. A stream with no step left takes the step `take_next_action`. */
rh_streams *rh_streams_new(const rh_job_context *job, rh_stream_step *take_next_action, void *context);
void rh_streams_free(rh_streams *streams);

/* Gives a new rank its stream, which is idle until it is started. */
void rh_streams_add_rank(rh_streams *streams, rh_rank *rank, int number);

/* The rank's first stream, whose number is 0. */
rh_stream *rh_streams_at(rh_streams *streams, int rank);

/* Gives the rank of `first` one more stream, which is idle until it is started. */
rh_stream *rh_stream_add_sibling(rh_stream *first);

/* Siblings are the streams of one rank, in the order of their numbers. These return NULL if there is none. */
rh_stream *rh_stream_sibling(const rh_stream *stream, int number);
rh_stream *rh_stream_next_sibling(const rh_stream *stream);
bool rh_stream_has_siblings(const rh_stream *stream);
int rh_stream_number(const rh_stream *stream);

void rh_stream_start(rh_stream *stream);

/* The stream owns what these return, but for its rank. */
rh_rank *rh_stream_rank(const rh_stream *stream);
int rh_stream_rank_number(const rh_stream *stream);
const rh_action *rh_stream_action(const rh_stream *stream);
const rh_blocked_on *rh_stream_blocked_on(const rh_stream *stream);
rh_stream_progress *rh_stream_progress_of(rh_stream *stream);
rh_activity rh_stream_activity(const rh_stream *stream);
rh_task *rh_stream_task(rh_stream *stream);
rh_counter *rh_stream_operations(rh_stream *stream); /* that the current action waits for */

/* Charges the time of the current action to its activity. Returns the room for the next action, which only
 * `take_next_action` fills in. */
rh_action *rh_stream_end_action(rh_stream *stream);

/* Names the current action in the journal, if there is one. `call` must outlive the result. */
void rh_stream_begin_call(rh_stream *stream, const char *call);

/* What the current action's time counts as. `cause` is for the waiting that no late partner explains. */
void rh_stream_set_activity(rh_stream *stream, rh_activity activity, rh_wait_cause cause);

/* When the current action began. */
double rh_stream_action_start(const rh_stream *stream);

/* Sets the step that goes on with the current action. */
void rh_stream_then(rh_stream *stream, rh_stream_step *step, void *context);

/* The same, but the stream also waits to be woken. If it goes to sleep as well, its alarm wakes it. `step`
 * may be NULL. */
void rh_stream_block(rh_stream *stream, rh_blocked_on reason, rh_stream_step *step, void *context);

/* Blocks the stream on a sibling or on its thread. Such time counts as sleep, and only while no sibling does
 * anything else. */
void rh_stream_stand_by(rh_stream *stream, rh_blocked_on reason, rh_stream_step *step, void *context);

/* Room for a handler whose next step is not an rh_stream_step: it keeps any function here. */
typedef void rh_any_function(void);
rh_any_function **rh_stream_continuation(rh_stream *stream);

/* Lets a stream that is blocked on this kind of thing look again. One that is asleep sleeps on. */
void rh_stream_wake(rh_stream *stream, rh_block_kind kind);

/* The same, but it also ends such a stream's sleep. */
void rh_stream_interrupt(rh_stream *stream, rh_block_kind kind);

/* Between instants: aborts if nothing would ever run the stream again although it is not blocked. */
void rh_stream_check(const rh_stream *stream);

#endif
