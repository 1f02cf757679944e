/* A trial told round by round: who sends what to whom, and what each rank then holds.
 *
 * The data is laid out in columns: the blocks, or the pieces into which the messages cut a vector. What a
 * rank has of a column is the set of ranks that it came from. */
#ifndef RH_COLL_PROOF_STORY_H
#define RH_COLL_PROOF_STORY_H

#include "coll/proof/trial.h"

enum {
    RH_MOST_STORY_RANKS = 64,
    RH_MOST_STORY_COLUMNS = 64,
    RH_MOST_STORY_ROUNDS = 256,
};

/* A set of ranks for each column. */
typedef struct {
    uint64_t of[RH_MOST_STORY_COLUMNS];
} rh_holding;

typedef struct {
    int round; /* from 1, without the rounds that have no message */
    int from, to;
    uint64_t bytes;
    const char *extra;
    rh_holding carried;
} rh_story_message;

typedef struct {
    const rh_trial *trial;
    int rounds, columns;
    GArray *messages; /* in the order of their rounds and senders */
    /* By round, from 0 for the start, and then by rank. What a rank has passed on and will not use again is
     * left out. */
    rh_holding *held;
    rh_holding *wanted;            /* by rank */
    uint64_t bytes, busiest_bytes; /* in all, and from one rank */
    char *fault;                   /* NULL if the algorithm is right */
} rh_story;

/* The story must be cleared even after a failure, which is only for one beyond the limits. */
bool rh_story_tell(rh_story *story, const rh_trial *trial, rh_place place, GError **error);
void rh_story_clear(rh_story *story);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(rh_story, rh_story_clear)

static inline const rh_story_message *rh_story_message_at(const rh_story *story, guint index) {
    return &g_array_index(story->messages, rh_story_message, index);
}

static inline const rh_holding *rh_story_held(const rh_story *story, int round, int rank) {
    return &story->held[round * story->trial->shape.ranks + rank];
}

/* Whether one column can come from several ranks. */
static inline bool rh_story_mixes_ranks(rh_collective collective) {
    return collective == RH_BARRIER || rh_collective_reduces(collective) ||
           rh_collective_is_in(collective, RH_ALLTOALLS | RH_FOR(RH_NEIGHBOR_ALLTOALL));
}

/* "block", "piece" or "news". */
const char *rh_story_column_word(const rh_story *story);

/* As in "blocks 0-2 of ranks 0,1; block 3 of rank 1". Without `has_ranks`, only the columns. For g_free. */
char *rh_story_describe(const rh_story *story, const rh_holding *holding, bool has_ranks);

/* Why a round is an extra one, or NULL. */
const char *rh_story_extra(const rh_story *story, int round);

#endif
