#include "api/sweep/sweep.h"

#include "api/answer.h"
#include "api/paths.h"
#include "api/sweep/checks.h"
#include "api/sweep/points.h"
#include "api/sweep/slurm.h"
#include "api/sweep/subject.h"
#include "base/output_file.h"
#include "report/sweep.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    FAILURES_LISTED = 10
};

static bool hold_varied_inputs(rh_sweep_request *request, GError **error) {
    for (guint number = 0; number < request->sweep.axes->len; number++) {
        const rh_axis *axis = rh_sweep_axis(&request->sweep, number);
        for (guint i = 0; i < axis->values->len; i++) {
            rh_given_key given = rh_axis_key(axis, i);
            if (g_str_equal(given.key->name, "rules") && rh_is_stream(given.value))
                return rh_refuse(error, ((rh_place){given.value, 0}),
                                 "each point reads its own rules, so give a file in place of this pipe");
            rh_setup_hold_input(&request->setup, &given);
        }
    }
    return true;
}

static bool check_request(rh_sweep_state *state, GError **error) {
    rh_sweep_request *request = state->request;
    rh_setup *setup = &request->setup;
    if ((setup->options.operands[0] == NULL && !setup->options.has_jobs) || request->sweep.axes->len == 0 ||
        request->csv_path == NULL)
        return rh_refuse(error, ((rh_place){"rehearse sweep", 0}),
                         "give a trace or a program, --vary and -o, as in 'rehearse sweep run.rtz --vary "
                         "latency=1us,10us -o out.csv'");
    if (!rh_subject_identify(state, error) ||
        (request->slurm_options != NULL && !rh_slurm_check_inputs(request, error)) ||
        !rh_setup_prepare(setup, error))
        return false;
    rh_setup_hold_inputs(setup);
    if (!hold_varied_inputs(request, error))
        return false;
    return rh_sweep_check_keys(state, error) && rh_subject_read(state, error) &&
           rh_sweep_check_platforms(state, error);
}

/* The bytes of the lock file. One command at a time leads a sweep. The parts of a sweep may simulate side by
 * side, but not beside a whole sweep. */
enum {
    LEADING_BYTE,
    SIMULATING_BYTE
};

/* A file system without locks is let through, since gathering checks each point's inputs too. */
static bool lock_byte(int file, off_t byte, short type) {
    struct flock lock = {.l_type = type, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1};
    return fcntl(file, F_SETLK, &lock) == 0 || (errno != EAGAIN && errno != EACCES);
}

/* Makes the folder and locks it, until `*lock` is closed or the process ends. */
static bool claim_folder(const rh_sweep_state *state, int *lock, GError **error) {
    const rh_sweep_request *request = state->request;
    rh_place place = {state->folder, 0};
    if (mkdir(state->folder, ACCESSPERMS) != 0 && !g_file_test(state->folder, G_FILE_TEST_IS_DIR))
        return rh_refuse(error, place, "cannot make this folder: %s", g_strerror(errno));
    g_autofree char *path = g_build_filename(state->folder, "lock", NULL);
    *lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (*lock < 0)
        return rh_refuse(error, place, "cannot write in this folder: %s", g_strerror(errno));
    bool is_locked = request->parts > 0
                         ? lock_byte(*lock, SIMULATING_BYTE, F_RDLCK)
                         : lock_byte(*lock, LEADING_BYTE, F_WRLCK) &&
                               (request->slurm_options != NULL || lock_byte(*lock, SIMULATING_BYTE, F_WRLCK));
    return is_locked ||
           rh_refuse(error, place, "another sweep is using this folder; wait for it, or choose another -o");
}

static void tell_of_earlier_points(const rh_sweep_state *state, const rh_pass *pass) {
    const rh_sweep_request *request = state->request;
    g_autofree char *kept = g_strdup_printf(
        "%zu of %zu points were kept from an earlier sweep%s", rh_pass_kept(pass), request->sweep.count,
        state->subject == RH_SUBJECT_PROGRAM
            ? "; libraries, and files that the command does not name, are taken to be unchanged"
            : "");
    g_autofree char *stale =
        g_strdup_printf("the trace, a file or an option has changed, so %zu earlier points were dropped",
                        rh_pass_stale(pass));
    if (request->tell != NULL && rh_pass_kept(pass) > 0)
        request->tell(kept);
    if (request->tell != NULL && rh_pass_stale(pass) > 0)
        request->tell(stale);
    g_autofree char *outdated = rh_pass_describe_outdated(pass);
    if (request->tell != NULL && outdated != NULL)
        request->tell(outdated);
}

/* Returns the last pass, which is to be gathered; NULL on error. */
static rh_pass *simulate_points(const rh_sweep_state *state, GError **error) {
    const rh_sweep_request *request = state->request;
    bool has_waited = false;
    if (!rh_slurm_rejoin(state, &has_waited, error))
        return NULL;
    if (has_waited)
        return rh_pass_make(state, RH_PASS_VERIFY, error);
    g_autoptr(rh_pass) pass =
        rh_pass_make(state, request->slurm_options != NULL ? RH_PASS_SURVEY : RH_PASS_SIMULATE, error);
    if (pass == NULL)
        return NULL;
    tell_of_earlier_points(state, pass);
    if (request->slurm_options == NULL || rh_pass_kept(pass) == request->sweep.count)
        return g_steal_pointer(&pass);
    return rh_slurm_run(state, error) ? rh_pass_make(state, RH_PASS_VERIFY, error) : NULL;
}

/* Takes `text`. If `spares_older` is set, an existing file stays, and the text goes beside it. */
static void write_output(rh_setup *setup, const char *path, char *text, bool spares_older, GError **error) {
    if (!spares_older || !g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        rh_write_text(path, text, error);
        return;
    }
    g_autofree char *spare = rh_path_with_word(path, "incomplete");
    if (!rh_setup_check_output(setup, spare, error))
        g_free(text);
    else if (rh_write_text(spare, text, error))
        rh_note(setup->notes, RH_NOWHERE,
                "%s is left as it was, since errors would replace its results; this sweep's is %s", path,
                spare);
}

static size_t count_failures(const rh_sweep *sweep) {
    size_t failed = 0;
    for (size_t point = 0; point < sweep->count; point++)
        failed += sweep->points[point].failure != NULL;
    return failed;
}

/* An error in writing, if there is one, comes after the points' own. */
static bool report_failures(const rh_sweep *sweep, const GError *write_error, GError **error) {
    g_autoptr(GString) lines = g_string_new(NULL);
    int worst = write_error != NULL ? write_error->code : 0;
    for (size_t point = 0, listed = 0; point < sweep->count; point++) {
        worst = MAX(worst, sweep->points[point].status);
        if (sweep->points[point].failure == NULL || listed++ >= FAILURES_LISTED)
            continue;
        g_autofree char *label = rh_sweep_label(sweep, point, G_MAXUINT);
        g_string_append_printf(lines, "%s: %s\n", label, sweep->points[point].failure);
    }
    if (write_error != NULL)
        g_string_append(lines, write_error->message);
    if (worst != 0)
        rh_set_error(error, (rh_error_code)worst, RH_NOWHERE, "%s", g_strchomp(lines->str));
    return worst == 0;
}

/* A single run's report has a line for its ranks, but a sweep's has none. */
static char *describe_options(const rh_sweep_request *request) {
    g_autofree char *others = rh_config_describe(&request->setup.config);
    int ranks = request->program.live.launch.ranks;
    return ranks > 0 ? g_strchomp(g_strdup_printf("-n %d %s", ranks, others)) : g_steal_pointer(&others);
}

static bool answer(const rh_sweep_state *state, const rh_pass *pass, GError **error) {
    rh_sweep_request *request = state->request;
    rh_setup *setup = &request->setup;
    const rh_sweep *sweep = &request->sweep;
    rh_sweep_note_hidden_keys(request);
    bool spares_older = rh_pass_gather(pass) || count_failures(sweep) == sweep->count;
    g_autofree char *options = describe_options(request);
    bool is_of_program = state->subject == RH_SUBJECT_PROGRAM;
    g_autofree char *subject =
        is_of_program ? rh_shell_words(setup->options.operands)
                      : g_strdup(setup->options.operands[0] != NULL ? setup->options.operands[0] : "jobs");
    const char *platform = rh_sweep_find_axis(sweep, "platform") == G_MAXUINT ? setup->options.platform : "";
    g_auto(rh_scaling) scaling;
    rh_scaling_find(&scaling, sweep, request->scaling, request->targets);
    if (state->replays_recordings)
        rh_note(setup->notes, RH_NOWHERE,
                "the points replay one recording for each number of ranks, so the program cannot react to "
                "the other keys");
    rh_sweep_report report = {subject, platform, options, sweep, setup->notes, &scaling, is_of_program};
    g_autoptr(GError) write_error = NULL;
    write_output(setup, request->csv_path, rh_sweep_csv(&report), spares_older, &write_error);
    for (guint i = 0; i < request->reports->len; i++) {
        const char *path = request->reports->pdata[i];
        write_output(setup, path, rh_has_ending(path, "svg") ? rh_sweep_svg(&report) : rh_sweep_html(&report),
                     spares_older, &write_error);
    }
    rh_answer_set(setup, rh_sweep_table(&report), rh_sweep_json(&report));
    return report_failures(sweep, write_error, error);
}

static bool run_in_folder(const rh_sweep_state *state, GError **error) {
    rh_sweep_request *request = state->request;
    if (request->tell != NULL)
        request->program.live.launch.tell = request->tell;
    if (request->tell != NULL && request->parts > 0 &&
        (request->reports->len > 0 || request->setup.options.wants_json))
        request->tell("--part only simulates; --report and --json get their results from the run without it");
    if (request->on_start != NULL)
        request->on_start(request->csv_path);
    g_autoptr(rh_pass) pass =
        request->parts > 0 ? rh_pass_make(state, RH_PASS_SIMULATE, error) : simulate_points(state, error);
    return pass != NULL && (request->parts > 0 || answer(state, pass, error));
}

bool rh_run_sweep(rh_sweep_request *request, GError **error) {
    rh_sweep_state state = {
        .request = request,
        .folder = g_strconcat(request->csv_path != NULL ? request->csv_path : "", ".points", NULL)};
    int lock = -1;
    bool is_done =
        check_request(&state, error) && claim_folder(&state, &lock, error) && run_in_folder(&state, error);
    if (lock >= 0)
        close(lock);
    g_free(state.folder);
    g_free(state.trace_digest);
    return is_done;
}
