#include "api/sweep/slurm.h"

#include "api/paths.h"
#include "base/output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MOST_TASKS = 1000, /* Slurm's default for MaxArraySize is 1,001 */
    FIRST_POLL_US = G_USEC_PER_SEC / 2,
    LONGEST_POLL_US = 30 * G_USEC_PER_SEC,
};

static const rh_place OPTION = {"--slurm", 0};

/* In the points' folder. sbatch itself writes the second, so that the job's number outlives this process. */
static const char SCRIPT_FILE[] = "task.sh";
static const char JOB_FILE[] = "slurm-job";

static bool refuse_stream(const char *path, GError **error) {
    return path == NULL || !rh_is_stream(path) ||
           rh_refuse(error, ((rh_place){path, 0}), "Slurm's tasks cannot read this pipe; give a file");
}

bool rh_slurm_check_inputs(const rh_sweep_request *request, GError **error) {
    const rh_setup *setup = &request->setup;
    for (const char *const *operand = setup->options.operands; setup->options.names_trace && *operand != NULL;
         operand++)
        refuse_stream(*operand, error);
    for (guint i = 0; i < setup->config.given->len; i++) {
        if (rh_config_given(&setup->config, i)->key->traits & RH_KEY_INPUT)
            refuse_stream(rh_config_given(&setup->config, i)->value, error);
    }
    for (guint i = 0; i < setup->more_inputs->len; i++)
        refuse_stream(setup->more_inputs->pdata[i], error);
    return *error == NULL;
}

/* The end of the tasks' script: the keys that define the points, and the trace. Two commands that give the
 * same text ask for the same sweep. For g_free. */
static char *task_arguments(const rh_sweep_state *state) {
    const rh_setup *setup = &state->request->setup;
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < setup->config.given->len; i++) {
        const rh_given_key *given = rh_config_given(&setup->config, i);
        if ((given->key->traits & RH_KEY_SHAPES) || g_str_equal(given->key->name, "vary") ||
            g_str_equal(given->key->name, "ranks"))
            g_ptr_array_add(words, g_strconcat("--", given->key->name, given->value != NULL ? "=" : NULL,
                                               given->value, NULL));
    }
    g_ptr_array_add(words, NULL);
    g_autofree char *options = rh_shell_words((const char *const *)words->pdata);
    g_autofree char *traces = rh_shell_words(setup->options.operands);
    return g_strdup_printf("\\\n    %s -- %s\n# The trace's checksum: %s\n", options, traces,
                           state->trace_digest);
}

static char *task_script(const rh_sweep_state *state, size_t tasks) {
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *quoted = g_shell_quote(program != NULL ? program : "rehearse");
    g_autofree char *output = g_shell_quote(state->request->csv_path);
    g_autofree char *arguments = task_arguments(state);
    return g_strdup_printf("#!/bin/sh\nexec %s sweep --part \"$SLURM_ARRAY_TASK_ID/%zu\" -o %s %s", quoted,
                           tasks, output, arguments);
}

/* What --parsable prints: the job's number, then its cluster if it has one. For g_strfreev; NULL if no job
 * was submitted. */
static GStrv read_job(const char *path) {
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL) || !g_ascii_isdigit(*text))
        return NULL;
    return g_strsplit(g_strchomp(text), ";", 2);
}

static bool ask_queue(GStrv slurm_job, bool *is_queued, GError **error) {
    g_autofree char *jobs = g_strconcat("--jobs=", slurm_job[0], NULL);
    g_autofree char *cluster = slurm_job[1] != NULL ? g_strconcat("--clusters=", slurm_job[1], NULL) : NULL;
    const char *command[] = {"squeue", "--noheader", "--format=%i", jobs, cluster, NULL};
    g_autofree char *listing = NULL;
    g_autofree char *complaint = NULL;
    g_autoptr(GError) failure = NULL;
    int ending = 0;
    g_spawn_sync(NULL, (char **)command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &listing, &complaint, &ending,
                 &failure);
    /* Slurm forgets a job some minutes after its end. */
    if (failure == NULL && (ending == 0 || strstr(complaint, "Invalid job id") != NULL)) {
        *is_queued = strstr(listing, slurm_job[0]) != NULL;
        return true;
    }
    return rh_refuse(error, OPTION,
                     "cannot tell whether job %s still works on this sweep: %s. If it has ended, remove the "
                     "file %s from the points' folder",
                     slurm_job[0], failure != NULL ? failure->message : g_strchomp(complaint), JOB_FILE);
}

static void tell_of_waiting(const rh_sweep_request *request, const char *slurm_job) {
    g_autofree char *note = g_strdup_printf(
        "waiting for %s. It goes on if you stop this, and the same command then gathers its points",
        slurm_job);
    if (request->tell != NULL)
        request->tell(note);
}

static bool is_own_array(const rh_sweep_state *state) {
    g_autofree char *path = g_build_filename(state->folder, SCRIPT_FILE, NULL);
    g_autofree char *arguments = task_arguments(state);
    g_autofree char *script = NULL;
    return state->request->slurm_options != NULL && g_file_get_contents(path, &script, NULL, NULL) &&
           g_str_has_suffix(script, arguments);
}

bool rh_slurm_rejoin(const rh_sweep_state *state, bool *has_waited, GError **error) {
    g_autofree char *path = g_build_filename(state->folder, JOB_FILE, NULL);
    g_auto(GStrv) slurm_job = read_job(path);
    bool is_queued = false;
    if (slurm_job != NULL && !ask_queue(slurm_job, &is_queued, error))
        return false;
    *has_waited = is_queued;
    if (is_queued && !is_own_array(state))
        return rh_refuse(error, ((rh_place){state->folder, 0}),
                         "Slurm job %s is filling this folder for another command; wait for it, end it with "
                         "'scancel %s', or choose another -o",
                         slurm_job[0], slurm_job[0]);
    g_autofree char *name =
        is_queued ? g_strdup_printf("Slurm job %s, which was submitted earlier", slurm_job[0]) : NULL;
    if (is_queued)
        tell_of_waiting(state->request, name);
    for (gulong pause = FIRST_POLL_US; is_queued; pause = MIN(pause + pause / 2, LONGEST_POLL_US)) {
        g_usleep(pause);
        if (!ask_queue(slurm_job, &is_queued, error))
            return false;
    }
    (void)unlink(path);
    return true;
}

/* sbatch gives % a meaning in the name of a log. */
static char *log_option(const char *folder) {
    GString *option = g_string_new(folder);
    g_string_replace(option, "%", "%%", 0);
    return g_string_free(g_string_append(g_string_prepend(option, "--output="), "/slurm-%a.log"), FALSE);
}

/* For g_strfreev; NULL on error. */
static GStrv sbatch_command(const char *folder, const char *script, size_t tasks, const char *options,
                            GError **error) {
    g_autofree char *array = g_strdup_printf("--array=0-%zu", tasks - 1);
    g_autofree char *log = log_option(folder);
    g_auto(GStrv) users_words = NULL;
    if (*options != '\0' && !g_shell_parse_argv(options, NULL, &users_words, NULL)) {
        (void)rh_refuse(error, OPTION, "'%.60s' has an unmatched quote", options);
        return NULL;
    }
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(
        builder, (const char *[]){"sbatch", "--wait", "--parsable", "--job-name=rehearse", array, log, NULL});
    if (users_words != NULL)
        g_strv_builder_addv(builder, (const char **)users_words);
    g_strv_builder_add(builder, script);
    return g_strv_builder_end(builder);
}

/* The job goes on without sbatch, which would otherwise keep our standard error open until the job ends. */
static void end_with_parent(void *unused) {
    prctl(PR_SET_PDEATHSIG, SIGTERM);
}

static bool run_sbatch(GStrv command, const char *job_path, int *ending, GError **error) {
    int output = open(job_path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (output < 0)
        return rh_refuse(error, ((rh_place){job_path, 0}), "cannot write it: %s", g_strerror(errno));
    GPid sbatch = 0;
    g_autoptr(GError) failure = NULL;
    g_spawn_async_with_fds(NULL, command, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD,
                           end_with_parent, NULL, &sbatch, -1, output, -1, &failure);
    close(output);
    if (failure != NULL)
        return rh_refuse(error, OPTION, "%s", failure->message);
    (void)TEMP_FAILURE_RETRY(waitpid(sbatch, ending, 0));
    return true;
}

bool rh_slurm_run(const rh_sweep_state *state, GError **error) {
    const rh_sweep_request *request = state->request;
    size_t tasks =
        MIN(request->sweep.count, request->points_at_once > 0 ? (size_t)request->points_at_once : MOST_TASKS);
    g_autofree char *folder = g_canonicalize_filename(state->folder, NULL);
    g_autofree char *script = g_build_filename(folder, SCRIPT_FILE, NULL);
    g_autofree char *job_path = g_build_filename(folder, JOB_FILE, NULL);
    g_auto(GStrv) command = sbatch_command(folder, script, tasks, request->slurm_options, error);
    if (command == NULL || !rh_write_text(script, task_script(state, tasks), error))
        return false;
    tell_of_waiting(request, "the Slurm job");
    int ending = 0;
    if (!run_sbatch(command, job_path, &ending, error))
        return false;
    g_auto(GStrv) slurm_job = read_job(job_path);
    if (slurm_job == NULL)
        return rh_refuse(error, OPTION, "sbatch did not take the job");
    /* A failure may be a task's, or sbatch's own while the job goes on. Only the queue can tell. If it cannot
     * be asked, the points that are there are still gathered. */
    if (ending != 0)
        rh_slurm_rejoin(state, &(bool){false}, NULL);
    else
        (void)unlink(job_path);
    return true;
}
