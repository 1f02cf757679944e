/* A file of measured noise: a line for each detour, with its start and its length. docs/noise.md has the
 * form.
 */
#ifndef RH_PLATFORM_CONDITIONS_NOISE_FILE_H
#define RH_PLATFORM_CONDITIONS_NOISE_FILE_H

#include "base/error.h"
#include "base/step_function.h"

enum {
    RH_MOST_DETOURS = 10000000
};

/* Gives 1 while the core is free and 0 in a detour, with the length of the measurement as its period. A
 * number without a unit is in nanoseconds. The detours of `earlier` files count towards the limit. NULL on
 * error. */
rh_step_function *rh_noise_file_read(const char *path, guint earlier, bool *has_bare_numbers, GError **error);

#endif
