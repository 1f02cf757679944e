/* The libraries that `record` and `run` load into a user's processes. */
#ifndef RH_CLI_PRELOAD_H
#define RH_CLI_PRELOAD_H

#include "base/error.h"

/* Adds one of ours to LD_PRELOAD. That may take a change to LD_LIBRARY_PATH too, which `has_path`, unless it
 * is NULL, then tells. */
bool rh_preload(GStrv *environment, const char *library, bool *has_path, GError **error);

void rh_add_to_list(GStrv *environment, const char *variable, const char *separator, const char *entry);

/* The words as a shell would take them. The caller frees it. */
char *rh_command_as_typed(char **command);

#endif
