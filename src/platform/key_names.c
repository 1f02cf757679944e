#include "platform/key_names.h"

#include "base/spelling.h"

#include <glib.h>
#include <string.h>

static const char *long_key(const char *name) {
    return rh_same_name(name, "bw") ? "bandwidth" : rh_same_name(name, "lat") ? "latency" : name;
}

bool rh_is_short_key(const char *name) {
    return long_key(name) != name;
}

bool rh_same_key(const char *a, const char *b) {
    bool case_counts = strlen(a) == 1 && strchr("oOgG", *a) != NULL;
    return case_counts ? strcmp(a, b) == 0 : rh_same_name(long_key(a), long_key(b));
}

char **rh_split_keys(const char *text) {
    char **pieces = g_regex_split_simple(",(?=\\s*[\\w-]+\\s*=)", text, G_REGEX_RAW, 0);
    for (char **piece = pieces; *piece != NULL; piece++)
        g_strstrip(*piece);
    return pieces;
}
