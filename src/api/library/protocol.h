/* How librehearse has its work done. A call starts the `rehearse` program, as
 *
 *     rehearse library-call serve WORDS LIFELINE CHANNEL
 *
 * with the numbers of three open files. A new process, unlike a fork, inherits no locks, handlers or locale.
 *
 * WORDS holds strings, each with its final zero: the command, the number of operands, the operands, and then
 * keys and values in turn. The worker answers with frames on the socket CHANNEL, of which the last is
 * RH_FRAME_END. Its exit status says nothing, because a caller with its own handling of SIGCHLD may never see
 * that. When the socket LIFELINE is shut, or the caller ends, the kernel sends the worker SIGTERM.
 *
 * After the command "load", the worker stays and holds the trace. A further call sends it one byte on
 * CHANNEL, with all the files of rh_call_file, and a fork of the worker serves that call. */
#ifndef RH_API_LIBRARY_PROTOCOL_H
#define RH_API_LIBRARY_PROTOCOL_H

#include "rehearse/simulate.h"

#include <stdint.h>
#include <sys/socket.h>

#define RH_LIBRARY_COMMAND "library-call"

/* The first three become the worker's standard streams. */
typedef enum {
    RH_CALL_INPUT,
    RH_CALL_OUTPUT,
    RH_CALL_MESSAGES,
    RH_CALL_WORDS,
    RH_CALL_LIFELINE,
    RH_CALL_CHANNEL,
    RH_CALL_FOLDER,
    RH_CALL_FILE_COUNT
} rh_call_file;

/* Room for those files in a message. */
typedef struct {
    _Alignas(struct cmsghdr) char bytes[CMSG_SPACE(RH_CALL_FILE_COUNT * sizeof(int))];
} rh_passed_files;

/* A frame's kind is a rehearse_text, or this. */
enum {
    RH_FRAME_END = REHEARSE_PROGRAM_ERRORS + 1
};

/* The text follows. The number is the fraction of a phase, the predicted time of a JSON, and the status of
 * the end. */
typedef struct {
    uint64_t kind, text_bytes;
    double number;
} rh_frame;

/* The build writes these three, with `rehearse library-call keys`. The first is for rehearse_options_set. */
typedef struct {
    const char *name; /* NULL ends the list */
    bool repeats;
    bool takes_any_text; /* so no process is needed to check a value */
} rh_library_key_facts;

extern const rh_library_key_facts rh_library_keys[];
extern const char rh_library_keys_json[];
extern const char rh_library_program_folder[];

#endif
