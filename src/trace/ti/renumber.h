#ifndef RH_TRACE_TI_RENUMBER_H
#define RH_TRACE_TI_RENUMBER_H

#include "action/source.h"

/* The same TI trace, with small request ids in place of those that its reader makes from peers and tags. The
 * result owns `source`. */
rh_source *rh_renumber_ti_requests(rh_source *source);

#endif
