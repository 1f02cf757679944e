#include "cli/machine.h"

#include "cli/arguments.h"
#include "cli/terminal.h"

#include <errno.h>

void rh_machine_init(rh_machine *machine) {
    *machine = (rh_machine){.options = {.platform = "cluster:",
                                        .edits = g_array_new(FALSE, FALSE, sizeof(rh_edit)),
                                        .given = g_string_new(NULL),
                                        .plugins = g_ptr_array_new(),
                                        .forced = g_ptr_array_new()},
                            .notes = rh_notes_new()};
    rh_settings_init(&machine->settings);
    machine->scenario.progress = rh_progress_bar();
}

void rh_machine_clear(rh_machine *machine) {
    g_clear_pointer(&machine->scenario.source, rh_source_free);
    g_array_unref(machine->options.edits);
    g_string_free(machine->options.given, TRUE);
    g_ptr_array_unref(machine->options.plugins);
    g_ptr_array_unref(machine->options.forced);
    rh_placement_clear(&machine->placement);
    rh_platform_clear(&machine->platform);
    rh_settings_clear(&machine->settings);
    rh_notes_free(machine->notes);
}

bool rh_machine_load(rh_machine *machine, int ranks, GError **error) {
    const rh_options *options = &machine->options;
    rh_platform_request request = {options->platform, ranks, options->placement.ranks_per_host,
                                   options->edits};
    return rh_platform_load(&machine->platform, &request, &machine->settings, machine->notes, error) &&
           rh_settings_resolve(&machine->settings, machine->notes, error) &&
           rh_options_select_collectives(&machine->options, &machine->settings, machine->notes, error);
}

static rh_network choose_network(const rh_machine *machine) {
    const char *need = machine->settings.needs_simgrid_for;
    if (need == NULL || machine->options.network == RH_NETWORK_SIMGRID)
        return machine->options.network;
    rh_note(machine->notes, RH_NOWHERE,
            "our flow model does not cover %s, so SimGrid's slower one takes over", need);
    return RH_NETWORK_SIMGRID;
}

bool rh_machine_start(rh_machine *machine, int ranks, GError **error) {
    rh_scenario *scenario = &machine->scenario;
    const rh_options *options = &machine->options;
    rh_catch_simgrid_aborts();
    scenario->engine = rh_platform_start(&machine->platform, &machine->settings, ranks, error);
    if (scenario->engine == NULL || !rh_edit_engine(options->edits, scenario->engine, error))
        return false;
    int host_count = 0;
    const rh_host *hosts = rh_engine_hosts(scenario->engine, &host_count);
    if (!rh_placement_make(&machine->placement, ranks, hosts, host_count, machine->platform.usable_hosts,
                           &options->placement, machine->notes, error))
        return false;
    scenario->settings = &machine->settings;
    scenario->placement = &machine->placement;
    scenario->selection = options->selection;
    scenario->network = choose_network(machine);
    scenario->buffers = options->buffers;
    scenario->recorded_speed = options->recorded_speed;
    scenario->reduce_rate = options->reduce_rate;
    scenario->notes = machine->notes;
    return true;
}

bool rh_machine_check_output(const rh_machine *machine, const char *path, GError **error) {
    const rh_options *options = &machine->options;
    bool is_input = rh_is_same_file(path, options->platform) ||
                    rh_is_same_file(path, options->placement.hostfile) ||
                    rh_is_same_file(path, options->rules);
    for (guint i = 0; i < options->plugins->len; i++)
        is_input = is_input || rh_is_same_file(path, options->plugins->pdata[i]);
    return !is_input || rh_refuse(error, ((rh_place){path, 0}), "the output would overwrite this input");
}

/* Not through an rh_output_file, since it may be a pipe. */
static bool write_json(const char *path, const char *text, GError **error) {
    FILE *file = fopen(path, "w");
    bool written = file != NULL && fputs(text, file) != EOF;
    written = file != NULL && fclose(file) == 0 && written;
    return written || rh_refuse(error, ((rh_place){path, 0}), "cannot write it: %s", g_strerror(errno));
}

bool rh_machine_print(const rh_machine *machine, const char *summary, const char *json, GError **error) {
    const char *path = machine->options.json_path;
    bool is_live = machine->settings.is_live;
    return rh_print(is_live ? stderr : stdout, is_live ? "standard error" : "standard output",
                    machine->options.wants_json && path == NULL ? json : summary, error) &&
           (path == NULL || write_json(path, json, error));
}
