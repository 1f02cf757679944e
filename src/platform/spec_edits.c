#include "platform/spec_edits.h"

#include "base/spelling.h"
#include "platform/loggops_spec.h"
#include "platform/spec.h"

#include <string.h>

static const rh_place OPTION = {"--set", 0};

/* In XML, a key without an attribute is the property rehearse/KEY. */
static const struct {
    const char *name, *attribute;
} KEYS[] = {
    {"cores", "core"}, {"loopback-bw", "loopback_bw"}, {"loopback-lat", "loopback_lat"}, {"node", NULL},
    {"taper", NULL},
};

const char *rh_spec_edit_key(const char *name) {
    for (size_t i = 0; i < G_N_ELEMENTS(KEYS); i++) {
        if (rh_same_name(name, KEYS[i].name))
            return KEYS[i].name;
    }
    return rh_loggops_key(name);
}

const char *rh_spec_edit_value(const GArray *edits, const char *key) {
    for (guint i = edits != NULL ? edits->len : 0; i-- > 0;) {
        if (g_str_equal(g_array_index(edits, rh_spec_edit, i).key, key))
            return g_array_index(edits, rh_spec_edit, i).value;
    }
    return NULL;
}

char *rh_spec_with_edits(const char *spec, const GArray *edits, const char *left_out, GError **error) {
    g_autofree char *edited = g_strdup(spec);
    for (size_t i = 0; i < G_N_ELEMENTS(KEYS); i++) {
        const char *value = rh_spec_edit_value(edits, KEYS[i].name);
        if (value == NULL || g_strcmp0(KEYS[i].name, left_out) == 0)
            continue;
        g_autofree char *before = g_steal_pointer(&edited);
        g_autoptr(GError) problem = NULL;
        edited = rh_spec_with(before, KEYS[i].name, value, &problem);
        if (edited == NULL) {
            bool blames_platform = g_str_has_prefix(problem->message, "--platform: ");
            (void)rh_refuse(error, blames_platform && rh_spec_check(before, NULL) ? OPTION : RH_NOWHERE, "%s",
                            problem->message + (blames_platform ? strlen("--platform: ") : 0));
            return NULL;
        }
    }
    return g_steal_pointer(&edited);
}

const char *rh_node_file_of(const char *platform, const GArray *edits) {
    const char *node = rh_spec_edit_value(edits, "node");
    g_autofree char *spec = node != NULL ? rh_spec_with("cluster:", "node", node, NULL) : g_strdup(platform);
    return spec != NULL ? rh_spec_node_file(spec) : NULL;
}

typedef struct {
    xmlNode *cluster;
    int makers_of_hosts;
} census;

static void count_element(xmlNode *element, void *context) {
    census *found = context;
    found->cluster = rh_element_is(element, "cluster") ? element : found->cluster;
    found->makers_of_hosts += rh_element_is(element, "cluster") || rh_element_is(element, "host") ||
                              rh_element_is(element, "cabinet") || rh_element_is(element, "peer");
}

static void set_property(xmlNode *element, const char *key, const char *value) {
    g_autofree char *id = g_strconcat("rehearse/", key, NULL);
    xmlNode *property = xmlFirstElementChild(element);
    while (property != NULL && g_strcmp0(rh_attribute(property, "id"), id) != 0)
        property = xmlNextElementSibling(property);
    if (property == NULL)
        property = xmlNewChild(element, NULL, (const xmlChar *)"prop", NULL);
    rh_set_attribute(property, "id", id);
    rh_set_attribute(property, "value", value);
}

bool rh_document_take_spec_edits(rh_document *document, const GArray *edits, GError **error) {
    if (edits == NULL || edits->len == 0)
        return true;
    census found = {0};
    rh_document_visit(document, count_element, &found);
    if (rh_spec_edit_value(edits, "taper") != NULL)
        return rh_refuse(error, OPTION, "taper is for a fat-tree: spec or a topology.conf, and %s is XML",
                         document->name);
    if (found.cluster == NULL || found.makers_of_hosts > 1)
        return rh_refuse(error, OPTION,
                         "%s needs a spec, a fabric or XML with one <cluster>, which %s is not",
                         g_array_index(edits, rh_spec_edit, 0).key, document->name);
    g_autofree char *checked = rh_spec_with_edits("cluster:", edits, NULL, error);
    for (size_t i = 0; checked != NULL && i < G_N_ELEMENTS(KEYS); i++) {
        const char *value = rh_spec_edit_value(edits, KEYS[i].name);
        if (value != NULL && KEYS[i].attribute != NULL)
            rh_set_attribute(found.cluster, KEYS[i].attribute, value);
        else if (value != NULL)
            set_property(found.cluster, KEYS[i].name, value);
    }
    return checked != NULL;
}
