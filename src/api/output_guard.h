/* Keeps an output from taking the place of an input, or of another output. */
#ifndef RH_API_OUTPUT_GUARD_H
#define RH_API_OUTPUT_GUARD_H

#include "api/keys.h"

/* The inputs are those that the keys name, and `inputs`, which end with NULL. Each counts with the files that
 * belong to it, and may stand within a word, as in --data=FILE. `path` may be NULL, or a key's own value. */
bool rh_guard_output(const rh_config *config, const char *const *inputs, const char *path, GError **error);

/* The file that the configuration's value of that number names for writing; NULL if there is none. */
const char *rh_output_at(const rh_config *config, guint index);

#endif
