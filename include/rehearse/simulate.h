/* Rehearse as a library: predicts how long a traced MPI application takes on a platform.
 * Compile with `pkg-config --cflags --libs rehearse`. See rehearse(3).
 *
 * Every function may be called any number of times, from any thread. None prints or exits. One that fails
 * stores a message in `*error`, unless `error` is NULL; the caller frees the message with free(). One that
 * succeeds leaves `*error` alone. */
#ifndef REHEARSE_SIMULATE_H
#define REHEARSE_SIMULATE_H

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The options of a replay. Several threads may replay with them at once, while none changes them. */
typedef struct rehearse_options rehearse_options;
typedef struct rehearse_result rehearse_result;

/* The defaults, for rehearse_options_free. NULL if memory has run out. */
rehearse_options *rehearse_options_new(void);

/* `key` is an option of `rehearse replay` without its dashes, such as "platform". Both strings are copied.
 * "set", "cfg", "coll" and "plugin" add to their earlier values; any other key replaces its own. A key that
 * takes no value is given NULL or "". Files, specs and the names of algorithms are checked by the replay.
 * False on failure, which leaves the options as they were. */
bool rehearse_options_set(rehearse_options *options, const char *key, const char *value, char **error);

/* Takes NULL too. */
void rehearse_options_free(rehearse_options *options);

/* Replays the trace at that path, or the shipped one of that name. `options` may be NULL, for the defaults.
 * Returns a result for rehearse_result_free, which does not depend on the options lasting; NULL on failure.
 */
rehearse_result *rehearse_replay(const char *trace, const rehearse_options *options, char **error);

/* The predicted time, in seconds. NaN for NULL. */
double rehearse_result_time(const rehearse_result *result);

/* What `rehearse replay --json` prints, with the notes on what the prediction assumes. The result owns the
 * text. NULL for NULL. */
const char *rehearse_result_json(const rehearse_result *result);

/* Takes NULL too. */
void rehearse_result_free(rehearse_result *result);

/* A call is any command, at work in the background. One thread at a time may use it, but any number may name
 * the same call as `loaded`. */
typedef struct rehearse_call rehearse_call;

/* `command` is "replay", "run", "sweep", "tolerance", "compare", "platform" or "load". `operands` are those
 * of its command line, and `options` are keys and values in turn; each list ends with NULL, or is NULL. The
 * command reads the open file `input` as its standard input, or nothing for -1.
 *
 * "load" reads a trace, and holds it until the call is freed. Once that call has ended well, it can be given
 * as `loaded` to a replay, a sweep or a tolerance, which then has no operands. Otherwise `loaded` is NULL.
 *
 * Returns a call for rehearse_call_free, or NULL if no work could be started. */
rehearse_call *rehearse_call_start(const char *command, const char *const *operands,
                                   const char *const *options, int input, const rehearse_call *loaded,
                                   char **error);

/* Waits until the call ends, or for about so many seconds; a negative number sets no limit. A signal cuts a
 * limited wait short. Returns the command's exit status: 0 done, 1 the simulated program failed, 2 bad usage
 * or input. Or it returns this. */
#define REHEARSE_WORKING (-1)
int rehearse_call_wait(rehearse_call *call, double seconds);

typedef enum {
    REHEARSE_PHASE,          /* what it is doing, such as "reading" */
    REHEARSE_EARLY_NOTES,    /* lines that could not wait for the JSON's notes */
    REHEARSE_JSON,           /* what --json prints, after a failure too */
    REHEARSE_SUMMARY,        /* what the command prints for people */
    REHEARSE_ERROR,          /* why it failed */
    REHEARSE_PROGRAM_OUTPUT, /* the standard output of a live run */
    REHEARSE_PROGRAM_ERRORS  /* and its standard error */
} rehearse_text;

/* As of the last wait, or "" if there is none. The call owns the text, which lasts until the next wait. */
const char *rehearse_call_text(const rehearse_call *call, rehearse_text which);

/* How much of the phase was done at the last wait, from 0 to 1. */
double rehearse_call_progress(const rehearse_call *call);

/* Stops the work if it has not ended. Takes NULL too. */
void rehearse_call_free(rehearse_call *call);

/* A JSON object with each command's keys, by name. A key has its `help`; `value`, which names its value or is
 * null for a flag; whether it `repeats`; whether it names an `output`; and the `separator` between a part's
 * name and its value, as in "latency=1us". */
const char *rehearse_keys(void);

#ifdef __cplusplus
}
#endif

#endif
