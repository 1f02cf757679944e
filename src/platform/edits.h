/* --set: changes to a platform's bandwidths, latencies and speeds. */
#ifndef RH_PLATFORM_EDITS_H
#define RH_PLATFORM_EDITS_H

#include "base/notes.h"
#include "platform/figure_edit.h"

/* Whether the key is bandwidth, latency or speed, with or without ":PATTERN". */
bool rh_is_edit_key(const char *key);

bool rh_edit_parse(rh_edit *edit, const char *key, const char *value, rh_place place, GError **error);

#endif
