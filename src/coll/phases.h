/* An algorithm that is two collectives in a row, each by the algorithm that a parameter names. */
#ifndef RH_COLL_PHASES_H
#define RH_COLL_PHASES_H

#include "coll/algorithm.h"

int rh_phased_rounds(const rh_call *call, int rank);
uint64_t rh_phased_scratch(const rh_call *call, int rank);

/* Each phase sees the buffers through its view. */
void rh_phased_round(const rh_call *call, int rank, int round, const rh_view views[2], rh_steps *steps);

/* Where the first phase leaves its result in the output, for the second to spread. */
void rh_phased_round_in_output(const rh_call *call, int rank, int round, rh_steps *steps);

#endif
