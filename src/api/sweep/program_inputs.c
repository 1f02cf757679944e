#include "api/sweep/program_inputs.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char STANDARD_INPUT[] = "/proc/self/fd/0";

/* Empty unless the path leads to a regular file with something in it. For g_free. */
static char *stamp(const char *path) {
    struct stat file;
    return stat(path, &file) == 0 && S_ISREG(file.st_mode) && file.st_size > 0
               ? g_strdup_printf("%jd %jd.%09ld", (intmax_t)file.st_size, (intmax_t)file.st_mtim.tv_sec,
                                 file.st_mtim.tv_nsec)
               : g_strdup("");
}

/* An argument may also be --option=FILE. */
static const char *path_in(const char *argument) {
    const char *equals = strchr(argument, '=');
    return equals != NULL && !g_file_test(argument, G_FILE_TEST_EXISTS) ? equals + 1 : argument;
}

/* An empty file of this name says that a run has written to the argument. For g_free. */
static char *mark_of_output(const rh_sweep_state *state, const char *argument) {
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, argument, -1);
    return g_strdup_printf("%s/%.24s.written", state->folder, digest);
}

char *rh_digest_of_executable(const char *command) {
    g_autofree char *path = g_find_program_in_path(command);
    g_autofree char *text = stamp(path != NULL ? path : command);
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
}

GStrv rh_stamp_named_files(const rh_sweep_state *state) {
    const char *const *arguments = state->request->setup.options.operands + 1;
    GStrv stamps = g_new0(char *, g_strv_length((GStrv)arguments) + 1);
    for (size_t i = 0; arguments[i] != NULL; i++)
        stamps[i] = stamp(path_in(arguments[i]));
    return stamps;
}

char *rh_digest_of_command(const rh_sweep_state *state) {
    const char *const *operands = state->request->setup.options.operands;
    g_autofree char *command = rh_shell_words(operands);
    g_autofree char *input = stamp(STANDARD_INPUT);
    const char *threads = g_getenv("OMP_NUM_THREADS");
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%s %d %s\n%s\n%s\n", state->trace_digest,
                    state->request->program.live.launch.ranks, command, input,
                    threads != NULL ? threads : "");
    for (const char *const *argument = operands + 1; *argument != NULL; argument++) {
        g_autofree char *mark = mark_of_output(state, *argument);
        g_autofree char *its_stamp = stamp(path_in(*argument));
        g_string_append_printf(text, "%s\n", g_file_test(mark, G_FILE_TEST_EXISTS) ? "" : its_stamp);
    }
    const char *hints = g_getenv("ROMIO_HINTS");
    if (hints != NULL) {
        g_autofree char *hints_stamp = stamp(hints);
        g_string_append_printf(text, "ROMIO_HINTS=%s %s\n", hints, hints_stamp);
    }
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, text->str, (gssize)text->len);
}

void rh_set_written_files_aside(const rh_sweep_state *state, GStrv stamps) {
    rh_setup *setup = &state->request->setup;
    for (size_t i = 0; stamps[i] != NULL; i++) {
        const char *argument = setup->options.operands[i + 1];
        g_autofree char *later = stamp(path_in(argument));
        g_autofree char *mark = mark_of_output(state, argument);
        if (!g_str_equal(stamps[i], later) && g_file_set_contents(mark, "", 0, NULL))
            rh_note(setup->notes, RH_NOWHERE,
                    "%s changed during a run, so it is taken for an output, and a change to it does not "
                    "repeat any point",
                    path_in(argument));
    }
}

bool rh_check_standard_input(const rh_sweep_request *request, GError **error) {
    struct stat input;
    if (fstat(STDIN_FILENO, &input) != 0)
        return true;
    if (S_ISFIFO(input.st_mode))
        rh_note(request->setup.notes, RH_NOWHERE,
                "standard input is a pipe, so the runs got none; a file would serve them all");
    return request->slurm_options == NULL || !S_ISREG(input.st_mode) || input.st_size == 0 ||
           rh_refuse(error, ((rh_place){"--slurm", 0}),
                     "the tasks cannot read this standard input; name the file in the command");
}
