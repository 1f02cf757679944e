/* Follows a worker from its start to its answer. protocol.h describes the exchange. */
#include "api/library/call.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    BAD_INPUT = 2,
    LONGEST_POLL_MS = 1000000,
    MS_TO_STOP = 5000, /* after which a worker is killed */
};

struct rehearse_call {
    char *texts[RH_FRAME_END]; /* owned, or NULL */
    double numbers[RH_FRAME_END];
    rh_worker worker;
    pid_t owner; /* a fork of the caller shares the worker, and must not stop it */
    int status;
    bool loads;
};

/* A thread that was cancelled within a call would leave the worker and its files behind. */
static int forbid_cancelling(void) {
    int state = 0;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
    return state;
}

static void restore_cancelling(int state) {
    pthread_setcancelstate(state, &state);
}

rehearse_call *rehearse_call_start(const char *command, const char *const *operands,
                                   const char *const *options, int input, const rehearse_call *loaded,
                                   char **error) {
    if (command == NULL || (loaded != NULL && (!loaded->loads || loaded->status != 0))) {
        rh_library_fail(error, "rehearse_call_start: %s",
                        command == NULL ? "the command cannot be NULL" : "that call has not loaded a trace");
        return NULL;
    }
    rehearse_call *call = malloc(sizeof *call);
    if (call == NULL) {
        rh_library_fail(error, RH_NO_MEMORY);
        return NULL;
    }
    *call =
        (rehearse_call){.owner = getpid(), .status = REHEARSE_WORKING, .loads = strcmp(command, "load") == 0};
    int cancelling = forbid_cancelling();
    bool has_started = rh_worker_start(&call->worker, command, operands, options, input,
                                       loaded != NULL ? &loaded->worker : NULL, error);
    restore_cancelling(cancelling);
    if (has_started)
        return call;
    free(call);
    return NULL;
}

static bool receive(int channel, void *data, size_t bytes) {
    for (char *rest = data; bytes > 0;) {
        ssize_t got = TEMP_FAILURE_RETRY(recv(channel, rest, bytes, 0));
        if (got <= 0)
            return false;
        rest += got;
        bytes -= (size_t)got;
    }
    return true;
}

/* For free(); NULL on failure. */
static char *read_memory_file(int file) {
    struct stat status;
    if (fstat(file, &status) != 0)
        return NULL;
    char *text = calloc((size_t)status.st_size + 1, 1);
    if (text != NULL && TEMP_FAILURE_RETRY(pread(file, text, (size_t)status.st_size, 0)) >= 0)
        return text;
    free(text);
    return NULL;
}

/* If the caller reaps its children itself, or ignores them, this gives 0, but only once the worker has ended.
 */
static int reap(rh_worker *worker) {
    int ending = 0;
    if (worker->id != 0)
        (void)TEMP_FAILURE_RETRY(waitpid(worker->id, &ending, 0));
    worker->id = 0;
    return ending;
}

static void end_call(rehearse_call *call, int status) {
    call->status = status;
    call->texts[REHEARSE_PROGRAM_OUTPUT] = read_memory_file(call->worker.output);
    call->texts[REHEARSE_PROGRAM_ERRORS] = read_memory_file(call->worker.messages);
    if (!call->loads || status != 0)
        reap(&call->worker);
}

static void end_without_answer(rehearse_call *call) {
    shutdown(call->worker.lifeline, SHUT_RDWR);
    shutdown(call->worker.channel, SHUT_RDWR);
    int ending = reap(&call->worker);
    end_call(call, BAD_INPUT);
    const char *messages = rehearse_call_text(call, REHEARSE_PROGRAM_ERRORS);
    char **error = &call->texts[REHEARSE_ERROR];
    free(*error);
    if (WIFSIGNALED(ending))
        rh_library_fail(error, "%sthe simulation was ended by signal %d", messages, WTERMSIG(ending));
    else
        rh_library_fail(error, "%sthe simulation stopped without an answer", messages);
}

/* Early notes add up, and any other text replaces the last of its kind. */
static bool take_frame(rehearse_call *call) {
    rh_frame frame;
    if (!receive(call->worker.channel, &frame, sizeof frame) || frame.kind > RH_FRAME_END)
        return false;
    if (frame.kind == RH_FRAME_END) {
        end_call(call, (int)frame.number);
        return true;
    }
    size_t kept =
        frame.kind == REHEARSE_EARLY_NOTES ? strlen(rehearse_call_text(call, REHEARSE_EARLY_NOTES)) : 0;
    char *text = realloc(call->texts[frame.kind], kept + frame.text_bytes + 1);
    if (text == NULL)
        return false;
    call->texts[frame.kind] = text;
    call->numbers[frame.kind] = frame.number;
    bool is_whole = receive(call->worker.channel, text + kept, frame.text_bytes);
    text[is_whole ? kept + frame.text_bytes : kept] = '\0';
    return is_whole;
}

static double now_in_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return 1e3 * (double)now.tv_sec + 1e-6 * (double)now.tv_nsec;
}

/* As poll. */
static int await_channel(const rehearse_call *call, double deadline) {
    double left = deadline - now_in_ms();
    int ms = left > LONGEST_POLL_MS ? LONGEST_POLL_MS : left > 0 ? (int)left + 1 : 0;
    return poll(&(struct pollfd){.fd = call->worker.channel, .events = POLLIN}, 1, ms);
}

int rehearse_call_wait(rehearse_call *call, double seconds) {
    double deadline = now_in_ms() + 1e3 * seconds;
    int cancelling = forbid_cancelling();
    while (call->status == REHEARSE_WORKING && (seconds < 0 || await_channel(call, deadline) > 0)) {
        if (!take_frame(call))
            end_without_answer(call);
    }
    restore_cancelling(cancelling);
    return call->status;
}

const char *rehearse_call_text(const rehearse_call *call, rehearse_text which) {
    return (size_t)which < RH_FRAME_END && call->texts[which] != NULL ? call->texts[which] : "";
}

double rehearse_call_progress(const rehearse_call *call) {
    return call->numbers[REHEARSE_PHASE];
}

double rh_call_predicted_time(const rehearse_call *call) {
    return call->numbers[REHEARSE_JSON];
}

/* The channel ends when the worker and its own children have, so none of them still writes a file. */
static void stop(rehearse_call *call) {
    shutdown(call->worker.lifeline, SHUT_RDWR);
    double deadline = now_in_ms() + MS_TO_STOP;
    char unwanted[4096];
    bool has_ended = false;
    while (!has_ended && now_in_ms() < deadline)
        has_ended = await_channel(call, deadline) > 0 &&
                    recv(call->worker.channel, unwanted, sizeof unwanted, 0) <= 0;
    if (!has_ended && call->worker.id != 0)
        kill(call->worker.id, SIGKILL);
    reap(&call->worker);
}

void rehearse_call_free(rehearse_call *call) {
    if (call == NULL)
        return;
    int cancelling = forbid_cancelling();
    if (call->owner == getpid() && (call->status == REHEARSE_WORKING || call->worker.id != 0))
        stop(call);
    rh_worker_close(&call->worker);
    restore_cancelling(cancelling);
    for (size_t i = 0; i < RH_FRAME_END; i++)
        free(call->texts[i]);
    free(call);
}

const char *rehearse_keys(void) {
    return rh_library_keys_json;
}
