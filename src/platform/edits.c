#include "platform/edits.h"

#include "base/limits.h"
#include "base/spelling.h"
#include "platform/topology.h"

#include <string.h>

static const char *const KEYS[] = {
    [RH_SECONDS] = "latency", [RH_BANDWIDTH] = "bandwidth", [RH_SPEED] = "speed"};

static const rh_place OPTION = {"--set", 0};

/* A loopback stands for a host's memory, so it is left out. */
static const char *const ATTRIBUTES[][7] = {
    [RH_SECONDS] = {"latency", "lat", "bb_lat"},
    [RH_BANDWIDTH] = {"bandwidth", "bw", "bb_bw", "limiter_link", "bw_in", "bw_out"},
    [RH_SPEED] = {"speed"},
};

static bool find_dimension(const char *key, rh_dimension *dimension) {
    g_autofree char *name = g_strstrip(g_strndup(key, strcspn(key, ":")));
    for (*dimension = 0; *dimension < G_N_ELEMENTS(KEYS); ++*dimension) {
        if (rh_same_name(name, KEYS[*dimension]))
            return true;
    }
    return false;
}

bool rh_is_edit_key(const char *key) {
    return find_dimension(key, &(rh_dimension){0});
}

bool rh_edit_parse(rh_edit *edit, const char *key, const char *value, rh_place place, GError **error) {
    const char *colon = strchr(key, ':');
    g_autofree char *text = g_strconcat(key, "=", value, NULL);
    *edit = (rh_edit){g_intern_string(text), colon != NULL ? g_intern_string(colon + 1) : NULL,
                      .is_factor = g_ascii_tolower(*value) == 'x'};
    if (!find_dimension(key, &edit->dimension))
        return rh_refuse(error, place, "'%.60s' is not bandwidth, latency, speed or reduce", key);
    if (!edit->is_factor)
        return rh_parse_platform_quantity(value, edit->dimension, KEYS[edit->dimension], place, &edit->value,
                                          error);
    return (rh_parse_number(value + 1, &edit->value) &&
            (edit->value > 0 || (edit->value == 0 && edit->dimension == RH_SECONDS))) ||
           rh_refuse(error, place, "'%.60s' is not a factor above 0, as in x4 or x0.5", value);
}

typedef struct {
    const rh_edit *edit;
    double scale; /* of a value */
    size_t matches;
    bool has_profile, has_coordinates;
    GError **error;
} editing;

static double edited(editing *it, double before) {
    const rh_edit *edit = it->edit;
    double after = edit->is_factor ? before * edit->value : edit->value * it->scale;
    if (after <= RH_MAX_QUANTITY && (after >= RH_MIN_RATE || edit->dimension == RH_SECONDS || before == 0))
        return after;
    (void)rh_refuse(it->error, OPTION, "%s gives %g%s, which is beyond the limits of %g and %g", edit->text,
                    after, rh_base_unit(edit->dimension), RH_MIN_RATE, RH_MAX_QUANTITY);
    return before;
}

static void edit_attribute(editing *it, xmlNode *element, const char *name) {
    const char *before = rh_attribute(element, name);
    const char *backbone = rh_attribute(element, "bb_bw");
    if (g_str_equal(name, "bb_lat"))
        before = backbone == NULL || *backbone == '\0' ? NULL : before != NULL ? before : "0";
    if (before == NULL || *before == '\0')
        return;
    g_auto(GStrv) values = g_strsplit(before, ",", -1);
    for (char **value = values; *value != NULL; value++) {
        double after = edited(it, g_ascii_strtod(*value, NULL));
        g_free(*value);
        *value = g_strconcat(rh_format_exactly(after).text, rh_base_unit(it->edit->dimension), NULL);
    }
    g_autofree char *after = g_strjoinv(",", values);
    rh_set_attribute(element, name, after);
}

static void edit_whole(xmlNode *element, void *context) {
    editing *it = context;
    for (const char *const *name = ATTRIBUTES[it->edit->dimension]; *name != NULL; name++)
        edit_attribute(it, element, *name);
    const char *profile =
        rh_attribute(element, it->edit->dimension == RH_SECONDS ? "latency_file" : "bandwidth_file");
    it->has_profile =
        it->has_profile || (profile != NULL && *profile != '\0') || rh_element_is(element, "trace_connect");
    it->has_coordinates = it->has_coordinates || g_strcmp0(rh_attribute(element, "routing"), "Vivaldi") == 0;
}

static bool is_of_all_links(const rh_edit *edit) {
    return edit->pattern == NULL && edit->dimension != RH_SPEED;
}

bool rh_edit_all_links(const GArray *edits, rh_document *document, bool is_ideal, rh_notes *notes,
                       GError **error) {
    for (guint i = 0; i < edits->len; i++) {
        const rh_edit *edit = &g_array_index(edits, rh_edit, i);
        /* The ideal machine's latency is from end to end, over two links. */
        editing it = {edit, is_ideal && edit->dimension == RH_SECONDS ? 0.5 : 1, .error = error};
        if (is_of_all_links(edit))
            rh_document_visit(document, edit_whole, &it);
        if (it.has_profile)
            rh_note(notes, OPTION, "%s does not change the values in a link's profile", edit->text);
        if (it.has_coordinates && edit->dimension == RH_SECONDS)
            rh_note(notes, OPTION, "%s does not change the latency that Vivaldi's coordinates give",
                    edit->text);
    }
    return *error == NULL;
}

static bool matches(const rh_edit *edit, const char *name) {
    return edit->pattern == NULL || (name != NULL && g_pattern_match_simple(edit->pattern, name));
}

/* The name of a split link stands for both its directions. */
static bool matches_link(const rh_edit *edit, const char *name) {
    bool is_directed = g_str_has_suffix(name, "_UP") || g_str_has_suffix(name, "_DOWN");
    g_autofree char *whole = is_directed ? g_strndup(name, (gsize)(strrchr(name, '_') - name)) : NULL;
    return matches(edit, name) || matches(edit, whole);
}

static void count_link(rh_link_facts *link, void *context) {
    editing *it = context;
    it->matches += matches_link(it->edit, link->name);
}

static void edit_link(rh_link_facts *link, void *context) {
    editing *it = context;
    double *value = it->edit->dimension == RH_SECONDS ? &link->latency : &link->bandwidth;
    if (matches_link(it->edit, link->name))
        *value = edited(it, *value);
}

static size_t count_in_engine(const rh_edit *edit, rh_engine *engine) {
    editing it = {.edit = edit};
    int count = 0;
    const rh_host *hosts = rh_engine_hosts(engine, &count);
    if (edit->dimension != RH_SPEED)
        rh_engine_visit_links(engine, count_link, &it);
    for (int host = 0; host < count && edit->dimension == RH_SPEED; host++)
        it.matches += matches(edit, hosts[host].name);
    return it.matches;
}

bool rh_edit_engine(const GArray *edits, rh_engine *engine, GError **error) {
    int count = 0;
    const rh_host *hosts = rh_engine_hosts(engine, &count);
    for (guint i = 0; i < edits->len; i++) {
        const rh_edit *edit = &g_array_index(edits, rh_edit, i);
        editing it = {edit, 1, .error = error};
        if (is_of_all_links(edit))
            continue;
        if (count_in_engine(edit, engine) == 0)
            return rh_refuse(error, OPTION, "no %s is named '%.100s'; 'rehearse platform' lists the names",
                             edit->dimension == RH_SPEED ? "host" : "link", edit->pattern);
        if (edit->dimension != RH_SPEED)
            rh_engine_visit_links(engine, edit_link, &it);
        for (int host = 0; host < count && edit->dimension == RH_SPEED; host++) {
            if (matches(edit, hosts[host].name))
                rh_engine_set_speed(engine, host, edited(&it, hosts[host].speed));
        }
    }
    return *error == NULL;
}

/* 0 unless every host of the cluster matches. */
static size_t count_in_cluster(const rh_edit *edit, const xmlNode *cluster) {
    g_autoptr(GArray) numbers = rh_radical_parse(rh_attribute(cluster, "radical"), NULL);
    for (guint i = 0; i < numbers->len; i++) {
        g_autofree char *name =
            g_strdup_printf("%s%d%s", rh_attribute(cluster, "prefix"), g_array_index(numbers, int, i),
                            rh_attribute(cluster, "suffix"));
        if (!matches(edit, name))
            return 0;
    }
    return numbers->len;
}

static void edit_named(xmlNode *element, void *context) {
    editing *it = context;
    const char *id = rh_attribute(element, "id");
    bool is_series = rh_attribute(element, "radical") != NULL;
    const char *attribute = ATTRIBUTES[it->edit->dimension][0];
    size_t count = 0;
    if (is_series && it->edit->dimension == RH_SPEED) {
        count = count_in_cluster(it->edit, element);
    } else if (is_series) {
        g_autofree char *backbone = g_strconcat(id, "_backbone", NULL);
        attribute = ATTRIBUTES[it->edit->dimension][2];
        count = rh_attribute(element, "bb_bw") != NULL && matches(it->edit, backbone);
    } else if (rh_attribute(element, attribute) != NULL && matches(it->edit, id)) {
        count = g_strcmp0(rh_attribute(element, "sharing_policy"), "SPLITDUPLEX") == 0 ? 2 : 1;
    }
    if (count > 0)
        edit_attribute(it, element, attribute);
    it->matches += count;
}

bool rh_edit_the_rest(const GArray *edits, rh_document *document, rh_engine *engine, GError **error) {
    for (guint i = 0; i < edits->len; i++) {
        const rh_edit *edit = &g_array_index(edits, rh_edit, i);
        editing it = {edit, 1, .error = error};
        if (!is_of_all_links(edit))
            rh_document_visit(document, edit_named, &it);
        if (edit->pattern != NULL && it.matches != count_in_engine(edit, engine))
            return rh_refuse(error, OPTION,
                             "XML cannot say %s, which changes a part of a cluster or one direction of a "
                             "link; give it to each replay instead",
                             edit->text);
    }
    return *error == NULL;
}
