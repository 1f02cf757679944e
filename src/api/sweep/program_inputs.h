/* Tells whether a stored run of a program still holds. Files are known by their size and time, as make knows
 * them. */
#ifndef RH_API_SWEEP_PROGRAM_INPUTS_H
#define RH_API_SWEEP_PROGRAM_INPUTS_H

#include "api/sweep/state.h"

/* For g_free. */
char *rh_digest_of_executable(const char *command);

/* Of the chosen point's command, the files that it names, standard input, and MPI-IO's hints. For g_free. */
char *rh_digest_of_command(const rh_sweep_state *state);

/* Each run reads standard input anew, so that has to be a file on this machine, or empty. */
bool rh_check_standard_input(const rh_sweep_request *request, GError **error);

/* The state of each file that the command names, for g_strfreev. */
GStrv rh_stamp_named_files(const rh_sweep_state *state);

/* A file that has changed since those stamps is the program's output, and no longer counts for the digest. */
void rh_set_written_files_aside(const rh_sweep_state *state, GStrv stamps);

#endif
