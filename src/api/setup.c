#include "api/setup.h"

#include "api/fatal.h"
#include "api/loggops_options.h"
#include "api/output_guard.h"
#include "api/paths.h"
#include "api/shipped.h"
#include "base/output_file.h"
#include "base/spelling.h"
#include "coll/catalogue.h"
#include "platform/node_notes.h"
#include "platform/spec_edits.h"
#include "trace/edited_trace.h"
#include "trace/trace.h"

#include <string.h>

void rh_setup_init(rh_setup *setup) {
    *setup = (rh_setup){.inputs = rh_inputs_new(),
                        .more_inputs = g_ptr_array_new(),
                        .notes = rh_notes_new(),
                        .repeating_parent = -1};
    rh_options_init(&setup->options);
    setup->options.placement.inputs = setup->inputs;
    rh_config_init(&setup->config);
    rh_config_add_table(&setup->config, rh_option_keys, &setup->options);
    rh_settings_init(&setup->settings);
}

void rh_setup_clear(rh_setup *setup) {
    g_clear_pointer(&setup->scenario.source, rh_source_free);
    rh_job_inputs_clear(&setup->jobs);
    rh_conditions_clear(&setup->scenario.conditions);
    rh_options_clear(&setup->options);
    rh_config_clear(&setup->config);
    rh_algorithms_clear(&setup->algorithms);
    rh_placement_clear(&setup->placement);
    rh_platform_clear(&setup->platform);
    rh_settings_clear(&setup->settings);
    rh_inputs_free(setup->inputs);
    g_ptr_array_unref(setup->more_inputs);
    rh_notes_free(setup->notes);
    g_free(setup->summary);
    json_decref(setup->json);
}

bool rh_setup_check_output(const rh_setup *setup, const char *path, GError **error) {
    const rh_options *options = &setup->options;
    if (path == NULL || (path == options->json_path && rh_is_stream(path)))
        return true;
    g_autoptr(GPtrArray) inputs = g_ptr_array_copy(setup->more_inputs, NULL, NULL);
    const char *node_file = rh_node_file_of(options->platform, options->spec_edits);
    if (node_file != NULL)
        g_ptr_array_add(inputs, (void *)node_file);
    /* A shipped platform, and the traces of a list of jobs, are no key's value. */
    g_ptr_array_add(inputs, (void *)options->platform);
    for (guint i = 0; i < options->jobs->len; i++)
        g_ptr_array_add(inputs, (void *)g_array_index(options->jobs, rh_job_request, i).trace);
    for (const char *const *operand = options->operands; *operand != NULL; operand++)
        g_ptr_array_add(inputs, (void *)*operand);
    g_ptr_array_add(inputs, NULL);
    return rh_guard_output(&setup->config, (const char *const *)inputs->pdata, path, error) &&
           rh_check_writable(path, error);
}

bool rh_setup_prepare(rh_setup *setup, GError **error) {
    rh_options *options = &setup->options;
    if (options->names_trace && options->operands[0] != NULL && options->operands[1] == NULL) {
        setup->trace[0] = rh_find_shipped("traces", options->operands[0]);
        options->operands = setup->trace;
    }
    for (guint i = 0; i < setup->config.given->len; i++) {
        if (!rh_setup_check_output(setup, rh_output_at(&setup->config, i), error))
            return false;
    }
    return rh_algorithms_load(&setup->algorithms, options, error);
}

/* A key of a node or a network and a collective's algorithm each have one value, whichever way it was spelt.
 */
static const char *single_part_of(const rh_given_key *given, const char *text) {
    g_autofree char *part = g_strstrip(g_strndup(text, strcspn(text, "=")));
    rh_collective collective = 0;
    rh_node_key key = 0;
    rh_network_key network_key = 0;
    if (g_str_equal(given->key->name, "set") && rh_network_key_find(part, &network_key))
        return network_key != RH_NETWORK_REMOVE ? rh_network_key_name(network_key) : NULL;
    if (g_str_equal(given->key->name, "set"))
        return rh_node_key_find(part, &key) ? rh_node_key_name(key) : NULL;
    return g_str_equal(given->key->name, "coll") && rh_collective_parse(part, RH_NOWHERE, &collective, NULL)
               ? rh_collective_name(collective)
               : NULL;
}

static bool is_factor(const rh_given_key *given, const char *text) {
    return g_str_equal(given->key->name, "set") &&
           g_regex_match_simple("= *x", text, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static void note_replaced_parts(const rh_config *config, rh_notes *notes) {
    for (guint i = 0; i < config->given->len; i++) {
        const rh_given_key *given = rh_config_given(config, i);
        g_autofree char *text = rh_given_text(given);
        const char *part = text != NULL ? single_part_of(given, text) : NULL;
        for (guint j = i + 1; part != NULL && j < config->given->len; j++) {
            const rh_given_key *later = rh_config_given(config, j);
            g_autofree char *later_text = rh_given_text(later);
            if (later->key == given->key && g_strcmp0(single_part_of(later, later_text), part) == 0 &&
                !g_str_equal(text, later_text) && !is_factor(later, later_text))
                rh_note(notes, RH_NOWHERE, "--%s %s changes nothing, since %s%s %s overrides it",
                        given->key->name, text, later->is_varied ? "--" : "a later --",
                        later->is_varied ? "vary" : later->key->name, part);
        }
    }
}

static uint32_t seed_of(const rh_options *options) {
    return (uint32_t)options->seed + (uint32_t)options->seed_offset;
}

bool rh_setup_load(rh_setup *setup, int ranks, GError **error) {
    const rh_options *options = &setup->options;
    rh_config_note_replaced(&setup->config, setup->notes);
    note_replaced_parts(&setup->config, setup->notes);
    for (guint i = 0; i < options->settings->len; i++) {
        const rh_named_value *setting = &g_array_index(options->settings, rh_named_value, i);
        rh_settings_give(&setup->settings, setting->name, setting->value, (rh_place){"--cfg", 0}, true);
    }
    rh_platform_request request = {options->platform,
                                   ranks,
                                   options->placement.ranks_per_host,
                                   options->edits,
                                   options->node_edits,
                                   options->spec_edits,
                                   options->network_edits,
                                   options->placement.cores_per_rank,
                                   options->host_edits,
                                   options->has_jobs ? rh_job_inputs_count_hosts : NULL,
                                   &setup->jobs};
    if (!rh_platform_load_from(&setup->platform, &request, setup->inputs, &setup->settings, setup->notes,
                               error))
        return rh_suggest_shipped("platforms", options->platform, error);
    if (!rh_settings_resolve(&setup->settings, setup->notes, error))
        return false;
    setup->settings.network.seed = seed_of(options);
    return rh_algorithms_complete(&setup->algorithms, &setup->settings, setup->notes, error);
}

static rh_network_kind choose_network(const rh_setup *setup) {
    const char *need = setup->settings.needs_simgrid_for;
    if (setup->settings.has_loggops)
        return RH_NETWORK_LOGGOPS;
    if (need == NULL || setup->options.network == RH_NETWORK_SIMGRID)
        return setup->options.network;
    rh_note(setup->notes, RH_NOWHERE, "our flow model does not cover %s, so SimGrid's slower one takes over",
            need);
    return RH_NETWORK_SIMGRID;
}

static void note_unused_by_nodes(const rh_setup *setup) {
    const rh_scenario *scenario = &setup->scenario;
    bool models_nodes = scenario->network != RH_NETWORK_SIMGRID;
    if (models_nodes)
        rh_platform_note_hidden(&setup->platform, scenario->machine, scenario->placement, scenario->settings);
    else
        rh_note_nodes_left_out(scenario->machine, scenario->placement, setup->notes);
    if (scenario->memory_traffic > 0 && !rh_has_memory_bandwidth(scenario->machine, scenario->placement))
        rh_note(setup->notes, RH_NOWHERE, "--memory-traffic changes nothing: no host in use has mem-bw");
}

static bool edits_reduce_rate(const rh_options *options) {
    for (guint i = 0; i < options->node_edits->len; i++) {
        if (g_array_index(options->node_edits, rh_node_edit, i).key == RH_NODE_REDUCE)
            return true;
    }
    return false;
}

/* A live run is fitted as it goes, and a lone collective has nothing to fit. */
static bool fit_trace(rh_setup *setup, uint32_t seed, GError **error) {
    const rh_options *options = &setup->options;
    rh_source **source = &setup->scenario.source;
    if (options->has_jobs)
        return rh_job_inputs_fit(&setup->jobs, options, seed, setup->notes, error);
    if (options->allotment != RH_ALLOT_CONTIGUOUS)
        rh_note(setup->notes, RH_NOWHERE, "--allot changes nothing without --job; see --placement");
    if (!options->names_trace || *source == NULL) {
        if (!setup->settings.is_live && (options->only != NULL || options->compute_edits->len > 0))
            rh_note(setup->notes, RH_NOWHERE, "%s changes nothing here, since there is no trace",
                    options->only != NULL ? "--only" : "--set compute");
        return true;
    }
    (*source)->seed = seed;
    return (options->only == NULL || rh_check_region(&(*source)->definitions, options->only, error)) &&
           (options->compute_edits->len == 0 ||
            rh_edit_trace(source, options->compute_edits, setup->notes, error));
}

bool rh_check_region(const rh_definitions *definitions, const char *name, GError **error) {
    rh_suggestion suggestion = {.typed = name};
    for (guint i = 0; i < definitions->regions->len; i++) {
        if (g_str_equal(definitions->regions->pdata[i], name))
            return true;
        rh_suggestion_offer(&suggestion, definitions->regions->pdata[i]);
    }
    g_autofree char *advice = rh_suggestion_text(&suggestion);
    return rh_refuse(error, ((rh_place){"--only", 0}), "there is no region '%.100s'%s", name,
                     definitions->regions->len == 0
                         ? ", nor any other. Mark one with rehearse_enter or MPI_Pcontrol"
                     : *advice != '\0' ? advice
                                       : "; without --only, the summary lists them");
}

static bool check_back_end(const rh_setup *setup, GError **error) {
    const rh_options *options = &setup->options;
    const char *need = setup->settings.needs_simgrid_for;
    if ((!options->has_jobs && options->changes->len == 0) ||
        (need == NULL && options->network == RH_NETWORK_FLOW))
        return true;
    return rh_refuse(error, ((rh_place){options->has_jobs ? "--job" : "--at", 0}),
                     "this needs our flow model, %s%s",
                     need != NULL ? "which does not cover " : "and cannot be combined with --network simgrid",
                     need != NULL ? need : "");
}

/* Real MPIs poll while they wait. SimGrid's wattages come with its own habit, by which a waiting rank is
 * idle. */
static bool choose_spinning(const rh_setup *setup) {
    int count = 0;
    rh_machine_hosts(setup->scenario.machine, &count);
    const rh_power *power = rh_machine_power(setup->scenario.machine);
    if (setup->options.waiting != RH_WAITING_AS_PLATFORM_SUGGESTS) {
        if (power == NULL)
            rh_note(setup->notes, RH_NOWHERE, "--waiting changes nothing: the platform has no watts");
        return setup->options.waiting == RH_WAITING_SPINS;
    }
    for (int host = 0; power != NULL && host < count; host++) {
        if (power[host].is_simgrids)
            return false;
    }
    return true;
}

static void note_speed_without_power(const rh_setup *setup) {
    const rh_options *options = &setup->options;
    bool changes_speed = false;
    for (guint i = 0; i < options->edits->len; i++)
        changes_speed = changes_speed || g_array_index(options->edits, rh_edit, i).dimension == RH_SPEED;
    for (guint i = 0; i < options->changes->len; i++)
        changes_speed =
            changes_speed || rh_change_is_of_hosts(&g_array_index(options->changes, rh_change, i));
    if (changes_speed && rh_machine_power(setup->scenario.machine) != NULL)
        rh_note(setup->notes, RH_NOWHERE,
                "speed leaves a host's watts as they are; --set clock and pstate change both");
}

bool rh_setup_start(rh_setup *setup, int ranks, GError **error) {
    rh_scenario *scenario = &setup->scenario;
    const rh_options *options = &setup->options;
    g_assert(scenario->engine == NULL);
    uint32_t seed = setup->settings.network.seed = seed_of(options);
    if (!fit_trace(setup, seed, error) || !check_back_end(setup, error))
        return false;
    rh_catch_simgrid_aborts();
    scenario->engine = rh_platform_open_engine(&setup->platform, &setup->settings, ranks,
                                               options->network == RH_NETWORK_SIMGRID, error);
    if (scenario->engine == NULL)
        return false;
    scenario->machine = rh_engine_machine(scenario->engine);
    int host_count = 0;
    const rh_host *hosts = rh_machine_hosts(scenario->machine, &host_count);
    g_autoptr(rh_notes) of_no_job = rh_notes_new();
    rh_placement_rule rule = options->placement;
    rule.seed = options->shuffle_has_seed ? rule.seed : seed;
    if (!rh_placement_make(&setup->placement, ranks, hosts, host_count, setup->platform.usable_hosts, &rule,
                           options->has_jobs ? of_no_job : setup->notes, error) ||
        !rh_conditions_init(&scenario->conditions, &setup->platform, scenario->machine, options->noise,
                            options->changes, seed, error))
        return false;
    if (setup->settings.has_loggops && !rh_check_loggops_options(options, &setup->placement, error))
        return false;
    scenario->settings = &setup->settings;
    scenario->placement = &setup->placement;
    scenario->selection = setup->algorithms.selection;
    scenario->selection.ports = rh_machine_ports_of(scenario->machine, setup->placement.host_of_rank[0]);
    scenario->network = choose_network(setup);
    setup->settings.network.precision = scenario->network == RH_NETWORK_FLOW ? options->precision : 0;
    if (setup->settings.network.precision != options->precision)
        rh_note(setup->notes, RH_NOWHERE, "--precision changes nothing on SimGrid's network");
    scenario->buffers = options->buffers;
    scenario->recorded_speed = options->recorded_speed;
    scenario->reduce_rate = rh_machine_reduce_rate(scenario->machine);
    setup->sets_reduce_rate = edits_reduce_rate(options) && scenario->reduce_rate > 0;
    scenario->memory_traffic = options->memory_traffic;
    scenario->only = scenario->source != NULL ? options->only : NULL;
    scenario->notes = setup->notes;
    scenario->waiting_spins = choose_spinning(setup);
    note_unused_by_nodes(setup);
    note_speed_without_power(setup);
    return true;
}

bool rh_setup_read_trace(rh_setup *setup, GError **error) {
    rh_options *options = &setup->options;
    if (options->has_jobs)
        return rh_job_inputs_read(&setup->jobs, options, g_steal_pointer(&setup->loaded_trace), setup->notes,
                                  setup->scenario.progress, error);
    g_assert(options->operands[0] != NULL && setup->scenario.source == NULL);
    setup->scenario.source = g_steal_pointer(&setup->loaded_trace);
    if (setup->scenario.source != NULL)
        return true;
    rh_source *source = rh_trace_read_with(options->operands, options->ti_syntax, &options->graph,
                                           setup->notes, setup->scenario.progress, error);
    setup->scenario.source = source;
    if (source == NULL)
        return rh_suggest_shipped("traces", options->operands[0], error);
    rh_origin_note_gaps(&source->origin, options->operands[0], setup->notes);
    return true;
}

static void hold_input(rh_inputs *inputs, const char *path) {
    g_autoptr(GError) unread = NULL;
    if (path != NULL && g_file_test(path, G_FILE_TEST_EXISTS))
        rh_inputs_read(inputs, path, &unread);
}

void rh_setup_hold_input(rh_setup *setup, const rh_given_key *given) {
    if (given->part == NULL && (rh_is_platform_key(given->key) || g_str_equal(given->key->name, "hostfile")))
        hold_input(setup->inputs, given->value);
}

void rh_setup_hold_inputs(rh_setup *setup) {
    hold_input(setup->inputs, setup->options.platform);
    hold_input(setup->inputs, setup->options.placement.hostfile);
}
