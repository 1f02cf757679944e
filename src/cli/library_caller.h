/* A worker's link to the program that called librehearse. api/library/protocol.h describes the exchange. */
#ifndef RH_CLI_LIBRARY_CALLER_H
#define RH_CLI_LIBRARY_CALLER_H

#include "api/library/protocol.h"
#include "base/error.h"
#include "base/progress.h"

/* The strings last as long as the process. */
typedef struct {
    const char *command;
    const char *const *operands; /* ends with NULL */
    const char *const *options;  /* keys and values in turn, and then NULL */
} rh_caller_request;

/* Takes the files of a call, of which it needs the words, the lifeline and the channel. From here on, the
 * process ends when the caller stops the call. */
bool rh_caller_connect(const int *files, rh_caller_request *request, GError **error);

/* For a worker that holds a trace. Returns true in a new process for each call, with that call's files, its
 * standard streams and its working folder. Returns false in the holder, when no more calls can come. */
bool rh_caller_fork_for_calls(int *files);

/* `kind` is a rehearse_text, or RH_FRAME_END. */
void rh_caller_send(int kind, double number, const char *text);

void rh_caller_tell(const char *note);
rh_progress *rh_caller_progress(void);

#endif
