/* library_user REPLAYS [unruly]: replays on changing platforms, bad ones among them, and checks each time
 * against its formula. An unruly caller has threads, a timer, a locale, and its own ways with SIGCHLD. Silent
 * if all is well. */
#include <rehearse/simulate.h>

#include <assert.h>
#include <locale.h>
#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <sys/wait.h>

static int replays;

static void write_file(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    assert(file != NULL && fputs(text, file) != EOF && fclose(file) == 0);
}

static void expect_failure(const char *trace, const rehearse_options *options, const char *cause) {
    char *error = NULL;
    assert(rehearse_replay(trace, options, &error) == NULL && strstr(error, cause) != NULL);
    free(error);
}

static void *replay_many(void *unused) {
    static const char *const BAD[][2] = {
        {"absent.xml", "absent.xml"}, {"cluster:bw=fast", "fast"}, {"broken.xml", "broken.xml"}};
    rehearse_options *options = rehearse_options_new();
    for (int i = 0; i < replays; i++) {
        char platform[64];
        char *error = NULL;
        (void)snprintf(platform, sizeof platform, "ideal:bw=1GBps,lat=%dus", i + 1);
        assert(rehearse_options_set(options, "platform", i % 4 == 3 ? BAD[i / 4 % 3][0] : platform, &error));
        if (i % 4 == 3) {
            expect_failure("send.txt", options, BAD[i / 4 % 3][1]);
            continue;
        }
        rehearse_result *result = rehearse_replay("send.txt", options, &error);
        assert(result != NULL && error == NULL);
        assert(fabs(rehearse_result_time(result) - ((i + 1) * 1e-6 + 1e6 / 1e9)) < 1e-12);
        assert(strstr(rehearse_result_json(result), platform) != NULL);
        rehearse_result_free(result);
    }
    rehearse_options_free(options);
    return unused;
}

static void misuse(void) {
    rehearse_options *options = rehearse_options_new();
    char *error = NULL;
    assert(!rehearse_options_set(options, "platfrom", "ideal:", &error) &&
           strstr(error, "'platform'") != NULL);
    free(error);
    assert(!rehearse_options_set(options, "network", "fast", NULL));
    assert(rehearse_options_set(options, "ranks_per_host", "1", NULL));
    expect_failure("stuck.txt", options, "deadlock");
    expect_failure("--help", NULL, "--help");
    rehearse_options_free(options);
}

static void reap_all(int number) {
    while (waitpid(-1, NULL, WNOHANG) > 0)
        continue;
}

static void be_unruly(void) {
    (void)setlocale(LC_ALL, "");
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = reap_all}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 2000}, {0, 2000}}, NULL);
    void (*const policies[])(int) = {SIG_IGN, reap_all};
    for (int policy = 0; policy < 2; policy++) {
        struct sigaction action = {.sa_handler = policies[policy]};
        pthread_t thread;
        sigaction(SIGCHLD, &action, NULL);
        assert(pthread_create(&thread, NULL, replay_many, NULL) == 0);
        replay_many(NULL);
        pthread_join(thread, NULL);
        assert(sigaction(SIGCHLD, NULL, &action) == 0 && action.sa_handler == policies[policy]);
    }
}

static rehearse_call *ended(const char *command, const char *operand, const rehearse_call *loaded,
                            int status) {
    rehearse_call *call =
        rehearse_call_start(command, (const char *[]){operand, NULL}, NULL, -1, loaded, NULL);
    assert(call != NULL && rehearse_call_wait(call, -1) == status && rehearse_call_wait(call, 0) == status);
    return call;
}

static void use_calls(void) {
    enum {
        CALLS = 7
    };
    rehearse_call *trace = ended("load", "send.txt", NULL, 0);
    rehearse_call *calls[CALLS] = {
        ended("replay", NULL, trace, 0),
        ended("replay", "send.txt", NULL, 0),
        ended("replay", "stuck.txt", NULL, 1),
        ended("absent", NULL, NULL, 2),
        ended("load", "absent", NULL, 2),
        ended("replay", "stuck.txt", trace, 2),
        rehearse_call_start("replay", (const char *[]){"halo:ranks=4096,steps=1000000", NULL}, NULL, -1, NULL,
                            NULL)};
    for (int i = 0; i < 2; i++)
        assert(strstr(rehearse_call_text(calls[i], REHEARSE_JSON), "\"p2p_bytes\": 1000000,") != NULL);
    assert(strstr(rehearse_call_text(calls[2], REHEARSE_ERROR), "deadlock") != NULL);
    assert(rehearse_call_wait(calls[6], 0.01) == REHEARSE_WORKING);
    for (size_t i = 0; i < CALLS; i++) {
        assert(rehearse_call_start("replay", NULL, NULL, -1, calls[i], NULL) == NULL);
        rehearse_call_free(calls[i]);
    }
    rehearse_call_free(trace);
    assert(waitpid(-1, NULL, WNOHANG) < 0);
}

int main(int argc, char **argv) {
    replays = (int)strtol(argv[1], NULL, 10);
    write_file("send.txt",
               "0 init\n0 send 1 0 1000000 2\n0 finalize\n1 init\n1 recv 0 0 1000000 2\n1 finalize\n");
    write_file("stuck.txt", "0 init\n0 recv 1 0 8 2\n0 finalize\n1 init\n1 recv 0 0 8 2\n1 finalize\n");
    write_file("broken.xml", "<platform version='4.1'><cluster/></platform>");
    misuse();
    use_calls();
    if (argc > 2)
        be_unruly();
    else
        replay_many(NULL);
    return 0;
}
