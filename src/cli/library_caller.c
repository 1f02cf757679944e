#include "cli/library_caller.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

enum {
    REPORT_AFTER_US = 50000
};

static int channel = -1;

/* A short frame goes in one piece, so those of several processes do not mix. If the caller is gone, the
 * lifeline ends this process. */
static void send_frame(int kind, double number, const char *text, int flags) {
    rh_frame frame = {(uint64_t)kind, strlen(text), number};
    g_autoptr(GString) whole = g_string_append(g_string_new_len((char *)&frame, sizeof frame), text);
    ssize_t part = 0;
    for (size_t sent = 0; sent < whole->len && part >= 0; sent += (size_t)part)
        part = TEMP_FAILURE_RETRY(send(channel, whole->str + sent, whole->len - sent, MSG_NOSIGNAL | flags));
}

void rh_caller_send(int kind, double number, const char *text) {
    send_frame(kind, number, text, 0);
}

void rh_caller_tell(const char *note) {
    g_autofree char *line = g_strconcat(note, "\n", NULL);
    rh_caller_send(REHEARSE_EARLY_NOTES, 0, line);
}

/* A caller that is not listening must not hold up the work. */
static void report(rh_progress *progress, const char *phase, double fraction) {
    static gint64 next_report;
    gint64 now = g_get_monotonic_time();
    if (now < next_report)
        return;
    next_report = now + REPORT_AFTER_US;
    send_frame(REHEARSE_PHASE, CLAMP(fraction, 0, 1), phase, MSG_DONTWAIT);
}

rh_progress *rh_caller_progress(void) {
    static rh_progress progress = {report, rh_caller_tell};
    return &progress;
}

static void let_pass(int number) {
}

/* The library starts us with these blocked. A handler, unlike a mask, does not pass to a live run's ranks. */
static void survive_users_signals(void) {
    sigset_t none;
    struct sigaction action = {.sa_handler = let_pass, .sa_flags = SA_RESTART};
    sigaction(SIGUSR1, &action, NULL);
    sigaction(SIGUSR2, &action, NULL);
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

/* Unlike PR_SET_PDEATHSIG, this outlasts the thread that started the call. */
static bool hold_lifeline(int lifeline) {
    return fcntl(lifeline, F_SETOWN, getpid()) == 0 && fcntl(lifeline, F_SETSIG, SIGTERM) == 0 &&
           fcntl(lifeline, F_SETFL, O_ASYNC) == 0 &&
           poll(&(struct pollfd){.fd = lifeline, .events = POLLIN}, 1, 0) == 0;
}

static bool read_request(int file, rh_caller_request *request) {
    /* The first list is that of a holder, and the second that of its fork. */
    static GPtrArray *lists[2];
    g_autoptr(GMappedFile) mapped = g_mapped_file_new_from_fd(file, FALSE, NULL);
    if (mapped == NULL)
        return false;
    GPtrArray *words = lists[lists[0] != NULL] = g_ptr_array_new();
    const char *text = g_mapped_file_get_contents(mapped);
    for (size_t at = 0; at < g_mapped_file_get_length(mapped); at += strlen(text + at) + 1)
        g_ptr_array_add(words, (char *)g_intern_string(text + at));
    guint64 operands = 0;
    if (words->len < 2 ||
        !g_ascii_string_to_unsigned(words->pdata[1], 10, 0, words->len - 2, &operands, NULL))
        return false;
    g_ptr_array_insert(words, 2 + (int)operands, NULL);
    g_ptr_array_add(words, NULL);
    const char *const *word = (const char *const *)words->pdata;
    *request = (rh_caller_request){word[0], word + 2, word + 3 + operands};
    return true;
}

bool rh_caller_connect(const int *files, rh_caller_request *request, GError **error) {
    channel = files[RH_CALL_CHANNEL];
    survive_users_signals();
    for (rh_call_file file = RH_CALL_WORDS; file <= RH_CALL_CHANNEL; file++)
        fcntl(files[file], F_SETFD, FD_CLOEXEC);
    return (hold_lifeline(files[RH_CALL_LIFELINE]) && read_request(files[RH_CALL_WORDS], request)) ||
           rh_refuse(error, RH_NOWHERE, "the caller has ended");
}

static bool receive_files(int *files) {
    rh_passed_files passed = {{0}};
    struct msghdr message = {.msg_iov = &(struct iovec){(char[]){0}, 1},
                             .msg_iovlen = 1,
                             .msg_control = &passed,
                             .msg_controllen = sizeof passed};
    struct cmsghdr *header = (struct cmsghdr *)passed.bytes;
    size_t bytes = RH_CALL_FILE_COUNT * sizeof *files;
    if (TEMP_FAILURE_RETRY(recvmsg(channel, &message, MSG_CMSG_CLOEXEC)) != 1 ||
        header->cmsg_len != CMSG_LEN(bytes))
        return false;
    memcpy(files, CMSG_DATA(header), bytes);
    return true;
}

bool rh_caller_fork_for_calls(int *files) {
    /* Ctrl-C stops the calls, and the trace stays for the next one. */
    void (*on_interrupt)(int) = signal(SIGINT, SIG_IGN);
    (void)signal(SIGCHLD, SIG_IGN);
    while (receive_files(files)) {
        if (fork() == 0) {
            (void)signal(SIGINT, on_interrupt);
            (void)signal(SIGCHLD, SIG_DFL);
            close(channel);
            for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
                dup2(files[stream], stream);
            if (fchdir(files[RH_CALL_FOLDER]) != 0)
                _exit(RH_ERROR_INPUT);
            return true;
        }
        for (rh_call_file file = 0; file < RH_CALL_FILE_COUNT; file++)
            close(files[file]);
    }
    return false;
}
