#include "cli/commands.h"

int rh_command_info(int argc, char **argv) {
    return 2;
}
