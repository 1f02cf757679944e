/* What is due to happen, by simulated date. SimGrid owns the clock and advances the agenda. */
#ifndef RH_BASE_AGENDA_H
#define RH_BASE_AGENDA_H

#include "base/heap.h"

#include <glib.h>

G_BEGIN_DECLS

typedef struct rh_event {
    rh_heap_node node;
    void (*fire)(struct rh_event *event);
    struct rh_event *next_due;
} rh_event;

typedef struct {
    double now;
    double precision; /* events closer than this are simultaneous */
    rh_heap events;
} rh_agenda;

/* Schedules the event, or moves it if it is scheduled. */
static inline void rh_agenda_after(rh_agenda *agenda, rh_event *event, double seconds) {
    rh_heap_set(&agenda->events, &event->node, agenda->now + seconds);
}

/* Negative when nothing is scheduled. */
static inline double rh_agenda_next_date(const rh_agenda *agenda) {
    return agenda->events.count > 0 ? rh_heap_least_key(&agenda->events) : -1;
}

/* Fires the events that are due at `now`. Those that they schedule wait for the next call, as in SimGrid. */
void rh_agenda_advance(rh_agenda *agenda, double now);

G_END_DECLS

#endif
