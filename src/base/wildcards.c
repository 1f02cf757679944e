#include "base/wildcards.h"

#include <glib.h>

bool rh_wildcards_match(const char *pattern, const char *name) {
    /* After a mismatch, the last star takes one more character. Earlier stars need not. */
    const char *after_star = NULL;
    const char *untaken = NULL;
    while (*name != '\0') {
        if (*pattern == '*') {
            after_star = ++pattern;
            untaken = name;
        } else if (*pattern == '?' || *pattern == *name) {
            name = *pattern++ == '?' ? g_utf8_find_next_char(name, NULL) : name + 1;
        } else if (after_star != NULL) {
            pattern = after_star;
            name = untaken = g_utf8_find_next_char(untaken, NULL);
        } else {
            return false;
        }
    }
    while (*pattern == '*')
        pattern++;
    return *pattern == '\0';
}
