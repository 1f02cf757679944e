/* A user's own algorithm, from a C file or a shared object. */
#ifndef RH_CLI_PLUGIN_H
#define RH_CLI_PLUGIN_H

#include "base/error.h"

/* Adds it to the catalogue. `path` must last. */
bool rh_plugin_load(const char *path, GError **error);

/* A wrong algorithm would give a wrong time. So all plug-ins are checked on a few ranks, and on `ranks`. */
bool rh_plugins_prove(int ranks, GError **error);

#endif
