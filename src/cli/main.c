#include "config.h"

#include "cli/commands.h"
#include "cli/terminal.h"

#include <string.h>

static const char HELP[] =
    "Usage: rehearse COMMAND [ARGUMENTS]\n"
    "\n"
    "Predicts how an MPI application behaves on a machine that you describe.\n"
    "\n"
    "Commands:\n"
    "  replay TRACE [OPTIONS]  Replay a trace and print the predicted time\n"
    "\n"
    "'rehearse COMMAND --help' lists a command's options, and 'rehearse --version'\n"
    "gives the version. Example traces and platforms are installed in\n" RH_DATA_DIR ".\n";

static bool answer(const char *word, GError **error) {
    if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0)
        return rh_print(stdout, "standard output", HELP, error);
    if (strcmp(word, "--version") == 0)
        return rh_print(stdout, "standard output", "rehearse " PACKAGE_VERSION "\n", error);
    return rh_refuse(error, ((rh_place){"rehearse", 0}),
                     "unknown command '%.60s'; try 'rehearse replay TRACE', or --help", word);
}

int main(int argc, char **argv) {
    if (argc < 2) {
        rh_print(stderr, "standard error", HELP, NULL);
        return RH_ERROR_INPUT;
    }
    if (strcmp(argv[1], "replay") == 0)
        return rh_command_replay(argc - 1, argv + 1);
    g_autoptr(GError) error = NULL;
    return answer(argv[1], &error) ? 0 : rh_print_error(error);
}
