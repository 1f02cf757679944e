/* Patterns of names, in which * is any text and ? is any one character. */
#ifndef RH_BASE_WILDCARDS_H
#define RH_BASE_WILDCARDS_H

#include <stdbool.h>

/* Either may be any bytes. GLib's patterns abort on some that are not UTF-8. */
bool rh_wildcards_match(const char *pattern, const char *name);

#endif
