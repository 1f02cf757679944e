/* --set for a host's power and clock: pstate, watts, clock and speed-spread. */
#ifndef RH_PLATFORM_HOST_EDITS_H
#define RH_PLATFORM_HOST_EDITS_H

#include "base/spelling.h"
#include "machine/machine.h"
#include "platform/power_states.h"

/* In the order in which they apply. */
typedef enum {
    RH_HOST_PSTATE,
    RH_HOST_WATTS,
    RH_HOST_CLOCK,
    RH_HOST_SPEED_SPREAD,
    RH_HOST_KEY_COUNT
} rh_host_key;

typedef struct {
    const char *text;    /* as it was typed; interned, as is the next */
    const char *pattern; /* of names, with * and ?; NULL for all */
    rh_host_key key;
    double number; /* the state, the factor on the clock, or the standard deviation as a share */
    rh_power power;
} rh_host_edit;

/* Whether the name is such a key, with or without ":PATTERN". */
bool rh_is_host_key(const char *name);
void rh_host_keys_suggest(rh_suggestion *suggestion);

bool rh_host_edit_parse(rh_host_edit *edit, const char *name, const char *value, rh_place place,
                        GError **error);

/* Gives the hosts their power, and applies an array of edits. `states` is as rh_power_states_from_xml makes
 * it, or NULL. */
bool rh_host_edits_apply(const GArray *edits, GHashTable *states, uint32_t seed, rh_machine *machine,
                         rh_notes *notes, GError **error);

#endif
