/* Takes a variant of a machine through the changes of its links, in the order of time. */
#ifndef RH_PLATFORM_CONDITIONS_LINK_HISTORY_H
#define RH_PLATFORM_CONDITIONS_LINK_HISTORY_H

#include "platform/conditions/conditions.h"

typedef struct {
    const rh_conditions *conditions;
    const rh_machine *original;
    rh_machine *machine; /* the variant; owned */
    guint changes_done;
    double *profiles_due; /* for each profile of a link, the time of its next value; owned */
    double next_time;     /* of any change; INFINITY after the last */
} rh_link_history;

/* The arguments must outlive it. */
void rh_link_history_init(rh_link_history *history, const rh_conditions *conditions,
                          const rh_machine *machine);
void rh_link_history_clear(rh_link_history *history);

/* Makes all the changes up to that time. Returns whether one of them was of --at. */
bool rh_link_history_advance(rh_link_history *history, double time);

#endif
