/* Reads a trace once, for later use cases in forks of this process. */
#ifndef RH_API_LOAD_H
#define RH_API_LOAD_H

#include "api/setup.h"

/* Makes the setup the holder of the trace that its operands name. `paths` takes their place, and is for
 * g_strfreev even after an error. */
bool rh_load_trace(rh_setup *setup, GStrv *paths, GError **error);

/* `setup` has been given the holder's keys, and then its own. Both own the trace afterwards, so the fork must
 * end without clearing them. */
bool rh_take_loaded_trace(rh_setup *setup, rh_setup *holder, GError **error);

#endif
