#include "platform/node_xml.h"

#include "platform/cluster_xml.h"
#include "platform/grammar.h"
#include "platform/node_kinds.h"
#include "platform/node_override.h"
#include "platform/shape_text.h"

#include <string.h>

static const char PREFIX[] = "rehearse/";
static const rh_node_key KIND = RH_NODE_KEY_COUNT;

bool rh_is_node_property(const char *id, rh_node_key *key) {
    g_autofree char *name = g_strstrip(g_strdup(id));
    if (g_ascii_strncasecmp(name, PREFIX, strlen(PREFIX)) != 0)
        return false;
    if (rh_node_key_find(name + strlen(PREFIX), key))
        return true;
    *key = KIND;
    return rh_same_name(name + strlen(PREFIX), "node");
}

static bool is_key(const xmlNode *element, rh_node_key *key) {
    return rh_element_is(element, "prop") && rh_is_node_property(rh_attribute(element, "id"), key);
}

static bool makes_hosts(const xmlNode *element) {
    return rh_has_attribute(element, "speed");
}

static bool may_hold_keys(const xmlNode *element) {
    return rh_element_is_zone(element) || rh_element_is(element, "cluster") || rh_element_is(element, "host");
}

GPtrArray *rh_names_of_hosts(const xmlNode *element) {
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    if (!rh_has_attribute(element, "radical")) {
        g_ptr_array_add(names, g_strdup(rh_attribute(element, "id")));
        return names;
    }
    g_autoptr(GArray) numbers = rh_radical_parse(rh_attribute(element, "radical"), NULL);
    for (guint i = 0; i < numbers->len; i++)
        g_ptr_array_add(names,
                        g_strdup_printf("%s%d%s", rh_attribute(element, "prefix"),
                                        g_array_index(numbers, int, i), rh_attribute(element, "suffix")));
    return names;
}

/* What an element says, and what those around it say. */
typedef struct scope {
    const struct scope *outer;
    rh_node_keys keys;
    const xmlNode *properties[RH_NODE_KEY_COUNT + 1]; /* the innermost of each key, the outer ones' too */
    rh_node_kind kind;
} scope;

typedef struct {
    const xmlNode *element;
    rh_node_keys keys;
} keyed_element;

typedef struct {
    rh_document *document;
    rh_notes *notes;
    GError **error;
    GArray *elements; /* of keyed_element: all that make hosts */
} reader;

static bool read_property(reader *in, scope *own, const xmlNode *property, rh_node_key key) {
    const xmlNode *earlier = own->properties[key];
    const char *id = rh_attribute(property, "id");
    if (!may_hold_keys(property->parent))
        return rh_refuse_element(in->error, in->document, property, NULL,
                                 "%s belongs to a <host>, a <cluster> or a <zone>, not to a <%s>", id,
                                 rh_element_name(property->parent));
    if (earlier != NULL && earlier->parent == property->parent)
        return rh_refuse_element(in->error, in->document, property, NULL, "%s is given twice", id);
    own->properties[key] = property;
    g_autofree char *value = g_strstrip(g_strdup(rh_attribute(property, "value")));
    g_autoptr(GError) problem = NULL;
    if (key != KIND)
        rh_node_keys_set(&own->keys, key, value, RH_NOWHERE, &problem);
    else if (rh_node_kind_read(&own->kind, value, RH_NOWHERE, &problem) && own->kind.path != NULL)
        (void)rh_refuse(&problem, RH_NOWHERE, "%s takes a shipped kind; write a file's keys as properties",
                        id);
    return problem == NULL ||
           rh_refuse_element(in->error, in->document, property, "value", "%s", problem->message);
}

static void lay_keys(rh_node_keys *keys, const scope *own) {
    if (own->outer != NULL)
        lay_keys(keys, own->outer);
    rh_node_keys_override(keys, &own->keys, NULL, RH_NOWHERE);
}

static bool read_hosts(reader *in, const scope *own, const xmlNode *element) {
    keyed_element hosts = {element, own->kind.keys};
    lay_keys(&hosts.keys, own);
    const char *written = rh_attribute(element, "core");
    int cores = written != NULL ? MAX(1, (int)g_ascii_strtod(written, NULL)) : 1;
    g_autoptr(GError) problem = NULL;
    rh_node_key culprit = 0;
    if (!rh_node_keys_check(&hosts.keys, cores, &culprit, &problem))
        return rh_refuse_element(
            in->error, in->document, own->properties[own->properties[culprit] != NULL ? culprit : KIND], NULL,
            "in <%s> '%.100s', %s", rh_element_name(element), rh_attribute(element, "id"), problem->message);
    const char *kind_cores = own->kind.defaults[RH_KIND_CORES];
    if (kind_cores != NULL && g_ascii_strtod(kind_cores, NULL) != cores)
        rh_note_recurring(in->notes, (rh_place){in->document->name, 0},
                          "'%.100s' keeps its own %d cores, though its kind of node has %s",
                          rh_attribute(element, "id"), cores, kind_cores);
    g_array_append_val(in->elements, hosts);
    return true;
}

static bool read_tree(reader *in, const scope *outer, xmlNode *element) {
    scope own = *outer;
    own.outer = outer;
    own.keys = (rh_node_keys){0};
    rh_node_key key = 0;
    for (xmlNode *child = xmlFirstElementChild(element); child != NULL;
         child = xmlNextElementSibling(child)) {
        if (is_key(child, &key) ? !read_property(in, &own, child, key) : !read_tree(in, &own, child))
            return false;
    }
    return !makes_hosts(element) || read_hosts(in, &own, element);
}

static void find_any_key(xmlNode *element, void *is_found) {
    *(bool *)is_found = *(bool *)is_found || is_key(element, &(rh_node_key){0});
}

static bool differs(const xmlNode *element, const char *attribute, double usual) {
    return rh_has_attribute(element, attribute) &&
           g_ascii_strtod(rh_attribute(element, attribute), NULL) != usual;
}

/* An exported spec states the default loopback, which nobody chose. */
static void find_loopback(xmlNode *element, void *context) {
    rh_host_nodes *nodes = context;
    nodes->states_loopback_bw =
        nodes->states_loopback_bw || differs(element, "loopback_bw", RH_DEFAULT_LOOPBACK);
    nodes->states_loopback_lat = nodes->states_loopback_lat || differs(element, "loopback_lat", 0);
}

bool rh_host_nodes_from_xml(rh_host_nodes *nodes, rh_document *document, rh_notes *notes, GError **error) {
    rh_document_visit(document, find_loopback, nodes);
    bool has_keys = false;
    rh_document_visit(document, find_any_key, &has_keys);
    if (!has_keys)
        return true;
    g_autoptr(GArray) elements = g_array_new(FALSE, FALSE, sizeof(keyed_element));
    if (!read_tree(&(reader){document, notes, error, elements}, &(scope){0},
                   xmlDocGetRootElement(document->tree)))
        return false;
    nodes->keys = g_array_index(elements, keyed_element, 0).keys;
    for (guint i = 1; i < elements->len; i++) {
        const keyed_element *hosts = &g_array_index(elements, keyed_element, i);
        if (rh_node_keys_equal(&hosts->keys, &nodes->keys))
            continue;
        g_autoptr(GPtrArray) names = rh_names_of_hosts(hosts->element);
        rh_host_nodes_add_exception(nodes, names, &hosts->keys);
    }
    return true;
}

/* Takes out the keys that `unwanted` has, or all if it is NULL. */
static void remove_keys(xmlNode *element, void *unwanted) {
    const rh_node_keys *keys = unwanted;
    rh_node_key key = 0;
    for (xmlNode *child = xmlFirstElementChild(element), *next = NULL; child != NULL; child = next) {
        next = xmlNextElementSibling(child);
        if (is_key(child, &key) && (keys == NULL || (key != KIND && keys->texts[key] != NULL))) {
            xmlUnlinkNode(child);
            xmlFreeNode(child);
        }
    }
}

/* SimGrid wants an element's properties before its other children. */
static void add_keys(xmlNode *element, const rh_node_keys *keys) {
    xmlNode *first = xmlFirstElementChild(element);
    for (rh_node_key key = 0; key < RH_NODE_KEY_COUNT; key++) {
        if (keys->texts[key] == NULL)
            continue;
        g_autofree char *id = g_strconcat(PREFIX, rh_node_key_name(key), NULL);
        xmlNode *property = xmlNewNode(NULL, (const xmlChar *)"prop");
        rh_set_attribute(property, "id", id);
        rh_set_attribute(property, "value", keys->texts[key]);
        if (first != NULL)
            xmlAddPrevSibling(first, property);
        else
            xmlAddChild(element, property);
    }
}

void rh_xml_give_node_keys(rh_document *document, const rh_node_keys *keys) {
    rh_document_visit(document, remove_keys, (void *)keys);
    xmlNode *root = xmlDocGetRootElement(document->tree);
    for (xmlNode *child = xmlFirstElementChild(root); child != NULL; child = xmlNextElementSibling(child)) {
        if (may_hold_keys(child))
            add_keys(child, keys);
    }
}

typedef struct {
    const rh_machine *machine;
    GHashTable *hosts; /* by name */
    GError **error;
} writer;

/* Returns a host within the element whose node is not that of the first, or NULL. */
static const rh_host *find_odd_host(const writer *out, xmlNode *element, const rh_host **first) {
    g_autoptr(GPtrArray) names = makes_hosts(element) ? rh_names_of_hosts(element) : g_ptr_array_new();
    for (guint i = 0; i < names->len; i++) {
        const rh_host *host = g_hash_table_lookup(out->hosts, names->pdata[i]);
        *first = *first != NULL ? *first : host;
        if (host != NULL && host->node != (*first)->node)
            return host;
    }
    const rh_host *odd = NULL;
    for (xmlNode *child = xmlFirstElementChild(element); child != NULL && odd == NULL;
         child = xmlNextElementSibling(child))
        odd = find_odd_host(out, child, first);
    return odd;
}

/* Keys go on the outermost element whose hosts all have them. */
static bool write_tree(const writer *out, xmlNode *element) {
    const rh_host *first = NULL;
    const rh_host *odd = find_odd_host(out, element, &first);
    rh_node_keys keys = first != NULL ? rh_node_keys_of_host(out->machine, first) : (rh_node_keys){0};
    if (odd == NULL && (may_hold_keys(element) || rh_node_keys_count(&keys) == 0)) {
        add_keys(element, &keys);
        return true;
    }
    if (makes_hosts(element))
        return rh_refuse(out->error, ((rh_place){"--set", 0}),
                         "XML cannot give node keys to a part of a cluster, or to one cabinet or peer of a "
                         "zone, as in '%.100s'; give that --set to each replay instead",
                         rh_attribute(element, "id"));
    for (xmlNode *child = xmlFirstElementChild(element); child != NULL;
         child = xmlNextElementSibling(child)) {
        if (!write_tree(out, child))
            return false;
    }
    return true;
}

bool rh_xml_write_nodes(rh_document *document, const rh_machine *machine, GError **error) {
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    int count = 0;
    const rh_host *hosts = rh_machine_hosts(machine, &count);
    for (const rh_host *host = hosts; host < hosts + count; host++)
        g_hash_table_insert(by_name, (void *)host->name, (void *)host);
    rh_document_visit(document, remove_keys, NULL);
    return write_tree(&(writer){machine, by_name, error}, xmlDocGetRootElement(document->tree));
}
