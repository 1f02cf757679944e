/* Writes a rank's part in a collective as the sends and receives of its algorithm. */
#ifndef RH_API_GOAL_EXPANSION_H
#define RH_API_GOAL_EXPANSION_H

#include "api/goal/schedule.h"
#include "coll/rules.h"

typedef struct rh_goal_expander rh_goal_expander;

/* The arguments must outlive it. Ranks are taken to fill their hosts in order. */
rh_goal_expander *rh_goal_expander_new(rh_goal_schedule *schedule, const rh_selection *selection,
                                       int ranks_per_host, rh_notes *notes);
void rh_goal_expander_free(rh_goal_expander *expander);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rh_goal_expander, rh_goal_expander_free)

/* `number` is the same on all members. The part waits for the front, and leaves its own end there. */
void rh_goal_expand(rh_goal_expander *expander, const rh_action *action, uint32_t number, rh_goal_units units,
                    GArray *front);

#endif
