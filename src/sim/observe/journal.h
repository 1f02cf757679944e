/* What happened in a simulation, in the order of time, for timelines and for the steps of the critical path.
 * It is kept in a temporary file. */
#ifndef RH_SIM_OBSERVE_JOURNAL_H
#define RH_SIM_OBSERVE_JOURNAL_H

#include "base/error.h"
#include "sim/observe/path.h"

typedef enum {
    RH_COMPUTING,
    RH_SLEEPING,
    RH_IN_MESSAGES,
    RH_IN_COLLECTIVES,
    RH_IN_ONE_SIDED,
    RH_IN_IO,
    RH_ACTIVITY_COUNT
} rh_activity;

typedef enum {
    RH_CALL_BEGINS, /* `name` on `rank` */
    RH_CALL_ENDS,   /* the same, with its `activity`. Calls that take no time have neither entry */
    RH_REGION_BEGINS,
    RH_REGION_ENDS,
    RH_DEPARTURE, /* of `bytes` from `rank` to `peer`, for the call `name` */
    RH_ARRIVAL,
    RH_SPELL, /* a stretch of time on `rank` that counts as one `part` of the critical path */
    /* A span's kind is its `part`. Spans may overlap one another, and calls. */
    RH_SPAN_BEGINS,
    RH_SPAN_ENDS, /* once the journal is closed, it has the fields of its beginning */
} rh_entry_kind;

/* What goes on at `rank` while it makes other calls. `peer` is the target, or -1. */
typedef enum {
    RH_SPAN_ACCESS, /* of `bytes`, until they have arrived; `name` is the call */
    RH_SPAN_EPOCH,  /* `name` says which kind, and on which window */
    RH_SPAN_LOCK,   /* the same, while it is held */
} rh_span_kind;

static inline const char *rh_span_kind_name(rh_span_kind kind) {
    return kind == RH_SPAN_ACCESS ? "access" : kind == RH_SPAN_EPOCH ? "epoch" : "lock";
}

typedef struct {
    uint8_t kind, activity, part;
    bool is_closed; /* of a beginning or a departure: there is an entry for its end */
    int32_t rank, peer;
    int32_t stream; /* within the rank, of a call or a region */
    const char *name;
    double time, since;
    /* An arrival's time: `sending` counts as its `part`, and what these leave is contention. */
    double queued, latency, sending;
    uint64_t bytes;
    uint64_t opening; /* the number of the entry that this one closes */
    uint64_t cause;   /* of an arrival or a spell: the step before it, or 0 */
} rh_entry;

typedef struct rh_journal rh_journal;

rh_journal *rh_journal_new(GError **error);
void rh_journal_free(rh_journal *journal);

/* Returns its number, from 1. The entry is copied, but its name must outlive the journal. */
uint64_t rh_journal_add(rh_journal *journal, const rh_entry *entry);

/* Extends the path by a spell on the rank. The journal may be NULL. */
static inline void rh_path_add_spell(rh_path_sums *path, rh_journal *journal, rh_path_part part, int rank,
                                     const char *name, double until) {
    if (journal != NULL && until > path->time)
        path->step =
            rh_journal_add(journal, &(rh_entry){RH_SPELL, .part = (uint8_t)part, .rank = rank, .name = name,
                                                .time = until, .since = path->time, .cause = path->step});
    path->parts[part] += until - path->time;
    path->time = until;
}

/* Ends the writing. The entries can then be had, by their numbers, up to but not including `count`. */
bool rh_journal_close(rh_journal *journal, GError **error);
const rh_entry *rh_journal_entries(const rh_journal *journal, uint64_t *count);

#endif
