#include "rehearse/call.h"

#include "coll/between_groups.h"

static uint64_t bytes_across(const rh_call *call, int rank, const rh_blocks *blocks, int count) {
    return rh_moves_blocks_across(call->collective) ? rh_block_offset(blocks, count)
                                                    : rh_vector_across(call, rank);
}

uint64_t rh_call_input_bytes(const rh_call *call, int rank) {
    const rh_blocks *blocks = rh_sent_blocks(call);
    if (call->split > 0)
        return bytes_across(call, rank, &call->send, rh_blocks_sent_across(call, rank));
    switch (call->collective) {
    case RH_NEIGHBOR_ALLGATHER:
        return blocks->each;
    case RH_NEIGHBOR_ALLTOALL:
        return rh_block_offset(blocks, (int)call->destinations.count);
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
    if (call->split > 0)
        return bytes_across(call, rank, &call->recv, rh_blocks_received_across(call, rank));
    switch (call->collective) {
    case RH_NEIGHBOR_ALLGATHER:
    case RH_NEIGHBOR_ALLTOALL:
        return rh_block_offset(&call->recv, (int)call->sources.count);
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
