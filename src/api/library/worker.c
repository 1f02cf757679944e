#include "api/library/worker.h"

#include "api/library/protocol.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static char program[PATH_MAX + sizeof "/librehearse.a"];

/* In its build folder, the library uses the program beside it. This is settled at loading, since the
 * library's path may be relative and the caller may change its working folder. */
__attribute__((constructor)) static void find_program(void) {
    Dl_info library;
    char path[PATH_MAX];
    char archive[sizeof program];
    (void)snprintf(program, sizeof program, "%s/rehearse", rh_library_program_folder);
    if (dladdr(program, &library) == 0 || realpath(library.dli_fname, path) == NULL)
        return;
    const char *folder = dirname(path);
    (void)snprintf(archive, sizeof archive, "%s/librehearse.a", folder);
    if (access(archive, F_OK) == 0)
        (void)snprintf(program, sizeof program, "%s/rehearse", folder);
}

bool rh_library_fail(char **error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (error != NULL && vasprintf(error, format, arguments) < 0)
        *error = NULL;
    va_end(arguments);
    return false;
}

/* The caller may have closed its standard streams, and the worker's must not replace another file. Takes -1
 * too. */
static int above_streams(int file) {
    if (file < 0 || file > STDERR_FILENO)
        return file;
    int higher = fcntl(file, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close(file);
    return higher;
}

/* A file, unlike a pipe, needs no reader while it is written. A program's ranks write to it at the same time.
 */
static bool open_memory_file(int *file) {
    *file = above_streams(memfd_create("rehearse", MFD_CLOEXEC));
    return *file >= 0 && fcntl(*file, F_SETFL, O_APPEND) == 0;
}

static bool open_sockets(int *ours, int *theirs) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    *ours = above_streams(ends[0]);
    *theirs = above_streams(ends[1]);
    return *ours >= 0 && *theirs >= 0;
}

static bool write_word(int file, const char *word) {
    size_t bytes = strlen(word) + 1;
    return TEMP_FAILURE_RETRY(write(file, word, bytes)) == (ssize_t)bytes;
}

static bool write_words(int file, const char *command, const char *const *operands,
                        const char *const *options) {
    size_t count = 0;
    while (operands != NULL && operands[count] != NULL)
        count++;
    bool is_written = write_word(file, command) && dprintf(file, "%zu%c", count, '\0') > 0;
    for (size_t i = 0; i < count; i++)
        is_written = is_written && write_word(file, operands[i]);
    for (; options != NULL && options[0] != NULL; options += 2)
        is_written = is_written && write_word(file, options[0]) &&
                     write_word(file, options[1] != NULL ? options[1] : "");
    return is_written;
}

/* Returns 0 or an error number. Signals from the terminal stop the worker, as they would any child. Those
 * that a program sends to its own process group do not. */
static int spawn(const int *files, pid_t *worker) {
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t blocked;
    sigset_t defaults;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGUSR1);
    sigaddset(&blocked, SIGUSR2);
    sigemptyset(&defaults);
    sigaddset(&defaults, SIGCHLD);
    sigaddset(&defaults, SIGTERM);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &blocked);
    posix_spawnattr_setsigdefault(&attributes, &defaults);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    posix_spawn_file_actions_init(&actions);
    char numbers[RH_CALL_FILE_COUNT][sizeof "-2147483648"];
    int failure = 0;
    for (int i = 0; i <= RH_CALL_CHANNEL && failure == 0; i++) {
        (void)snprintf(numbers[i], sizeof numbers[i], "%d", files[i]);
        /* Duplicating a file onto itself keeps it open in the new program. */
        failure = posix_spawn_file_actions_adddup2(&actions, files[i], i <= STDERR_FILENO ? i : files[i]);
    }
    char *command[] = {program,
                       RH_LIBRARY_COMMAND,
                       "serve",
                       numbers[RH_CALL_WORDS],
                       numbers[RH_CALL_LIFELINE],
                       numbers[RH_CALL_CHANNEL],
                       NULL};
    if (failure == 0)
        failure = posix_spawn(worker, program, &actions, &attributes, command, environ);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return failure;
}

/* One message is one call, so threads and forks of the caller need no lock. Returns 0 or an error number. */
static int pass_to_holder(const rh_worker *holder, int *files) {
    files[RH_CALL_FOLDER] = open(".", O_PATH | O_CLOEXEC);
    if (files[RH_CALL_FOLDER] < 0)
        return errno;
    rh_passed_files passed = {{0}};
    struct msghdr message = {.msg_iov = &(struct iovec){(char[]){0}, 1},
                             .msg_iovlen = 1,
                             .msg_control = &passed,
                             .msg_controllen = sizeof passed};
    size_t bytes = RH_CALL_FILE_COUNT * sizeof *files;
    struct cmsghdr *header = (struct cmsghdr *)passed.bytes;
    *header =
        (struct cmsghdr){.cmsg_len = CMSG_LEN(bytes), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    memcpy(CMSG_DATA(header), files, bytes);
    return TEMP_FAILURE_RETRY(sendmsg(holder->channel, &message, MSG_NOSIGNAL)) == 1 ? 0 : errno;
}

static void close_files(const int *files, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (files[i] >= 0)
            close(files[i]);
    }
}

static bool open_files(rh_worker *worker, int *files, int input) {
    files[RH_CALL_INPUT] = input >= 0 ? fcntl(input, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)
                                      : above_streams(open("/dev/null", O_RDONLY | O_CLOEXEC));
    return files[RH_CALL_INPUT] >= 0 && open_memory_file(&files[RH_CALL_OUTPUT]) &&
           open_memory_file(&files[RH_CALL_MESSAGES]) && open_memory_file(&files[RH_CALL_WORDS]) &&
           open_sockets(&worker->lifeline, &files[RH_CALL_LIFELINE]) &&
           open_sockets(&worker->channel, &files[RH_CALL_CHANNEL]);
}

bool rh_worker_start(rh_worker *worker, const char *command, const char *const *operands,
                     const char *const *options, int input, const rh_worker *holder, char **error) {
    *worker = (rh_worker){.lifeline = -1, .channel = -1};
    int files[RH_CALL_FILE_COUNT];
    memset(files, -1, sizeof files);
    bool is_ready =
        open_files(worker, files, input) && write_words(files[RH_CALL_WORDS], command, operands, options);
    int failure = !is_ready        ? errno
                  : holder != NULL ? pass_to_holder(holder, files)
                                   : spawn(files, &worker->id);
    worker->output = files[RH_CALL_OUTPUT];
    worker->messages = files[RH_CALL_MESSAGES];
    files[RH_CALL_OUTPUT] = files[RH_CALL_MESSAGES] = -1;
    close_files(files, RH_CALL_FILE_COUNT);
    if (is_ready && failure == 0)
        return true;
    rh_worker_close(worker);
    char room[128];
    const char *cause = strerror_r(failure, room, sizeof room);
    if (is_ready && holder == NULL)
        return rh_library_fail(error, "%s: cannot start it: %s", program, cause);
    return rh_library_fail(error, "cannot start a simulation: %s",
                           failure == EPIPE ? "the process that held the trace has ended" : cause);
}

void rh_worker_close(rh_worker *worker) {
    close_files((const int[]){worker->output, worker->messages, worker->lifeline, worker->channel}, 4);
}
