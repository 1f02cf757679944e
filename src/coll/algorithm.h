/* A collective algorithm is a pure function from a call, a rank and a round to that round's steps.
 *
 * Costs in the algorithms' files use p for the ranks, L for ceil(log2 p), n for the bytes of the whole vector
 * or of all the blocks, f for (p - 1) / p, a for the latency and b for the time per byte. */
#ifndef RH_COLL_ALGORITHM_H
#define RH_COLL_ALGORITHM_H

#include "base/error.h"
#include "coll/call.h"
#include "coll/steps.h"

#define RH_FOR(collective) (1U << (collective))

typedef struct {
    const char *name;
    const char *smpi_names[2]; /* as in --cfg=smpi/allreduce:rdb */
    unsigned collectives;      /* a set of RH_FOR() */

    bool needs_commutativity, needs_power_of_two, needs_consecutive_ranks;
    const char *caveat; /* told to the user whenever it runs */

    int (*rounds)(const rh_call *call, int rank);
    uint64_t (*scratch_bytes)(const rh_call *call, int rank); /* NULL for none */
    void (*round)(const rh_call *call, int rank, int round, rh_steps *steps);
} rh_algorithm;

/* NULL if the algorithm can run the call; otherwise what it needs, to follow "it needs ". */
const char *rh_algorithm_unmet_need(const rh_algorithm *algorithm, const rh_call *call);

/* Runs a round of `algorithm` on behalf of another, with its steps seen through `view`. */
void rh_delegate(const rh_algorithm *algorithm, const rh_call *call, int rank, int round, const rh_view *view,
                 rh_steps *steps);

/* Common values of `rounds`. */
int rh_one_round(const rh_call *call, int rank);
int rh_log_rounds(const rh_call *call, int rank);
int rh_a_round_per_peer(const rh_call *call, int rank);

/* Common values of `scratch_bytes`. */
uint64_t rh_one_vector(const rh_call *call, int rank);
uint64_t rh_two_vectors(const rh_call *call, int rank);

/* For scratch that grows with the rank count: a size beyond any memory stays so, and does not wrap round. */
uint64_t rh_times(uint64_t bytes, int count);

#endif
