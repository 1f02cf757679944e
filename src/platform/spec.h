/* One-line platforms such as "fat-tree:hosts=128,bw=25GBps". docs/platforms.md lists the keys. */
#ifndef RH_PLATFORM_SPEC_H
#define RH_PLATFORM_SPEC_H

#include "base/error.h"

typedef struct {
    char *xml;
    char *description; /* the spec with its defaults filled in */
    bool is_ideal;
    int hosts; /* to use, from the first: a topology may have more than were asked for */
} rh_generated;

/* Whether the text names a kind of platform, or else has the form of a spec and names no file. */
bool rh_is_spec(const char *text);

/* Checks the keys and their values, as far as that goes without the number of ranks. */
bool rh_spec_check(const char *text, GError **error);

/* The spec with this value in place of any that the key has. For g_free; NULL on error. */
char *rh_spec_with(const char *text, const char *key, const char *value, GError **error);

/* Keys that are left out get values that suit `ranks`, at `ranks_per_host`, or one a core if that is 0. */
bool rh_spec_generate(const char *text, int ranks, int ranks_per_host, rh_generated *platform,
                      GError **error);

#endif
