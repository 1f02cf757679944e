/* What each of SimGrid 3.32's settings means to Rehearse. Private to this folder. */
#ifndef RH_PLATFORM_SETTING_KEYS_H
#define RH_PLATFORM_SETTING_KEYS_H

#include "platform/settings.h"

typedef enum {
    RH_SETTING_FLAG,
    RH_SETTING_BYTES,
    RH_SETTING_NUMBER,
    RH_SETTING_POSITIVE,
    RH_SETTING_SECONDS,
    RH_SETTING_BANDWIDTH,
    RH_SETTING_SPEED,
    RH_SETTING_COSTS,
    RH_SETTING_FACTORS, /* by size, for the SMPI and IB models */
    RH_SETTING_FACTOR,  /* one for all sizes, for the other models */
    RH_SETTING_CHOICE,
    RH_SETTING_MODEL,
    RH_SETTING_COLLECTIVE,
    RH_SETTING_TEXT,
    RH_SETTING_NO_EFFECT,
    RH_SETTING_UNSUPPORTED,
} rh_setting_kind;

typedef struct { /* NOLINT(clang-analyzer-optin.performance.Padding): in the order of the table's columns */
    const char *key; /* one that ends with '/' stands for all that start with it */
    rh_setting_kind kind;
    bool goes_to_simgrid;
    size_t field;        /* its offset in rh_settings, or RH_NO_FIELD */
    const char *choices; /* separated by '|' */
    bool is_gone;        /* from SimGrid 3.32 */
} rh_setting_key;

/* What SimGrid 3.32 calls it. */
const char *rh_setting_name_today(const char *key);

#define RH_NO_FIELD SIZE_MAX

const rh_setting_key *rh_setting_key_find(const char *key, rh_place place, GError **error);

#endif
