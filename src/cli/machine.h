/* The platform and the options of a command that simulates, on their way to a scenario. */
#ifndef RH_CLI_MACHINE_H
#define RH_CLI_MACHINE_H

#include "cli/options.h"
#include "platform/platform.h"

typedef struct {
    rh_options options;
    rh_settings settings;
    rh_notes *notes;
    rh_platform platform;
    rh_placement placement;
    rh_scenario scenario;
    GPtrArray *outputs; /* the paths that have been checked */
} rh_machine;

void rh_machine_init(rh_machine *machine);
void rh_machine_clear(rh_machine *machine);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(rh_machine, rh_machine_clear)

/* Only a spec needs the ranks. */
bool rh_machine_load(rh_machine *machine, int ranks, GError **error);

/* Fills in all of the scenario but its source. */
bool rh_machine_start(rh_machine *machine, int ranks, GError **error);

/* The trace that the operands name, as the scenario's source. */
bool rh_machine_read_trace(rh_machine *machine, GError **error);

/* Refuses an output, which may be NULL, that cannot be written, or is an input or another output. */
bool rh_machine_check_output(const rh_machine *machine, const char *path, GError **error);

/* Prints the summary, or the JSON, or the first and writes the second, as --json says. A running
 * program keeps standard output for itself. */
bool rh_machine_print(const rh_machine *machine, const char *summary, const char *json, GError **error);

#endif
