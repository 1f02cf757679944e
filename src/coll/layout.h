#ifndef RH_COLL_LAYOUT_H
#define RH_COLL_LAYOUT_H

#include "rehearse/call.h"

/* `host_ids` gives each rank's host, as a number below `id_limit`. */
void rh_layout_init(rh_layout *layout, int ranks, const int *host_ids, int id_limit);
void rh_layout_clear(rh_layout *layout);

#endif
