#include "config.h"

#include "api/sweep/points.h"

#include "api/repeat.h"
#include "api/replay.h"
#include "api/sweep/checksum.h"
#include "api/sweep/first_release.h"
#include "api/sweep/program_runs.h"
#include "api/sweep/subject.h"
#include "base/children.h"
#include "base/output_file.h"
#include "machine/graph.h"
#include "report/plain.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    FORMAT = 1,
    MOST_NOTES = 20,
    DIGEST_LENGTH = 64,
};

typedef struct {
    char inputs[DIGEST_LENGTH + 1]; /* empty if they could not be loaded */
    const char *outdated_since;     /* why another release's result does not hold; a constant, or NULL */
    bool had_result;
    bool is_kept;
    bool is_stale; /* the point had a result, but not for these inputs */
    bool is_unwritten;
    int64_t switches; /* from the platform itself, since older results do not say */
    int ending;       /* of its child, as from waitpid */
} point_record;

/* The children share this with their parent. */
typedef struct {
    atomic_flag has_write_error;
    char write_error[2 * PATH_MAX];
    point_record points[];
} shared_state;

struct rh_pass {
    const rh_sweep_state *state;
    rh_pass_kind kind;
    shared_state *shared;
    size_t shared_bytes;
    size_t visited, kept, stale;
};

/* An error that would replace a result goes beside it, in a file with the other ending. */
static const char RESULT_ENDING[] = "json";
static const char SPARE_ENDING[] = "failed";

/* A result of another model cannot be made again, so it gets this ending when it is replaced. */
static const char EARLIER_ENDING[] = "earlier";

/* What a program printed. */
static const char LOG_ENDING[] = "log";

static char *path_of(const rh_sweep_state *state, size_t point, const char *ending) {
    g_autofree char *label = rh_sweep_label(&state->request->sweep, point, G_MAXUINT);
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, label, -1);
    return g_strdup_printf("%s/%.24s.%s", state->folder, digest, ending);
}

static json_t *load_file(const rh_sweep_state *state, size_t point, const char *ending) {
    g_autofree char *path = path_of(state, point, ending);
    return json_load_file(path, 0, NULL);
}

static const char *text_in(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

static bool is_for_inputs(const json_t *file, const char *inputs) {
    const char *stored = text_in(file, "inputs");
    return json_integer_value(json_object_get(file, "format")) == FORMAT &&
           g_str_equal(stored != NULL ? stored : "", inputs);
}

static bool has_result(const json_t *file) {
    return json_is_number(json_object_get(json_object_get(file, "result"), "simulated_time"));
}

static bool is_of_another_model(const json_t *file) {
    return has_result(file) && json_integer_value(json_object_get(file, "model")) != RH_MODEL;
}

static bool set_earlier_aside(const rh_sweep_state *state, size_t point, GError **error) {
    g_autofree char *path = path_of(state, point, RESULT_ENDING);
    g_autofree char *aside = path_of(state, point, EARLIER_ENDING);
    return rename(path, aside) == 0 ||
           rh_refuse(error, ((rh_place){aside, 0}), "cannot write it: %s", g_strerror(errno));
}

typedef struct {
    const rh_pass *pass;
    size_t point;
} visit;

static void write_point(void *context, const GError *error) {
    const visit *visited = context;
    const rh_sweep_state *state = visited->pass->state;
    shared_state *shared = visited->pass->shared;
    point_record *record = &shared->points[visited->point];
    json_auto_t *older = load_file(state, visited->point, RESULT_ENDING);
    g_autofree char *path =
        path_of(state, visited->point, error != NULL && has_result(older) ? SPARE_ENDING : RESULT_ENDING);
    g_autofree char *label = rh_sweep_label(&state->request->sweep, visited->point, G_MAXUINT);
    json_t *file = json_pack("{si ss si so so si}", "format", FORMAT, "rehearse", PACKAGE_VERSION, "model",
                             RH_MODEL, "point", rh_json_text(label), "inputs",
                             rh_json_text(*record->inputs != '\0' ? record->inputs : NULL), "status",
                             error != NULL ? error->code : 0);
    if (error != NULL)
        json_object_update_new(file, rh_answer_json(&state->request->setup, error));
    else
        json_object_set_new(file, "result", rh_answer_json(&state->request->setup, NULL));
    g_autoptr(GError) failure = NULL;
    bool replaces_earlier = error == NULL && is_of_another_model(older);
    record->is_unwritten = (replaces_earlier && !set_earlier_aside(state, visited->point, &failure)) ||
                           !rh_write_text(path, rh_json_dump(file), &failure);
    if (record->is_unwritten && !atomic_flag_test_and_set(&shared->has_write_error))
        g_strlcpy(shared->write_error, failure->message, sizeof shared->write_error);
}

/* A point that is kept from the first release keeps its checksum, which has no model in it. */
static void judge_older(const rh_setup *setup, const json_t *older, point_record *record) {
    if (is_of_another_model(older))
        record->outdated_since = is_for_inputs(older, record->inputs)
                                     ? rh_first_release_difference(setup)
                                     : "the trace, an option or a file, perhaps a shipped one, has changed";
    if (!is_of_another_model(older) || record->outdated_since != NULL) {
        g_autofree char *inputs = rh_checksum_with_model(record->inputs);
        g_strlcpy(record->inputs, inputs, sizeof record->inputs);
    }
    record->had_result = has_result(older);
    record->is_kept = record->had_result && is_for_inputs(older, record->inputs);
    record->is_stale = record->had_result && !record->is_kept && record->outdated_since == NULL;
}

static bool start_and_judge(void *context, void *answer, GError **error) {
    const visit *visited = context;
    const rh_sweep_state *state = visited->pass->state;
    const rh_setup *setup = &state->request->setup;
    point_record *record = &visited->pass->shared->points[visited->point];
    if (!rh_subject_start(state, error))
        return false;
    g_autofree char *digest = rh_subject_digest(state);
    g_autofree char *inputs = rh_checksum_of_inputs(setup, digest);
    const rh_graph *graph = rh_machine_graph(setup->scenario.machine);
    record->switches = graph != NULL ? (int64_t)graph->switches->len : -1;
    g_strlcpy(record->inputs, inputs, sizeof record->inputs);
    json_auto_t *older = load_file(state, visited->point, RESULT_ENDING);
    judge_older(setup, older, record);
    return true;
}

static bool replay_once(void *context, int run, GError **error) {
    const rh_sweep_state *state = context;
    return rh_subject_start(state, error) &&
           rh_replay_started(&state->request->setup, &(rh_outputs){0}, error);
}

/* Otherwise the point is judged and simulated in one process, which starts SimGrid only once. */
static bool simulates_in_children(const rh_sweep_state *state) {
    return state->subject == RH_SUBJECT_PROGRAM || state->request->setup.options.repeats > 0;
}

/* A run may show that one of the program's files is an output, which changes the point's checksum. */
static bool predict_program(visit *visited, GError **error) {
    point_record *record = &visited->pass->shared->points[visited->point];
    bool was_stale = record->is_stale;
    g_autofree char *log = path_of(visited->pass->state, visited->point, LOG_ENDING);
    bool is_done = rh_predict_program(visited->pass->state, log, error);
    is_done = rh_in_child(start_and_judge, visited, NULL, 0, error) && is_done;
    record->is_kept = false;
    record->is_stale = was_stale;
    return is_done;
}

static bool simulate(visit *visited, GError **error) {
    const rh_sweep_state *state = visited->pass->state;
    if (state->subject == RH_SUBJECT_PROGRAM)
        return predict_program(visited, error);
    return simulates_in_children(state)
               ? rh_repeat_in_children(&state->request->setup, replay_once, (void *)state, error)
               : rh_replay_started(&state->request->setup, &(rh_outputs){0}, error);
}

static int visit_point(void *context, size_t point) {
    const rh_pass *pass = context;
    visit visited = {pass, point};
    g_autoptr(GError) error = NULL;
    rh_on_fatal_error(write_point, &visited);
    if (!rh_subject_choose_point(pass->state, point, &error) ||
        !(simulates_in_children(pass->state) ? rh_in_child(start_and_judge, &visited, NULL, 0, &error)
                                             : start_and_judge(&visited, NULL, &error))) {
        write_point(&visited, error);
        return 0;
    }
    if (pass->kind == RH_PASS_VERIFY)
        return 0;
    const point_record *record = &pass->shared->points[point];
    g_autofree char *older_error =
        path_of(pass->state, point, record->had_result ? SPARE_ENDING : RESULT_ENDING);
    (void)unlink(older_error);
    if (pass->kind == RH_PASS_SIMULATE && !record->is_kept) {
        simulate(&visited, &error);
        write_point(&visited, error);
    }
    return 0;
}

/* With --slurm, -j counts the array's tasks. Programs side by side would slow each other's measured work. */
static int count_points_at_once(const rh_sweep_state *state) {
    const rh_sweep_request *request = state->request;
    if (request->points_at_once > 0 && request->slurm_options == NULL)
        return request->points_at_once;
    return state->subject == RH_SUBJECT_PROGRAM && request->program.measures_computation
               ? 1
               : rh_allotted_cores();
}

static void count_point(void *context, size_t point, int ending) {
    rh_pass *pass = context;
    const rh_sweep_request *request = pass->state->request;
    point_record *record = &pass->shared->points[point];
    record->ending = ending;
    pass->kept += record->is_kept;
    pass->stale += record->is_stale;
    rh_progress_report(request->setup.scenario.progress, "sweeping",
                       (double)++pass->visited * MAX(request->parts, 1) / (double)request->sweep.count);
}

rh_pass *rh_pass_make(const rh_sweep_state *state, rh_pass_kind kind, GError **error) {
    const rh_sweep_request *request = state->request;
    size_t bytes = sizeof(shared_state) + request->sweep.count * sizeof(point_record);
    shared_state *shared = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED) {
        (void)rh_refuse(error, RH_NOWHERE, "cannot start the sweep: %s", g_strerror(errno));
        return NULL;
    }
    g_autoptr(rh_pass) pass = g_new(rh_pass, 1);
    *pass = (rh_pass){.state = state, .kind = kind, .shared = shared, .shared_bytes = bytes};
    rh_batch batch = {(size_t)request->part,
                      (size_t)MAX(request->parts, 1),
                      request->sweep.count,
                      count_points_at_once(state),
                      visit_point,
                      count_point,
                      pass};
    if (!rh_in_children(&batch, error))
        return NULL;
    /* A part gathers nothing, so this is its one chance to tell. */
    if (request->parts > 0 && *shared->write_error != '\0') {
        (void)rh_refuse(error, RH_NOWHERE, "%s", shared->write_error);
        return NULL;
    }
    return g_steal_pointer(&pass);
}

void rh_pass_free(rh_pass *pass) {
    munmap(pass->shared, pass->shared_bytes);
    g_free(pass);
}

size_t rh_pass_kept(const rh_pass *pass) {
    return pass->kept;
}

size_t rh_pass_stale(const rh_pass *pass) {
    return pass->stale;
}

char *rh_pass_describe_outdated(const rh_pass *pass) {
    size_t count = 0;
    g_autoptr(GString) reasons = g_string_new(NULL);
    for (size_t point = 0; point < pass->state->request->sweep.count; point++) {
        const char *reason = pass->shared->points[point].outdated_since;
        count += reason != NULL;
        if (reason != NULL && strstr(reasons->str, reason) == NULL)
            g_string_append_printf(reasons, "%ssince %s", reasons->len > 0 ? ", or " : "", reason);
    }
    if (count == 0)
        return NULL;
    return g_strdup_printf("%zu points of an earlier release are simulated again, %s. Its results stay in "
                           "%s, with the ending .%s",
                           count, reasons->str, pass->state->folder, EARLIER_ENDING);
}

static const char *describe_loss(const rh_pass *pass, const point_record *record, const json_t *file) {
    if (record->is_unwritten)
        return pass->shared->write_error;
    if (WIFSIGNALED(record->ending))
        return WTERMSIG(record->ending) == SIGKILL ? "its simulation was killed, perhaps for lack of memory"
                                                   : "its simulation crashed";
    if (pass->kind == RH_PASS_VERIFY)
        return file == NULL
                   ? "its Slurm task left no result; the points' folder has the task's log"
                   : "its Slurm task left no result for these inputs; a file may have changed, or the "
                     "points' folder has the task's log";
    return file == NULL ? "its simulation stopped without a result, for the reason above"
                        : "its file in the points' folder is for other inputs";
}

static rh_point failed_point(const rh_pass *pass, size_t point, const json_t *main_file) {
    const point_record *record = &pass->shared->points[point];
    json_auto_t *spare = has_result(main_file) ? load_file(pass->state, point, SPARE_ENDING) : NULL;
    const json_t *file = spare != NULL ? spare : main_file;
    rh_point failed = rh_point_of_result(NULL, false);
    failed.status = RH_ERROR_INPUT;
    if (text_in(file, "error") == NULL || !is_for_inputs(file, record->inputs) || record->is_unwritten) {
        failed.failure = g_intern_string(describe_loss(pass, record, file));
        return failed;
    }
    const json_t *stuck = json_object_get(file, "stuck_ranks");
    g_autofree char *stuck_text = stuck != NULL ? json_dumps(stuck, JSON_COMPACT) : NULL;
    failed.failure = g_intern_string(text_in(file, "error"));
    failed.stuck_ranks = g_intern_string(stuck_text);
    if (json_integer_value(json_object_get(file, "status")) == RH_ERROR_PROGRAM)
        failed.status = RH_ERROR_PROGRAM;
    return failed;
}

static char *without_figures(const char *note) {
    g_autoptr(GRegex) figure = g_regex_new("[0-9][0-9.,]*( [mun]?s\\b)?", G_REGEX_RAW, 0, NULL);
    return g_regex_replace_literal(figure, note, -1, 0, "", 0, NULL);
}

/* Each run of a program would repeat its notes, with other figures. */
static void gather_note(const rh_sweep_state *state, const char *note) {
    rh_notes *notes = state->request->setup.notes;
    g_autofree char *wording = state->subject == RH_SUBJECT_PROGRAM ? without_figures(note) : NULL;
    for (size_t i = 0; wording != NULL && i < rh_notes_count(notes); i++) {
        g_autofree char *earlier = rh_notes_text(notes, i);
        g_autofree char *earlier_wording = without_figures(earlier);
        if (g_str_equal(wording, earlier_wording) && !g_str_equal(note, earlier)) {
            rh_note(notes, (rh_place){state->folder, 0},
                    "each point's file has its own figures for these notes");
            return;
        }
    }
    rh_note(notes, RH_NOWHERE, "%s", note);
}

static rh_point finished_point(const rh_sweep_state *state, const json_t *file) {
    rh_notes *notes = state->request->setup.notes;
    const json_t *result = json_object_get(file, "result");
    for (const char *const *key = (const char *[]){"notes", "caveats", NULL}; *key != NULL; key++) {
        const json_t *texts = json_object_get(result, *key);
        for (size_t i = 0; i < json_array_size(texts) && rh_notes_count(notes) < MOST_NOTES; i++)
            gather_note(state, json_string_value(json_array_get(texts, i)));
    }
    if (g_strcmp0(text_in(file, "rehearse"), PACKAGE_VERSION) != 0)
        rh_note(notes, RH_NOWHERE, "some points were kept from Rehearse %s; remove %s to simulate them anew",
                text_in(file, "rehearse"), state->folder);
    return rh_point_of_result(result, rh_sweep_find_axis(&state->request->sweep, "ranks") != G_MAXUINT);
}

bool rh_pass_gather(const rh_pass *pass) {
    const rh_sweep_state *state = pass->state;
    rh_sweep *sweep = &state->request->sweep;
    bool has_lost_result = false;
    g_assert(pass->kind != RH_PASS_SURVEY || pass->kept == sweep->count);
    g_assert(sweep->points == NULL && state->request->parts == 0);
    sweep->points = g_new0(rh_point, sweep->count);
    for (size_t point = 0; point < sweep->count; point++) {
        const char *inputs = pass->shared->points[point].inputs;
        json_auto_t *file = load_file(state, point, RESULT_ENDING);
        bool is_finished = has_result(file) && *inputs != '\0' && is_for_inputs(file, inputs);
        sweep->points[point] = is_finished ? finished_point(state, file) : failed_point(pass, point, file);
        sweep->points[point].switches = is_finished ? pass->shared->points[point].switches : -1;
        has_lost_result = has_lost_result || (!is_finished && has_result(file));
    }
    if (rh_notes_count(state->request->setup.notes) >= MOST_NOTES)
        rh_note(state->request->setup.notes, (rh_place){state->folder, 0},
                "each point's file has all its notes");
    return has_lost_result;
}
