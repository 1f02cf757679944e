#include "cli/commands.h"

int rh_command_record(int argc, char **argv) {
    return 2;
}
