/* OTF2's records lose some of a call's arguments. So where it matters, the archives that Rehearse writes give
 * the call's whole action too: its packed record, in base64, as an attribute of the region's entry. It names
 * communicators and windows by the archive's numbers. The request and a file's offset are left to the
 * records, and the length of a sleep to the region, so that calls share their strings. */
#ifndef RH_TRACE_OTF2_EXACT_H
#define RH_TRACE_OTF2_EXACT_H

#include "action/codec.h"

#include <glib.h>

#define RH_OTF2_ACTION_ATTRIBUTE "Rehearse action"
#define RH_OTF2_OWN_CREATOR "Rehearse"

/* An archive has this property if its events are not enough to replay its run. The run's trace is then this
 * file, beside the events. */
#define RH_OTF2_FALLS_SHORT_PROPERTY "REHEARSE::EVENTS_FALL_SHORT"
#define RH_OTF2_TRACE_FILE "trace.rtz"

/* For g_free. */
char *rh_otf2_path_of_trace(const char *anchor);

/* For g_free. */
char *rh_otf2_exact_text(rh_action action);

/* False if it is not an action that such an archive gives. */
bool rh_otf2_exact_action(const char *text, rh_action *action, rh_list_storage *storage);

static inline bool rh_accesses_file(rh_action_kind kind) {
    return rh_kind_is_on_file(kind) && rh_kind_may_open_request(kind);
}

#endif
