#ifndef RH_ACTION_KEPT_H
#define RH_ACTION_KEPT_H

#include "action/action.h"

/* A copy with lists of its own, in one block for g_free. */
rh_action *rh_action_keep(const rh_action *action);

#endif
