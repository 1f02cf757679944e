#include "platform/contents.h"

#include "base/limits.h"
#include "base/quantity.h"
#include "platform/cluster_xml.h"
#include "platform/grammar.h"
#include "platform/network_xml.h"
#include "platform/node_xml.h"
#include "platform/reachability.h"
#include "platform/shape_text.h"
#include "platform/typing.h"

#include <inttypes.h>
#include <string.h>

/* In the base unit, as the grammar leaves all figures. */
static const char IMPLICIT_LOOPBACK[] = G_STRINGIFY(RH_DEFAULT_LOOPBACK) "Bps";

typedef struct {
    rh_document *document;
    rh_settings *settings;
    rh_notes *notes;
    GError **error;
    GHashTable *points; /* hosts, routers and zones share their names: name -> the element that makes it */
    GHashTable *links;
    GHashTable *of_platform; /* from the id of a property of the whole platform to its latest element */
    int64_t hosts;
    int root_zones;
} checker;

#define refuse(check, ...) rh_refuse_element((check)->error, (check)->document, __VA_ARGS__)

static bool has_value(const xmlNode *element, const char *attribute, const char *value) {
    return g_strcmp0(rh_attribute(element, attribute), value) == 0;
}

static bool is_set(const xmlNode *element, const char *attribute) {
    const char *value = rh_attribute(element, attribute);
    return value != NULL && *value != '\0' && strcmp(value, "0s") != 0;
}

static bool declare(checker *check, GHashTable *names, const char *name, xmlNode *element) {
    const xmlNode *earlier = g_hash_table_lookup(names, name);
    if (*name == '\0')
        return refuse(check, element, "id", "<%s> has an empty id", rh_element_name(element));
    if (earlier != NULL)
        return refuse(check, element, NULL,
                      "the name '%.100s' is taken already, by the <%s> on line %" PRIu64, name,
                      rh_element_name(earlier), rh_document_place(check->document, earlier, NULL).line);
    g_hash_table_insert(names, g_strdup(name), element);
    return true;
}

static bool declare_host(checker *check, const char *name, xmlNode *element) {
    if (++check->hosts > RH_MAX_HOSTS)
        return refuse(check, element, NULL, "the platform has more than the limit of %d hosts", RH_MAX_HOSTS);
    return declare(check, check->points, name, element);
}

/* SimGrid aborts when two ranks of a node without a loopback talk, and on a second dimension of 1. */
static void mend_torus(xmlNode *cluster, const rh_shape *shape) {
    if (!is_set(cluster, "loopback_bw"))
        rh_set_attribute(cluster, "loopback_bw", IMPLICIT_LOOPBACK);
    g_autofree char *parameters = rh_shape_parameters(shape);
    rh_set_attribute(cluster, "topo_parameters", parameters);
}

static bool check_topology(checker *check, xmlNode *cluster, guint listed) {
    rh_shape_kind kind = rh_shape_named(rh_attribute(cluster, "topology"));
    const char *parameters = rh_attribute(cluster, "topo_parameters");
    if (kind == RH_SHAPE_FLAT) {
        if (is_set(cluster, "topo_parameters"))
            rh_note(check->notes, rh_document_place(check->document, cluster, "topo_parameters"),
                    "topo_parameters changes nothing without a topology: the cluster is flat");
        return true;
    }
    g_autoptr(GError) problem = NULL;
    rh_shape shape;
    if (!rh_shape_parse(&shape, kind, parameters != NULL ? parameters : "", &problem))
        return refuse(check, cluster, "topo_parameters", "%s", problem->message);
    int64_t hosts = shape.hosts;
    if (hosts > listed)
        return refuse(check, cluster, "topo_parameters",
                      "the topology has %" PRId64 " hosts, but the radical lists %u", hosts, listed);
    if (hosts < listed)
        rh_note(check->notes, rh_document_place(check->document, cluster, "radical"),
                "the radical lists %u hosts, but the topology has only the first %" PRId64, listed, hosts);
    if (is_set(cluster, "bb_bw"))
        rh_note(check->notes, rh_document_place(check->document, cluster, "bb_bw"),
                "bb_bw changes nothing: only a flat cluster has a backbone");
    if (kind == RH_SHAPE_TORUS)
        mend_torus(cluster, &shape);
    return true;
}

/* A host has a speed for each power state, and those that it is not in may be 0. */
static bool check_speed(checker *check, const xmlNode *host) {
    const char *written = rh_attribute(host, "pstate");
    guint64 pstate = written != NULL ? g_ascii_strtoull(written, NULL, 10) : 0;
    g_auto(GStrv) speeds = g_strsplit(rh_attribute(host, "speed"), ",", -1);
    if (pstate >= g_strv_length(speeds))
        return refuse(check, host, "pstate", "pstate is %s, but the host's speeds are numbered 0 to %u",
                      written, g_strv_length(speeds) - 1);
    return g_ascii_strtod(speeds[pstate], NULL) >= RH_MIN_RATE ||
           refuse(check, host, "speed", "the speed of <%s> must be above zero", rh_element_name(host));
}

static bool check_pair(checker *check, const xmlNode *cluster, const char *latency, const char *bandwidth) {
    return !is_set(cluster, latency) || is_set(cluster, bandwidth) ||
           refuse(check, cluster, latency, "%s needs %s: the link would have no bandwidth", latency,
                  bandwidth);
}

static bool check_cluster(checker *check, xmlNode *cluster) {
    g_autoptr(GError) problem = NULL;
    g_autoptr(GArray) numbers = rh_radical_parse(rh_attribute(cluster, "radical"), &problem);
    if (numbers == NULL)
        return refuse(check, cluster, "radical", "%s", problem->message);
    if (!check_speed(check, cluster) || !check_pair(check, cluster, "bb_lat", "bb_bw") ||
        !check_pair(check, cluster, "loopback_lat", "loopback_bw") ||
        !check_topology(check, cluster, numbers->len))
        return false;
    if (has_value(cluster, "sharing_policy", "FATPIPE"))
        rh_note(check->notes, rh_document_place(check->document, cluster, "sharing_policy"),
                "SimGrid builds the links of a FATPIPE cluster as SHARED ones, and so does this replay");
    const char *id = rh_attribute(cluster, "id");
    const char *prefix = rh_attribute(cluster, "prefix");
    const char *suffix = rh_attribute(cluster, "suffix");
    g_autoptr(GString) name = g_string_new(NULL);
    for (guint i = 0; i < numbers->len; i++) {
        g_string_printf(name, "%s%d%s", prefix, g_array_index(numbers, int, i), suffix);
        if (!declare_host(check, name->str, cluster))
            return false;
    }
    if (rh_element_is(cluster, "cabinet"))
        return true;
    g_string_printf(name, "%s%s_router%s", prefix, id, suffix);
    const char *router = is_set(cluster, "router_id") ? rh_attribute(cluster, "router_id") : name->str;
    return declare(check, check->points, id, cluster) && declare(check, check->points, router, cluster);
}

static bool check_host(checker *check, xmlNode *host) {
    check->settings->has_implicit_loopback = true;
    return check_speed(check, host) && declare_host(check, rh_attribute(host, "id"), host);
}

static bool check_link(checker *check, xmlNode *link) {
    const char *id = rh_attribute(link, "id");
    /* SimGrid's parser declares this default, and then fails without the attribute. */
    if (rh_attribute(link, "latency") == NULL)
        rh_set_attribute(link, "latency", "0s");
    bool is_wifi = has_value(link, "sharing_policy", "WIFI");
    bool has_several_rates = strchr(rh_attribute(link, "bandwidth"), ',') != NULL;
    if (is_wifi)
        check->settings->needs_simgrid_for = "Wi-Fi links";
    if (is_wifi && has_several_rates)
        rh_note(check->notes, rh_document_place(check->document, link, "bandwidth"),
                "every station runs at the first of this link's rates");
    if (!is_wifi && has_several_rates)
        return refuse(check, link, "bandwidth",
                      "only a WIFI link has several bandwidths; " RH_DECIMAL_COMMA_ADVICE);
    if (!has_value(link, "sharing_policy", "SPLITDUPLEX"))
        return declare(check, check->links, id, link);
    g_autofree char *up = g_strconcat(id, "_UP", NULL);
    g_autofree char *down = g_strconcat(id, "_DOWN", NULL);
    return declare(check, check->links, id, link) && declare(check, check->links, up, link) &&
           declare(check, check->links, down, link);
}

/* Clusters, cabinets and peers make links that no element names; SimGrid checks those. */
static bool check_link_use(checker *check, const xmlNode *use) {
    const char *id = rh_attribute(use, "id");
    const xmlNode *link = g_hash_table_lookup(check->links, id);
    if (link == NULL)
        return strstr(id, "link_") != NULL || g_str_has_suffix(id, "_backbone") ||
               refuse(check, use, "id", "no link '%.100s' is declared above", id);
    bool is_split = has_value(link, "sharing_policy", "SPLITDUPLEX") && has_value(link, "id", id);
    bool is_directed = has_value(use, "direction", "UP") || has_value(use, "direction", "DOWN");
    if (is_split && !is_directed)
        return refuse(check, use, NULL,
                      "link '%.100s' is SPLITDUPLEX, so it needs direction=\"UP\" or \"DOWN\"", id);
    return is_split || !is_directed ||
           refuse(check, use, "direction", "link '%.100s' is not SPLITDUPLEX, so it has no direction", id);
}

static bool check_route_end(checker *check, const xmlNode *route, const char *attribute, bool is_gateway) {
    const char *name = rh_attribute(route, attribute);
    if (name == NULL)
        return true;
    const xmlNode *point = g_hash_table_lookup(check->points, name);
    if (point == NULL)
        return refuse(check, route, attribute, "no host, router or zone '%.100s' is declared above", name);
    bool names_zone =
        (rh_element_is_zone(point) || rh_element_is(point, "cluster")) && has_value(point, "id", name);
    bool wants_zone = !is_gateway && rh_attribute(route, "gw_src") != NULL;
    if (names_zone != wants_zone)
        return refuse(check, route, attribute, "%s of <%s> must be %s, and '%.100s' is not", attribute,
                      rh_element_name(route), wants_zone ? "a zone" : "a host or a router", name);
    if (is_gateway || g_str_has_prefix(rh_element_name(route), "bypass") || point->parent == route->parent)
        return true;
    return refuse(check, route, attribute, "'%.100s' is not a member of the zone that holds this route",
                  name);
}

static bool check_route(checker *check, const xmlNode *route) {
    if (xmlFirstElementChild((xmlNode *)route) == NULL && !has_value(route->parent, "routing", "Cluster"))
        return refuse(check, route, NULL, "the route has no <link_ctn>");
    return check_route_end(check, route, "src", false) && check_route_end(check, route, "dst", false) &&
           check_route_end(check, route, "gw_src", true) && check_route_end(check, route, "gw_dst", true);
}

static bool check_zone(checker *check, xmlNode *zone) {
    const xmlNode *inner = NULL;
    const xmlNode *leaf = NULL;
    for (xmlNode *child = xmlFirstElementChild(zone); child != NULL; child = xmlNextElementSibling(child)) {
        if (rh_element_is_zone(child) || rh_element_is(child, "cluster") || rh_element_is(child, "peer"))
            inner = child;
        if (rh_element_is(child, "host") || rh_element_is(child, "router"))
            leaf = child;
        if (inner != NULL && leaf != NULL)
            return refuse(check, child, NULL,
                          "a zone cannot hold both <%s> and <%s>; give the <%s> a zone of its own",
                          rh_element_name(inner), rh_element_name(leaf), rh_element_name(leaf));
    }
    if (g_str_has_prefix(rh_attribute(zone, "routing"), "Dijkstra") && !rh_zone_is_connected(zone)) {
        /* Asked for a route that is not there, SimGrid's Dijkstra crashes or never returns. */
        rh_note(
            check->notes, rh_document_place(check->document, zone, "routing"),
            "not all members of this zone have routes between them, so it is routed with Floyd, which may "
            "choose another of two equally short paths");
        rh_set_attribute(zone, "routing", "Floyd");
    }
    if (has_value(zone, "routing", "Wifi"))
        check->settings->needs_simgrid_for = "Wi-Fi links";
    return declare(check, check->points, rh_attribute(zone, "id"), zone);
}

/* Files may have properties of their own, so only a misspelling of one of ours is refused. */
static bool check_property_name(checker *check, const xmlNode *property, const char *id) {
    static const char PREFIX[] = "rehearse/";
    static const char *const OTHERS[] = {"envelope", "gap", "in-order", "node", "one-port", "watts", NULL};
    rh_node_key key = 0;
    if (rh_is_node_property(id, &key) || rh_is_network_property(id) ||
        (g_str_has_prefix(id, PREFIX) && g_strv_contains(OTHERS, id + strlen(PREFIX))))
        return true;
    if (g_ascii_strncasecmp(id, PREFIX, strlen(PREFIX)) != 0) {
        const char *separator = strpbrk(id, "/:.");
        if (rh_node_key_find(separator != NULL ? separator + 1 : id, &key))
            rh_note_recurring(check->notes, (rh_place){check->document->name, 0},
                              "the property '%.60s' changes nothing; the key of a node is rehearse/%s", id,
                              rh_node_key_name(key));
        return true;
    }
    rh_suggestion suggestion = {.typed = id + strlen(PREFIX)};
    rh_node_keys_suggest(&suggestion);
    rh_network_properties_suggest(&suggestion);
    for (const char *const *other = OTHERS; *other != NULL; other++)
        rh_suggestion_offer(&suggestion, *other);
    g_autofree char *advice = rh_suggestion_text(&suggestion);
    /* Two letters turn a short key into another word, as numa into name. */
    if (suggestion.nearest != NULL && 3 * (size_t)suggestion.distance <= strlen(suggestion.nearest))
        return refuse(check, property, "id", "there is no property '%.60s'%s", id, advice);
    rh_note_recurring(check->notes, rh_document_place(check->document, property, "id"),
                      "Rehearse has no property '%.60s', so it changes nothing%s", id, advice);
    return true;
}

static bool holds_hosts(const xmlNode *element) {
    return rh_element_is_zone(element) || rh_has_attribute(element, "speed");
}

static bool holds_all_hosts(const xmlNode *element) {
    if (rh_element_is(element, "platform"))
        return true;
    for (xmlNode *other = xmlFirstElementChild(element->parent); other != NULL;
         other = xmlNextElementSibling(other)) {
        if (holds_hosts(other) != (other == element))
            return false;
    }
    return holds_all_hosts(element->parent);
}

static void note_reach(checker *check, const xmlNode *property, const char *id, const char *value) {
    static const char *const OF_PLATFORM[] = {"rehearse/envelope", "rehearse/gap", "rehearse/in-order",
                                              "rehearse/one-port", NULL};
    rh_place file = {check->document->name, 0};
    const char *holder = rh_element_name(property->parent);
    if (rh_overheads_table(&(rh_overheads){0}, id) != NULL && !rh_has_attribute(property->parent, "speed"))
        rh_note(check->notes, file,
                "%s on a <%s> changes nothing, as in SMPI; a <host>, a <cluster> or the <config> takes it",
                id, holder);
    if (!g_strv_contains(OF_PLATFORM, id))
        return;
    const xmlNode *earlier = g_hash_table_lookup(check->of_platform, id);
    if (earlier == NULL && !holds_all_hosts(property->parent))
        rh_note(check->notes, file, "%s acts on the whole platform, and not only on its <%s>", id, holder);
    if (earlier != NULL && !has_value(earlier, "value", value))
        rh_note_recurring(check->notes, file,
                          "%s acts on the whole platform, so '%.60s' hides the earlier '%.60s'", id, value,
                          rh_attribute(earlier, "value"));
    g_hash_table_insert(check->of_platform, (void *)id, (void *)property);
}

static bool check_property(checker *check, const xmlNode *property) {
    const char *key = rh_attribute(property, "id");
    const char *value = rh_attribute(property, "value");
    if (rh_element_is(property->parent, "config")) {
        rh_settings_give(check->settings, key, value, rh_document_place(check->document, property, NULL),
                         false);
        return true;
    }
    if (!check_property_name(check, property, key))
        return false;
    note_reach(check, property, key, value);
    g_autoptr(GError) problem = NULL;
    rh_overheads overheads = {0};
    rh_size_table *table = rh_overheads_table(&overheads, key);
    int64_t number = 0;
    if (table != NULL)
        rh_size_table_parse(table, value, 2, key, RH_NOWHERE, &problem);
    else if (strcmp(key, "rehearse/envelope") == 0 &&
             rh_parse_count(value, 0, 1 << 20, key, RH_NOWHERE, &number, &problem))
        check->settings->envelope_bytes = (uint64_t)number;
    else if (strcmp(key, "rehearse/gap") == 0)
        rh_size_table_parse(&check->settings->gap, value, 2, key, RH_NOWHERE, &problem);
    else if (strcmp(key, "rehearse/in-order") == 0 &&
             rh_parse_count(value, 0, 1, key, RH_NOWHERE, &number, &problem))
        check->settings->keeps_order = number == 1;
    else if (strcmp(key, "rehearse/one-port") == 0 &&
             rh_parse_count(value, 0, 1, key, RH_NOWHERE, &number, &problem))
        check->settings->has_one_port = number == 1;
    rh_overheads_clear(&overheads);
    rh_explain_number(value, &problem);
    return problem == NULL || refuse(check, property, "value", "%s", problem->message);
}

static bool check_element(checker *check, xmlNode *element) {
    bool makes_zone = rh_element_is_zone(element) || rh_element_is(element, "cluster");
    if (makes_zone && rh_element_is(element->parent, "platform") && ++check->root_zones > 1)
        return refuse(check, element, NULL,
                      "a platform has one outermost zone or cluster; put them in a <zone>");
    if (rh_element_is_zone(element))
        return check_zone(check, element);
    if (rh_element_is(element, "cluster") || rh_element_is(element, "cabinet"))
        return check_cluster(check, element);
    if (rh_element_is(element, "host") || rh_element_is(element, "peer"))
        return check_host(check, element);
    if (rh_element_is(element, "router"))
        return declare(check, check->points, rh_attribute(element, "id"), element);
    if (rh_element_is(element, "link") || rh_element_is(element, "backbone"))
        return check_link(check, element);
    if (rh_element_is(element, "link_ctn"))
        return check_link_use(check, element);
    if (rh_element_is(element, "prop"))
        return check_property(check, element);
    return rh_attribute(element, "src") == NULL || check_route(check, element);
}

static bool check_tree(checker *check, xmlNode *element) {
    if (!check_element(check, element))
        return false;
    for (xmlNode *child = xmlFirstElementChild(element); child != NULL;
         child = xmlNextElementSibling(child)) {
        if (!check_tree(check, child))
            return false;
    }
    return true;
}

/* Some SimGrids crash on a torus, a fat tree or a dragonfly that no zone holds. */
static void enclose_in_zone(const checker *check, xmlNode *cluster) {
    g_autoptr(GString) name = g_string_new("world");
    while (g_hash_table_contains(check->points, name->str))
        g_string_append_c(name, '_');
    xmlNode *zone = xmlNewNode(NULL, (const xmlChar *)"zone");
    rh_set_attribute(zone, "id", name->str);
    rh_set_attribute(zone, "routing", "Full");
    xmlReplaceNode(cluster, zone);
    xmlAddChild(zone, cluster);
}

bool rh_contents_check(rh_document *document, rh_settings *settings, rh_notes *notes, GError **error) {
    g_autoptr(GHashTable) points = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) links = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) of_platform = g_hash_table_new(g_str_hash, g_str_equal);
    checker check = {document, settings, notes, error, points, links, of_platform, 0, 0};
    xmlNode *root = xmlDocGetRootElement(document->tree);
    if (!check_tree(&check, root))
        return false;
    if (check.hosts == 0 || check.root_zones == 0)
        return refuse(&check, root, NULL, "the platform has no zone or cluster with a host in it");
    for (xmlNode *config; (config = xmlFirstElementChild(root)) != NULL && rh_element_is(config, "config");) {
        xmlUnlinkNode(config);
        xmlFreeNode(config);
    }
    for (xmlNode *child = xmlFirstElementChild(root); child != NULL; child = xmlNextElementSibling(child)) {
        if (rh_shape_named(rh_attribute(child, "topology")) != RH_SHAPE_FLAT)
            enclose_in_zone(&check, child);
    }
    return true;
}
