#include "config.h"

#include "api/fatal.h"
#include "api/library/protocol.h"
#include "api/shipped.h"
#include "cli/commands.h"
#include "cli/terminal.h"

#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

static const char HELP[] =
    "Usage: rehearse COMMAND [ARGUMENTS]\n"
    "\n"
    "Predicts how an MPI application behaves on a machine that you describe.\n"
    "\n"
    "Start here:\n"
    "  run -n RANKS -- PROGRAM       Predict the time of an unchanged program\n"
    "  replay TRACE                  Predict that of a trace, and say what limits it\n"
    "  sweep TRACE --vary KEY=...    Compare many machines, or draw a scaling curve\n"
    "\n"
    "Try: rehearse replay lammps-melt --platform gigabit-ethernet --report melt.html\n"
    "\n"
    "Further questions:\n"
    "  tolerance TRACE               Find how much latency and bandwidth it can spare\n"
    "  diff A.json B.json            Say where two predictions differ\n"
    "\n"
    "Traces:\n"
    "  record -o OUT -- mpirun ...   Record an unchanged program on a real MPI\n"
    "  info TRACE                    Show what a trace holds, and what it lacks\n"
    "  convert IN OUT                Write a trace in another format\n"
    "\n"
    "Platforms:\n"
    "  platform FILE|SPEC            Describe a platform, change it, and write it as XML\n"
    "  calibrate -o OUT -- mpirun... Measure a real MPI, and write a platform like it\n"
    "\n"
    "Collective algorithms:\n"
    "  coll COMMAND                  Check, explain, compare and tune them\n"
    "  mark EXERCISE FILE            Mark an answer to an exercise of the course\n"
    "\n"
    "'rehearse COMMAND --help' lists a command's options, and 'rehearse --version'\n"
    "gives the version. The manual, and example traces and platforms, are in\n";

static const struct {
    const char *name;
    int (*run)(int argc, char **argv);
} COMMANDS[] = {
    {"replay", rh_command_replay},
    {"run", rh_command_run},
    {"record", rh_command_record},
    {"info", rh_command_info},
    {"convert", rh_command_convert},
    {"coll", rh_command_coll},
    {"sweep", rh_command_sweep},
    {"tolerance", rh_command_tolerance},
    {"diff", rh_command_diff},
    {"platform", rh_command_platform},
    {"calibrate", rh_command_calibrate},
    {"mark", rh_command_mark},
    {RH_LIBRARY_COMMAND, rh_command_library_call},
};

static bool print_help(FILE *stream, GError **error) {
    g_autofree char *data = rh_own_folder(".", RH_DATA_DIR);
    g_autofree char *text = g_strconcat(HELP, data, "\n", NULL);
    return rh_print(stream, "standard output", text, error);
}

static bool answer(const char *word, GError **error) {
    if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0)
        return print_help(stdout, error);
    if (strcmp(word, "--version") == 0)
        return rh_print(stdout, "standard output", "rehearse " PACKAGE_VERSION "\n", error);
    return rh_refuse(error, ((rh_place){"rehearse", 0}),
                     "unknown command '%.60s'; try 'rehearse replay TRACE', or --help", word);
}

/* The write then fails like any other. A handler, unlike SIG_IGN, does not pass to the programs that we
 * start. */
static void survive_failed_write(int number) {
}

/* The next file to be opened would take a closed stream's number, and what is printed would end up in that
 * file. Writing to this stand-in fails, as writing to the closed stream would. */
static void reserve_closed_streams(void) {
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
        if (fcntl(stream, F_GETFD) < 0)
            (void)open("/dev/null", O_RDONLY);
    }
}

static void print_fatal_error(void *context, const GError *error) {
    rh_print_error(error);
}

int main(int argc, char **argv) {
    reserve_closed_streams();
    rh_on_fatal_error(print_fatal_error, NULL);
    rh_catch_own_failures();
    struct sigaction survival = {.sa_handler = survive_failed_write, .sa_flags = SA_RESTART};
    sigaction(SIGXFSZ, &survival, NULL);
    sigaction(SIGPIPE, &survival, NULL);
    if (argc < 2) {
        print_help(stderr, NULL);
        return RH_ERROR_INPUT;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(COMMANDS); i++) {
        if (strcmp(argv[1], COMMANDS[i].name) == 0)
            return COMMANDS[i].run(argc - 1, argv + 1);
    }
    g_autoptr(GError) error = NULL;
    return answer(argv[1], &error) ? 0 : rh_print_error(error);
}
