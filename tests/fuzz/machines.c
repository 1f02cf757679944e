#include "machines.h"

#include "api/options.h"
#include "api/shipped.h"
#include "machine/shapes/shapes.h"
#include "platform/conditions/link_history.h"
#include "platform/profile_text.h"
#include "platform/spec.h"

#include <math.h>
#include <string.h>

static const char SPEC[] = "fat-tree:down=4x2,up=1x2,cores=2";
static const double TIMES[] = {0, 1e-6, 0.37, 4e4};

/* The parsers share their files with the callers of these, but never get that far. */
rh_engine *rh_engine_new(const rh_engine_setup *setup) {
    g_assert_not_reached();
}

rh_machine *rh_engine_read_machine(rh_engine *engine, GError **error) {
    g_assert_not_reached();
}

void rh_engine_take_machine(rh_engine *engine, rh_machine *machine) {
    g_assert_not_reached();
}

const char *rh_find_shipped(const char *kind, const char *name) {
    g_assert_not_reached();
}

static void use_conditions(const rh_conditions *conditions, const rh_machine *machine) {
    rh_link_history links;
    rh_link_history_init(&links, conditions, machine);
    for (const double *time = TIMES; time < TIMES + G_N_ELEMENTS(TIMES); time++) {
        rh_work_clock clock = {rh_history_of_host(conditions, 0).speed, 0};
        g_assert(isfinite(rh_work_clock_duration(clock, *time, 1e-3)));
        if (conditions->noise != NULL)
            g_assert(isfinite(rh_noise_end_of_work(conditions->noise, 0, 0, *time, 1e-3)));
        rh_link_history_advance(&links, *time);
    }
    rh_link_history_clear(&links);
}

/* As far as that goes without SimGrid, which can be started only once. */
static void build_machine(const rh_options *options, GError **error) {
    g_autoptr(rh_notes) notes = rh_notes_new();
    g_auto(rh_settings) settings;
    g_auto(rh_platform) platform = {0};
    rh_platform_request request = {options->platform,
                                   .ranks = 8,
                                   .edits = options->edits,
                                   .node_edits = options->node_edits,
                                   .spec_edits = options->spec_edits,
                                   .network_edits = options->network_edits,
                                   .host_edits = options->host_edits};
    rh_settings_init(&settings);
    if (!rh_platform_load_from(&platform, &request, NULL, &settings, notes, error) || !platform.is_cluster)
        return;
    g_autoptr(rh_machine) machine = rh_machine_of_cluster(&platform.cluster);
    rh_conditions conditions = {0};
    if (rh_editor_edit_machine(platform.editor, machine, error) &&
        rh_host_edits_apply(platform.host_edits, platform.power_states, 1, machine, notes, error) &&
        rh_host_nodes_give(&platform.nodes, machine, notes, error) &&
        rh_conditions_init(&conditions, &platform, machine, options->noise, options->changes, 1, error))
        use_conditions(&conditions, machine);
    rh_conditions_clear(&conditions);
}

void fuzz_option(const char *option, const char *lines, GError **error) {
    rh_options options;
    g_auto(rh_config) config;
    g_auto(GStrv) values = g_strsplit(lines, "\n", -1);
    rh_options_init(&options);
    options.platform = SPEC;
    rh_config_init(&config);
    rh_config_add_table(&config, rh_option_keys, &options);
    rh_config_add_table(&config, rh_job_keys, &options);
    const rh_key *key = rh_config_find(&config, option, error);
    for (char **value = values; *value != NULL && *error == NULL; value++)
        rh_config_give(&config, (rh_given_key){key, .value = *value}, error);
    if (*error == NULL && !options.has_jobs)
        build_machine(&options, error);
    rh_options_clear(&options);
}

void fuzz_platform_file(const char *path, GError **error) {
    rh_options options;
    rh_options_init(&options);
    options.platform = path;
    build_machine(&options, error);
    rh_options_clear(&options);
}

/* A set must read back from its description. */
void fuzz_host_set(const char *text, GError **error) {
    rh_spec spec = {0};
    rh_spec_read(&spec, "cluster:hosts=20", 20, 0, error);
    g_free(spec.description);
    g_autoptr(rh_machine) machine = rh_machine_of_cluster(&spec.cluster);
    g_autoptr(rh_host_index) index = rh_host_index_new(machine);
    g_autoptr(GArray) hosts = rh_host_set_parse(index, text, RH_NOWHERE, error);
    g_assert(rh_host_set_extent(text) >= 0);
    if (hosts == NULL)
        return;
    g_autofree char *description = rh_host_set_describe(index, hosts);
    g_autoptr(GArray) again = rh_host_set_parse(index, description, RH_NOWHERE, error);
    g_assert(again->len == hosts->len && memcmp(again->data, hosts->data, hosts->len * sizeof(int)) == 0);
}

void fuzz_profile(const char *text, GError **error) {
    g_autoptr(rh_notes) notes = rh_notes_new();
    g_autoptr(rh_step_function) values = rh_profile_parse(text, (rh_place){"input", 1}, 0, 0, notes, error);
    for (const double *time = TIMES; values != NULL && time < TIMES + G_N_ELEMENTS(TIMES); time++) {
        g_assert(rh_step_function_at(values, *time) >= 0 && rh_step_function_next(values, *time) > *time);
        g_assert(isfinite(rh_step_function_area(values, *time)));
        g_assert(!isnan(rh_step_function_next_zero(values, *time)));
    }
}
