/* Everything that the command line prints goes through here. */
#ifndef RH_CLI_TERMINAL_H
#define RH_CLI_TERMINAL_H

#include "api/json_output.h"
#include "base/notes.h"
#include "base/progress.h"

#include <stdio.h>

/* Names from traces and platforms stay text: control characters and bad UTF-8 are replaced. */
bool rh_print(FILE *stream, const char *stream_name, const char *text, GError **error);

void rh_print_note(const char *text);
void rh_print_notes(const rh_notes *notes);

/* Returns the exit status. */
int rh_print_error(const GError *error);

/* The same, and an object with `error` goes where JSON is wanted. */
int rh_print_failure(const GError *error, const rh_json_output *output);

/* A bar on standard error that appears once a job has taken a moment. NULL unless that is a terminal. */
rh_progress *rh_progress_bar(void);
void rh_progress_bar_erase(void);

/* Ctrl-C still ends the process, with this line. */
void rh_tell_if_interrupted(const char *output, const char *advice);

#endif
