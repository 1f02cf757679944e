#include "base/children.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static bool cannot_start(GError **error) {
    return rh_refuse(error, RH_NOWHERE, "cannot start a simulation: %s", g_strerror(errno));
}

bool rh_in_children(const rh_batch *batch, GError **error) {
    typedef struct {
        pid_t id;
        size_t item;
    } child;
    child *children = g_new0(child, (size_t)batch->at_once);
    pid_t parent = getpid();
    int running = 0;
    (void)signal(SIGCHLD, SIG_DFL);
    for (size_t item = batch->first; item < batch->end || running > 0;) {
        pid_t started = running < batch->at_once && item < batch->end ? fork() : -1;
        if (started == 0) {
            prctl(PR_SET_PDEATHSIG, SIGKILL);
            _exit(getppid() == parent ? batch->work(batch->context, item) : 1);
        }
        if (started > 0) {
            children[running++] = (child){started, item};
            item += batch->step;
            continue;
        }
        if (running == 0) {
            g_free(children);
            return cannot_start(error);
        }
        int status = 0;
        pid_t ended = wait(&status);
        for (int i = 0; i < running; i++) {
            if (children[i].id == ended) {
                batch->ended(batch->context, children[i].item, status);
                children[i] = children[--running];
            }
        }
    }
    g_free(children);
    return true;
}

typedef struct {
    rh_child_work *work;
    void *context;
    int status;
    char message[4096];
    max_align_t answer[];
} errand;

static int run_errand(void *context, size_t item) {
    errand *it = context;
    g_autoptr(GError) error = NULL;
    it->status = it->work(it->context, it->answer, &error) ? 0 : error->code;
    g_strlcpy(it->message, error != NULL ? error->message : "", sizeof it->message);
    return 0;
}

static void ignore_ending(void *context, size_t item, int status) {
}

bool rh_in_child(rh_child_work *work, void *context, void *answer, size_t answer_bytes, GError **error) {
    size_t bytes = sizeof(errand) + answer_bytes;
    errand *shared = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED)
        return cannot_start(error);
    *shared = (errand){work, context, RH_ERROR_INPUT, "the simulation stopped without an answer"};
    bool has_run = rh_in_children(&(rh_batch){0, 1, 1, 1, run_errand, ignore_ending, shared}, error);
    bool has_answer = has_run && shared->status == 0;
    if (has_answer && answer != NULL)
        memcpy(answer, shared->answer, answer_bytes);
    if (has_run && !has_answer)
        rh_set_error(error, (rh_error_code)shared->status, RH_NOWHERE, "%s", shared->message);
    munmap(shared, bytes);
    return has_answer;
}
