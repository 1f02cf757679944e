#include "cli/launch.h"

#include "cli/preload.h"
#include "record/log_format.h"

#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static const rh_place COMMAND = {"rehearse record", 0};

/* MPICH's launcher and srun hand every variable to other hosts. Open MPI's takes their names from a file,
 * which, unlike mca_base_env_list, goes together with the user's own -x. */
static bool prepare(GStrv *environment, const char *folder, GError **error) {
    bool has_path = false;
    if (!rh_preload(environment, "librehearse-record.so", &has_path, error))
        return false;
    *environment = g_environ_setenv(*environment, RH_LOG_FOLDER_VARIABLE, folder, TRUE);
    g_autofree char *exports = g_build_filename(folder, "exports.conf", NULL);
    g_autofree char *names = g_strconcat("-x LD_PRELOAD -x " RH_LOG_FOLDER_VARIABLE,
                                         has_path ? " -x LD_LIBRARY_PATH" : "", "\n", NULL);
    rh_add_to_list(environment, "OMPI_MCA_mca_base_envar_file_prefix", ",", exports);
    g_autoptr(GError) failure = NULL;
    return g_file_set_contents(exports, names, -1, &failure) ||
           rh_refuse(error, COMMAND, "%s", failure->message);
}

static int wait_passing_signals(pid_t launcher, const sigset_t *awaited) {
    int status = 0;
    while (waitpid(launcher, &status, WNOHANG) == 0) {
        siginfo_t received;
        int number = sigwaitinfo(awaited, &received);
        /* The terminal's signals reach the launcher by themselves, and a second one would make it skip its
         * clean-up. */
        if (number > 0 && number != SIGCHLD && received.si_code != SI_KERNEL)
            kill(launcher, number);
    }
    return status;
}

static bool run(char **command, char **environment, int *status, GError **error) {
    sigset_t awaited;
    sigset_t before;
    sigemptyset(&awaited);
    for (const int *number = (const int[]){SIGCHLD, SIGINT, SIGTERM, SIGHUP, 0}; *number != 0; number++)
        sigaddset(&awaited, *number);
    (void)signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &awaited, &before);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &before);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    pid_t launcher = 0;
    int failure = posix_spawnp(&launcher, command[0], NULL, &attributes, command, environment);
    posix_spawnattr_destroy(&attributes);
    if (failure == 0)
        *status = wait_passing_signals(launcher, &awaited);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return failure == 0 ||
           rh_refuse(error, ((rh_place){command[0], 0}), "cannot run it: %s", g_strerror(failure));
}

bool rh_launch_recorded(char **command, const char *folder, int *status, GError **error) {
    g_auto(GStrv) environment = g_get_environ();
    return prepare(&environment, folder, error) && run(command, environment, status, error);
}
