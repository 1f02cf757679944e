#include "api/sweep/program_runs.h"

#include "api/repeat.h"
#include "api/replay.h"
#include "api/sweep/checksum.h"
#include "api/sweep/program_inputs.h"
#include "api/sweep/subject.h"
#include "base/children.h"
#include "trace/trace.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

static bool redirect_streams(const char *log, GError **error) {
    int output = open(log, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0666);
    if (output < 0)
        return rh_refuse(error, ((rh_place){log, 0}), "cannot write it: %s", g_strerror(errno));
    int input = open(g_file_test("/proc/self/fd/0", G_FILE_TEST_IS_REGULAR) ? "/proc/self/fd/0" : "/dev/null",
                     O_RDONLY | O_CLOEXEC);
    dup2(input, STDIN_FILENO);
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    close(input);
    close(output);
    return true;
}

static bool run_program(const rh_sweep_state *state, GError **error) {
    rh_sweep_request *request = state->request;
    request->setup.settings.is_live = true;
    return rh_program_check(&request->program, &request->setup.options, error) &&
           rh_program_run(&request->program, &request->setup, &(rh_outputs){0}, error);
}

static bool run_once(void *context, int run, GError **error) {
    return run_program(context, error);
}

/* The name holds all that shapes the program's work, which may depend on the ranks that share a host. For
 * g_free. */
static char *path_of_recording(const rh_sweep_state *state, int run) {
    const rh_program *program = &state->request->program;
    g_autofree char *command = rh_subject_digest(state);
    g_autofree char *platform = rh_checksum_of_fixed_platform(&state->request->setup);
    g_autofree char *text =
        g_strdup_printf("%s %s %d %d %d %" G_GUINT64_FORMAT, command, platform,
                        state->request->setup.options.placement.cores_per_rank, program->measures_computation,
                        program->filters_jitter, program->live.fold_above);
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    return g_strdup_printf("%s/%d-ranks-%.12s-%d.rtz", state->folder, rh_subject_ranks(state), digest, run);
}

/* The replays make the changes, choose the region, and give the notes. */
static bool record(void *context, void *answer, GError **error) {
    const rh_sweep_state *state = context;
    rh_setup *setup = &state->request->setup;
    g_array_set_size(setup->options.compute_edits, 0);
    setup->options.only = NULL;
    setup->repeating_parent = -1;
    state->request->program.live.records_notes = true;
    return run_program(state, error);
}

/* It gets its name only once the run has ended well, and has shown which files it writes. */
static bool record_unless_kept(const rh_sweep_state *state, int run, GError **error) {
    g_autofree char *kept = path_of_recording(state, run);
    if (g_file_test(kept, G_FILE_TEST_EXISTS))
        return true;
    g_autofree char *fresh =
        g_strdup_printf("%s/recording-%s-%d.rtz", state->folder, g_get_host_name(), getpid());
    g_auto(GStrv) stamps = rh_stamp_named_files(state);
    state->request->program.recording_path = fresh;
    bool is_recorded = rh_in_child(record, (void *)state, NULL, 0, error);
    state->request->program.recording_path = NULL;
    rh_set_written_files_aside(state, stamps);
    g_autofree char *path = path_of_recording(state, run);
    return is_recorded && (rename(fresh, path) == 0 ||
                           rh_refuse(error, ((rh_place){path, 0}), "cannot write it: %s", g_strerror(errno)));
}

/* Points that need the same recording wait for the first of them. Without locks, each might make its own. */
static bool require_recording(const rh_sweep_state *state, int run, GError **error) {
    g_autofree char *path = g_build_filename(state->folder, "recording-lock", NULL);
    int lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    (void)fcntl(lock, F_SETLKW,
                &(struct flock){
                    .l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = rh_subject_ranks(state), .l_len = 1});
    bool is_there = record_unless_kept(state, run, error);
    close(lock);
    return is_there;
}

static bool replay_once(void *context, int run, GError **error) {
    const rh_sweep_state *state = context;
    rh_setup *setup = &state->request->setup;
    if (!require_recording(state, run, error))
        return false;
    setup->trace[0] = path_of_recording(state, run);
    setup->options.operands = setup->trace;
    setup->options.names_trace = true;
    setup->is_measured = state->request->program.measures_computation;
    if (!rh_setup_read_trace(setup, error))
        return false;
    state->request->program.live.launch.ranks = setup->scenario.source->ranks;
    return rh_subject_start(state, error) && rh_replay_started(setup, &(rh_outputs){0}, error);
}

bool rh_predict_program(const rh_sweep_state *state, const char *log, GError **error) {
    if (!redirect_streams(log, error))
        return false;
    g_auto(GStrv) stamps = rh_stamp_named_files(state);
    g_autoptr(GError) failure = NULL;
    rh_repeat_in_children(&state->request->setup, state->replays_recordings ? replay_once : run_once,
                          (void *)state, &failure);
    rh_set_written_files_aside(state, stamps);
    if (failure != NULL)
        rh_set_error(error, (rh_error_code)failure->code, RH_NOWHERE, "%s%s%s", failure->message,
                     failure->code == RH_ERROR_PROGRAM ? "\nThe program's output is in " : "",
                     failure->code == RH_ERROR_PROGRAM ? log : "");
    return failure == NULL;
}
