#ifndef RH_PLATFORM_REACHABILITY_H
#define RH_PLATFORM_REACHABILITY_H

#include "platform/document.h"

/* Whether a zone's routes, followed from one to the next, lead from each of its members to every other. */
bool rh_zone_is_connected(xmlNode *zone);

#endif
