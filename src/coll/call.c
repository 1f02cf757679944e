#include "coll/call.h"

uint64_t rh_call_input_bytes(const rh_call *call, int rank) {
    const rh_blocks *blocks = rh_sent_blocks(call);
    switch (call->collective) {
    case RH_BARRIER:
    case RH_BCAST:
        return 0;
    case RH_SCATTER:
    case RH_SCATTERV:
        return rank == call->root ? rh_block_offset(blocks, call->ranks) : 0;
    case RH_REDUCE_SCATTER:
    case RH_ALLTOALL:
    case RH_ALLTOALLV:
        return rh_block_offset(blocks, call->ranks);
    default:
        return rh_block_bytes(blocks, rank);
    }
}

uint64_t rh_call_output_bytes(const rh_call *call, int rank) {
    switch (call->collective) {
    case RH_BARRIER:
        return 0;
    case RH_REDUCE:
        return rank == call->root ? rh_call_bytes(call) : 0;
    case RH_GATHER:
    case RH_GATHERV:
        return rank == call->root ? rh_call_total(call) : 0;
    case RH_ALLGATHER:
    case RH_ALLGATHERV:
    case RH_ALLTOALL:
    case RH_ALLTOALLV:
        return rh_call_total(call);
    default:
        return rh_block_bytes(&call->recv, rank);
    }
}
