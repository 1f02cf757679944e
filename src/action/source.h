/* A source feeds actions to the simulator, stream by stream. Every action that it gives passes
 * rh_action_check. */
#ifndef RH_ACTION_SOURCE_H
#define RH_ACTION_SOURCE_H

#include "action/definitions.h"
#include "action/features.h"
#include "action/graph.h"
#include "action/origin.h"
#include "action/streams.h"

typedef struct rh_source rh_source;

/* What a trace should not hold, but can be replayed with. */
typedef enum {
    RH_REUSED_REQUEST,
    RH_SPLIT_ELEMENT,
    RH_REPEATED_PEER,
    RH_ODDITY_COUNT
} rh_oddity;

/* The first case of an oddity, and how many cases have yet to get a note. */
typedef struct {
    rh_place place;
    int rank;
    uint64_t number; /* the request, the size or the peer */
    uint32_t element_bytes;
    uint64_t count;
} rh_oddity_cases;

struct rh_source {
    int ranks;
    uint64_t actions;   /* in all, for the progress bar */
    const char *format; /* its name, for people */
    rh_definitions definitions;
    rh_origin origin;
    rh_stream_table streams;
    rh_graphs *graphs; /* of a graph trace, which the simulator reads in place of `next`; otherwise NULL */
    unsigned features; /* a set of rh_feature */
    bool is_pattern;   /* its actions are made on demand, from the text in its origin's `command` */
    uint32_t seed;     /* of a pattern that is random; it may change until the first action is taken */
    rh_oddity_cases oddities[RH_ODDITY_COUNT];
    rh_notes *notes; /* borrowed, for a source that finds things as it is read. May be NULL */

    /* Takes a stream's index, which for stream 0 is its rank. False after the stream's last action, or with
     * `error` set. The action's lists last until the next call. */
    bool (*next)(rh_source *source, int index, rh_action *action, GError **error);
    void (*free)(rh_source *source); /* all but the definitions, the origin and the table of streams */

    /* Another reader of a source that is unread, and that must stay so and outlive it. The copy borrows what
     * `free` spares, so only that may free it. NULL in a source that cannot be copied. */
    rh_source *(*copy)(const rh_source *source);
};

/* The indices of all the ranks' streams are below this. */
static inline int rh_source_stream_total(const rh_source *source) {
    return source->ranks + rh_stream_table_further(&source->streams);
}

static inline int rh_source_streams(const rh_source *source, int rank) {
    return rh_stream_table_count(&source->streams, rank);
}

static inline bool rh_source_next(rh_source *source, int rank, int stream, rh_action *action,
                                  GError **error) {
    return source->next(source, rh_stream_table_index(&source->streams, rank, stream), action, error);
}

static inline void rh_source_free(rh_source *source) {
    rh_stream_table_clear(&source->streams);
    rh_definitions_clear(&source->definitions);
    rh_origin_clear(&source->origin);
    source->free(source);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rh_source, rh_source_free)

#endif
