/* Which host each rank runs on. Ranks fill the slots in order, and start again when they run out. */
#ifndef RH_PLATFORM_PLACEMENT_H
#define RH_PLATFORM_PLACEMENT_H

#include "base/notes.h"
#include "engine/engine.h"

typedef struct {
    int ranks;
    int *host_of_rank;
    int *ranks_on_host;
    int hosts_used;
} rh_placement;

/* With no `hostfile`, each of the first `usable_hosts` (0 for all) in natural order has a slot per core. */
bool rh_placement_make(rh_placement *placement, int ranks, const rh_host *hosts, int host_count,
                       int usable_hosts, const char *hostfile, rh_notes *notes, GError **error);
void rh_placement_clear(rh_placement *placement);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(rh_placement, rh_placement_clear)

#endif
