/* An index of the messages that wait for one rank, for wildcard receives that would otherwise search far. */
#ifndef RH_SIM_BACKLOG_H
#define RH_SIM_BACKLOG_H

#include "sim/matching.h"

rh_backlog *rh_backlog_new(void);
void rh_backlog_free(rh_backlog *backlog);

/* In the order of their sending. */
void rh_backlog_add(rh_backlog *backlog, rh_posting *send);
void rh_backlog_remove(rh_backlog *backlog, const rh_posting *send);

/* The send that a receive with this envelope would take, or NULL. */
rh_posting *rh_backlog_first(rh_backlog *backlog, const rh_envelope *wanted);

#endif
