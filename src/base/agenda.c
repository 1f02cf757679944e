#include "base/agenda.h"

#include "base/pool.h"

void rh_agenda_advance(rh_agenda *agenda, double now) {
    agenda->now = now;
    rh_event *due = NULL;
    rh_event **end = &due;
    while (agenda->events.count > 0 && rh_heap_least_key(&agenda->events) - now < agenda->precision) {
        *end = RH_CONTAINER_OF(rh_heap_pop(&agenda->events), rh_event, node);
        end = &(*end)->next_due;
    }
    *end = NULL;
    while (due != NULL) {
        rh_event *event = due;
        due = event->next_due;
        rh_prefetch(due, 6);
        event->fire(event);
    }
}
