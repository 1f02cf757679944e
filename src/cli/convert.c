#include "cli/commands.h"

int rh_command_convert(int argc, char **argv) {
    return 2;
}
