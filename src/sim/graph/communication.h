/* A rank's communication stream runs its collectives and its pushed sends, one at a time.
 *
 * Ranks may reach collectives in different orders. If each began the first that it reached, they would wait
 * for one another for ever. So a collective can begin only when all its members have reached it, and once one
 * of them begins it, the others take it next. */
#ifndef RH_SIM_GRAPH_COMMUNICATION_H
#define RH_SIM_GRAPH_COMMUNICATION_H

#include "sim/graph/state.h"

/* The operation's dependencies are met. */
void rh_communication_enqueue(rh_active_operation *active);

#endif
