#include "config.h"

#include "api/program.h"

#include "api/otf2_timeline.h"
#include "api/plugin.h"
#include "api/preload.h"
#include "api/trace_output.h"
#include "base/limits.h"
#include "base/units.h"
#include "live/preflight.h"
#include "live/spawned_trace.h"
#include "trace/compute_edits.h"
#include "trace/edited_trace.h"

enum {
    LEAST_FOLDED = 1 << 16,
    SPARE_HOSTS = 64,
};

/* mpirun's -np comes as -n with the value "p". */
static bool read_ranks(const rh_key *key, void *field, const char *value, rh_place place, GError **error) {
    if (g_str_equal(value, "p"))
        return rh_refuse(error, ((rh_place){"-np", 0}), "write -n");
    return rh_read_count(key, field, value, (rh_place){"-n", 0}, error);
}

static bool read_fold_size(const rh_key *key, void *field, const char *value, rh_place place,
                           GError **error) {
    uint64_t *bytes = field;
    return rh_parse_size(value, "the size", place, bytes, error) &&
           (*bytes >= LEAST_FOLDED ||
            rh_refuse(error, place, "below 64KiB, it would fold the C library's own buffers"));
}

/* clang-format off */
const rh_key rh_program_keys[] = {
    {"ranks", "RANKS", "How many ranks to start",
     read_ranks, offsetof(rh_program, live.launch.ranks), .traits = RH_KEY_OF_READING,
     .noun = "the number of ranks", .least = 1, .most = RH_MAX_RANKS, .letter = 'n'},
    {"compute", "measured|none", "Count the CPU time between MPI calls (the default), or\n"
                                 "only what rehearse_compute declares, which repeats exactly",
     rh_read_choice, offsetof(rh_program, measures_computation), .traits = RH_KEY_SHAPES,
     .choices = {true, false}},
    {"jitter", "filter|keep", "Take this machine's jitter out of measured computation\n"
                              "(the default), or use each measurement as it is",
     rh_read_choice, offsetof(rh_program, filters_jitter), .traits = RH_KEY_SHAPES, .choices = {true, false}},
    {"use-cores", "N", "The most cores of this machine on which ranks compute at\n"
                       "the same time. Default: all",
     rh_read_count, offsetof(rh_program, live.launch.most_cores), .traits = RH_KEY_SHAPES,
     .noun = "the number", .least = 1, .most = RH_MAX_CORES},
    {"fold-above", "SIZE", "Fold every allocation above SIZE, as in 16MiB, onto one\n"
                           "block. Its contents are then garbage",
     read_fold_size, offsetof(rh_program, live.fold_above), .traits = RH_KEY_SHAPES},
    {0},
};
/* clang-format on */

static void tell_nobody(const char *note) {
}

void rh_program_init(rh_program *program, void (*tell)(const char *note)) {
    *program = (rh_program){.live.launch.tell = tell != NULL ? tell : tell_nobody,
                            .measures_computation = true,
                            .filters_jitter = true};
}

void rh_program_clear(rh_program *program) {
    g_strfreev(program->live.launch.command);
    g_strfreev(program->live.launch.wrapper);
    g_strfreev(program->live.launch.environment);
}

bool rh_program_check(const rh_program *program, const rh_options *options, GError **error) {
    if (program->live.fold_above > 0 && options->buffers == RH_BUFFERS_PRIVATE)
        return rh_refuse(error, ((rh_place){"--fold-above", 0}), "--buffers private forbids folding");
    return rh_check_descriptors(error) && rh_check_rank_count(program->live.launch.ranks, error) &&
           rh_check_program(options->operands[0], error);
}

static bool preload_translators(GStrv *environment, GError **error) {
    return rh_preload(environment, "librehearse-mpi-open.so", NULL, error) &&
           rh_preload(environment, "librehearse-mpi-open-mpifh.so", NULL, error) &&
           rh_preload(environment, "librehearse-mpi-open-usempi.so", NULL, error) &&
           rh_preload(environment, "librehearse-mpi-open-usempif08.so", NULL, error) &&
           rh_preload(environment, "librehearse-mpi-standard.so", NULL, error);
}

/* A library that is already loaded answers to its soname, whatever paths the program names. */
static bool prepare_environment(rh_launch *launch, bool folds_malloc, GError **error) {
    GStrv *environment = &launch->environment;
    const char *program = launch->command[0];
    *environment = g_environ_setenv(g_get_environ(), "GFORTRAN_UNBUFFERED_PRECONNECTED", "y", FALSE);
    *environment = g_environ_setenv(*environment, "PYTHONUNBUFFERED", "1", FALSE);
    rh_add_to_list(environment, "ASAN_OPTIONS", ":", "verify_asan_link_order=0");
    launch->may_translate = rh_needs_of_program(program).interfaces != RH_MPICH_INTERFACE;
    return (!launch->may_translate || rh_preload(environment, "librehearse-mpi-any.so", NULL, error)) &&
           rh_preload(environment, "librehearse-mpi.so", NULL, error) &&
           (!launch->may_translate || preload_translators(environment, error)) &&
           rh_preload(environment, "librehearse-mpi-alias.so", NULL, error) &&
           rh_preload(environment, "librehearse-mpifort.so", NULL, error) &&
           rh_preload(environment, "librehearse-mpifort-alias.so", NULL, error) &&
           (rh_program_uses_cxx_classes(program) ||
            rh_preload(environment, "librehearse-mpicxx.so", NULL, error)) &&
           (!folds_malloc || rh_preload(environment, "librehearse-malloc.so", NULL, error));
}

/* A rank keeps to one core, so OpenMP would start only one thread by itself. */
static void prepare_threads(rh_program *program, rh_setup *setup) {
    GStrv *environment = &program->live.launch.environment;
    g_autofree char *cores = g_strdup_printf("%d", setup->options.placement.cores_per_rank);
    if (setup->options.placement.cores_per_rank > 0)
        *environment = g_environ_setenv(*environment, "OMP_NUM_THREADS", cores, FALSE);
    if (program->measures_computation)
        rh_have_idle_threads_sleep(environment, setup->notes);
}

/* The default platform has a host for each rank, which would leave none for their children. Idle hosts change
 * no time there. */
static int spare_slots(const rh_program *program, const rh_setup *setup) {
    return rh_has_default_platform(&setup->options) && rh_program_may_spawn(program->live.launch.command)
               ? SPARE_HOSTS
               : 0;
}

static bool set_up(rh_program *program, rh_setup *setup, GError **error) {
    rh_live_run *live = &program->live;
    int ranks = live->launch.ranks;
    if (rh_compute_edits_balance(setup->options.compute_edits))
        return rh_refuse(
            error, ((rh_place){"--set", 0}),
            "balancing needs the whole run beforehand. Use --record, and give the change to a replay");
    live->launch.command = g_strdupv((char **)setup->options.operands);
    live->measures_computation = setup->is_measured = program->measures_computation;
    live->filters_jitter = program->measures_computation && program->filters_jitter;
    live->compute_edits = setup->options.compute_edits;
    live->records = program->recording_path != NULL || setup->scenario.keeps_calls;
    live->store = rh_store_new(ranks);
    setup->settings.is_live = true;
    setup->scenario.source = rh_store_source(live->store);
    setup->scenario.progress = NULL;
    if (!prepare_environment(&live->launch, live->fold_above > 0, error))
        return false;
    prepare_threads(program, setup);
    return rh_setup_load(setup, ranks + spare_slots(program, setup), error) &&
           rh_plugins_prove(ranks, error) && rh_setup_start(setup, ranks, error);
}

static void complete_recording(const rh_program *program, rh_setup *setup, const char *command,
                               bool is_whole) {
    rh_origin *origin = &setup->scenario.source->origin;
    *origin = (rh_origin){
        .tool = g_strdup("rehearse run " PACKAGE_VERSION),
        .command = g_strdup(command),
        .hosts = g_strconcat("simulated: ", setup->platform.description, NULL),
        .is_incomplete = !is_whole,
        .warnings = origin->warnings,
    };
    rh_origin_warn_count(origin, "spins that read a window through MPI", program->live.remote_spins,
                         "are stored read by read, so a replay makes as many reads on any platform");
    if (program->live.has_waited_in_vain)
        rh_origin_warn(origin,
                       "a spawn or a connection failed after waiting, and a replay leaves that wait out");
    if (setup->placement.spawned != NULL)
        rh_make_trace_of_all_ranks(&setup->scenario);
}

static void write_recording(const rh_program *program, rh_setup *setup, GError **error) {
    const rh_source *recording = setup->scenario.source;
    const char *path = rh_name_of_recording(program->recording_path, recording, setup->notes);
    if (path != program->recording_path)
        setup->notes_explain_errors = true;
    rh_write_unread_trace(rh_trace_writer_for(path, NULL), recording, path, error);
}

/* A recording has the computation as it was measured, and a timeline as --set compute changed it. */
static void add_recording_to_timeline(rh_setup *setup, const char *anchor, GError **error) {
    const GArray *edits = setup->options.compute_edits;
    g_autoptr(rh_notes) already_given = rh_notes_new();
    if (edits->len == 0 || rh_edit_trace(&setup->scenario.source, edits, already_given, error))
        rh_add_trace_to_timeline(setup->scenario.source, anchor, error);
}

bool rh_program_run(rh_program *program, rh_setup *setup, const rh_outputs *outputs, GError **error) {
    rh_outputs_request(outputs, &setup->scenario);
    if (!set_up(program, setup, error))
        return false;
    g_auto(rh_result) result = {0};
    g_autofree char *command = rh_shell_words(setup->options.operands);
    /* A failure after the prediction must not wait to be chosen among the runs of --repeat. */
    if (!rh_run_live(&program->live, &setup->scenario, &result, error))
        setup->repeating_parent = -1;
    if (program->live.has_prediction)
        rh_answer_with_prediction(setup, command, &result, outputs, error);
    else
        rh_answer_add_stuck_ranks(setup, &result);
    if (!program->live.has_recording)
        return *error == NULL;
    bool timeline_needs_it = *error == NULL && rh_timeline_needs_trace(&setup->scenario, &result);
    complete_recording(program, setup, command, program->live.has_prediction && !result.was_stopped);
    if (program->recording_path != NULL)
        write_recording(program, setup, error);
    if (timeline_needs_it && *error == NULL)
        add_recording_to_timeline(setup, outputs->timeline_path, error);
    return *error == NULL;
}
