#include "platform/fabric/fabric_spec.h"

#include "platform/fabric/fabric.h"
#include "platform/spec_edits.h"
#include "platform/taper.h"

static const rh_place OPTION = {"--set", 0};

static bool is_given(const GArray *edits, rh_dimension dimension) {
    for (guint i = 0; edits != NULL && i < edits->len; i++) {
        const rh_edit *edit = &g_array_index(edits, rh_edit, i);
        if (edit->dimension == dimension && !edit->is_factor &&
            (edit->pattern == NULL || g_str_equal(edit->pattern, "*")))
            return true;
    }
    return false;
}

static void note_assumptions(const rh_fabric_request *request, const rh_cluster *defaults, rh_notes *notes) {
    bool has_node = rh_spec_edit_value(request->spec_edits, "node") != NULL;
    g_autoptr(GString) assumed = g_string_new(NULL);
    if (!has_node && rh_spec_edit_value(request->spec_edits, "cores") == NULL)
        g_string_append_printf(assumed, " cores=%d", defaults->cores);
    if (!has_node && !is_given(request->edits, RH_SPEED))
        g_string_append_printf(assumed, " speed=%gGf", defaults->speed / 1e9);
    if (!is_given(request->edits, RH_SECONDS))
        g_string_append_printf(assumed, " latency=%gus", defaults->latency * 1e6);
    if (rh_network_edit_of(request->network_edits, RH_NETWORK_ROUTING) == NULL)
        g_string_append(assumed, " routing=static");
    bool has_node_keys = has_node || (request->node_edits != NULL && request->node_edits->len > 0);
    if (defaults->cores > 1 && !has_node_keys &&
        rh_spec_edit_value(request->spec_edits, "loopback-bw") == NULL)
        g_string_append_printf(assumed, " loopback-bw=%gGBps", defaults->loopback_bandwidth / 1e9);
    if (assumed->len > 0)
        rh_note(notes, (rh_place){request->path, 0},
                "the file lacks these, so they are assumed:%s; --set gives others", assumed->str);
}

static bool add_graph(rh_cluster *cluster, const rh_fabric_request *request, rh_notes *notes,
                      GError **error) {
    const char *nics = rh_network_edit_of(request->network_edits, RH_NETWORK_NICS);
    rh_fabric_defaults defaults = {cluster->bandwidth, is_given(request->edits, RH_BANDWIDTH),
                                   cluster->latency,
                                   .nics = nics != NULL ? (uint32_t)g_ascii_strtod(nics, NULL) : 0};
    const char *taper = rh_spec_edit_value(request->spec_edits, "taper");
    if (taper != NULL && !rh_parse_taper(taper, OPTION, &defaults.taper, error))
        return false;
    cluster->graph = rh_fabric_read(request->path, request->bytes, &defaults, notes, error);
    if (cluster->graph != NULL)
        cluster->shape.hosts = cluster->graph->hosts;
    return cluster->graph != NULL;
}

bool rh_fabric_read_as_spec(rh_spec *spec, const rh_fabric_request *request, rh_editor *editor,
                            rh_notes *notes, GError **error) {
    g_autofree char *text = rh_spec_with_edits("cluster:hosts=1", request->spec_edits, "taper", error);
    if (text == NULL || !rh_spec_read(spec, text, 1, 0, error))
        return false;
    g_clear_pointer(&spec->description, g_free);
    rh_cluster *cluster = &spec->cluster;
    cluster->shape = (rh_shape){.kind = RH_SHAPE_GRAPH, .hosts = 1};
    cluster->prefix = "";
    cluster->nics = 0;
    note_assumptions(request, cluster, notes);
    /* topology.conf has only ratios of rates, so --set gives the rate that they start from. */
    if (rh_fabric_format_of(request->bytes) == RH_FABRIC_SLURM)
        return rh_editor_edit_cluster(editor, cluster, 1, error) && add_graph(cluster, request, notes, error);
    return add_graph(cluster, request, notes, error) && rh_editor_edit_cluster(editor, cluster, 1, error);
}
