/* A platform that has been checked and is ready for SimGrid. */
#ifndef RH_PLATFORM_PLATFORM_H
#define RH_PLATFORM_PLATFORM_H

#include "engine/engine.h"
#include "platform/settings.h"

typedef struct {
    char *description; /* the file's path, or the spec with its defaults */
    bool is_file;
    char *xml;
    int usable_hosts; /* the first ones, in natural order; 0 for all */
} rh_platform;

/* `argument` is a file or a spec. Its <config> is given to `settings`. */
bool rh_platform_load(rh_platform *platform, const char *argument, int ranks, rh_settings *settings,
                      rh_notes *notes, GError **error);
void rh_platform_clear(rh_platform *platform);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(rh_platform, rh_platform_clear)

/* `settings` must be resolved, and outlive the engine's run. */
rh_engine *rh_platform_start(const rh_platform *platform, const rh_settings *settings, int ranks,
                             GError **error);

#endif
