/* Matches the collectives of a graph trace across ranks, which may list them and reach them in different
 * orders. A rank's Nth collective of one communicator, kind, root and size goes with the others' Nth. */
#ifndef RH_TRACE_GRAPH_PARTNERS_H
#define RH_TRACE_GRAPH_PARTNERS_H

#include "action/source.h"

typedef struct rh_partners rh_partners;

rh_partners *rh_partners_new(void);
void rh_partners_free(rh_partners *partners);

/* Gives the number that the collective has on all its members. A rank's collectives come one after another.
 */
bool rh_partners_find(rh_partners *partners, const rh_definitions *definitions, int rank,
                      const rh_action *action, uint64_t *number, GError **error);

uint32_t rh_partners_count(const rh_partners *partners);

/* Refuses a collective that some member lacks. */
bool rh_partners_check(const rh_partners *partners, const rh_source *source, GError **error);

#endif
