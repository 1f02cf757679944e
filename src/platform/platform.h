/* A platform that has been checked and is ready for SimGrid. */
#ifndef RH_PLATFORM_PLATFORM_H
#define RH_PLATFORM_PLATFORM_H

#include "platform/edits.h"
#include "platform/settings.h"

typedef struct {
    char *description; /* the file's path, or the spec with its defaults */
    bool is_file, is_ideal;
    char *xml;
    GPtrArray *profiles; /* the paths of the files that it names */
    int usable_hosts;    /* the first ones, in natural order; 0 for all */
} rh_platform;

typedef struct {
    const char *name;          /* a file or a spec */
    int ranks, ranks_per_host; /* for a spec; the second may be 0 */
    const GArray *edits;
} rh_platform_request;

/* The platform's <config> is given to `settings`. */
bool rh_platform_load(rh_platform *platform, const rh_platform_request *request, rh_settings *settings,
                      rh_notes *notes, GError **error);
void rh_platform_clear(rh_platform *platform);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(rh_platform, rh_platform_clear)

/* `settings` must be resolved, and outlive the engine's run. */
rh_engine *rh_platform_start(const rh_platform *platform, const rh_settings *settings, int ranks,
                             GError **error);

#endif
