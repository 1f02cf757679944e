/* Starts the process that does the work of one call. This needs only the C library. */
#ifndef RH_API_LIBRARY_WORKER_H
#define RH_API_LIBRARY_WORKER_H

#include <stdbool.h>
#include <sys/types.h>

/* The caller's ends of the files that protocol.h describes. */
typedef struct {
    int output, messages, lifeline, channel;
    pid_t id; /* 0 unless the worker is a child that has yet to be waited for */
} rh_worker;

/* `operands` and `options` end with NULL, or are NULL. `input` is a file, or -1 for none. `holder` has loaded
 * a trace, or is NULL. Nothing is left open after a failure. */
bool rh_worker_start(rh_worker *worker, const char *command, const char *const *operands,
                     const char *const *options, int input, const rh_worker *holder, char **error);

void rh_worker_close(rh_worker *worker);

/* Stores a message for free() in `*error`, unless `error` is NULL, and is false. */
bool rh_library_fail(char **error, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
