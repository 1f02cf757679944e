#include "coll/algorithm.h"

#include "coll/peers.h"

const char *rh_algorithm_unmet_need(const rh_algorithm *algorithm, const rh_call *call) {
    if (call->split > 0)
        return "an intra-communicator";
    if (algorithm->needs_commutativity && !call->commutative)
        return "a commutative operation";
    if (algorithm->needs_power_of_two && !rh_is_power_of_two(call->ranks))
        return "a number of ranks that is a power of two";
    if (algorithm->needs_consecutive_ranks && !call->layout->consecutive)
        return "consecutive ranks on each host";
    return NULL;
}

void rh_delegate(const rh_algorithm *algorithm, const rh_call *call, int rank, int round, const rh_view *view,
                 rh_steps *steps) {
    steps->view = view;
    algorithm->round(call, rank, round, steps);
    steps->view = NULL;
}

int rh_one_round(const rh_call *call, int rank) {
    return 1;
}

/* A lone rank still has a round, in which to copy its input. */
int rh_log_rounds(const rh_call *call, int rank) {
    return MAX(1, rh_ceil_log2(call->ranks));
}

int rh_a_round_per_peer(const rh_call *call, int rank) {
    return MAX(1, call->ranks - 1);
}

uint64_t rh_one_vector(const rh_call *call, int rank) {
    return rh_call_bytes(call);
}

uint64_t rh_two_vectors(const rh_call *call, int rank) {
    return 2 * rh_call_bytes(call);
}

uint64_t rh_times(uint64_t bytes, int count) {
    uint64_t product = 0;
    return g_uint64_checked_mul(&product, bytes, (uint64_t)count) ? product : UINT64_MAX;
}
