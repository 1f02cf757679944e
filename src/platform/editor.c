#include "platform/editor.h"

#include "platform/link_patterns.h"

#include <string.h>

static const rh_place OPTION = {"--set", 0};

/* An edit, and what has become of it. */
typedef struct {
    rh_edit edit;
    bool goes_by_label; /* its pattern matches no link's name */
    bool has_matched;
    bool has_effect;       /* on some figure, no later value replaces it */
    const char *hidden_by; /* the last edit that replaced it somewhere */
} step;

struct rh_editor {
    step *steps;
    guint count;
    rh_notes *notes;
    int links_per_latency;
    bool has_profiles[RH_SPEED], has_coordinates;
    /* For bandwidth and latency: whether the second pass leaves a link with what the first gave it. */
    bool keeps_first_pass[RH_SPEED];
    GError *failure;
    GArray *network_edits;
    bool has_edited_network;
    const rh_machine *machine; /* in the second pass */
    GString *label;            /* of the link in hand, if some pattern goes by labels */
};

rh_editor *rh_editor_new(const GArray *edits, const GArray *network_edits, rh_notes *notes) {
    rh_editor *editor = g_new(rh_editor, 1);
    /* One more, since C allows no arithmetic on the NULL that an empty array would be. */
    *editor = (rh_editor){g_new0(step, edits->len + 1), 0, notes, .links_per_latency = 1};
    for (guint i = 0; i < edits->len; i++) {
        if (g_array_index(edits, rh_edit, i).dimension != RH_SPEED)
            editor->steps[editor->count++].edit = g_array_index(edits, rh_edit, i);
    }
    editor->network_edits = network_edits != NULL ? g_array_copy((GArray *)network_edits)
                                                  : g_array_new(FALSE, FALSE, sizeof(rh_network_edit));
    return editor;
}

void rh_editor_free(rh_editor *editor) {
    g_free(editor->steps);
    g_array_unref(editor->network_edits);
    g_free(editor);
}

static bool end_pass(rh_editor *editor, GError **error) {
    if (editor->failure == NULL)
        return true;
    g_propagate_error(error, g_steal_pointer(&editor->failure));
    return false;
}

static bool matches(const rh_editor *editor, const step *each, rh_dimension dimension, const char *name) {
    const rh_edit *edit = &each->edit;
    if (edit->dimension != dimension || (edit->pattern == NULL) != (name == NULL))
        return false;
    g_assert(name == NULL || !each->goes_by_label || editor->label != NULL);
    return edit->pattern == NULL ||
           rh_link_name_matches(edit->pattern, each->goes_by_label ? editor->label->str : name);
}

/* Every figure goes through here. `name` is NULL in the first pass. Returns whether a value replaced it. */
static bool apply(rh_editor *editor, rh_dimension dimension, const char *name, double *figure) {
    step *end = editor->steps + editor->count;
    int sharers = dimension == RH_SECONDS && name == NULL ? editor->links_per_latency : 1;
    const step *last_value = NULL;
    for (const step *each = editor->steps; each < end; each++) {
        if (!each->edit.is_factor && matches(editor, each, dimension, name))
            last_value = each;
    }
    for (step *each = editor->steps; each < end; each++) {
        if (!matches(editor, each, dimension, name))
            continue;
        (void)rh_edit_apply(&each->edit, sharers, figure, &editor->failure);
        each->has_matched = true;
        if (last_value != NULL && each < last_value)
            each->hidden_by = last_value->edit.text;
        else
            each->has_effect = true;
    }
    return last_value != NULL;
}

/* A global figure of its own changes as any link's does, unless a key then gives it another. */
bool rh_editor_edit_network(rh_editor *editor, rh_cluster *cluster, GError **error) {
    editor->has_edited_network = true;
    if (cluster->global_bandwidth > 0)
        apply(editor, RH_BANDWIDTH, NULL, &cluster->global_bandwidth);
    if (cluster->has_global_latency)
        apply(editor, RH_SECONDS, NULL, &cluster->global_latency);
    for (guint i = 0; i < editor->network_edits->len; i++) {
        const rh_network_edit *edit = &g_array_index(editor->network_edits, rh_network_edit, i);
        if (editor->failure == NULL)
            rh_network_key_apply(edit->key, edit->value, cluster, OPTION, &editor->failure);
    }
    return end_pass(editor, error);
}

bool rh_editor_edit_storage(const rh_editor *editor, rh_cluster *cluster, GError **error) {
    for (guint i = 0; i < editor->network_edits->len; i++) {
        const rh_network_edit *edit = &g_array_index(editor->network_edits, rh_network_edit, i);
        if (rh_network_key_is_of_storage(edit->key) &&
            !rh_network_key_apply(edit->key, edit->value, cluster, OPTION, error))
            return false;
    }
    return true;
}

static void edit_cables(rh_editor *editor, rh_graph *graph) {
    for (guint i = 0; i < graph->cables->len && editor->count > 0; i++) {
        rh_cable *cable = &g_array_index(graph->cables, rh_cable, i);
        double each = cable->bandwidth / cable->width;
        apply(editor, RH_BANDWIDTH, NULL, &each);
        cable->bandwidth = each * cable->width;
        apply(editor, RH_SECONDS, NULL, &cable->latency);
    }
}

bool rh_editor_edit_cluster(rh_editor *editor, rh_cluster *cluster, int links_per_latency, GError **error) {
    editor->links_per_latency = links_per_latency;
    apply(editor, RH_BANDWIDTH, NULL, &cluster->bandwidth);
    apply(editor, RH_SECONDS, NULL, &cluster->latency);
    if (cluster->limiter_bandwidth > 0)
        apply(editor, RH_BANDWIDTH, NULL, &cluster->limiter_bandwidth);
    if (cluster->backbone_bandwidth > 0) {
        apply(editor, RH_BANDWIDTH, NULL, &cluster->backbone_bandwidth);
        apply(editor, RH_SECONDS, NULL, &cluster->backbone_latency);
    }
    if (cluster->graph != NULL)
        edit_cables(editor, cluster->graph);
    return rh_editor_edit_network(editor, cluster, error);
}

static void edit_attribute(rh_editor *editor, xmlNode *element, const char *attribute,
                           rh_dimension dimension) {
    if (!rh_has_attribute(element, attribute))
        return;
    g_auto(GStrv) values = g_strsplit(rh_attribute(element, attribute), ",", -1);
    for (char **value = values; *value != NULL; value++) {
        double figure = g_ascii_strtod(*value, NULL);
        apply(editor, dimension, NULL, &figure);
        g_free(*value);
        *value = g_strconcat(rh_format_exactly(figure).text, rh_base_unit(dimension), NULL);
    }
    g_autofree char *edited = g_strjoinv(",", values);
    rh_set_attribute(element, attribute, edited);
}

static void edit_element(xmlNode *element, void *context) {
    static const char *const ATTRIBUTES[][7] = {
        [RH_SECONDS] = {"latency", "lat"},
        [RH_BANDWIDTH] = {"bandwidth", "bw", "bb_bw", "limiter_link", "bw_in", "bw_out"},
    };
    rh_editor *editor = context;
    for (rh_dimension dimension = 0; dimension < G_N_ELEMENTS(ATTRIBUTES); dimension++) {
        for (const char *const *attribute = ATTRIBUTES[dimension]; *attribute != NULL; attribute++)
            edit_attribute(editor, element, *attribute, dimension);
        if (rh_has_attribute(element, dimension == RH_SECONDS ? "latency_file" : "bandwidth_file") ||
            rh_element_is(element, "trace_connect"))
            editor->has_profiles[dimension] = true;
    }
    if (rh_has_attribute(element, "bb_bw")) {
        if (!rh_has_attribute(element, "bb_lat"))
            rh_set_attribute(element, "bb_lat", "0s");
        edit_attribute(editor, element, "bb_lat", RH_SECONDS);
    }
    if (g_strcmp0(rh_attribute(element, "routing"), "Vivaldi") == 0)
        editor->has_coordinates = true;
}

bool rh_editor_edit_document(rh_editor *editor, rh_document *document, GError **error) {
    if (editor->count > 0)
        rh_document_visit(document, edit_element, editor);
    for (const step *each = editor->steps; each < editor->steps + editor->count; each++) {
        const rh_edit *edit = &each->edit;
        if (editor->has_profiles[edit->dimension])
            rh_note(editor->notes, OPTION, "%s does not change the values in a link's profile", edit->text);
        if (edit->dimension == RH_SECONDS && editor->has_coordinates)
            rh_note(editor->notes, OPTION, "%s does not change the latency that Vivaldi's coordinates give",
                    edit->text);
    }
    return end_pass(editor, error);
}

static void edit_link(rh_link_facts *link, bool is_loopback, void *context) {
    rh_editor *editor = context;
    if (editor->label != NULL)
        rh_write_link_label(editor->machine, link->number, editor->label);
    if (!apply(editor, RH_BANDWIDTH, link->name, &link->bandwidth) && !is_loopback)
        editor->keeps_first_pass[RH_BANDWIDTH] = true;
    if (!apply(editor, RH_SECONDS, link->name, &link->latency) && !is_loopback)
        editor->keeps_first_pass[RH_SECONDS] = true;
}

/* Values by name come last wherever they were typed, so one may hide a later edit of all links. */
static void note_hiding_by_name(const rh_editor *editor, const step *general) {
    rh_dimension dimension = general->edit.dimension;
    bool is_hidden_everywhere = !editor->keeps_first_pass[dimension];
    for (const step *named = editor->steps; named < editor->steps + editor->count; named++) {
        if (named->edit.dimension == dimension && named->edit.pattern != NULL && !named->edit.is_factor &&
            (named < general || is_hidden_everywhere))
            rh_note(editor->notes, OPTION, "%s hides %s on the links that it names", named->edit.text,
                    general->edit.text);
    }
}

static void report_step(rh_editor *editor, const step *done) {
    const rh_edit *edit = &done->edit;
    if (!done->has_matched && edit->pattern != NULL)
        (void)rh_refuse(&editor->failure, OPTION,
                        "no link is named '%.100s'; 'rehearse platform' lists the names", edit->pattern);
    else if (!done->has_matched)
        rh_note(editor->notes, OPTION, "%s changes nothing: the platform has no links", edit->text);
    else if (!done->has_effect && done->hidden_by != edit->text)
        rh_note(editor->notes, OPTION, "%s hides the earlier %s", done->hidden_by, edit->text);
    else if (edit->pattern == NULL)
        note_hiding_by_name(editor, done);
}

static void edit_links_by_name(rh_editor *editor, rh_machine *machine) {
    g_autoptr(GString) label = g_string_new(NULL);
    for (step *each = editor->steps; each < editor->steps + editor->count; each++) {
        each->goes_by_label =
            each->edit.pattern != NULL && !rh_any_link_name_matches(machine, each->edit.pattern);
        editor->label = each->goes_by_label ? label : editor->label;
    }
    editor->machine = machine;
    rh_machine_edit_links(machine, edit_link, editor);
    editor->label = NULL;
}

static bool finish_network_edits(const rh_editor *editor, rh_machine *machine, GError **error) {
    for (guint i = 0; i < editor->network_edits->len; i++) {
        const rh_network_edit *edit = &g_array_index(editor->network_edits, rh_network_edit, i);
        if (rh_network_key_is_of_storage(edit->key) || rh_network_value_is_default(edit->key, edit->value))
            continue;
        if (!editor->has_edited_network)
            return rh_refuse(error, OPTION,
                             "%s=%.100s needs a spec, a fabric's file, or XML that is one <cluster>; this "
                             "platform lists its "
                             "routes, and so fixes them",
                             rh_network_key_name(edit->key), edit->value);
        if (edit->key == RH_NETWORK_REMOVE && !rh_remove_cables(machine, edit->value, error))
            return false;
    }
    return true;
}

bool rh_editor_edit_machine(rh_editor *editor, rh_machine *machine, GError **error) {
    bool has_pattern = false;
    for (const step *each = editor->steps; each < editor->steps + editor->count; each++)
        has_pattern = has_pattern || each->edit.pattern != NULL;
    if (has_pattern)
        edit_links_by_name(editor, machine);
    for (guint i = 0; i < editor->count; i++)
        report_step(editor, &editor->steps[i]);
    return end_pass(editor, error) && finish_network_edits(editor, machine, error);
}
