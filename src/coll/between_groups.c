#include "coll/between_groups.h"

static bool is_one_of(const rh_call *call, unsigned collectives) {
    return (RH_FOR(call->collective) & collectives) != 0;
}

int rh_blocks_sent_across(const rh_call *call, int rank) {
    if (is_one_of(call, RH_GATHERS))
        return call->root != RH_NO_ROOT && call->root != rank;
    if (is_one_of(call, RH_SCATTERS) && call->root != rank)
        return 0;
    return is_one_of(call, RH_ALLGATHERS) ? 1 : rh_other_group(call, rank).count;
}

int rh_blocks_received_across(const rh_call *call, int rank) {
    if (is_one_of(call, RH_SCATTERS))
        return call->root != RH_NO_ROOT && call->root != rank;
    return is_one_of(call, RH_GATHERS) && call->root != rank ? 0 : rh_other_group(call, rank).count;
}

uint64_t rh_vector_across(const rh_call *call, int rank) {
    return call->collective == RH_REDUCE_SCATTER
               ? rh_block_offset(&call->recv, rh_own_group(call, rank).count)
               : rh_call_bytes(call);
}
