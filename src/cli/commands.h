/* Each command takes its own arguments, from its name on, and returns the exit status. */
#ifndef RH_CLI_COMMANDS_H
#define RH_CLI_COMMANDS_H

int rh_command_replay(int argc, char **argv);

#endif
