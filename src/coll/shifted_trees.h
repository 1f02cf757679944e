/* Every rank is the root of one binomial tree, whose node d is the rank d ahead. A round takes some edges of
 * one length, in all the trees at once, so each rank has one message to send and one to receive. `limit`
 * bounds the blocks in a message. */
#ifndef RH_COLL_SHIFTED_TREES_H
#define RH_COLL_SHIFTED_TREES_H

#include "coll/peers.h"

int rh_shifted_rounds(const rh_call *call, int64_t limit);

/* These need two vectors of scratch, and three. */
void rh_shifted_allgather(const rh_call *call, int64_t limit, int rank, int round, rh_steps *steps);
void rh_shifted_reduce_scatter(const rh_call *call, int64_t limit, int rank, int round, rh_steps *steps);

#endif
