/* One rank's events on their way to actions. */
#ifndef RH_TRACE_OTF2_RANK_H
#define RH_TRACE_OTF2_RANK_H

#include "trace/otf2/call_paths.h"
#include "trace/otf2/exact.h"
#include "trace/otf2/survey.h"
#include "trace/trace_builder.h"

/* For all ranks together. */
typedef struct {
    rh_otf2_guesses guesses;
    uint64_t open_receives, lost_modes, bare_records, pauses;
    uint64_t unnamed_receives, guessed_waits, unknown_requests, accesses_through_views;
    rh_origin void_calls;  /* only its `unrecorded` is used */
    double longest_void;   /* seconds */
    double longest_hidden; /* seconds */
} rh_otf2_doubts;

/* The MPI call that the rank is in. */
typedef struct {
    const rh_otf2_region *region; /* NULL outside one */
    rh_otf2_call call;
    int depth; /* of the regions inside it */
    uint64_t entered;
    bool has_records, has_action;
    rh_action message; /* a sendrecv's first half, or a blocking access to a file */
    bool has_message;
    bool is_exact; /* the archive gives its whole action, which is then in `message` */
    uint32_t made; /* a communicator */
} rh_otf2_visit;

typedef struct {
    int number;
    rh_source *source;
    rh_otf2_tables *tables;
    rh_numbering *numbering;
    const rh_otf2_outlook *outlook;
    bool lacks_completions;
    rh_otf2_doubts *doubts;
    rh_trace_builder *builder;
    GError **error;

    rh_call_path *path;
    rh_otf2_visit visit;
    rh_list_storage exact_lists;
    const rh_otf2_region *probe; /* the last call, if it was one */
    guint collectives_seen;      /* of the outlook's */
    GArray *ended, *room; /* of uint64_t: the requests that this call has ended, and a collective's sizes */
    GHashTable *targets;  /* of accesses, by their ids */
    GHashTable *files;    /* a set of those that are open, each starting with its handle's id */
    GQueue unended;       /* of uint64_t: the open requests whose end has no record, the oldest first */
    uint64_t unnamed_receives;                   /* so far */
    const rh_otf2_region *persistent_collective; /* a call that has made one, a neighbourhood one if any */
    bool has_started, has_started_collective;

    bool is_running, is_paused, has_finalized;
    uint64_t start, now, hidden, in_void_calls; /* ticks. All before `now` is accounted for */
} rh_otf2_rank;

/* Request 0 is a valid one in OTF2. */
static inline uint64_t rh_otf2_request(const rh_otf2_event *event) {
    return event->id + 1;
}

/* Opens the event's request for an action, and adds that. */
void rh_otf2_add_with_request(rh_otf2_rank *rank, const rh_otf2_event *event, rh_action *action);
/* The first passes over a request that is not open; the second counts it, for a warning. */
void rh_otf2_end_request(rh_otf2_rank *rank, const rh_otf2_event *event);
void rh_otf2_end_known_request(rh_otf2_rank *rank, const rh_otf2_event *event);

/* At the end of an MPI_Mrecv or MPI_Imrecv that has no record. */
void rh_otf2_add_matched_receive(rh_otf2_rank *rank);

/* At the end of a call: if it is a wait, it ends requests whose end has no record. False if it ends none. */
bool rh_otf2_guess_completions(rh_otf2_rank *rank);

/* At the end of any call. True if it was one on a file that needs no record. */
bool rh_otf2_end_file_call(rh_otf2_rank *rank, uint64_t time);

/* These are false with the error set. */
bool rh_otf2_take_message(rh_otf2_rank *rank, const rh_otf2_event *event);
bool rh_otf2_take_collective(rh_otf2_rank *rank, const rh_otf2_event *event);
bool rh_otf2_take_access(rh_otf2_rank *rank, const rh_otf2_event *event);
bool rh_otf2_take_io(rh_otf2_rank *rank, const rh_otf2_event *event);
rh_otf2_visitor rh_otf2_take_event;

/* After the last event. Refuses a rank whose persistent collectives are not recorded. */
bool rh_otf2_end_rank(rh_otf2_rank *rank);

#endif
