/* Finds the files that come with Rehearse, in its build folder or where it is installed. */
#ifndef RH_API_SHIPPED_H
#define RH_API_SHIPPED_H

#include "base/error.h"

/* A folder of the sources if the program runs from its build folder, and otherwise `installed`. For g_free.
 */
char *rh_own_folder(const char *in_sources, const char *installed);

/* The folder that holds one of our libraries or helper programs. For g_free; NULL on error. */
char *rh_folder_of_part(const char *name, GError **error);

/* `name` if that is a file; otherwise the shipped one in "platforms" or "traces" that has this name, with or
 * without its ending; otherwise `name`. A shipped path lasts as long as the process. */
const char *rh_find_shipped(const char *kind, const char *name);

/* The first `count` operands as the files of one trace. A lone one may name a shipped trace. For g_strfreev.
 */
GStrv rh_paths_of_trace(const char *const *operands, guint count);

/* For an error about a bare name that is no file: adds where the shipped ones are, and the nearest of those.
 * Returns false. */
bool rh_suggest_shipped(const char *kind, const char *name, GError **error);

#endif
