/* What a platform says of its hosts' power: the key watts, and SimGrid's power states with their wattages. */
#ifndef RH_PLATFORM_POWER_STATES_H
#define RH_PLATFORM_POWER_STATES_H

#include "base/notes.h"
#include "machine/power.h"
#include "platform/document.h"

#define RH_WATTS_PROPERTY "rehearse/watts"

typedef struct {
    double speed;
    rh_power power;
} rh_power_state;

/* Of one host, or of all those of a cluster. */
typedef struct {
    guint count, chosen;
    rh_power_state states[];
} rh_power_states;

/* Takes IDLE:BUSY, or SimGrid's IDLE:LEAST:BUSY. The error calls the value `what`. */
bool rh_power_parse(rh_power *power, const char *text, const char *what, rh_place place, GError **error);

/* Fills a new table, from a host's name to its rh_power_states, for a checked platform. Hosts with one speed
 * and no wattage are left out. The caller owns the table, even after an error. */
bool rh_power_states_from_xml(GHashTable **by_host, rh_document *document, rh_notes *notes, GError **error);

/* Gives all hosts the key watts. */
void rh_xml_give_watts(rh_document *document, const char *watts);

#endif
