/* A new value for a bandwidth, a latency or a speed, or a factor on it. */
#ifndef RH_PLATFORM_FIGURE_EDIT_H
#define RH_PLATFORM_FIGURE_EDIT_H

#include "base/quantity.h"

typedef struct {
    const char *text;    /* as it was typed; interned, as is the next */
    const char *pattern; /* of the names of links, or a set of hosts; NULL for all */
    rh_dimension dimension;
    bool is_factor;
    double value;
} rh_edit;

/* A value is divided among `sharers`. A result beyond the limits is refused, and leaves the figure as it is.
 */
bool rh_edit_apply(const rh_edit *edit, int sharers, double *figure, GError **error);

#endif
