#include "coll/between_groups.h"

int rh_blocks_sent_across(const rh_call *call, int rank) {
    if (rh_collective_is_in(call->collective, RH_GATHERS))
        return call->root != RH_NO_ROOT && call->root != rank;
    if (rh_collective_is_in(call->collective, RH_SCATTERS) && call->root != rank)
        return 0;
    return rh_collective_is_in(call->collective, RH_ALLGATHERS) ? 1 : rh_other_group(call, rank).count;
}

int rh_blocks_received_across(const rh_call *call, int rank) {
    if (rh_collective_is_in(call->collective, RH_SCATTERS))
        return call->root != RH_NO_ROOT && call->root != rank;
    return rh_collective_is_in(call->collective, RH_GATHERS) && call->root != rank
               ? 0
               : rh_other_group(call, rank).count;
}

uint64_t rh_vector_across(const rh_call *call, int rank) {
    return call->collective == RH_REDUCE_SCATTER
               ? rh_block_offset(&call->recv, rh_own_group(call, rank).count)
               : rh_call_bytes(call);
}
