/* The names of a platform's keys, which a spec, --set, --vary and --at share. */
#ifndef RH_PLATFORM_KEY_NAMES_H
#define RH_PLATFORM_KEY_NAMES_H

#include <stdbool.h>

/* Whether it is bw or lat, which are short for bandwidth and latency. */
bool rh_is_short_key(const char *name);

/* As rh_same_name, but a short key is its long one, and LogGOPS's o and g are not its O and G. */
bool rh_same_key(const char *a, const char *b);

/* Splits an option's value into its keys, at commas but for those within a set of hosts. For g_strfreev. */
char **rh_split_keys(const char *text);

#endif
