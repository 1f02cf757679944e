/* Sets of hosts, as --job, --noise, --set and --at name them.
 *
 * A set is items joined by '+'. An item is a name, a pattern with * and ?, a list in Slurm's form such as
 * n[0-3,8], a number, or FIRST-LAST of names or of numbers. Hosts are numbered from 0 in natural order. */
#ifndef RH_PLATFORM_HOST_SETS_H
#define RH_PLATFORM_HOST_SETS_H

#include "machine/machine.h"

typedef struct rh_host_index rh_host_index;

/* The machine must outlive it. */
rh_host_index *rh_host_index_new(const rh_machine *machine);
void rh_host_index_free(rh_host_index *index);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rh_host_index, rh_host_index_free)

/* -1 if no host has that name. */
int rh_host_index_find(const rh_host_index *index, const char *name);

/* An array of the machine's numbers, as ints, in the order of the text and each once. NULL on error. */
GArray *rh_host_set_parse(const rh_host_index *index, const char *text, rh_place place, GError **error);

/* The same for --set and --at, but in the order of the numbers. No text stands for all hosts. The array is
 * empty for a lone name or pattern that matches none. */
GArray *rh_hosts_named(const rh_machine *machine, const char *text, rh_place place, GError **error);

/* For an array in the order of the numbers. */
bool rh_hosts_hold(const GArray *hosts, int host);

bool rh_hosts_have_ranks(const GArray *hosts, const int *ranks_on_host);

/* The set in that form. For g_free. */
char *rh_host_set_describe(const rh_host_index *index, const GArray *hosts);

/* For sizing a spec, whose hosts are n0, n1 and so on: how many it needs to have all those of the set. */
int rh_host_set_extent(const char *text);

#endif
