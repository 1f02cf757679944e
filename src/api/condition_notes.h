/* Notes on noise, changes and power that did less than the user may think. */
#ifndef RH_API_CONDITION_NOTES_H
#define RH_API_CONDITION_NOTES_H

#include "sim/scenario.h"

/* After a run that took so many seconds on the hosts that have ranks. */
void rh_note_conditions(const rh_scenario *scenario, const int *ranks_on_host, double seconds);

void rh_note_gaps_in_energy(const rh_scenario *scenario, const int *ranks_on_host);

#endif
