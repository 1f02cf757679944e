/* What each rank is chiefly doing, where its streams do several things at once: computation comes before a
 * collective, that before any other call, and sleep last. */
#ifndef RH_ANALYSIS_FOREGROUND_H
#define RH_ANALYSIS_FOREGROUND_H

#include "sim/observe/journal.h"

/* Of rh_entry: pieces of the journal's ended calls, of which no two of a rank overlap. NULL if no rank has
 * several streams. */
GArray *rh_foreground_calls(const rh_journal *journal);

#endif
