/* What a sweep predicts: a trace, a pattern, a program or several jobs. Some keys change that, in place of
 * the platform. */
#ifndef RH_API_SWEEP_SUBJECT_H
#define RH_API_SWEEP_SUBJECT_H

#include "api/sweep/state.h"

/* Tells them apart, marks the axes that belong to the subject, and refuses options that do not suit it.
 */
bool rh_subject_identify(rh_sweep_state *state, GError **error);

/* Reads a trace, or checks a program. Gives the state its digest. */
bool rh_subject_read(rh_sweep_state *state, GError **error);

/* Gives the setup a point's keys, its operands and, for a pattern, its source. That cannot be undone, so do
 * it in a child process. */
bool rh_subject_choose_point(const rh_sweep_state *state, size_t point, GError **error);

/* These need a chosen point. The digest is for g_free. */
int rh_subject_ranks(const rh_sweep_state *state);
char *rh_subject_digest(const rh_sweep_state *state);

/* Loads and starts the setup. */
bool rh_subject_start(const rh_sweep_state *state, GError **error);

#endif
