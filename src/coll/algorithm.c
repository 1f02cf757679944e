#include "coll/algorithm.h"

const char *rh_unmet_need(const rh_choice *choice, const rh_call *call) {
    const rh_algorithm *algorithm = choice->algorithm;
    rh_call chosen = *call;
    chosen.choice = choice;
    if (call->split > 0)
        return "an intra-communicator";
    if (algorithm->needs_commutativity && !call->commutative)
        return "a commutative operation";
    if (algorithm->needs_power_of_two && !rh_is_power_of_two(call->ranks))
        return "a number of ranks that is a power of two";
    if (algorithm->needs_consecutive_ranks && !call->layout->consecutive)
        return "consecutive ranks on each host";
    if (!rh_collective_is_in(call->collective, algorithm->collectives))
        return "equal blocks";
    if (algorithm->applies != NULL && !algorithm->applies(&chosen))
        return algorithm->needs != NULL ? algorithm->needs : "another kind of call";
    const char *unmet = NULL;
    for (int i = 0; i < RH_MOST_PARAMETERS && unmet == NULL; i++) {
        if (choice->phases[i] != NULL) {
            rh_call phase = rh_phase_call(&chosen, i);
            unmet = rh_unmet_need(choice->phases[i], &phase);
        }
    }
    return unmet;
}

int64_t rh_parameter_of(const rh_call *call, int index) {
    return call->choice->values[index];
}

rh_call rh_phase_call(const rh_call *call, int index) {
    rh_call phase = call->choice->algorithm->parameters[index].phase(call);
    phase.choice = call->choice->phases[index];
    phase.in_place = false;
    return phase;
}

uint64_t rh_scratch_bytes(const rh_call *call, int rank) {
    const rh_algorithm *algorithm = call->choice->algorithm;
    return algorithm->scratch_bytes != NULL ? algorithm->scratch_bytes(call, rank) : 0;
}

uint64_t rh_whole_bytes(const rh_call *call) {
    return rh_collective_has_vector(call->collective) ? rh_call_bytes(call) : rh_call_total(call);
}

rh_blocks rh_pieces(const rh_call *call, int count) {
    /* A trace may give a vector that is not whole elements. It is cut between bytes, so that none is lost. */
    uint64_t element = rh_call_bytes(call) % call->element_bytes == 0 ? call->element_bytes : 1;
    uint64_t elements = rh_call_bytes(call) / element;
    return (rh_blocks){.each = elements / (uint64_t)count * element,
                       .longer = (int)(elements % (uint64_t)count),
                       .excess = (uint32_t)element};
}

static rh_range through(const rh_view *view, rh_range range) {
    return range.bytes > 0 ? rh_part(view->buffers[range.buffer], range.offset, range.bytes) : range;
}

/* A copy has no use for `due`, so that marks one which a phase has spared. */
enum {
    SPARED = -1
};

bool rh_copy_is_spared(const rh_call *call, const rh_step *copy) {
    bool moves_blocks = call->collective == RH_ALLTOALL || call->collective == RH_ALLTOALLV ||
                        call->collective == RH_REDUCE_SCATTER;
    bool stays = call->in_place && !moves_blocks && copy->to.buffer == RH_OUTPUT;
    return copy->due == SPARED || (copy->from.buffer == RH_INPUT && (call->collective == RH_REDUCE || stays));
}

/* A sum that only a further phase reads could stay where it was made. */
static bool phase_spares(const rh_call *phase, const rh_view *view, const rh_step *copy) {
    return phase->collective == RH_REDUCE &&
           (copy->from.buffer == RH_INPUT ||
            (copy->to.buffer == RH_OUTPUT && view->buffers[RH_OUTPUT].buffer == RH_SCRATCH));
}

void rh_delegate(const rh_algorithm *algorithm, const rh_call *call, int rank, int round, const rh_view *view,
                 rh_steps *steps) {
    size_t first = steps->count;
    algorithm->round(call, rank, round, steps);
    for (size_t i = first; i < steps->count; i++) {
        rh_step *step = &steps->list[i];
        if (step->kind == RH_STEP_COPY && phase_spares(call, view, step))
            step->due = SPARED;
        step->to = through(view, step->to);
        step->from = through(view, step->from);
        step->peer = view->members != NULL ? view->members[step->peer] : view->first + step->peer;
    }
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
    return rh_whole_bytes(call);
}

uint64_t rh_two_vectors(const rh_call *call, int rank) {
    return 2 * rh_whole_bytes(call);
}

uint64_t rh_times(uint64_t bytes, int count) {
    uint64_t product = 0;
    return g_uint64_checked_mul(&product, bytes, (uint64_t)count) ? product : UINT64_MAX;
}
