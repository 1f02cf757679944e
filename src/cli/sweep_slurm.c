#include "base/output_file.h"
#include "cli/preload.h"
#include "cli/sweep.h"
#include "cli/terminal.h"

#include <string.h>

/* sbatch gives % a meaning in the name of a log. */
static char *log_option(const char *folder) {
    GString *option = g_string_new(folder);
    g_string_replace(option, "%", "%%", 0);
    return g_string_free(g_string_append(g_string_prepend(option, "--output="), "/slurm-%a.log"), FALSE);
}

static bool write_script(const char *path, char **command, size_t tasks, GError **error) {
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *quoted = g_shell_quote(program);
    g_autofree char *arguments = rh_command_as_typed(command + 1);
    return rh_write_text(path,
                         g_strdup_printf("#!/bin/sh\nexec %s sweep --part \"$SLURM_ARRAY_TASK_ID/%zu\" %s\n",
                                         quoted, tasks, arguments),
                         error);
}

bool rh_sweep_through_slurm(const rh_sweep_job *job, char **command, size_t tasks, const char *options,
                            GError **error) {
    rh_place place = {"--slurm", 0};
    g_autofree char *folder = g_canonicalize_filename(job->folder, NULL);
    g_autofree char *script = g_build_filename(folder, "task.sh", NULL);
    g_autofree char *array = g_strdup_printf("--array=0-%zu", tasks - 1);
    g_autofree char *log = log_option(folder);
    g_auto(GStrv) theirs = NULL;
    if (*options != '\0' && !g_shell_parse_argv(options, NULL, &theirs, NULL))
        return rh_refuse(error, place, "'%.60s' has an unmatched quote", options);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(
        builder, (const char *[]){"sbatch", "--wait", "--parsable", "--job-name=rehearse", array, log, NULL});
    g_strv_builder_addv(builder, theirs != NULL ? (const char **)theirs : (const char *[]){NULL});
    g_strv_builder_add(builder, script);
    g_auto(GStrv) words = g_strv_builder_end(builder);
    if (!write_script(script, command, tasks, error))
        return false;
    rh_print_note("waiting for the Slurm job. It goes on if you stop this, and the same command then gathers "
                  "its points");
    g_autofree char *number = NULL;
    g_autoptr(GError) failure = NULL;
    if (!g_spawn_sync(NULL, words, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &number, NULL, NULL, &failure))
        return rh_refuse(error, place, "%s", failure->message);
    /* Its status is the worst task's, and the points' files say more. */
    return g_ascii_isdigit(*number) || rh_refuse(error, place, "sbatch did not take the job");
}
