/* An action is one MPI-level step of one rank. The simulator sees nothing else of a trace or a program. */
#ifndef RH_ACTION_ACTION_H
#define RH_ACTION_ACTION_H

#include "base/error.h"

typedef enum {
    RH_ACTION_COMPUTE,    /* `amount` flops */
    RH_ACTION_SLEEP,      /* `amount` seconds */
    RH_ACTION_SEND,       /* `send`, in `mode` */
    RH_ACTION_RECV,       /* `recv` */
    RH_ACTION_SENDRECV,   /* both at once */
    RH_ACTION_PROBE,      /* polls until a message matches `recv` */
    RH_ACTION_WAIT,       /* `request` */
    RH_ACTION_WAIT_ALL,   /* every open request of the rank */
    RH_ACTION_TEST,       /* polls `request` once */
    RH_ACTION_COLLECTIVE, /* `collective` */
} rh_action_kind;

typedef enum {
    RH_SEND_STANDARD,
    RH_SEND_SYNCHRONOUS,
    RH_SEND_BUFFERED,
} rh_send_mode;

/* Each v form follows its regular form. */
typedef enum {
    RH_BARRIER,
    RH_BCAST,
    RH_REDUCE,
    RH_ALLREDUCE,
    RH_REDUCE_SCATTER,
    RH_SCAN,
    RH_EXSCAN,
    RH_GATHER,
    RH_GATHERV,
    RH_SCATTER,
    RH_SCATTERV,
    RH_ALLGATHER,
    RH_ALLGATHERV,
    RH_ALLTOALL,
    RH_ALLTOALLV,
    RH_COLLECTIVE_COUNT
} rh_collective;

enum {
    RH_ANY_SOURCE = -1,
    RH_PROC_NULL = -2,
    RH_ANY_TAG = -1,
    RH_COMM_WORLD = 0,
    RH_BLOCKING = 0, /* in place of a request id */
};

/* The capacity of a receive that takes whatever arrives. */
#define RH_ANY_SIZE UINT64_MAX

/* What a rank sends, or what it receives. */
typedef struct {
    int32_t peer, tag; /* the peer is a rank of the action's communicator */
    uint64_t bytes;    /* a receive's is its capacity */
    /* In a collective whose blocks differ, one size per rank in place of `bytes`. */
    const uint64_t *bytes_by_rank;
} rh_side;

/* In a collective, `send` and `recv` give the size of the block that goes to, and comes from, each rank.
 * Only gatherv, scatterv and alltoallv need both; the others give their sizes in `recv` alone. */
typedef struct {
    rh_action_kind kind;
    rh_send_mode mode;
    rh_collective collective;
    /* The source names a request that, on this platform, an earlier test may already have completed. */
    bool may_be_complete;
    bool outlives_wait_all; /* the request that it opens is left for a wait of its own */
    uint32_t comm;
    /* Private to the rank. One id may be open several times: a wait or a test takes the oldest. */
    uint64_t request;
    rh_side send, recv;
    int32_t root;
    uint32_t element_bytes; /* a reduction cannot split an element */
    double amount;
    rh_place place;
} rh_action;

const char *rh_collective_name(rh_collective collective);
bool rh_collective_from_name(const char *name, rh_collective *collective);
bool rh_collective_has_root(rh_collective collective);

/* Whether a rank knows only the sizes of its own messages, so that the ranks' actions differ. */
bool rh_collective_has_private_sizes(rh_collective collective);

#endif
