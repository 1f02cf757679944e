/* MPI's matching rules: a message goes to the oldest receive that accepts it, and a receive takes the oldest
 * message that it accepts. MPI leaves the order of different senders open; there, as in SMPI, an eager
 * message goes before one that has not left its sender. That takes constant time, however many are
 * waiting, or their logarithm for a wildcard receive that finds a long backlog. */
#ifndef RH_SIM_MATCHING_H
#define RH_SIM_MATCHING_H

#include "action/action.h"
#include "base/keyed_queues.h"

#include <glib.h>

typedef struct {
    int32_t source, destination, tag; /* a receive's source and tag may be wildcards */
    uint32_t context; /* keeps communicators apart, and collectives from the program's messages */
} rh_envelope;

static inline rh_envelope rh_envelope_widened(const rh_envelope *sent, bool any_source, bool any_tag) {
    return (rh_envelope){any_source ? RH_ANY_SOURCE : sent->source, sent->destination,
                         any_tag ? RH_ANY_TAG : sent->tag, sent->context};
}

/* Embedded in each send and receive. */
typedef struct {
    rh_envelope envelope;
    rh_keyed keyed;
    GList in_order;
    uint64_t sequence;
    bool is_eager; /* a send that does not wait for its receive */
} rh_posting;

typedef GTree rh_backlog;

typedef struct {
    GQueue sends;
    rh_backlog *backlog; /* made by the first long search, and dropped with the last send */
    uint32_t eager_sends, wildcard_receives;
} rh_inbox;

typedef struct {
    int ranks;
    rh_inbox *inboxes;
    rh_keyed_queues sends, receives;
    uint64_t next_sequence;
} rh_matching;

void rh_matching_init(rh_matching *matching, int ranks);
void rh_matching_clear(rh_matching *matching);

/* Each returns the partner, which stops waiting; or NULL, and then this one waits. */
rh_posting *rh_match_send(rh_matching *matching, rh_posting *send);
rh_posting *rh_match_receive(rh_matching *matching, rh_posting *receive);

/* Takes back a receive that is waiting. */
void rh_matching_withdraw(rh_matching *matching, rh_posting *receive);

/* The send that a receive with this envelope would take, or NULL. */
rh_posting *rh_matching_probe(const rh_matching *matching, const rh_envelope *wanted);

/* Whether a receive is waiting that would take this message. */
bool rh_matching_awaits(const rh_matching *matching, const rh_envelope *sent);

/* All that still wait, oldest first. */
GPtrArray *rh_matching_leftovers(const rh_matching *matching);

#endif
