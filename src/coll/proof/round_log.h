/* A test case told round by round: who sends what to whom, and what each rank then holds.
 *
 * The data is laid out in columns: the blocks, or the pieces into which the messages cut a vector. What a
 * rank has of a column is the set of ranks that it came from. */
#ifndef RH_COLL_PROOF_ROUND_LOG_H
#define RH_COLL_PROOF_ROUND_LOG_H

#include "coll/proof/test_case.h"

enum {
    RH_MOST_ROUND_LOG_RANKS = 64,
    RH_MOST_ROUND_LOG_COLUMNS = 64,
    RH_MOST_ROUND_LOG_ROUNDS = 256,
};

/* A set of ranks for each column. */
typedef struct {
    uint64_t of[RH_MOST_ROUND_LOG_COLUMNS];
} rh_holding;

typedef struct {
    int round; /* from 1, without the rounds that have no message */
    int from, to;
    uint64_t bytes;
    const char *extra;
    rh_holding carried;
    bool is_lost; /* it is sent, but never received */
} rh_round_log_message;

typedef struct {
    const rh_test_case *test_case;
    int rounds, columns;
    GArray *messages; /* in the order of their rounds and senders */
    /* By round, from 0 for the start, and then by rank. What a rank has passed on and will not use again is
     * left out. */
    rh_holding *held;
    rh_holding *wanted;            /* by rank */
    uint64_t bytes, busiest_bytes; /* in all, and from one rank */
    char *fault;                   /* NULL if the algorithm is right */
} rh_round_log;

/* The round log must be cleared even after a failure, which is only for one beyond the limits. */
bool rh_round_log_tell(rh_round_log *round_log, const rh_test_case *test_case, rh_place place,
                       GError **error);
void rh_round_log_clear(rh_round_log *round_log);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(rh_round_log, rh_round_log_clear)

static inline const rh_round_log_message *rh_round_log_message_at(const rh_round_log *round_log,
                                                                  guint index) {
    return &g_array_index(round_log->messages, rh_round_log_message, index);
}

static inline const rh_holding *rh_round_log_held(const rh_round_log *round_log, int round, int rank) {
    return &round_log->held[round * round_log->test_case->shape.ranks + rank];
}

/* Whether one column can come from several ranks. */
static inline bool rh_round_log_mixes_ranks(rh_collective collective) {
    return collective == RH_BARRIER || rh_collective_reduces(collective) ||
           rh_collective_is_in(collective, RH_ALLTOALLS | RH_FOR(RH_NEIGHBOR_ALLTOALL));
}

/* "block", "piece" or "news". */
const char *rh_round_log_column_word(const rh_round_log *round_log);

/* As in "blocks 0-2 of ranks 0,1; block 3 of rank 1". Without `has_ranks`, only the columns. For g_free. */
char *rh_round_log_describe(const rh_round_log *round_log, const rh_holding *holding, bool has_ranks);

/* Why a round is an extra one, or NULL. */
const char *rh_round_log_extra(const rh_round_log *round_log, int round);

#endif
