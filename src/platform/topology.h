/* The shapes of SimGrid's clusters: which hosts they have, and whether their parameters make sense. */
#ifndef RH_PLATFORM_TOPOLOGY_H
#define RH_PLATFORM_TOPOLOGY_H

#include "base/error.h"

/* The numbers that a radical such as "0-3,8" lists, as an array of int. NULL on error. */
GArray *rh_radical_parse(const char *text, GError **error);

/* Checks `parameters` for a TORUS, FAT_TREE or DRAGONFLY, and gives the hosts that it has. */
bool rh_topology_check(const char *topology, const char *parameters, int64_t *hosts, GError **error);

#endif
