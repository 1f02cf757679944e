/* Turns a collective action into the call that an algorithm sees. */
#ifndef RH_SIM_COLLECTIVES_CALL_H
#define RH_SIM_COLLECTIVES_CALL_H

#include "sim/collectives/communicator.h"

/* Copies of an action's lists, for a call that outlives the action. All zeros is empty. */
typedef struct {
    GArray *send_offsets, *recv_offsets, *neighbors;
} rh_call_lists;

void rh_call_lists_clear(rh_call_lists *lists);

/* The call has no algorithm yet. It points into `lists`, until those are used for another. */
rh_call rh_call_of_action(const rh_action *action, const rh_communicator_facts *comm, int member,
                          rh_call_lists *lists);

/* Once it has one. Some rules leave an empty call out, and some an empty message. */
int rh_call_rounds(const rh_rules *rules, const rh_call *call, int member);

static inline bool rh_call_skips(const rh_rules *rules, const rh_call *call, const rh_range *range) {
    return range->bytes == 0 && call->collective != RH_BARRIER && range->offset != RH_SIGNAL.offset &&
           rules->skips_empty_messages;
}

static inline uint64_t rh_call_working_set(const rh_call *call, int member) {
    return rh_call_input_bytes(call, member) + rh_call_output_bytes(call, member);
}

/* The step is a copy or a reduction. */
static inline void rh_local_work_add(rh_local_work *work, const rh_call *call, const rh_step *step) {
    if (step->kind != RH_STEP_COPY) {
        work->reduced += step->to.bytes;
    } else if (step->to.bytes > 0 && !rh_copy_is_spared(call, step)) {
        work->copied += step->to.bytes * step->strides.repeats;
        work->pieces += step->strides.repeats;
    }
}

#endif
