/* Finds spins on window memory. Every action passes through here on its way to the log.
 *
 * A spin repeats a short round of calls: a read with its flush or its lock, or a bare MPI_Win_sync or flush.
 * Repeats are held back. If the value that is read changes, they were a spin, and only the last round is
 * logged. If not, as in a benchmark, they all are. Bare rounds are always a spin on the rank's own memory. So
 * are many quick rounds that only lock and unlock it. */
#ifndef RH_RECORD_SPINS_H
#define RH_RECORD_SPINS_H

#include "action/action.h"

typedef struct {
    int own_rank; /* in the window */
    int64_t displacement;
    const void *result; /* where a read puts its value, if that is one word */
} rh_window_use;

void rh_record(const rh_action *action);
void rh_record_on_window(const rh_action *action, rh_window_use use);

/* Logs whatever is held back. */
void rh_spins_end(void);

bool rh_spins_are_held(void);

#endif
