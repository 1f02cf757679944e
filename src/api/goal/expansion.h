/* Writes a rank's part in a collective as the sends and receives of its algorithm, with a calc for what it
 * copies and reduces. */
#ifndef RH_API_GOAL_EXPANSION_H
#define RH_API_GOAL_EXPANSION_H

#include "api/goal/schedule.h"
#include "sim/scenario.h"

typedef struct rh_goal_expander rh_goal_expander;

/* The arguments must outlive it. */
rh_goal_expander *rh_goal_expander_new(rh_goal_schedule *schedule, const rh_scenario *scenario,
                                       rh_notes *notes);
void rh_goal_expander_free(rh_goal_expander *expander);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rh_goal_expander, rh_goal_expander_free)

/* `number` is the same on all members. The part waits for the front, and leaves its own end there. Its
 * messages use `units`, and its copying and reducing `local_cpu`. */
void rh_goal_expand(rh_goal_expander *expander, const rh_action *action, uint32_t number, rh_goal_units units,
                    uint8_t local_cpu, GArray *front);

/* Whether any copying or reducing has taken time. */
bool rh_goal_has_local_work(const rh_goal_expander *expander);

#endif
