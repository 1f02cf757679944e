/* One-sided communication. docs/model.md lists the messages of each call. */
#ifndef RH_SIM_WINDOW_H
#define RH_SIM_WINDOW_H

#include "sim/comm.h"

void rh_windows_init(rh_sim *sim);
void rh_windows_clear(rh_sim *sim);

/* Starts the rank's current action. */
void rh_window_perform(rh_rank *rank);

/* At the end: as rh_comm_describe_missed_call, for the windows that are left. */
char *rh_windows_describe_missed_call(const rh_sim *sim);

/* For a rank that is parked on a window: appends what it waits for, if `text` is not NULL, and returns a
 * world rank that holds it up, or -1. */
int rh_window_describe_wait(const rh_rank *rank, GString *text);

#endif
