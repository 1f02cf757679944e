/* Walks one rank's log, with the trace's numbers for communicators and windows in place of the rank's own. */
#ifndef RH_TRACE_LOGS_EVENTS_H
#define RH_TRACE_LOGS_EVENTS_H

#include "action/codec.h"
#include "record/log_format.h"
#include "trace/numbering.h"

typedef struct {
    rh_log_event kind; /* never RH_EVENT_COMM */
    rh_log_polls time; /* RH_EVENT_TIME has only `computed` and `slept` */
    const char *function;
    rh_action action;
} rh_event;

typedef struct {
    rh_numbering *numbering;
    rh_place place;
    int rank;
    GMappedFile *log;
    const uint8_t *at, *end;
    GArray *comms, *windows; /* by the rank's own numbers */
    rh_list_storage lists;
} rh_events;

/* A rank with no log has no events. */
void rh_events_open(rh_events *events, const char *folder, int rank, rh_numbering *numbering);
void rh_events_close(rh_events *events);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(rh_events, rh_events_close)

/* False after the last, or with `error` set. */
bool rh_events_next(rh_events *events, rh_event *event, GError **error);

#endif
