/* A collective as OTF2 records it. Its sizes are Score-P's: the traffic of a direct exchange between all
 * pairs. trace/otf2/sizes.h reads them back. */
#ifndef RH_REPORT_OTF2_SIZES_H
#define RH_REPORT_OTF2_SIZES_H

#include "action/definitions.h"

#include <otf2/otf2.h>

typedef struct {
    uint64_t sent, received;
    uint32_t root;
    OTF2_CollectiveOp operation;
} rh_otf2_collective;

/* The action may also be one that makes or frees a communicator. */
rh_otf2_collective rh_otf2_collective_of(const rh_action *action, const rh_comm_view *view);

#endif
