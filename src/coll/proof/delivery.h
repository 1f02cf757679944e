/* A message of a dry run, as whoever watches the run sees it. */
#ifndef RH_COLL_PROOF_DELIVERY_H
#define RH_COLL_PROOF_DELIVERY_H

#include "coll/proof/symbols.h"

typedef struct {
    int from, to;
    int step; /* not before the round of either end, and after every message that those have waited for */
    uint64_t bytes;
    bool is_signal;
    bool is_lost; /* the run came to a standstill, and no receive had taken it */
    const char *extra;
    const GArray *extents; /* for a barrier, one whose sum is the ranks that the sender has heard of */
    const rh_sums *sums;
} rh_delivery;

/* The delivery and all that it points to last only for the call. */
typedef void rh_watcher(void *context, const rh_delivery *delivery);

#endif
