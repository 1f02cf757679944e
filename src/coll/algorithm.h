/* What the catalogue and the simulator need of an algorithm, beyond the public header. */
#ifndef RH_COLL_ALGORITHM_H
#define RH_COLL_ALGORITHM_H

#include "action/action.h"
#include "base/error.h"
#include "rehearse/coll.h"

/* An rh_algorithm has room for two parameters, and cannot grow, since plug-ins are compiled against it. The
 * catalogue may give one of its own algorithms a third. */
enum {
    RH_THIRD_PARAMETER = RH_MOST_PARAMETERS,
    RH_MOST_VALUES
};

/* An algorithm with values for its parameters. */
typedef struct rh_choice {
    const rh_algorithm *algorithm;
    int64_t values[RH_MOST_VALUES];
    const struct rh_choice *phases[RH_MOST_VALUES]; /* NULL while one is left to the rules */
} rh_choice;

/* Lets one algorithm run another among some of its ranks, on parts of its buffers. */
typedef struct {
    const int *members; /* the outer rank of each inner one; NULL when they run from `first` */
    int first;
    rh_range buffers[RH_BUFFER_COUNT];
} rh_view;

/* NULL if the choice can run the call; otherwise what it needs, to follow "it needs ". */
const char *rh_unmet_need(const rh_choice *choice, const rh_call *call);

/* The call of the phase that parameter `index` names, with that phase's choice. */
rh_call rh_phase_call(const rh_call *call, int index);

/* Whether a library would do without this copy, so that it takes no time. It reduces to a root from where the
 * input lies, and a call in place has the rank's own data where they belong. */
bool rh_copy_is_spared(const rh_call *call, const rh_step *copy);

/* Runs a round of `algorithm` on behalf of another, with its steps seen through `view`. */
void rh_delegate(const rh_algorithm *algorithm, const rh_call *call, int rank, int round, const rh_view *view,
                 rh_steps *steps);

uint64_t rh_scratch_bytes(const rh_call *call, int rank);

/* Their mean, rounded up. */
static inline int rh_usual_ranks_on_a_host(const rh_call *call) {
    return (call->ranks - 1) / call->layout->hosts + 1;
}

/* The vector, or all the blocks. */
uint64_t rh_whole_bytes(const rh_call *call);

/* For scratch that grows with the rank count: a size beyond any memory stays so, and does not wrap round. */
uint64_t rh_times(uint64_t bytes, int count);

/* NULL if a step stays among the ranks and within buffers of these sizes. Otherwise the fault, for g_free. */
char *rh_step_fault(const rh_step *step, int ranks, const uint64_t bytes[RH_BUFFER_COUNT]);

const char *rh_buffer_name(rh_buffer buffer);
void rh_steps_clear(rh_steps *steps);

#endif
