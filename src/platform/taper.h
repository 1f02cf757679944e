/* The taper of a tree: a leaf's links down for each link up. */
#ifndef RH_PLATFORM_TAPER_H
#define RH_PLATFORM_TAPER_H

#include "base/error.h"

/* As in 2, 1.5 or 7:5. */
bool rh_parse_taper(const char *text, rh_place place, double *ratio, GError **error);

#endif
