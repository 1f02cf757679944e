/* Writes one rank's operations, from its sequence of actions or from its graph. Private to this folder. */
#ifndef RH_API_GOAL_RANKS_H
#define RH_API_GOAL_RANKS_H

#include "action/source.h"
#include "api/goal/expansion.h"

typedef struct {
    rh_source *source;
    rh_goal_schedule *schedule;
    rh_goal_expander *expander;
    double speed;         /* at which flops become seconds */
    unsigned collectives; /* the set of those that have been written */
    /* What GOAL has no word for. */
    struct {
        uint64_t flops, modes, pushes, polls, details, sleeps, backgrounds;
    } lost;
    GError **error;
} rh_goal_writing;

static inline double rh_goal_seconds(rh_goal_writing *writing, const rh_action *action) {
    writing->lost.flops += action->kind == RH_ACTION_COMPUTE;
    writing->lost.sleeps += action->kind == RH_ACTION_SLEEP;
    writing->lost.details += rh_action_has_memory_traffic(action) || rh_action_is_parallel(action);
    return action->kind == RH_ACTION_COMPUTE ? action->amount / writing->speed : action->amount;
}

static inline void rh_goal_count_mode(rh_goal_writing *writing, const rh_action *send) {
    writing->lost.modes += send->mode == RH_SEND_SYNCHRONOUS || send->mode == RH_SEND_BUFFERED;
}

bool rh_goal_write_sequence(rh_goal_writing *writing);

/* Whether all ranks can take their collectives in one order. */
bool rh_collectives_have_one_order(const rh_source *source);

/* If `is_ordered`, each collective waits for the one before it, as on the communication stream. */
void rh_goal_write_graph(rh_goal_writing *writing, bool is_ordered);

#endif
