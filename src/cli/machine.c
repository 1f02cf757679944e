#include "cli/machine.h"

#include "base/output_file.h"
#include "cli/arguments.h"
#include "cli/terminal.h"
#include "cli/trace_output.h"
#include "trace/trace.h"

#include <errno.h>

void rh_machine_init(rh_machine *machine) {
    *machine = (rh_machine){.options = {.platform = "cluster:",
                                        .edits = g_array_new(FALSE, FALSE, sizeof(rh_edit)),
                                        .given = g_string_new(NULL),
                                        .plugins = g_ptr_array_new(),
                                        .forced = g_ptr_array_new()},
                            .outputs = g_ptr_array_new_with_free_func(g_free),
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
    g_ptr_array_unref(machine->outputs);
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

bool rh_machine_read_trace(rh_machine *machine, GError **error) {
    const rh_options *options = &machine->options;
    rh_source *source = rh_trace_read(options->operands, options->ti_syntax, machine->notes,
                                      machine->scenario.progress, error);
    machine->scenario.source = source;
    if (source != NULL)
        rh_origin_note_gaps(&source->origin, options->operands[0], machine->notes);
    return source != NULL;
}

static bool is_stream(const char *path) {
    return g_file_test(path, G_FILE_TEST_EXISTS) &&
           !g_file_test(path, G_FILE_TEST_IS_REGULAR | G_FILE_TEST_IS_DIR);
}

bool rh_machine_check_output(const rh_machine *machine, const char *path, GError **error) {
    const rh_options *options = &machine->options;
    if (path == NULL || (path == options->json_path && is_stream(path)))
        return true;
    bool is_input = rh_is_same_file(path, options->platform) ||
                    rh_is_same_file(path, options->placement.hostfile) ||
                    rh_is_same_file(path, options->rules) ||
                    (options->names_trace && rh_is_part_of_trace(path, options->operands));
    for (guint i = 0; i < options->plugins->len; i++)
        is_input = is_input || rh_is_same_file(path, options->plugins->pdata[i]);
    for (const char *const *operand = options->operands; *operand != NULL; operand++)
        is_input = is_input || rh_is_same_file(path, *operand);
    char *whole_path = g_canonicalize_filename(path, NULL);
    bool is_taken = g_ptr_array_find_with_equal_func(machine->outputs, whole_path, g_str_equal, NULL);
    g_ptr_array_add(machine->outputs, whole_path);
    if (is_input || is_taken)
        return rh_refuse(error, ((rh_place){path, 0}),
                         is_input ? "the output would overwrite this input" : "two outputs have this name");
    return rh_check_writable(path, error);
}

static bool write_json(const char *path, const char *text, GError **error) {
    if (!is_stream(path))
        return rh_write_text(path, g_strdup(text), error);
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
