/* --set for a host's power and clock: pstate, speed, watts, clock and speed-spread. */
#ifndef RH_PLATFORM_HOST_EDITS_H
#define RH_PLATFORM_HOST_EDITS_H

#include "base/spelling.h"
#include "machine/machine.h"
#include "platform/figure_edit.h"
#include "platform/power_states.h"

/* In the order in which they apply. */
typedef enum {
    RH_HOST_PSTATE,
    RH_HOST_SPEED, /* it is parsed as an rh_edit, since --at takes it too */
    RH_HOST_WATTS,
    RH_HOST_CLOCK,
    RH_HOST_SPEED_SPREAD,
    RH_HOST_KEY_COUNT
} rh_host_key;

typedef struct {
    const char *text;    /* as it was typed; interned, as is the next */
    const char *pattern; /* a set of hosts; NULL for all */
    rh_host_key key;
    double number; /* the state, the factor on the clock, or the standard deviation as a share */
    rh_power power;
    rh_edit speed;
    bool is_of_spec;
} rh_host_edit;

/* Whether the name is such a key other than speed, with or without ":PATTERN". */
bool rh_is_host_key(const char *name);
void rh_host_keys_suggest(rh_suggestion *suggestion);

bool rh_host_edit_parse(rh_host_edit *edit, const char *name, const char *value, rh_place place,
                        GError **error);

/* Appends those of an array of rh_edit that are of speeds. */
void rh_host_edits_take_speeds(GArray *host_edits, const GArray *edits);

/* Gives the hosts their power, and applies an array of edits. `states` is as rh_power_states_from_xml makes
 * it, or NULL. */
bool rh_host_edits_apply(const GArray *edits, GHashTable *states, uint32_t seed, rh_machine *machine,
                         rh_notes *notes, GError **error);

#endif
