#include "coll/phases.h"

static int rounds_of(const rh_call *phase, int rank) {
    return phase->choice->algorithm->rounds(phase, rank);
}

int rh_phased_rounds(const rh_call *call, int rank) {
    rh_call first = rh_phase_call(call, 0);
    rh_call second = rh_phase_call(call, 1);
    return rounds_of(&first, rank) + rounds_of(&second, rank);
}

uint64_t rh_phased_scratch(const rh_call *call, int rank) {
    rh_call phases[] = {rh_phase_call(call, 0), rh_phase_call(call, 1)};
    uint64_t bytes[] = {rh_scratch_bytes(&phases[0], rank), rh_scratch_bytes(&phases[1], rank)};
    return MAX(bytes[0], bytes[1]);
}

void rh_phased_round(const rh_call *call, int rank, int round, const rh_view views[2], rh_steps *steps) {
    rh_call phase = rh_phase_call(call, 0);
    int before = rounds_of(&phase, rank);
    if (round >= before)
        phase = rh_phase_call(call, 1);
    int own_round = round >= before ? round - before : round;
    size_t first = steps->count;
    rh_delegate(phase.choice->algorithm, &phase, rank, own_round, &views[round >= before], steps);
    for (size_t i = first; i < steps->count; i++) {
        if (rh_step_is_transfer(&steps->list[i]))
            steps->list[i].due += round - own_round;
    }
}

void rh_phased_round_in_output(const rh_call *call, int rank, int round, rh_steps *steps) {
    rh_view own = {.buffers = {rh_input(0, 0), rh_output(0, 0), RH_NOTHING}};
    rh_phased_round(call, rank, round, (rh_view[]){own, own}, steps);
}
