#include "platform/export.h"

#include "platform/cluster_xml.h"
#include "platform/export_edits.h"
#include "platform/export_routes.h"
#include "platform/network_xml.h"
#include "platform/node_override.h"
#include "platform/node_xml.h"
#include "platform/placement.h"
#include "platform/setting_keys.h"

#include <string.h>

static void add_property(xmlNode *config, const char *key, const char *value) {
    xmlNode *property = xmlNewChild(config, NULL, (const xmlChar *)"prop", NULL);
    rh_set_attribute(property, "id", key);
    rh_set_attribute(property, "value", value);
}

/* SMPI reads a size such as 4e+05 as 4, and takes no units in a setting. */
static char *plain_table(const char *text, int values) {
    rh_size_table table = {0};
    rh_size_table_parse(&table, text, values, "", RH_NOWHERE, NULL);
    GString *plain = g_string_new(NULL);
    for (const rh_size_row *row = table.rows; row < table.rows + table.count; row++)
        g_string_append_printf(plain, "%s%.0f:%s%s%s", row > table.rows ? ";" : "", row->above,
                               rh_format_exactly(row->constant).text, values > 1 ? ":" : "",
                               values > 1 ? rh_format_exactly(row->per_byte).text : "");
    rh_size_table_clear(&table);
    return g_string_free(plain, FALSE);
}

static char *plain_value(const rh_setting_key *key, const char *text) {
    double value = 0;
    bool is_one_number = rh_parse_number(text, &value);
    if (key->kind == RH_SETTING_FACTORS && is_one_number)
        return g_strconcat("0:", rh_format_exactly(value).text, NULL);
    if (key->kind == RH_SETTING_FACTOR && !is_one_number)
        return plain_table(text, 1);
    if (key->kind == RH_SETTING_COSTS || key->kind == RH_SETTING_FACTORS)
        return plain_table(text, key->kind == RH_SETTING_COSTS ? 2 : 1);
    for (rh_dimension dimension = 0; dimension <= RH_SPEED; dimension++) {
        if (rh_parse_quantity(text, dimension, "", RH_NOWHERE, &value, NULL))
            return g_strdup(rh_format_exactly(value).text);
    }
    return g_strdup(text);
}

/* `machine` may be NULL. */
static void add_config(xmlNode *root, const rh_platform *platform, const rh_settings *settings,
                       const rh_machine *machine) {
    xmlNode *config = xmlNewNode(NULL, (const xmlChar *)"config");
    for (guint i = 0; i < settings->given->len; i++) {
        const rh_setting *setting = settings->given->pdata[i];
        const rh_setting_key *key = rh_setting_key_find(setting->key, RH_NOWHERE, NULL);
        g_autofree char *value = plain_value(key, setting->value);
        if (!key->is_gone)
            add_property(config, g_str_has_suffix(key->key, "/") ? setting->key : key->key, value);
    }
    int count = 0;
    const rh_host *hosts = machine != NULL ? rh_machine_hosts(machine, &count) : NULL;
    const rh_host *first = count > 0 ? rh_first_host(hosts, count) : NULL;
    if (first != NULL && first->speed != first->speed_before_edits && settings->recorded_speed == 0)
        add_property(config, "smpi/host-speed", rh_format_exactly(first->speed_before_edits).text);
    if (platform->profiles.paths->len > 0)
        add_property(config, "path", "/");
    xmlAddPrevSibling(xmlFirstElementChild(root), config);
}

static void drop_blanks(xmlNode *element, void *unused) {
    for (xmlNode *child = element->children, *next = NULL; child != NULL; child = next) {
        next = child->next;
        if (xmlIsBlankNode(child)) {
            xmlUnlinkNode(child);
            xmlFreeNode(child);
        }
    }
}

/* For g_free. */
static char *dump(rh_document *document) {
    xmlChar *text = NULL;
    rh_document_visit(document, drop_blanks, NULL);
    xmlDocDumpFormatMemoryEnc(document->tree, &text, &(int){0}, "UTF-8", true);
    char *copy = g_strdup((char *)text);
    xmlFree(text);
    return copy;
}

/* A fabric's file has no XML, so its routes take the place of a bare cluster. For g_free. */
static char *xml_of(const rh_platform *platform) {
    if (platform->xml != NULL)
        return g_strdup(platform->xml);
    return rh_cluster_to_xml(&(rh_cluster){"cluster", "", "", .shape.hosts = 1, .is_split_duplex = true}, "");
}

/* What SimGrid can route is written so that it does. Other keys stay properties of a <cluster>, where smpirun
 * still gets the right links, or where the user's own file has them so. */
static bool write_network(rh_document *document, const rh_platform *platform, const rh_machine *machine,
                          GError **error) {
    if (!platform->is_cluster)
        return rh_export_edits(document, machine, error);
    const char *lacking = rh_key_beyond_simgrid(machine);
    bool has_removed_links = rh_machine_has_removed_links(machine);
    bool is_simgrids = rh_cluster_is_simgrids(&platform->cluster) && !has_removed_links;
    if (!is_simgrids && lacking == NULL)
        return rh_export_routes(document, machine, platform->usable_hosts, error);
    if (!is_simgrids && (!platform->is_file || platform->xml == NULL || has_removed_links))
        return rh_refuse(
            error, RH_NOWHERE,
            "SimGrid's XML holds this network only as one fixed route between two hosts, so it cannot say %s",
            lacking);
    if (lacking != NULL)
        rh_note(
            platform->notes, RH_NOWHERE,
            "SimGrid cannot do %s%s: Rehearse reads the file's properties for that, and smpirun ignores them",
            lacking, is_simgrids ? "" : ", or build this network");
    if (platform->usable_hosts > 0 && (uint32_t)platform->usable_hosts < platform->cluster.shape.hosts)
        rh_note(
            platform->notes, RH_NOWHERE,
            "XML cannot say hosts=%d, so ranks may use all %u hosts of the file; --hostfile chooses fewer",
            platform->usable_hosts, platform->cluster.shape.hosts);
    rh_network_to_xml(document, &platform->cluster);
    return rh_export_edits(document, machine, error);
}

char *rh_platform_export(const rh_platform *platform, const rh_settings *settings, const rh_machine *machine,
                         GError **error) {
    g_auto(rh_document) document = {0};
    for (guint i = 0; i < platform->host_edits->len; i++) {
        const rh_host_edit *edit = &g_array_index(platform->host_edits, rh_host_edit, i);
        if (edit->key == RH_HOST_SPEED || edit->is_of_spec)
            continue;
        (void)rh_refuse(error, ((rh_place){"--set", 0}),
                        "%s is not written to XML; give it to each replay instead", edit->text);
        return NULL;
    }
    if (!rh_document_parse_generated(&document, platform->description, xml_of(platform), error) ||
        !write_network(&document, platform, machine, error))
        return NULL;
    rh_storage_to_xml(&document, &platform->cluster);
    if (platform->watts != NULL)
        rh_xml_give_watts(&document, platform->watts);
    if (platform->nodes.edits == NULL && (!platform->is_file || platform->xml == NULL))
        rh_xml_give_node_keys(&document, &platform->nodes.keys);
    if (platform->nodes.edits != NULL && !rh_xml_write_nodes(&document, machine, error))
        return NULL;
    add_config(xmlDocGetRootElement(document.tree), platform, settings, machine);
    return dump(&document);
}

/* A comment of XML holds neither two dashes in a row nor control characters. */
static void add_comment(rh_document *document, const char *comment) {
    g_autofree char *valid = g_utf8_make_valid(comment, -1);
    g_autoptr(GString) text = g_string_new(" ");
    for (const char *at = valid; *at != '\0'; at++) {
        if (*at == '-' && text->str[text->len - 1] == '-')
            g_string_append_c(text, ' ');
        g_string_append_c(text, g_ascii_iscntrl(*at) && *at != '\n' ? ' ' : *at);
    }
    xmlAddPrevSibling(xmlDocGetRootElement(document->tree),
                      xmlNewDocComment(document->tree, (const xmlChar *)g_string_append_c(text, ' ')->str));
}

char *rh_platform_export_with_keys(const rh_platform_request *request, const rh_node_keys *keys,
                                   const char *comment, rh_notes *notes, GError **error) {
    g_autoptr(GArray) no_edits = g_array_new(FALSE, FALSE, sizeof(rh_edit));
    rh_platform_request whole = *request;
    whole.edits = request->edits != NULL ? request->edits : no_edits;
    g_auto(rh_settings) settings;
    rh_settings_init(&settings);
    g_auto(rh_platform) platform = {0};
    g_auto(rh_document) document = {0};
    if (!rh_platform_load_from(&platform, &whole, NULL, &settings, notes, error) ||
        !rh_settings_resolve(&settings, notes, error) ||
        !rh_document_parse_generated(&document, request->name, g_strdup(platform.xml), error))
        return NULL;
    rh_node_keys all = platform.is_file ? (rh_node_keys){0} : platform.nodes.keys;
    rh_node_keys_override(&all, keys, NULL, RH_NOWHERE);
    rh_xml_give_node_keys(&document, &all);
    if (platform.watts != NULL)
        rh_xml_give_watts(&document, platform.watts);
    rh_host_nodes written = {0};
    bool keys_fit = rh_host_nodes_from_xml(&written, &document, notes, error);
    rh_host_nodes_clear(&written);
    if (!keys_fit)
        return NULL;
    add_config(xmlDocGetRootElement(document.tree), &platform, &settings, NULL);
    add_comment(&document, comment);
    return dump(&document);
}
