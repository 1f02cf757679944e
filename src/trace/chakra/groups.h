/* The process groups of a Chakra trace, from a JSON file or from its metadata nodes, as communicators. */
#ifndef RH_TRACE_CHAKRA_GROUPS_H
#define RH_TRACE_CHAKRA_GROUPS_H

#include "action/definitions.h"

typedef struct rh_chakra_groups rh_chakra_groups;

/* `stands_for_all` is for a lone file of a data-parallel job, whose one group is taken for all ranks. */
rh_chakra_groups *rh_chakra_groups_new(rh_definitions *definitions, bool stands_for_all);
void rh_chakra_groups_free(rh_chakra_groups *groups);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rh_chakra_groups, rh_chakra_groups_free)

/* Its groups override the trace's. */
bool rh_chakra_groups_read_file(rh_chakra_groups *groups, const char *path, GError **error);

/* The input values of a metadata node. Those that list no groups are passed over. */
void rh_chakra_groups_take_metadata(rh_chakra_groups *groups, const char *values);

/* Whether a listed group was taken for all ranks, though nothing says how many the job had. */
bool rh_chakra_groups_may_be_part(const rh_chakra_groups *groups);

/* `name` may be NULL, for all ranks. */
bool rh_chakra_groups_find(rh_chakra_groups *groups, const char *name, rh_place place, uint32_t *comm,
                           GError **error);

#endif
