/* rehearse calibrate -o OUT.xml -- mpirun -n 2 */
#include "base/limits.h"
#include "base/output_file.h"
#include "base/quantity.h"
#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/preload.h"
#include "cli/shipped.h"
#include "cli/terminal.h"
#include "cli/trace_output.h"
#include "report/calibration.h"

#include <string.h>

static const char HELP[] =
    "Usage: rehearse calibrate -o OUT.xml [OPTIONS] -- mpirun -n 2 [ITS OPTIONS]\n"
    "\n"
    "Measures a real MPI between two ranks, and writes a platform that behaves like it.\n"
    "The benchmark goes at the end of the command, or wherever that has the word {}.\n"
    "\n"
    "  -o OUT.xml              The platform\n"
    "  --hosts N               How many hosts it has. Default: 256\n"
    "  --mpi openmpi|mpich     Which the launcher starts. Default: what its --version says\n"
    "  --report FILE           The measurements and the fit, as .svg or .html\n"
    "  -h, --help              This text\n"
    "\n"
    "Example:\n"
    "  rehearse calibrate -o ours.xml --report fit.svg -- mpirun -n 2 --host node1,node2\n";

static const rh_place COMMAND = {"rehearse calibrate", 0};

enum {
    HOSTS = 256,
    MPI,
    REPORT,
    DEFAULT_HOSTS = 256,
};

static const struct option OPTIONS[] = {
    {"output", required_argument, NULL, 'o'}, {"hosts", required_argument, NULL, HOSTS},
    {"mpi", required_argument, NULL, MPI},    {"report", required_argument, NULL, REPORT},
    {"help", no_argument, NULL, 'h'},         {0}};

typedef struct {
    const char *xml_path, *report_path, *mpi;
    int64_t hosts;
    bool wants_help;
} request;

static void take_option(request *it, int code, GError **error) {
    if (code == 'o')
        it->xml_path = optarg;
    else if (code == HOSTS)
        rh_parse_count(optarg, 2, RH_MAX_HOSTS, "the number", (rh_place){"--hosts", 0}, &it->hosts, error);
    else if (code == MPI)
        it->mpi = rh_is_second_of(optarg, "openmpi", "mpich", "--mpi", error) ? "mpich" : "openmpi";
    else if (code == REPORT)
        it->report_path = rh_check_report_name(optarg, error) ? optarg : NULL;
    else
        it->wants_help = true;
}

/* NULL on error. */
static char *output_of(char **command, GSpawnFlags flags, GError **error) {
    char *output = NULL;
    g_autoptr(GError) failure = NULL;
    if (!g_spawn_sync(NULL, command, NULL, G_SPAWN_SEARCH_PATH | flags, NULL, NULL, &output, NULL, NULL,
                      &failure))
        (void)rh_refuse(error, COMMAND, "%s", failure->message);
    return output;
}

static bool find_mpi(request *it, char *launcher, GError **error) {
    g_autofree char *version =
        output_of((char *[]){launcher, "--version", NULL}, G_SPAWN_STDERR_TO_DEV_NULL, error);
    if (version != NULL && (strstr(version, "Open MPI") != NULL || strstr(version, "OpenRTE") != NULL))
        it->mpi = "openmpi";
    else if (version != NULL && strstr(version, "HYDRA") != NULL)
        it->mpi = "mpich";
    return it->mpi != NULL ||
           rh_refuse(error, COMMAND, "'%.60s' does not say which MPI it starts; give --mpi openmpi or mpich",
                     launcher);
}

static char *run_benchmark(const request *it, char **launcher, GError **error) {
    g_autofree char *name = g_strconcat("calibrate-", it->mpi, NULL);
    g_autofree char *folder = rh_folder_of_part(name, error);
    if (folder == NULL)
        return NULL;
    g_autofree char *program = g_build_filename(folder, name, NULL);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (char **word = launcher; *word != NULL; word++)
        g_strv_builder_add(builder, g_str_equal(*word, "{}") ? program : *word);
    if (!g_strv_contains((const char *const *)launcher, "{}"))
        g_strv_builder_add(builder, program);
    g_auto(GStrv) command = g_strv_builder_end(builder);
    return output_of(command, G_SPAWN_DEFAULT, error);
}

static bool run(int argc, char **argv, GError **error) {
    request it = {.hosts = DEFAULT_HOSTS};
    for (int code; (code = rh_next_option(argc, argv, "+:ho:", OPTIONS, error)) != -1;)
        take_option(&it, code, error);
    if (*error != NULL || it.wants_help)
        return *error == NULL && rh_print_help(error, HELP, NULL);
    if (it.xml_path == NULL || optind == argc)
        return rh_refuse(error, COMMAND,
                         "give -o and a launcher, as in 'rehearse calibrate -o out.xml -- mpirun -n 2'");
    if (!rh_check_writable(it.xml_path, error) ||
        (it.report_path != NULL && !rh_check_writable(it.report_path, error)) ||
        (it.mpi == NULL && !find_mpi(&it, argv[optind], error)))
        return false;
    g_autofree char *output = run_benchmark(&it, argv + optind, error);
    g_auto(rh_calibration) calibration = {0};
    if (output == NULL || !rh_calibrate(&calibration, output, error))
        return false;
    g_autofree char *text = rh_calibration_text(&calibration);
    g_autofree char *command = rh_command_as_typed(argv + optind);
    return rh_write_text(it.xml_path, rh_calibration_xml(&calibration, (int)it.hosts), error) &&
           (it.report_path == NULL ||
            rh_write_text(it.report_path,
                          (rh_path_ends_in(it.report_path, "svg") ? rh_calibration_svg : rh_calibration_html)(
                              &calibration, command),
                          error)) &&
           rh_print(stdout, "standard output", text, error);
}

int rh_command_calibrate(int argc, char **argv) {
    g_autoptr(GError) error = NULL;
    return run(argc, argv, &error) ? 0 : rh_print_error(error);
}
