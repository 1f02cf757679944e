/* Writes a trace as a GOAL schedule, with its collectives expanded. */
#ifndef RH_API_GOAL_WRITER_H
#define RH_API_GOAL_WRITER_H

#include "action/source.h"
#include "base/progress.h"
#include "coll/rules.h"

typedef struct {
    const rh_selection *selection;
    int ranks_per_host; /* may be 0 */
    double speed;       /* at which flops become time; 0 for that of the default platform */
    rh_notes *notes;
    rh_progress *progress; /* may be NULL */
} rh_goal_choices;

/* Reads the source to its end; the caller still frees it. Notes what may change the time. */
bool rh_goal_write(rh_source *source, const char *path, const rh_goal_choices *choices, GError **error);

#endif
