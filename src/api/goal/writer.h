/* Writes a trace as a GOAL schedule, with its collectives expanded. */
#ifndef RH_API_GOAL_WRITER_H
#define RH_API_GOAL_WRITER_H

#include "action/source.h"
#include "base/progress.h"
#include "sim/scenario.h"

typedef struct {
    const rh_scenario
        *scenario; /* gives the algorithms, the ranks' hosts and their speeds. It needs no source */
    bool is_users_platform;
    rh_notes *notes;
    rh_progress *progress; /* may be NULL */
} rh_goal_choices;

/* Reads the source to its end; the caller still frees it. Notes what may change the time. */
bool rh_goal_write(rh_source *source, const char *path, const rh_goal_choices *choices, GError **error);

#endif
