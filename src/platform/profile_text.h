/* Reads the text of one of SimGrid's profiles: lines of a time and a value, and how they repeat. */
#ifndef RH_PLATFORM_PROFILE_TEXT_H
#define RH_PLATFORM_PROFILE_TEXT_H

#include "base/notes.h"
#include "base/step_function.h"

enum {
    RH_MOST_PROFILE_VALUES = 10000000 /* in all the profiles of a platform */
};

/* `start` is the place of the first line, and `period` is 0 unless a <trace> gives one. The values of
 * `earlier` profiles count towards the limit. The function starts at 1. NULL on error, and for a profile that
 * draws its values at random, which only SimGrid can follow. */
rh_step_function *rh_profile_parse(const char *text, rh_place start, double period, guint earlier,
                                   rh_notes *notes, GError **error);

#endif
