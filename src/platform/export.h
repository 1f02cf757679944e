/* A platform as XML that smpirun loads, and that gives the same result here. */
#ifndef RH_PLATFORM_EXPORT_H
#define RH_PLATFORM_EXPORT_H

#include "platform/platform.h"

/* The engine has been started with the edits. NULL on error. */
char *rh_platform_export(const rh_platform *platform, const rh_settings *settings, const GArray *edits,
                         rh_engine *engine, GError **error);

#endif
