#include "api/calibrate.h"

#include "api/calibrate_machine.h"
#include "api/calibrate_noise.h"
#include "api/output_guard.h"
#include "api/paths.h"
#include "api/shipped.h"
#include "base/arrays.h"
#include "base/limits.h"
#include "base/output_file.h"
#include "base/spelling.h"
#include "calibrate/results_file.h"
#include "platform/spec.h"
#include "report/calibration.h"

#include <glob.h>
#include <string.h>

static const rh_place COMMAND = {"rehearse calibrate", 0};

enum {
    HOSTS_LIKE_A_PAIR = 256,
    USUAL_NOISE_SECONDS = 10,
    MOST_NOISE_SECONDS = 3600,
};

static bool find_level(const char *name, rh_level *level, rh_place place, GError **error) {
    for (*level = 0; *level < RH_LEVEL_COUNT; ++*level) {
        if (rh_same_name(name, rh_level_name(*level)))
            return true;
    }
    return rh_refuse(error, place, "the level is cache, numa, socket, node or network, not '%.60s'", name);
}

/* LEVEL[:NAME]=FILE. The shell leaves a pattern in such a word as it is, so it is expanded here. */
static bool read_from(const rh_key *key, void *field, const char *value, rh_place place, GError **error) {
    const char *equals = strchr(value, '=');
    if (equals == NULL || equals[1] == '\0')
        return rh_refuse(error, place, "'%.200s' is not LEVEL=FILE, as in network=osu_latency.txt", value);
    g_autofree char *before = g_strndup(value, (gsize)(equals - value));
    g_auto(GStrv) names = g_strsplit(before, ":", 2);
    rh_results_file file = {.path = equals + 1};
    if (!find_level(names[0] != NULL ? g_strstrip(names[0]) : "", &file.level, place, error))
        return false;
    file.rows_name = g_intern_string(names[1]);
    GArray *files = *(GArray **)field;
    glob_t found = {0};
    if (g_file_test(file.path, G_FILE_TEST_EXISTS) || glob(file.path, 0, NULL, &found) != 0)
        g_array_append_val(files, file);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        file.path = g_intern_string(found.gl_pathv[i]);
        g_array_append_val(files, file);
    }
    globfree(&found);
    return true;
}

#define FIELD(name) offsetof(rh_calibrate_request, name)

/* clang-format off */
static const rh_key KEYS[] = {
    {"output", "OUT.xml", "The platform", rh_read_text, FIELD(xml_path), .traits = RH_KEY_OUTPUT, .letter = 'o'},
    {"from", "LEVEL=FILE...", "Results of OSU, IMB or NetPIPE, or bytes and microseconds.\n"
     "LEVEL is the smallest part that holds both ranks: cache,\nnuma, socket, node or network",
     read_from, FIELD(files), .traits = RH_KEY_INPUT | RH_KEY_REPEATS},
    {"platform", "SPEC", "What is known of the machine. Its keys win over all else", rh_read_text,
     .field = FIELD(spec)},
    {"hosts", "N", "How many hosts it has. Default: 4096, or 256 from a run\nof two ranks",
     rh_read_count, FIELD(hosts), .noun = "the number", .least = 2, .most = RH_MAX_HOSTS},
    {"noise", "OUT", "Measure a core's interruptions, for a replay's --noise",
     rh_read_text, FIELD(noise_path), .traits = RH_KEY_OUTPUT},
    {"noise-for", "TIME", "For how long. Default: 10s",
     rh_read_quantity, FIELD(noise_seconds), .noun = "the time", .dimension = RH_SECONDS},
    {"mpi", "openmpi|mpich", "Which the launcher starts. Default: what its --version says",
     rh_read_choice, FIELD(mpi), .choices = {RH_WITH_OPEN_MPI, RH_WITH_MPICH}},
    {"report", "FILE", "The measurements and the fit, as .svg or .html",
     rh_read_report_path, FIELD(reports), .traits = RH_KEY_OUTPUT | RH_KEY_REPEATS},
    {0},
};
/* clang-format on */

void rh_calibrate_request_init(rh_calibrate_request *request) {
    *request = (rh_calibrate_request){.files = g_array_new(FALSE, FALSE, sizeof(rh_results_file)),
                                      .reports = g_ptr_array_new(),
                                      .noise_seconds = USUAL_NOISE_SECONDS,
                                      .notes = rh_notes_new()};
    rh_config_init(&request->config);
    rh_config_add_table(&request->config, KEYS, request);
}

void rh_calibrate_request_clear(rh_calibrate_request *request) {
    rh_config_clear(&request->config);
    g_array_unref(request->files);
    g_ptr_array_unref(request->reports);
    rh_notes_free(request->notes);
}

/* For g_free; NULL on error. */
static char *output_of(char **command, GSpawnFlags flags, GError **error) {
    char *output = NULL;
    g_autoptr(GError) failure = NULL;
    if (!g_spawn_sync(NULL, command, NULL, G_SPAWN_SEARCH_PATH | flags, NULL, NULL, &output, NULL, NULL,
                      &failure))
        (void)rh_refuse(error, COMMAND, "%s", failure->message);
    return output;
}

static bool find_mpi(rh_calibrate_request *request, GError **error) {
    char *launcher = (char *)request->launcher[0];
    g_autofree char *version =
        output_of((char *[]){launcher, "--version", NULL}, G_SPAWN_STDERR_TO_DEV_NULL, error);
    if (version != NULL && (strstr(version, "Open MPI") != NULL || strstr(version, "OpenRTE") != NULL))
        request->mpi = RH_WITH_OPEN_MPI;
    else if (version != NULL && strstr(version, "HYDRA") != NULL)
        request->mpi = RH_WITH_MPICH;
    return request->mpi != RH_ASK_THE_LAUNCHER ||
           rh_refuse(error, COMMAND, "'%.60s' does not say which MPI it starts; give --mpi openmpi or mpich",
                     launcher);
}

static void add_benchmark(GStrvBuilder *command, const char *program, const rh_calibrate_request *request) {
    g_strv_builder_add(command, program);
    if (request->noise_path != NULL) {
        g_strv_builder_add(command, rh_format_exactly(request->noise_seconds).text);
        g_strv_builder_add(command, request->xml_path != NULL ? "too" : "only");
    }
}

static char *run_benchmark(const rh_calibrate_request *request, GError **error) {
    const char *name = request->mpi == RH_WITH_MPICH ? "calibrate-mpich" : "calibrate-openmpi";
    g_autofree char *folder = rh_folder_of_part(name, error);
    if (folder == NULL)
        return NULL;
    g_autofree char *program = g_build_filename(folder, name, NULL);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (const char *const *word = request->launcher; *word != NULL; word++) {
        if (g_str_equal(*word, "{}"))
            add_benchmark(builder, program, request);
        else
            g_strv_builder_add(builder, *word);
    }
    if (!g_strv_contains(request->launcher, "{}"))
        add_benchmark(builder, program, request);
    g_auto(GStrv) command = g_strv_builder_end(builder);
    return output_of(command, G_SPAWN_DEFAULT, error);
}

static bool check_outputs(const rh_calibrate_request *request, GError **error) {
    g_autofree const char **inputs = rh_new_zeroed(const char *, request->files->len + 1);
    for (guint i = 0; i < request->files->len; i++)
        inputs[i] = g_array_index(request->files, rh_results_file, i).path;
    for (guint i = 0; i < request->config.given->len; i++) {
        const char *path = rh_output_at(&request->config, i);
        if (path != NULL &&
            (!rh_guard_output(&request->config, inputs, path, error) || !rh_check_writable(path, error)))
            return false;
    }
    return true;
}

static bool check_request(rh_calibrate_request *request, GError **error) {
    const char *launcher = request->launcher[0];
    bool wants_only_noise = request->noise_path != NULL && request->xml_path == NULL &&
                            request->spec == NULL && request->files->len + request->reports->len == 0;
    if (request->noise_seconds <= 0 || request->noise_seconds > MOST_NOISE_SECONDS)
        return rh_refuse(error, ((rh_place){"--noise-for", 0}), "the time must lie above 0, and within %d s",
                         MOST_NOISE_SECONDS);
    if (!wants_only_noise && (request->xml_path == NULL || (launcher == NULL && request->files->len == 0)))
        return rh_refuse(
            error, COMMAND,
            "give -o and a launcher, as in 'rehearse calibrate -o out.xml -- mpirun -n 2', or -o "
            "and --from LEVEL=FILE");
    if (launcher != NULL && request->files->len > 0 && g_file_test(launcher, G_FILE_TEST_IS_REGULAR) &&
        !g_file_test(launcher, G_FILE_TEST_IS_EXECUTABLE))
        return rh_refuse(error, COMMAND, "'%.200s' needs its level, as in network=%.200s", launcher,
                         launcher);
    if (request->spec != NULL && !rh_is_spec(request->spec))
        return rh_refuse(
            error, ((rh_place){"--platform", 0}),
            "calibration starts from a spec, such as cluster:cores=64,sockets=2, and '%.200s' is none",
            request->spec);
    if (request->spec != NULL && !rh_spec_check(request->spec, error))
        return false;
    return check_outputs(request, error) &&
           (launcher == NULL || request->mpi != RH_ASK_THE_LAUNCHER || find_mpi(request, error));
}

static void note_unused_keys(const rh_calibrate_request *request) {
    for (guint i = 0; i < request->config.given->len; i++) {
        const char *name = rh_config_given(&request->config, i)->key->name;
        if (g_str_equal(name, "noise-for") && request->noise_path == NULL)
            rh_note(request->notes, RH_NOWHERE, "--noise-for changes nothing without --noise");
        if (g_str_equal(name, "mpi") && request->launcher[0] == NULL)
            rh_note(request->notes, RH_NOWHERE, "--mpi changes nothing without a launcher");
    }
}

/* A cluster whose every pair of hosts is like the two ranks. It needs no node keys, so SMPI takes it too. */
static char *calibrate_pair(const rh_calibrate_request *request, const rh_own_results *results,
                            GError **error) {
    rh_level level = 0;
    while (results->samples[level] == NULL)
        level++;
    g_auto(rh_calibration) calibration;
    rh_calibrate(&calibration, results->samples[level]);
    g_autofree char *command = rh_shell_words(request->launcher);
    rh_write_text(request->xml_path,
                  rh_calibration_xml(&calibration, request->hosts > 0 ? request->hosts : HOSTS_LIKE_A_PAIR),
                  error);
    for (guint i = 0; i < request->reports->len; i++) {
        const char *path = request->reports->pdata[i];
        rh_write_text(path,
                      rh_has_ending(path, "svg") ? rh_calibration_svg(&calibration, command)
                                                 : rh_calibration_html(&calibration, command),
                      error);
    }
    return rh_calibration_text(&calibration);
}

/* `output` is the benchmark's, or NULL. */
static char *calibrate_platform(rh_calibrate_request *request, rh_measurements *measurements,
                                const char *output, GError **error) {
    rh_machine_request machine = {request->spec,     request->hosts,   measurements,   {0},
                                  request->xml_path, request->reports, request->notes, NULL};
    if (output == NULL)
        return rh_calibrate_machine(&machine, error);
    g_auto(rh_own_results) results = {0};
    if (!rh_own_results_read(&results, output, error))
        return NULL;
    rh_own_results_note_noise(&results, request->notes);
    if (results.ranks == 2 && request->spec == NULL && request->files->len == 0)
        return calibrate_pair(request, &results, error);
    machine.network_samples = results.samples[RH_LEVEL_NETWORK];
    return rh_own_results_give(&results, measurements, &machine.survey, request->notes, error)
               ? rh_calibrate_machine(&machine, error)
               : NULL;
}

char *rh_run_calibration(rh_calibrate_request *request, GError **error) {
    g_auto(rh_measurements) measurements;
    rh_measurements_init(&measurements);
    if (!check_request(request, error) ||
        !rh_read_results_files(&measurements, request->files, request->notes, error))
        return NULL;
    note_unused_keys(request);
    g_autofree char *output = request->launcher[0] != NULL ? run_benchmark(request, error) : NULL;
    g_autofree char *noise =
        *error == NULL && request->noise_path != NULL
            ? rh_calibrate_noise(request->noise_path, output, request->noise_seconds, error)
            : NULL;
    if (*error != NULL || request->xml_path == NULL)
        return g_steal_pointer(&noise);
    g_autofree char *platform = calibrate_platform(request, &measurements, output, error);
    return platform != NULL ? g_strconcat(platform, noise, NULL) : NULL;
}
