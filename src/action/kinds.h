/* The one table of action kinds, and tests of their properties. No code may depend on the order of the rows.
 * It needs only the C library, since the recorder and the live library include it. */
#ifndef RH_ACTION_KINDS_H
#define RH_ACTION_KINDS_H

#include <stdbool.h>
#include <stdint.h>

/* Packed traces store these bits, so a new flag takes the next one. */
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

    /* Accesses to a file. */
    RH_SHARED_POINTER = 1 << 14, /* a collective one is then in the order of the ranks */
    RH_UNSIEVED = 1 << 15,       /* hints turn data sieving off */
    RH_AGGREGATED = 1 << 16,     /* hints turn collective buffering on */
    RH_INDEPENDENT = 1 << 17,    /* hints turn it off */

    /* Operations of a graph. */
    RH_PUSHED = 1 << 18, /* a send that leaves without waiting for its receive, and ends when it arrives */
    RH_BY_POSITION = 1 << 19, /* of the rank's operations that are ready, the first listed starts */

    RH_WILDCARDS = RH_WAS_ANY_SOURCE | RH_WAS_ANY_TAG,
    RH_ALL_FLAGS = (1 << 20) - 1,
} rh_action_flag;

/* The fields that a kind may have: each is a member of rh_action in one role. The text form writes them in
 * this order. */
typedef uint64_t rh_field_bits;
#define RH_FIELD(position) (UINT64_C(1) << (position))
#define RH_FIELD_AMOUNT RH_FIELD(0)      /* `amount` */
#define RH_FIELD_REGION RH_FIELD(1)      /* `number` */
#define RH_FIELD_NEW RH_FIELD(2)         /* `number`, a communicator */
#define RH_FIELD_WIN RH_FIELD(3)         /* `window` */
#define RH_FIELD_ROOT RH_FIELD(4)        /* `root` */
#define RH_FIELD_ORIGIN RH_FIELD(5)      /* `recv.peer`, with no wildcard */
#define RH_FIELD_TO RH_FIELD(6)          /* `send.peer` */
#define RH_FIELD_BYTES RH_FIELD(7)       /* `send.bytes` */
#define RH_FIELD_TAG RH_FIELD(8)         /* `send.tag` */
#define RH_FIELD_FROM RH_FIELD(9)        /* `recv.peer` */
#define RH_FIELD_FROM_TAG RH_FIELD(10)   /* `recv.tag` */
#define RH_FIELD_CAPACITY RH_FIELD(11)   /* `recv.bytes`, or RH_ANY_SIZE */
#define RH_FIELD_RECV_TAG RH_FIELD(12)   /* `recv.tag`, beside a send */
#define RH_FIELD_RECV_BYTES RH_FIELD(13) /* `recv.bytes` or RH_ANY_SIZE, beside a send */
#define RH_FIELD_MEMORY RH_FIELD(14)    /* `recv.bytes`: a window's size, or a computation's memory traffic */
#define RH_FIELD_TO_LIST RH_FIELD(15)   /* RH_DESTINATIONS */
#define RH_FIELD_FROM_LIST RH_FIELD(16) /* RH_SOURCES */
#define RH_FIELD_SEND_SIZES RH_FIELD(17)  /* `send.bytes`, or RH_SEND_SIZES */
#define RH_FIELD_RECV_SIZES RH_FIELD(18)  /* `recv.bytes`, or RH_RECV_SIZES */
#define RH_FIELD_SIZES RH_FIELD(19)       /* the same, where all ranks give the same sizes */
#define RH_FIELD_ELEMENT RH_FIELD(20)     /* `element_bytes` */
#define RH_FIELD_COUNT RH_FIELD(21)       /* `number`, of polls */
#define RH_FIELD_WRITES RH_FIELD(22)      /* `number`, of writes */
#define RH_FIELD_OFFSET RH_FIELD(23)      /* `number`: of the first byte in the file, or RH_NEXT_OFFSET */
#define RH_FIELD_SPAN RH_FIELD(24)        /* `recv.bytes`: from the first byte to the last; 0 without gaps */
#define RH_FIELD_PIECES RH_FIELD(25)      /* `element_bytes`: the contiguous pieces in the file; 0 for one */
#define RH_FIELD_AGGREGATORS RH_FIELD(26) /* `send.tag`: the most of them; 0 for no limit */
#define RH_FIELD_PER_HOST RH_FIELD(27)    /* `root`: the most on a host, or RH_ALL_ON_HOST; 0 for one */
#define RH_FIELD_BUFFER RH_FIELD(28)      /* `recv.tag`: its bytes, to aggregate or sieve; 0 for ROMIO's */
#define RH_FIELD_COMM RH_FIELD(29)        /* `comm` */
#define RH_FIELD_REQ RH_FIELD(30)         /* `request` */
#define RH_FIELD_REQ_LIST RH_FIELD(31)    /* `request`, or RH_REQUESTS */
#define RH_FIELD_OWN_MARK RH_FIELD(32)    /* `number`, a mark of this stream */
#define RH_FIELD_STREAM RH_FIELD(33)      /* `recv.peer`, a stream of this rank */
#define RH_FIELD_MARK RH_FIELD(34)        /* `number`, a mark of that stream */
#define RH_FIELD_TOOK RH_FIELD(35)        /* `amount`: the seconds that the call took when it was traced */
#define RH_FIELD_PARALLEL RH_FIELD(36) /* `element_bytes`: the share of a computation that threads divide */
#define RH_FIELD_THREADS RH_FIELD(37)  /* `root`: how many they are; 0 for any number */
#define RH_FIELD_CPU RH_FIELD(38)      /* `root` */
#define RH_FIELD_NIC RH_FIELD(39)      /* `send.tag` */
#define RH_FIELD_STARTS RH_FIELD(40)   /* RH_SOURCES: the operations that wait for this one's start */
#define RH_FIELD_BEFORE RH_FIELD(41)   /* RH_DESTINATIONS: those that wait for its end */
#define RH_FIELD_POSITIONS 42

#define RH_FIELDS_OF_COMPUTATION (RH_FIELD_MEMORY | RH_FIELD_PARALLEL | RH_FIELD_THREADS)

#define RH_FIELDS_OF_FILE_ACCESS \
    (RH_FIELD_OFFSET | RH_FIELD_SPAN | RH_FIELD_PIECES | RH_FIELD_BUFFER | RH_FIELD_COMM | RH_FIELD_TOOK)

typedef enum {
    RH_KIND_TIME = 1 << 0,             /* compute or sleep */
    RH_KIND_REGION = 1 << 1,           /* enter or leave */
    RH_KIND_ON_COMM = 1 << 2,          /* it names `comm` */
    RH_KIND_ON_WINDOW = 1 << 3,        /* it names `window`, and ranks of the window's communicator */
    RH_KIND_MAY_OPEN_REQUEST = 1 << 4, /* with a `request`, it does not block */
    RH_KIND_MAY_PERSIST = 1 << 5,      /* it has a form with RH_PERSISTENT */
    RH_KIND_MAY_BE_CANCELLED = 1 << 6, /* its non-blocking form may have RH_WAS_CANCELLED */
    RH_KIND_FAILED_POLLS = 1 << 7,     /* failed_tests or failed_probes */
    RH_KIND_CREATES_WINDOW = 1 << 8,   /* one of the four ways to make a window */
    RH_KIND_RMA = 1 << 9,              /* a one-sided access */
    RH_KIND_ACTIVE_SYNC = 1 << 10,     /* fence, post, start, complete or wait */
    RH_KIND_LOCKS = 1 << 11,           /* lock or lock_all */
    RH_KIND_FLUSHES = 1 << 12,         /* one of the four flushes */
    RH_KIND_ORDERS_STREAMS = 1 << 13,  /* mark or after */
    RH_KIND_ON_FILE = 1 << 14,         /* a call of MPI-IO */
    RH_KIND_OF_GRAPH = 1 << 15,        /* operation */
} rh_kind_property;

/* X(kind, stored number, name, required fields, optional fields, flags, properties). Packed traces and the
 * recorder's logs hold the stored number, so it never changes; a new kind takes the next one, below 128. */
/* clang-format off */
#define RH_ACTION_KINDS(X) \
    /* `amount` flops, which move `recv.bytes` to and from memory. parallelism.h explains their threads. */ \
    X(COMPUTE, 0, "compute", RH_FIELD_AMOUNT, RH_FIELDS_OF_COMPUTATION, 0, RH_KIND_TIME) \
    /* `amount` seconds, measured on the recording machine, with the same traffic. */ \
    X(COMPUTE_SECONDS, 1, "compute", RH_FIELD_AMOUNT, RH_FIELDS_OF_COMPUTATION, 0, RH_KIND_TIME) \
    /* `amount` seconds. */ \
    X(SLEEP, 2, "sleep", RH_FIELD_AMOUNT, 0, 0, RH_KIND_TIME) \
    /* The rank enters or leaves region `number`. */ \
    X(ENTER, 3, "enter", RH_FIELD_REGION, 0, 0, RH_KIND_REGION) \
    X(LEAVE, 4, "leave", RH_FIELD_REGION, 0, 0, RH_KIND_REGION) \
    /* `send`, in `mode`. */ \
    X(SEND, 5, "send", RH_FIELD_TO | RH_FIELD_BYTES, RH_FIELD_TAG | RH_FIELD_COMM, 0, \
      RH_KIND_ON_COMM | RH_KIND_MAY_OPEN_REQUEST | RH_KIND_MAY_PERSIST | RH_KIND_MAY_BE_CANCELLED) \
    /* `recv`. */ \
    X(RECV, 6, "recv", RH_FIELD_FROM, RH_FIELD_FROM_TAG | RH_FIELD_CAPACITY | RH_FIELD_COMM, RH_WILDCARDS, \
      RH_KIND_ON_COMM | RH_KIND_MAY_OPEN_REQUEST | RH_KIND_MAY_PERSIST | RH_KIND_MAY_BE_CANCELLED) \
    /* Both at once. */ \
    X(SENDRECV, 7, "sendrecv", RH_FIELD_TO | RH_FIELD_BYTES | RH_FIELD_FROM, \
      RH_FIELD_TAG | RH_FIELD_RECV_TAG | RH_FIELD_RECV_BYTES | RH_FIELD_COMM, RH_WILDCARDS, \
      RH_KIND_ON_COMM) \
    /* Waits until a message with the peer and tag of `recv` has been sent. */ \
    X(PROBE, 8, "probe", RH_FIELD_FROM, RH_FIELD_FROM_TAG | RH_FIELD_COMM, RH_WILDCARDS | RH_WAS_POLLED, \
      RH_KIND_ON_COMM) \
    /* The same, by polls that cost what SMPI's do. */ \
    X(SMPI_PROBE, 9, "smpi_probe", RH_FIELD_FROM, RH_FIELD_FROM_TAG | RH_FIELD_COMM, RH_WILDCARDS, \
      RH_KIND_ON_COMM) \
    /* `collective`, which adds fields and flags of its own: see rh_action_form_of. */ \
    X(COLLECTIVE, 10, "collective", 0, RH_FIELD_COMM, 0, \
      RH_KIND_ON_COMM | RH_KIND_MAY_OPEN_REQUEST | RH_KIND_MAY_PERSIST) \
    /* A collective that gives this rank communicator `number`, or none if that is 0. */ \
    X(COMM_CREATE, 11, "comm_create", 0, RH_FIELD_NEW | RH_FIELD_COMM, 0, \
      RH_KIND_ON_COMM | RH_KIND_MAY_OPEN_REQUEST) \
    X(COMM_FREE, 12, "comm_free", RH_FIELD_COMM, 0, 0, RH_KIND_ON_COMM) \
    /* Starts the persistent `request`. With a wildcard flag, `recv` is what it matched. */ \
    X(START, 13, "start", RH_FIELD_REQ, RH_FIELD_FROM | RH_FIELD_FROM_TAG | RH_FIELD_CAPACITY, \
      RH_WILDCARDS | RH_WAS_CANCELLED | RH_OUTLIVES_WAIT_ALL, 0) \
    /* Waits for `request`, or for the list RH_REQUESTS. */ \
    X(WAIT, 14, "wait", RH_FIELD_REQ_LIST, 0, RH_WAS_CHOSEN | RH_WAS_POLLED | RH_MAY_BE_COMPLETE, \
      0) \
    /* Waits for every open request of the rank. */ \
    X(WAIT_ALL, 15, "wait_all", 0, 0, 0, 0) \
    /* Polls `request` once, as SMPI's replay does. */ \
    X(SMPI_TEST, 16, "smpi_test", RH_FIELD_REQ, 0, RH_MAY_BE_COMPLETE, 0) \
    /* Cancels the receive `request`, unless it has been matched. */ \
    X(CANCEL, 17, "cancel", RH_FIELD_REQ, 0, 0, 0) \
    /* Frees `request`, whose operation goes on. */ \
    X(REQUEST_FREE, 18, "request_free", RH_FIELD_REQ, 0, 0, 0) \
    /* `number` polls that the program gave up on. */ \
    X(FAILED_TESTS, 19, "failed_tests", RH_FIELD_COUNT, 0, 0, RH_KIND_FAILED_POLLS) \
    X(FAILED_PROBES, 20, "failed_probes", RH_FIELD_COUNT, 0, 0, RH_KIND_FAILED_POLLS) \
    /* `recv.bytes` of this rank's memory. */ \
    X(WIN_CREATE, 21, "win_create", RH_FIELD_WIN | RH_FIELD_MEMORY, 0, 0, \
      RH_KIND_ON_WINDOW | RH_KIND_CREATES_WINDOW) \
    X(WIN_ALLOCATE, 22, "win_allocate", RH_FIELD_WIN | RH_FIELD_MEMORY, 0, 0, \
      RH_KIND_ON_WINDOW | RH_KIND_CREATES_WINDOW) \
    X(WIN_ALLOCATE_SHARED, 23, "win_allocate_shared", RH_FIELD_WIN | RH_FIELD_MEMORY, 0, 0, \
      RH_KIND_ON_WINDOW | RH_KIND_CREATES_WINDOW) \
    X(WIN_CREATE_DYNAMIC, 24, "win_create_dynamic", RH_FIELD_WIN, 0, 0, \
      RH_KIND_ON_WINDOW | RH_KIND_CREATES_WINDOW) \
    X(WIN_ATTACH, 25, "win_attach", RH_FIELD_WIN | RH_FIELD_MEMORY, 0, 0, \
      RH_KIND_ON_WINDOW) \
    X(WIN_DETACH, 26, "win_detach", RH_FIELD_WIN | RH_FIELD_MEMORY, 0, 0, \
      RH_KIND_ON_WINDOW) \
    X(WIN_FREE, 27, "win_free", RH_FIELD_WIN, 0, 0, RH_KIND_ON_WINDOW) \
    /* `send.bytes` at the target `send.peer`. */ \
    X(PUT, 28, "put", RH_FIELD_WIN | RH_FIELD_TO | RH_FIELD_BYTES, 0, 0, \
      RH_KIND_ON_WINDOW | RH_KIND_RMA | RH_KIND_MAY_OPEN_REQUEST) \
    X(GET, 29, "get", RH_FIELD_WIN | RH_FIELD_TO | RH_FIELD_BYTES, 0, 0, \
      RH_KIND_ON_WINDOW | RH_KIND_RMA | RH_KIND_MAY_OPEN_REQUEST) \
    X(ACCUMULATE, 30, "accumulate", RH_FIELD_WIN | RH_FIELD_TO | RH_FIELD_BYTES, 0, 0, \
      RH_KIND_ON_WINDOW | RH_KIND_RMA | RH_KIND_MAY_OPEN_REQUEST) \
    X(GET_ACCUMULATE, 31, "get_accumulate", RH_FIELD_WIN | RH_FIELD_TO | RH_FIELD_BYTES, 0, RH_NO_OP, \
      RH_KIND_ON_WINDOW | RH_KIND_RMA | RH_KIND_MAY_OPEN_REQUEST) \
    X(FETCH_AND_OP, 32, "fetch_and_op", RH_FIELD_WIN | RH_FIELD_TO | RH_FIELD_BYTES, 0, RH_NO_OP, \
      RH_KIND_ON_WINDOW | RH_KIND_RMA) \
    X(COMPARE_AND_SWAP, 33, "compare_and_swap", RH_FIELD_WIN | RH_FIELD_TO | RH_FIELD_BYTES, 0, 0, \
      RH_KIND_ON_WINDOW | RH_KIND_RMA) \
    X(WIN_FENCE, 34, "win_fence", RH_FIELD_WIN, 0, 0, RH_KIND_ON_WINDOW | RH_KIND_ACTIVE_SYNC) \
    /* To the origins in RH_SOURCES. */ \
    X(WIN_POST, 35, "win_post", RH_FIELD_WIN, RH_FIELD_FROM_LIST, RH_NO_CHECK, \
      RH_KIND_ON_WINDOW | RH_KIND_ACTIVE_SYNC) \
    /* To the targets in RH_DESTINATIONS. */ \
    X(WIN_START, 36, "win_start", RH_FIELD_WIN, RH_FIELD_TO_LIST, RH_NO_CHECK, \
      RH_KIND_ON_WINDOW | RH_KIND_ACTIVE_SYNC) \
    X(WIN_COMPLETE, 37, "win_complete", RH_FIELD_WIN, 0, 0, RH_KIND_ON_WINDOW | RH_KIND_ACTIVE_SYNC) \
    X(WIN_WAIT, 38, "win_wait", RH_FIELD_WIN, 0, RH_WAS_POLLED, RH_KIND_ON_WINDOW | RH_KIND_ACTIVE_SYNC) \
    /* The target is `send.peer`, as for unlock, flush and flush_local. */ \
    X(WIN_LOCK, 39, "win_lock", RH_FIELD_WIN | RH_FIELD_TO, 0, RH_EXCLUSIVE | RH_NO_CHECK, \
      RH_KIND_ON_WINDOW | RH_KIND_LOCKS) \
    X(WIN_UNLOCK, 40, "win_unlock", RH_FIELD_WIN | RH_FIELD_TO, 0, 0, RH_KIND_ON_WINDOW) \
    X(WIN_LOCK_ALL, 41, "win_lock_all", RH_FIELD_WIN, 0, RH_NO_CHECK, RH_KIND_ON_WINDOW | RH_KIND_LOCKS) \
    X(WIN_UNLOCK_ALL, 42, "win_unlock_all", RH_FIELD_WIN, 0, 0, RH_KIND_ON_WINDOW) \
    X(WIN_FLUSH, 43, "win_flush", RH_FIELD_WIN | RH_FIELD_TO, 0, 0, RH_KIND_ON_WINDOW | RH_KIND_FLUSHES) \
    X(WIN_FLUSH_ALL, 44, "win_flush_all", RH_FIELD_WIN, 0, 0, RH_KIND_ON_WINDOW | RH_KIND_FLUSHES) \
    X(WIN_FLUSH_LOCAL, 45, "win_flush_local", RH_FIELD_WIN | RH_FIELD_TO, 0, 0, \
      RH_KIND_ON_WINDOW | RH_KIND_FLUSHES) \
    X(WIN_FLUSH_LOCAL_ALL, 46, "win_flush_local_all", RH_FIELD_WIN, 0, 0, \
      RH_KIND_ON_WINDOW | RH_KIND_FLUSHES) \
    X(WIN_SYNC, 47, "win_sync", RH_FIELD_WIN, 0, 0, RH_KIND_ON_WINDOW) \
    /* A spin on window memory, until `number` writes from `recv.peer` have reached the target `send.peer`. */ \
    X(WIN_AWAIT, 48, "win_await", RH_FIELD_WIN | RH_FIELD_TO | RH_FIELD_ORIGIN | RH_FIELD_WRITES, 0, \
      RH_WAS_POLLED, RH_KIND_ON_WINDOW) \
    /* The stream has got as far as its mark `number`. Marks count from 1, and rise. */ \
    X(MARK, 49, "mark", RH_FIELD_OWN_MARK, 0, 0, RH_KIND_ORDERS_STREAMS) \
    /* Waits until the rank's stream `recv.peer` has passed a mark of `number` or more; with 0, until it ends. */ \
    X(AFTER, 50, "after", RH_FIELD_STREAM, RH_FIELD_MARK, 0, RH_KIND_ORDERS_STREAMS) \
    /* Collectives on `comm`, by which the file is known. */ \
    X(FILE_OPEN, 51, "file_open", 0, RH_FIELD_COMM | RH_FIELD_TOOK, 0, RH_KIND_ON_FILE | RH_KIND_ON_COMM) \
    X(FILE_CLOSE, 52, "file_close", 0, RH_FIELD_COMM | RH_FIELD_TOOK, 0, RH_KIND_ON_FILE | RH_KIND_ON_COMM) \
    /* One request to the file system, which waits for no other rank. */ \
    X(FILE_SYNC, 53, "file_sync", 0, RH_FIELD_TOOK, 0, RH_KIND_ON_FILE) \
    X(FILE_METADATA, 54, "file_metadata", 0, RH_FIELD_TOOK, 0, RH_KIND_ON_FILE) \
    /* This rank alone reads or writes `send.bytes`. */ \
    X(FILE_READ, 55, "file_read", RH_FIELD_BYTES, RH_FIELDS_OF_FILE_ACCESS, RH_SHARED_POINTER | RH_UNSIEVED, \
      RH_KIND_ON_FILE | RH_KIND_ON_COMM | RH_KIND_MAY_OPEN_REQUEST) \
    X(FILE_WRITE, 56, "file_write", RH_FIELD_BYTES, RH_FIELDS_OF_FILE_ACCESS, RH_SHARED_POINTER | RH_UNSIEVED, \
      RH_KIND_ON_FILE | RH_KIND_ON_COMM | RH_KIND_MAY_OPEN_REQUEST) \
    /* All the ranks of `comm` do, this one `send.bytes`. */ \
    X(FILE_READ_ALL, 57, "file_read_all", RH_FIELD_BYTES, \
      RH_FIELDS_OF_FILE_ACCESS | RH_FIELD_AGGREGATORS | RH_FIELD_PER_HOST, \
      RH_SHARED_POINTER | RH_UNSIEVED | RH_AGGREGATED | RH_INDEPENDENT, \
      RH_KIND_ON_FILE | RH_KIND_ON_COMM | RH_KIND_MAY_OPEN_REQUEST) \
    X(FILE_WRITE_ALL, 58, "file_write_all", RH_FIELD_BYTES, \
      RH_FIELDS_OF_FILE_ACCESS | RH_FIELD_AGGREGATORS | RH_FIELD_PER_HOST, \
      RH_SHARED_POINTER | RH_UNSIEVED | RH_AGGREGATED | RH_INDEPENDENT, \
      RH_KIND_ON_FILE | RH_KIND_ON_COMM | RH_KIND_MAY_OPEN_REQUEST) \
    /* Makes the rank's next action an operation of a graph. Its lists count those from 1. See graph.h. */ \
    X(OPERATION, 59, "operation", 0, RH_FIELD_CPU | RH_FIELD_NIC | RH_FIELD_STARTS | RH_FIELD_BEFORE, \
      RH_PUSHED | RH_BY_POSITION, RH_KIND_OF_GRAPH)
/* clang-format on */

#define RH_KIND_ENUMERATOR(kind, ...) RH_ACTION_##kind,
typedef enum {
    RH_ACTION_KINDS(RH_KIND_ENUMERATOR) RH_ACTION_KIND_COUNT
} rh_action_kind;

/* Whether the kind has any of a set of rh_kind_property. */
static inline bool rh_kind_has(rh_action_kind kind, unsigned properties) {
#define RH_KIND_PROPERTIES(kind, stored, name, required, optional, flags, properties) properties,
    static const uint32_t of_kind[] = {RH_ACTION_KINDS(RH_KIND_PROPERTIES)};
    return (of_kind[kind] & properties) != 0;
}

/* The verb of the text form. A send's mode and a collective have verbs of their own. */
static inline const char *rh_kind_name(rh_action_kind kind) {
#define RH_KIND_NAME(kind, stored, name, ...) name,
    static const char *const of_kind[] = {RH_ACTION_KINDS(RH_KIND_NAME)};
    return of_kind[kind];
}

static inline bool rh_kind_is_time(rh_action_kind kind) {
    return rh_kind_has(kind, RH_KIND_TIME);
}

static inline bool rh_kind_is_region(rh_action_kind kind) {
    return rh_kind_has(kind, RH_KIND_REGION);
}

static inline bool rh_kind_is_on_comm(rh_action_kind kind) {
    return rh_kind_has(kind, RH_KIND_ON_COMM);
}

static inline bool rh_kind_is_on_window(rh_action_kind kind) {
    return rh_kind_has(kind, RH_KIND_ON_WINDOW);
}

static inline bool rh_kind_is_on_file(rh_action_kind kind) {
    return rh_kind_has(kind, RH_KIND_ON_FILE);
}

static inline bool rh_kind_may_open_request(rh_action_kind kind) {
    return rh_kind_has(kind, RH_KIND_MAY_OPEN_REQUEST);
}

static inline bool rh_kind_may_persist(rh_action_kind kind) {
    return rh_kind_has(kind, RH_KIND_MAY_PERSIST);
}

static inline bool rh_kind_may_be_cancelled(rh_action_kind kind) {
    return rh_kind_has(kind, RH_KIND_MAY_BE_CANCELLED);
}

static inline bool rh_kind_is_failed_polls(rh_action_kind kind) {
    return rh_kind_has(kind, RH_KIND_FAILED_POLLS);
}

static inline bool rh_kind_creates_window(rh_action_kind kind) {
    return rh_kind_has(kind, RH_KIND_CREATES_WINDOW);
}

static inline bool rh_kind_is_rma(rh_action_kind kind) {
    return rh_kind_has(kind, RH_KIND_RMA);
}

static inline bool rh_kind_is_active_sync(rh_action_kind kind) {
    return rh_kind_has(kind, RH_KIND_ACTIVE_SYNC);
}

static inline bool rh_kind_locks(rh_action_kind kind) {
    return rh_kind_has(kind, RH_KIND_LOCKS);
}

static inline bool rh_kind_flushes(rh_action_kind kind) {
    return rh_kind_has(kind, RH_KIND_FLUSHES);
}

#endif
