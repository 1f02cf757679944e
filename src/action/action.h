/* An action is one MPI-level step of one rank. The simulator sees nothing else of a trace or a program.
 *
 * Packed traces store the numbers of these enumerations, so new members go at the end. The recorder includes
 * this header, which therefore needs only the C library. Fields that a kind does not name are 0. */
#ifndef RH_ACTION_ACTION_H
#define RH_ACTION_ACTION_H

#include "base/place.h"
#include "rehearse/collective.h"

typedef enum {
    RH_ACTION_COMPUTE,         /* `amount` flops */
    RH_ACTION_COMPUTE_SECONDS, /* `amount` seconds, measured on the recording machine */
    RH_ACTION_SLEEP,           /* `amount` seconds */
    RH_ACTION_ENTER,           /* region `number` */
    RH_ACTION_LEAVE,

    /* On `comm`. A send, a receive or a collective with a `request` does not block. */
    RH_ACTION_SEND,        /* `send`, in `mode` */
    RH_ACTION_RECV,        /* `recv` */
    RH_ACTION_SENDRECV,    /* both at once */
    RH_ACTION_PROBE,       /* until a message with the peer and tag of `recv` has been sent */
    RH_ACTION_SMPI_PROBE,  /* the same, by polls that cost what SMPI's do */
    RH_ACTION_COLLECTIVE,  /* `collective`, `root`, `element_bytes`, and the sizes described below */
    RH_ACTION_COMM_CREATE, /* a collective that gives this rank communicator `number`, or none if that is 0 */
    RH_ACTION_COMM_FREE,

    RH_ACTION_START,         /* the persistent `request`; with a wildcard flag, `recv` is what it matched */
    RH_ACTION_WAIT,          /* `request`, or the list RH_REQUESTS */
    RH_ACTION_WAIT_ALL,      /* every open request of the rank */
    RH_ACTION_SMPI_TEST,     /* polls `request` once, as SMPI's replay does */
    RH_ACTION_CANCEL,        /* the receive `request`, unless it has been matched */
    RH_ACTION_REQUEST_FREE,  /* `request`; its operation goes on */
    RH_ACTION_FAILED_TESTS,  /* `number` polls that the program gave up on */
    RH_ACTION_FAILED_PROBES, /* likewise */

    /* The rest are on `window`, and name ranks of its communicator. */
    RH_ACTION_WIN_CREATE, /* `recv.bytes` of this rank's memory */
    RH_ACTION_WIN_ALLOCATE,
    RH_ACTION_WIN_ALLOCATE_SHARED,
    RH_ACTION_WIN_CREATE_DYNAMIC,
    RH_ACTION_WIN_ATTACH, /* `recv.bytes` */
    RH_ACTION_WIN_DETACH, /* `recv.bytes` */
    RH_ACTION_WIN_FREE,

    /* `send.bytes` at the target `send.peer`. The first four may have a `request`. */
    RH_ACTION_PUT,
    RH_ACTION_GET,
    RH_ACTION_ACCUMULATE,
    RH_ACTION_GET_ACCUMULATE,
    RH_ACTION_FETCH_AND_OP,
    RH_ACTION_COMPARE_AND_SWAP,

    RH_ACTION_WIN_FENCE,
    RH_ACTION_WIN_POST,  /* to the origins in RH_SOURCES */
    RH_ACTION_WIN_START, /* to the targets in RH_DESTINATIONS */
    RH_ACTION_WIN_COMPLETE,
    RH_ACTION_WIN_WAIT,
    RH_ACTION_WIN_LOCK, /* the target `send.peer`, as for unlock, flush and flush_local */
    RH_ACTION_WIN_UNLOCK,
    RH_ACTION_WIN_LOCK_ALL,
    RH_ACTION_WIN_UNLOCK_ALL,
    RH_ACTION_WIN_FLUSH,
    RH_ACTION_WIN_FLUSH_ALL,
    RH_ACTION_WIN_FLUSH_LOCAL,
    RH_ACTION_WIN_FLUSH_LOCAL_ALL,
    RH_ACTION_WIN_SYNC,
    /* A spin on window memory: until `number` writes from `recv.peer` have reached the target `send.peer`. */
    RH_ACTION_WIN_AWAIT,
    RH_ACTION_KIND_COUNT
} rh_action_kind;

typedef enum {
    RH_SEND_STANDARD,
    RH_SEND_SYNCHRONOUS,
    RH_SEND_BUFFERED,
    RH_SEND_READY,
    RH_SEND_MODE_COUNT
} rh_send_mode;

typedef enum {
    RH_PERSISTENT = 1 << 0, /* a send, receive or collective that only defines its request, for starts */
    /* Outcomes of a recorded run, which a replay holds fixed. */
    RH_WAS_ANY_SOURCE = 1 << 1, /* a receive, sendrecv, probe or start whose `recv` is what it matched */
    RH_WAS_ANY_TAG = 1 << 2,
    RH_WAS_CHOSEN = 1 << 3,    /* a wait for what MPI_Waitany or MPI_Waitsome, or their tests, picked */
    RH_WAS_POLLED = 1 << 4,    /* a wait, probe or win_wait that stands for polls, the last one successful */
    RH_WAS_CANCELLED = 1 << 5, /* a non-blocking send or receive, or a start, that never matches */

    RH_IN_PLACE = 1 << 6,       /* a collective; its sizes are given as if it were not */
    RH_NONCOMMUTATIVE = 1 << 7, /* a reduction */
    RH_EXCLUSIVE = 1 << 8,      /* a lock; the others are shared */
    RH_NO_CHECK = 1 << 9,       /* a lock, lock_all, post or start with MPI_MODE_NOCHECK */
    RH_NO_OP = 1 << 10,         /* a get_accumulate or fetch_and_op that only reads */

    /* From TI traces, which have no request ids. */
    RH_MAY_BE_COMPLETE = 1 << 11,   /* a wait or test: on this platform an earlier test may have ended it */
    RH_OUTLIVES_WAIT_ALL = 1 << 12, /* the request that it opens is left for a wait of its own */

    RH_DERIVED_TYPE = 1 << 13, /* a reduction; SMPI's rules treat it apart */
    RH_ALL_FLAGS = (1 << 14) - 1,
} rh_action_flag;

enum {
    RH_ANY_SOURCE = -1,
    RH_PROC_NULL = -2,
    RH_ROOT = -3, /* `root` on an inter-communicator's root; the rest of its group give RH_PROC_NULL */
    RH_ANY_TAG = -1,
    RH_COMM_WORLD = 0,
    RH_COMM_SELF = 1,
    RH_BLOCKING = 0,            /* in place of a request id */
    RH_LONGEST_SPIN_GAP = 2000, /* nanoseconds between two polls; more is taken for real work */
};

/* The capacity of a receive that takes whatever arrives. */
#define RH_ANY_SIZE UINT64_MAX

/* What a rank sends, or what it receives. */
typedef struct {
    int32_t peer, tag; /* the peer is a rank of the communicator; of the other group, if it has two */
    uint64_t bytes;    /* a receive's is its capacity */
} rh_side;

typedef enum {
    RH_SEND_SIZES, /* one per peer, in place of `send.bytes` */
    RH_RECV_SIZES,
    RH_DESTINATIONS,
    RH_SOURCES,
    RH_REQUESTS,
    RH_LIST_COUNT
} rh_list_name;

typedef struct {
    rh_list of[RH_LIST_COUNT];
} rh_lists;

/* A collective gives the size of its vector, or of each rank's block, in `recv` or RH_RECV_SIZES. Those for
 * which rh_collective_has_private_sizes holds, and allgather, allgatherv and alltoall between two groups,
 * also give what this rank sends: the root of a gatherv has RH_RECV_SIZES and its own block in `send`, and
 * the others only `send`; scatterv is the reverse. A neighbourhood collective lists its RH_DESTINATIONS and
 * RH_SOURCES, without MPI_PROC_NULL, and its sizes follow those lists. */
typedef struct {
    rh_action_kind kind;
    rh_send_mode mode;
    rh_collective collective;
    unsigned flags;
    uint32_t comm, window;
    /* Private to the rank. One id may be open several times: a wait or a test takes the oldest. */
    uint64_t request;
    rh_side send, recv;
    int32_t root;
    uint32_t element_bytes; /* a reduction cannot split an element */
    uint64_t number;
    double amount;
    const rh_lists *lists; /* may be NULL */
    rh_place place;
} rh_action;

static inline bool rh_action_is(const rh_action *action, unsigned flags) {
    return (action->flags & flags) != 0;
}

static inline rh_list rh_action_list(const rh_action *action, rh_list_name name) {
    return action->lists != NULL ? action->lists->of[name] : (rh_list){NULL, 0};
}

static inline bool rh_action_is_on_window(const rh_action *action) {
    return action->kind >= RH_ACTION_WIN_CREATE && action->kind <= RH_ACTION_WIN_AWAIT;
}

static inline bool rh_action_is_rma(const rh_action *action) {
    return action->kind >= RH_ACTION_PUT && action->kind <= RH_ACTION_COMPARE_AND_SWAP;
}

/* What RH_ACTION_WIN_AWAIT counts. */
static inline bool rh_action_writes_window(const rh_action *action) {
    return rh_action_is_rma(action) && action->kind != RH_ACTION_GET && !rh_action_is(action, RH_NO_OP);
}

bool rh_collective_from_name(const char *name, rh_collective *collective);

#endif
