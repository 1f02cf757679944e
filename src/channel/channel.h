/* How a rank's process and the simulator talk. The rank queues commands and then parks. The simulator carries
 * them all out in simulated time, leaves its answers, and gives the turn back. */
#ifndef RH_CHANNEL_CHANNEL_H
#define RH_CHANNEL_CHANNEL_H

#include "channel/arena.h"
#include "channel/arithmetic.h"

#include <semaphore.h>
#include <stdatomic.h>
#include <stdbool.h>

/* "RANK:PID:ARENA:LIFELINE". The last two are descriptors of the simulator, which a rank opens through /proc,
 * so a script between the two need pass nothing on. The lifeline is a pipe that closes with the simulator. */
#define RH_CHANNEL_VARIABLE "REHEARSE_CHANNEL"

enum {
    RH_LONGEST_NAME = 128,
    RH_LONGEST_FAILURE = 640,
    RH_NO_COLOR = -1,
};

/* A call in the program's code. */
typedef struct {
    char function[48];
    uint64_t address; /* within the executable or library that `module` names */
    uint32_t number;  /* the simulator's, from 1; 0 until it has seen the site */
    char module[];
} rh_site;

typedef struct {
    uint64_t offset, bytes;
} rh_byte_run;

/* A message's data, packed. Its sender takes it from the arena, and its receiver returns it. */
typedef struct {
    int32_t source, tag; /* the source is a rank of the communicator */
    uint64_t bytes;
    double sent_at;
    rh_offset sender;       /* the send's completion record, while the data is still in the sender's buffer */
    rh_offset packed_later; /* a message with the data, if the sender has had to pack it after all */
    uint64_t run_count;
    rh_byte_run runs[]; /* the bytes that are not folded, which follow these end to end */
} rh_packed_message;

static inline char *rh_packed_message_data(const rh_packed_message *packed_message) {
    return (char *)(packed_message->runs + packed_message->run_count);
}

/* The bytes that are not folded. */
static inline uint64_t rh_packed_message_stored_bytes(const rh_packed_message *packed_message) {
    uint64_t bytes = 0;
    for (uint64_t i = 0; i < packed_message->run_count; i++)
        bytes += packed_message->runs[i].bytes;
    return bytes;
}

/* A window's parts, which all its members share. The last member to free the window returns this to the
 * arena. */
typedef struct {
    int holders;
    rh_offset memory; /* of a shared window: all the members' parts, end to end */
    struct rh_window_part {
        uint64_t bytes, start; /* `start` is an offset within `memory` */
        int64_t unit;
        uint64_t completions; /* counts the member's flushes and unlocks */
    } parts[];
} rh_window_table;

/* The answer to an RH_EXPOSE. The rank takes it from the arena and returns it. */
typedef struct {
    uint32_t number;
    rh_offset table;
} rh_created_window;

/* The latest put or accumulate to have reached a rank. */
typedef struct {
    uint32_t window;
    int32_t origin, target;
    uint64_t number; /* among those from that origin */
    double at;
} rh_write;

/* The start of a one-sided access, and all of it that the simulator reads. */
typedef struct {
    int origin;              /* a world rank */
    bool origin_must_pack;   /* before the target can serve it */
    bool origin_must_unpack; /* set by the target when many results are waiting for the origin */
    bool may_wait;           /* until a program runs again, to be served with others */
    int target;              /* a world rank, which the simulator fills in */
    rh_offset next;          /* the access that the target serves next in the same turn, or 0 */
} rh_access_header;

/* A send whose receiver may copy the data straight from the sender's process. */
typedef struct {
    rh_offset packed_message; /* 0 once the data has been copied, or packed after all */
    char *start;              /* an address in the sender's process */
    int process, rank;
} rh_single_copy;

/* The record in which the simulator reports on one operation. The rank takes it from the arena and returns
 * it. */
typedef struct {
    uint64_t request;
    rh_offset
        packed_message; /* what a receive has matched, or a folded collective's output; the rank returns it */
    bool is_complete;   /* set only if no wait has taken the request yet */
    double completed_at;
    rh_arithmetic arithmetic;
    rh_single_copy single_copy;
    rh_offset next_to_copy; /* the record of another receive of the same order, or 0 */
    void *owner;            /* an address in the rank's process */
} rh_completion;

typedef enum {
    RH_DO,    /* the action; for one with RH_WAS_POLLED, `seconds` is when the polled thing was ready */
    RH_PAUSE, /* for `seconds`, or until the channel's `news` differs from the command's. For a probe or a
                 win_wait, `would_succeed` tells whether it would succeed */
    /* These three come with an RH_ACTION_COMM_CREATE, and fill in `made`. */
    RH_SPLIT,    /* by `color` and `key`; with `merges`, two groups become one */
    RH_COPY,     /* the same members */
    RH_ASSEMBLE, /* the world ranks in RH_SOURCES; the second group, if there is one, starts at `key` */
    RH_EXPOSE,   /* with an action that creates a window on its `comm`; `key` is the displacement unit, and
                    `output` an rh_created_window */
    RH_WARN,     /* the text at `input`, which the simulator returns to the arena, for the user */
    RH_MANAGE,   /* no action: the record at `input` asks to spawn or to connect */
    RH_PAIR,     /* with a send or a receive that is not carried out; `input` is an rh_partitioned_pair */
    /* These three have no action, and come from a rank whose threads take turns. */
    RH_STEP_OUT, /* the stream waits for one RH_WAKE, or until the time `seconds` */
    RH_WAKE,     /* the stream `key`, which is made if it is new */
    RH_NOTIFY,   /* there is news for the rank's other streams */
} rh_command_kind;

/* An encoded action follows it in the queue. */
typedef struct {
    rh_command_kind kind;
    bool merges;
    bool awaits_connection; /* a pause in MPI_Comm_accept, for the report of a deadlock */
    bool is_between_calls;  /* time or a region's border. The name of a region is at `input` */
    int32_t color, key;
    uint64_t sequence; /* among the communicators made from this parent */
    uint64_t news;
    double seconds;
    rh_offset site, packed_message, completion, input, output;
} rh_command;

/* A communicator as one member sees it. The lists of world ranks are stored once for all, and never change.
 */
typedef struct {
    uint32_t number; /* 0 for none, or for the world */
    int rank, size, peer_count;
    rh_offset members, peers; /* the same, except on an inter-communicator */
} rh_shared_comm_view;

/* Each is numbered within the host. */
typedef struct {
    int socket, numa_domain, cache, core;
} rh_shared_core_place;

/* What the simulator asks of a parked rank. After all but the first and the last, the rank parks again. */
typedef enum {
    RH_GO_ON,
    RH_APPLY,                /* apply the user's operation to `reduction` */
    RH_SERVE,                /* carry out the one-sided access `subject`, as its target */
    RH_PACK_ACCESS,          /* pack the data of the access `subject`, as its origin */
    RH_UNPACK_RESULTS,       /* unpack the `waiting_results` that came before the access `subject` */
    RH_COPY_FROM_SENDER,     /* copy the data of the receives whose completion records start at `subject` */
    RH_WITHDRAW_SINGLE_COPY, /* pack the data of the send whose completion record is `subject` */
    RH_LEAVE,                /* the run has failed: write what is buffered, and exit */
} rh_order;

typedef enum {
    RH_BEFORE_INIT,
    RH_INITIALIZED,
    RH_FINALIZED,
} rh_rank_phase;

/* A rank's `stretch` is one of these, or else it numbers the stretch of computation that the rank is in. */
enum {
    RH_IN_MPI,
    RH_TURN_TAKEN_BACK, /* by the simulator, during a stretch; the rank parks when it next enters MPI */
    RH_FIRST_STRETCH,
};

typedef struct {
    sem_t turn;
    _Atomic uint64_t stretch;
    atomic_bool is_parked;

    /* From the rank. */
    bool was_linked_with_mpi; /* so it found the channel before the program's own code ran */
    bool has_threads;
    atomic_bool has_arrivals; /* a thread has made a call, and the simulator has yet to hear of it */
    int process;
    rh_rank_phase phase;
    rh_offset queue;
    uint64_t queued;
    rh_offset last_site;
    _Atomic uint64_t calls;      /* counts MPI calls, to tell a busy rank from a stuck one */
    double seconds_in_vain;      /* in polls that it gave up on */
    int dispatcher;              /* the id of the thread that deals turns to the others, or 0 */
    double seconds_beside_calls; /* of other threads' work, which is left out */
    double seconds_held_up;      /* that threads have waited for one another's measured computation */
    uint64_t remote_spins;       /* loops of reads that ended when another rank's window changed */
    rh_offset other_site;        /* a second call that the failure concerns, or 0 */
    bool cannot_run_here;        /* the failure is that the program cannot run here */
    char failure[RH_LONGEST_FAILURE];

    /* From the simulator. */
    rh_order order;
    int stream; /* whose turn it is */
    double now;
    uint64_t news;      /* grows when a request of the rank completes, or a message is sent to it or to its
                           windows; a rank that waits for any such event waits for a change here */
    bool would_succeed; /* the probe or win_wait of the last pause */
    rh_offset found;    /* the packed message that the last probe saw */
    double news_at;     /* when the latest of those messages was sent */
    rh_write last_write;
    rh_shared_comm_view made; /* the latest communicator that the rank has created */
    rh_offset subject;        /* of the order */
    struct {
        rh_offset completion, left, right; /* the result replaces `right` */
        uint64_t bytes;
    } reduction;
    double pace;  /* the simulated seconds that a second of CPU time takes; negative if that varies */
    double cores; /* for its threads */
    int world_size, appnum;
    rh_shared_comm_view bridge; /* to the root of its parents, for rank 0 of a spawned world */
    bool was_woken;             /* the stream whose turn it is, by an RH_WAKE */
    bool was_spawned;
    bool parks_when_loaded; /* before `main` */
    int host;
    rh_shared_core_place first_core, last_core;
    char host_name[RH_LONGEST_NAME];

    /* From the targets of the rank's accesses: those that have a result, newest first, and the results'
     * bytes. */
    rh_offset waiting_results;
    uint64_t waiting_bytes;
} rh_rank_channel;

typedef struct {
    rh_arena arena;
    uint64_t layout;
    sem_t simulators_turn;
    int ranks, simulator;             /* `simulator` is a process id */
    int most_ranks, universe_size;    /* the first counts those that may yet be spawned too */
    rh_offset names;                  /* that ranks have published */
    char size_limit[RH_LONGEST_NAME]; /* what the arena's size comes from, as in "'ulimit -f'" */
    bool measures_computation, checks_conflicts;
    bool may_take_turns_back;
    bool defers_computation; /* until the next call, whose site the simulator needs */
    int fold_file;           /* a descriptor of the simulator, or -1 */
    uint64_t fold_above;     /* 0 unless malloc is to fold */
    double test_seconds, probe_seconds, clock_seconds;
    uint64_t detached_below;
    int64_t epoch; /* the calendar's seconds when the run starts */
    rh_rank_channel channels[];
} rh_shared_segment;

/* Differs between releases whose library and simulator would misread each other. */
#define RH_CHANNEL_LAYOUT \
    ((uint64_t)sizeof(rh_shared_segment) << 32 | sizeof(rh_rank_channel) << 16 | sizeof(rh_command))

#endif
