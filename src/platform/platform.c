#include "platform/platform.h"

#include "base/limits.h"
#include "machine/shapes/shapes.h"
#include "platform/cluster_xml.h"
#include "platform/contents.h"
#include "platform/fabric/fabric.h"
#include "platform/fabric/fabric_spec.h"
#include "platform/grammar.h"
#include "platform/host_sets.h"
#include "platform/loggops_spec.h"
#include "platform/network_xml.h"
#include "platform/node_notes.h"
#include "platform/node_override.h"
#include "platform/node_xml.h"
#include "platform/obstacles.h"
#include "platform/spec.h"
#include "platform/spec_edits.h"
#include "platform/upgrade.h"

static void take_node_of_spec(rh_host_nodes *nodes, const rh_spec *spec, rh_notes *notes) {
    nodes->keys = spec->kind_keys;
    rh_node_keys_override(&nodes->keys, &spec->node_keys, notes, (rh_place){"--platform", 0});
    nodes->kind_has_fabric = spec->kind_keys.texts[RH_NODE_FABRIC_BW] != NULL &&
                             spec->node_keys.texts[RH_NODE_COPY_BW] == NULL && nodes->edits == NULL;
    nodes->states_loopback_bw = spec->states_loopback_bw;
    nodes->states_loopback_lat = spec->states_loopback_lat;
    for (guint i = 0; nodes->edits != NULL && i < nodes->edits->len; i++) {
        const rh_node_edit *edit = &g_array_index(nodes->edits, rh_node_edit, i);
        const char *typed = spec->node_keys.texts[edit->key];
        if (typed != NULL && edit->value != NULL &&
            (edit->pattern == NULL || g_str_equal(edit->pattern, "*")))
            rh_note(notes, (rh_place){"--set", 0}, "%.100s hides the spec's %s=%.100s", edit->text,
                    rh_node_key_name(edit->key), typed);
    }
}

/* Jobs get whole hosts, so the spec is first read for the ranks that one of those holds. */
static bool read_spec(rh_spec *spec, const char *text, const rh_platform_request *request, int ranks_per_host,
                      GError **error) {
    if (!rh_spec_read(spec, text, request->ranks, ranks_per_host, error))
        return false;
    if (request->count_hosts == NULL)
        return true;
    int64_t hosts =
        request->count_hosts(request->jobs, ranks_per_host > 0 ? ranks_per_host : spec->cluster.cores);
    g_clear_pointer(&spec->description, g_free);
    return rh_spec_read(spec, text, (int)MIN(hosts, RH_MAX_HOSTS), 1, error);
}

/* The spec's watts come before those of --set. */
static void take_watts_of_spec(rh_platform *platform, const rh_spec *spec) {
    rh_host_edit edit;
    platform->watts = spec->watts;
    if (spec->watts == NULL || !rh_host_edit_parse(&edit, "watts", spec->watts, RH_NOWHERE, NULL))
        return;
    edit.is_of_spec = true;
    g_array_prepend_val(platform->host_edits, edit);
}

static bool load_spec(rh_platform *platform, const rh_platform_request *request, rh_settings *settings,
                      rh_notes *notes, GError **error) {
    rh_spec spec = {0};
    g_autofree char *edited = rh_spec_with_edits(request->name, request->spec_edits, NULL, error);
    if (edited == NULL)
        return false;
    /* The ports size the shape, so their number cannot wait for the editor. */
    const char *nics = rh_network_edit_of(request->network_edits, RH_NETWORK_NICS);
    g_autofree char *text = nics != NULL ? rh_spec_with(edited, "nics", nics, error) : g_strdup(edited);
    int ranks_per_host = request->ranks_per_host;
    if (text == NULL ||
        (request->cores_per_rank > 1 &&
         !rh_spec_make_room(&text, request->cores_per_rank, &ranks_per_host, error)) ||
        !read_spec(&spec, text, request, ranks_per_host, error))
        return false;
    take_watts_of_spec(platform, &spec);
    platform->links_per_latency = spec.links_per_latency;
    platform->description = spec.description;
    platform->usable_hosts = spec.hosts;
    platform->is_cluster = true;
    platform->cluster = spec.cluster;
    take_node_of_spec(&platform->nodes, &spec, notes);
    rh_spec_give_settings(&spec, settings);
    if (!rh_editor_edit_cluster(platform->editor, &platform->cluster, spec.links_per_latency, error))
        return false;
    platform->xml = rh_cluster_to_xml(&platform->cluster, rh_spec_properties(&spec));
    return true;
}

static bool load_loggops(rh_platform *platform, const rh_platform_request *request, rh_settings *settings,
                         rh_notes *notes, GError **error) {
    if (request->cores_per_rank > 1)
        return rh_refuse(error, ((rh_place){"--cores-per-rank", 0}),
                         "several cores cannot be combined with loggops:, where a rank computes on one CPU");
    g_autofree char *edited = rh_loggops_spec_with(request->name, NULL, NULL, RH_NOWHERE, error);
    for (guint i = 0; edited != NULL && request->spec_edits != NULL && i < request->spec_edits->len; i++) {
        const rh_spec_edit *edit = &g_array_index(request->spec_edits, rh_spec_edit, i);
        g_autofree char *before = edited;
        edited = rh_loggops_spec_with(before, edit->key, edit->value, (rh_place){"--set", 0}, error);
    }
    g_autofree char *machine =
        edited != NULL ? rh_loggops_spec_read(edited, &settings->loggops, error) : NULL;
    rh_platform_request ideal = *request;
    ideal.name = machine;
    ideal.spec_edits = NULL;
    if (machine == NULL || !load_spec(platform, &ideal, settings, notes, error))
        return false;
    g_free(platform->description);
    platform->description = g_steal_pointer(&edited);
    rh_loggops_follow_link(&settings->loggops, 2 * platform->cluster.latency, platform->cluster.bandwidth);
    settings->has_loggops = true;
    /* Events a nanosecond apart are not simultaneous here, since their order decides who gets a CPU. */
    settings->precision = 1e-11;
    return true;
}

static bool refuse_loggops_keys(const GArray *edits, GError **error) {
    for (guint i = 0; edits != NULL && i < edits->len; i++) {
        const char *key = rh_loggops_key(g_array_index(edits, rh_spec_edit, i).key);
        if (key != NULL)
            return rh_refuse(error, ((rh_place){"--set", 0}),
                             "%s is a key of loggops:, which is not the platform", key);
    }
    return true;
}

static bool load_fabric(rh_platform *platform, const rh_platform_request *request, GBytes *bytes,
                        rh_settings *settings, rh_notes *notes, GError **error) {
    rh_spec spec = {0};
    rh_fabric_request fabric = {request->name,       bytes,
                                request->edits,      request->node_edits,
                                request->spec_edits, request->network_edits};
    platform->is_cluster = rh_fabric_read_as_spec(&spec, &fabric, platform->editor, notes, error);
    platform->cluster = spec.cluster;
    if (!platform->is_cluster)
        return false;
    take_node_of_spec(&platform->nodes, &spec, notes);
    rh_spec_give_settings(&spec, settings);
    return true;
}

static bool load_file(rh_platform *platform, const rh_platform_request *request, rh_inputs *inputs,
                      rh_settings *settings, rh_notes *notes, GError **error) {
    platform->description = g_strdup(request->name);
    platform->is_file = true;
    g_auto(rh_document) document = {0};
    g_autoptr(GBytes) bytes = rh_input_read(inputs, request->name, error);
    if (bytes != NULL && rh_fabric_format_of(bytes) != RH_NO_FABRIC)
        return load_fabric(platform, request, bytes, settings, notes, error);
    if (bytes == NULL || !rh_document_parse(&document, request->name, bytes, error))
        return false;
    rh_document_upgrade(&document, notes);
    if (!rh_document_take_spec_edits(&document, request->spec_edits, error) ||
        !rh_grammar_check(&document, error) || !rh_contents_check(&document, settings, notes, error) ||
        !rh_host_nodes_from_xml(&platform->nodes, &document, notes, error) ||
        !rh_profiles_read(&platform->profiles, &document, inputs, notes, error) ||
        !rh_power_states_from_xml(&platform->power_states, &document, notes, error) ||
        !rh_editor_edit_document(platform->editor, &document, error))
        return false;
    platform->is_cluster = rh_cluster_from_xml(&platform->cluster, &document);
    if (!rh_network_from_xml(platform->is_cluster ? &platform->cluster : NULL, &document,
                             rh_network_edit_of(request->network_edits, RH_NETWORK_NICS), error) ||
        !rh_storage_from_xml(&platform->cluster, &document, error) ||
        !(platform->is_cluster ? rh_editor_edit_network(platform->editor, &platform->cluster, error)
                               : rh_editor_edit_storage(platform->editor, &platform->cluster, error)))
        return false;
    platform->obstacles = rh_find_route_obstacles(&document, notes);
    platform->xml = rh_document_write(&document);
    if (platform->profiles.need_simgrid_for != NULL)
        settings->needs_simgrid_for = platform->profiles.need_simgrid_for;
    if (platform->profiles.list->len > 0) {
        rh_document_drop_profiles(&document);
        platform->steady_xml = rh_document_write(&document);
    }
    return true;
}

bool rh_platform_load_from(rh_platform *platform, const rh_platform_request *request, rh_inputs *inputs,
                           rh_settings *settings, rh_notes *notes, GError **error) {
    *platform = (rh_platform){.host_edits = request->host_edits != NULL
                                                ? g_array_copy((GArray *)request->host_edits)
                                                : g_array_new(FALSE, FALSE, sizeof(rh_host_edit)),
                              .editor = rh_editor_new(request->edits, request->network_edits, notes),
                              .notes = notes};
    rh_host_edits_take_speeds(platform->host_edits, request->edits);
    rh_profiles_init(&platform->profiles);
    if (request->node_edits != NULL && request->node_edits->len > 0)
        platform->nodes.edits = g_array_copy((GArray *)request->node_edits);
    if (rh_is_spec(request->name))
        rh_spec_note_hidden_keys(request->name, request->edits, request->network_edits, notes);
    if (rh_is_spec(request->name) && rh_is_loggops_spec(request->name))
        return load_loggops(platform, request, settings, notes, error);
    if (!refuse_loggops_keys(request->spec_edits, error))
        return false;
    if (rh_is_spec(request->name))
        return load_spec(platform, request, settings, notes, error);
    return load_file(platform, request, inputs, settings, notes, error);
}

void rh_platform_clear(rh_platform *platform) {
    g_clear_pointer(&platform->description, g_free);
    rh_profiles_clear(&platform->profiles);
    g_clear_pointer(&platform->steady_xml, g_free);
    g_clear_pointer(&platform->power_states, g_hash_table_unref);
    g_clear_pointer(&platform->host_edits, g_array_unref);
    rh_cluster_clear(&platform->cluster);
    g_clear_pointer(&platform->xml, g_free);
    g_clear_pointer(&platform->obstacles, g_hash_table_unref);
    g_clear_pointer(&platform->editor, rh_editor_free);
    rh_host_nodes_clear(&platform->nodes);
}

void rh_platform_note_hidden(const rh_platform *platform, const rh_machine *machine,
                             const rh_placement *placement, const rh_settings *settings) {
    rh_note_hidden_by_nodes(&platform->nodes, machine, placement, settings, platform->notes);
}

static void note_if_idle(const rh_platform *platform, const rh_machine *machine, const int *ranks_on_host,
                         const char *text, const char *pattern) {
    g_autoptr(GArray) hosts = pattern != NULL ? rh_hosts_named(machine, pattern, RH_NOWHERE, NULL) : NULL;
    if (hosts != NULL && !rh_hosts_have_ranks(hosts, ranks_on_host))
        rh_note_recurring(platform->notes, (rh_place){"--set", 0}, "%s changes nothing: no rank runs there",
                          text);
}

/* Watts and power states count even on idle hosts, in the energy of all hosts. */
void rh_platform_note_idle_edits(const rh_platform *platform, const rh_machine *machine,
                                 const int *ranks_on_host) {
    for (guint i = 0; i < platform->host_edits->len; i++) {
        const rh_host_edit *edit = &g_array_index(platform->host_edits, rh_host_edit, i);
        if (edit->key != RH_HOST_WATTS && edit->key != RH_HOST_PSTATE)
            note_if_idle(platform, machine, ranks_on_host, edit->text, edit->pattern);
    }
    for (guint i = 0; platform->nodes.edits != NULL && i < platform->nodes.edits->len; i++) {
        const rh_node_edit *edit = &g_array_index(platform->nodes.edits, rh_node_edit, i);
        note_if_idle(platform, machine, ranks_on_host, edit->text, edit->pattern);
    }
}

rh_engine *rh_platform_open_engine(const rh_platform *platform, const rh_settings *settings, int ranks,
                                   bool wants_simgrid_network, GError **error) {
    bool uses_simgrid_network = wants_simgrid_network || settings->needs_simgrid_for != NULL;
    const char *xml =
        platform->steady_xml != NULL && !uses_simgrid_network ? platform->steady_xml : platform->xml;
    rh_engine *engine = rh_engine_new(&(rh_engine_setup){
        .name = platform->description,
        .has_lines = platform->is_file,
        .xml = !platform->is_cluster || rh_cluster_is_simgrids(&platform->cluster) ? xml : NULL,
        .options = (const char *const *)settings->engine_options->pdata,
        .factors = settings->network_has_factors ? &settings->network : NULL,
        .obstacles = platform->obstacles,
        .ranks = ranks,
        .uses_simgrid_network = uses_simgrid_network,
    });
    g_autoptr(rh_machine) machine = platform->is_cluster ? rh_machine_of_cluster(&platform->cluster)
                                                         : rh_engine_read_machine(engine, error);
    if (machine == NULL || !rh_editor_edit_machine(platform->editor, machine, error) ||
        !rh_host_edits_apply(platform->host_edits, platform->power_states, settings->network.seed, machine,
                             platform->notes, error) ||
        !rh_host_nodes_give(&platform->nodes, machine, platform->notes, error))
        return NULL;
    rh_machine_set_storage(machine, platform->cluster.storage);
    const char *lacking = uses_simgrid_network ? rh_key_beyond_simgrid(machine) : NULL;
    if (lacking != NULL) {
        (void)rh_refuse(
            error, RH_NOWHERE,
            "SimGrid's network model cannot do %s, as it has one fixed route between two hosts; %s%s",
            lacking, wants_simgrid_network ? "use --network flow" : "it is needed for ",
            wants_simgrid_network ? "" : settings->needs_simgrid_for);
        return NULL;
    }
    rh_engine_take_machine(engine, g_steal_pointer(&machine));
    return engine;
}
