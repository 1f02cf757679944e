#include "platform/grammar.h"

#include "base/limits.h"
#include "base/quantity.h"
#include "base/spelling.h"
#include "platform/typing.h"

#include <string.h>

typedef enum {
    TEXT,
    SPEEDS,
    BANDWIDTH,
    BANDWIDTHS, /* a Wi-Fi link has one per level */
    BANDWIDTH_OR_NONE,
    SECONDS,
    NUMBER,
    CORES,
    INDEX,
    CHOICE,
    COORDINATES,
    PROFILE,
} value_kind;

typedef struct {
    const char *name;
    value_kind kind;
    bool required;
    const char *choices;
} attribute_rule;

enum {
    MOST_ATTRIBUTES = 18
};

typedef struct {
    const char *names;    /* separated by blanks, here and below */
    const char *children; /* in groups, separated by ';', that must come in this order */
    attribute_rule attributes[MOST_ATTRIBUTES + 1];
} element_rule;

#define NEEDS(name, kind) \
    { name, kind, true, NULL }
#define MAY_HAVE(name, kind) \
    { name, kind, false, NULL }
#define ONE_OF(name, choices) \
    { name, CHOICE, false, choices }
#define ID NEEDS("id", TEXT)
#define ENDS NEEDS("src", TEXT), NEEDS("dst", TEXT)
#define GATEWAYS NEEDS("gw_src", TEXT), NEEDS("gw_dst", TEXT)
#define HOST_PROFILES \
    MAY_HAVE("speed_file", PROFILE), MAY_HAVE("availability_file", PROFILE), MAY_HAVE("state_file", PROFILE)
#define HOST_SERIES                                                                                   \
    ID, NEEDS("prefix", TEXT), NEEDS("suffix", TEXT), NEEDS("radical", TEXT), NEEDS("speed", SPEEDS), \
        NEEDS("bw", BANDWIDTH), NEEDS("lat", SECONDS)

static const element_rule ELEMENTS[] = {
    {"platform", "config;zone AS cluster cabinet peer trace trace_connect", {NEEDS("version", TEXT)}},
    {"config", "prop", {MAY_HAVE("id", TEXT)}},
    {"prop", "", {ID, NEEDS("value", TEXT)}},
    {"zone AS",
     "prop;zone AS cluster cabinet peer host router link backbone host_link trace trace_connect;"
     "route zoneRoute ASroute bypassRoute bypassZoneRoute bypassASroute trace trace_connect",
     {ID, {"routing", CHOICE, true, "Full Floyd Dijkstra DijkstraCache Cluster Vivaldi Wifi None"}}},
    {"cluster",
     "prop",
     {HOST_SERIES, MAY_HAVE("core", CORES), ONE_OF("sharing_policy", "SPLITDUPLEX SHARED FATPIPE FULLDUPLEX"),
      ONE_OF("topology", "FLAT TORUS FAT_TREE DRAGONFLY"), MAY_HAVE("topo_parameters", TEXT),
      MAY_HAVE("bb_bw", BANDWIDTH_OR_NONE), MAY_HAVE("bb_lat", SECONDS),
      ONE_OF("bb_sharing_policy", "SHARED FATPIPE"), MAY_HAVE("router_id", TEXT),
      MAY_HAVE("limiter_link", BANDWIDTH_OR_NONE), MAY_HAVE("loopback_bw", BANDWIDTH_OR_NONE),
      MAY_HAVE("loopback_lat", SECONDS)}},
    {"cabinet", "", {HOST_SERIES}},
    {"host",
     "prop disk",
     {ID, NEEDS("speed", SPEEDS), MAY_HAVE("core", CORES), MAY_HAVE("pstate", INDEX),
      MAY_HAVE("coordinates", COORDINATES), HOST_PROFILES}},
    {"peer",
     "",
     {ID, NEEDS("speed", SPEEDS), NEEDS("bw_in", BANDWIDTH), NEEDS("bw_out", BANDWIDTH),
      MAY_HAVE("lat", SECONDS), MAY_HAVE("coordinates", COORDINATES), HOST_PROFILES}},
    {"disk", "prop", {MAY_HAVE("id", TEXT), NEEDS("read_bw", BANDWIDTH), NEEDS("write_bw", BANDWIDTH)}},
    {"router", "", {ID, MAY_HAVE("coordinates", COORDINATES)}},
    {"link",
     "prop",
     {ID, NEEDS("bandwidth", BANDWIDTHS), MAY_HAVE("latency", SECONDS),
      ONE_OF("sharing_policy", "SHARED SPLITDUPLEX FATPIPE WIFI FULLDUPLEX"),
      MAY_HAVE("bandwidth_file", PROFILE), MAY_HAVE("latency_file", PROFILE),
      MAY_HAVE("state_file", PROFILE)}},
    {"backbone", "", {ID, NEEDS("bandwidth", BANDWIDTH), NEEDS("latency", SECONDS)}},
    {"host_link", "", {ID, NEEDS("up", TEXT), NEEDS("down", TEXT)}},
    {"route", "link_ctn", {ENDS, ONE_OF("symmetrical", "YES NO")}},
    {"zoneRoute ASroute", "link_ctn", {ENDS, GATEWAYS, ONE_OF("symmetrical", "YES NO")}},
    {"bypassRoute", "link_ctn", {ENDS}},
    {"bypassZoneRoute bypassASroute", "link_ctn", {ENDS, GATEWAYS}},
    {"link_ctn", "", {ID, ONE_OF("direction", "UP DOWN NONE")}},
    {"trace", "", {ID, MAY_HAVE("file", PROFILE), NEEDS("periodicity", NUMBER)}},
    {"trace_connect",
     "",
     {ONE_OF("kind", "HOST_AVAIL SPEED LINK_AVAIL BANDWIDTH LATENCY"), NEEDS("trace", TEXT),
      NEEDS("element", TEXT)}},
};

/* Where `word` stands in `list`, searching from `start`; NULL if it does not. */
static const char *find_word(const char *list, const char *start, const char *word) {
    for (const char *at = start; (at = strstr(at, word)) != NULL; at++) {
        if ((at == list || strchr(" ;", at[-1]) != NULL) && strchr(" ;", at[strlen(word)]) != NULL)
            return at;
    }
    return NULL;
}

/* These leave the place out of their errors, since finding one takes a search. */

static char *normal_quantity(const char *text, const char *what, rh_dimension dimension, GError **error) {
    double value = 0;
    /* A host may have no speed in a power state that it is not in. */
    bool is_valid = dimension == RH_SPEED
                        ? rh_parse_quantity(text, dimension, what, RH_NOWHERE, &value, error)
                        : rh_parse_platform_quantity(text, dimension, what, RH_NOWHERE, &value, error);
    if (!is_valid)
        return NULL;
    return g_strconcat(rh_format_exactly(value).text, rh_base_unit(dimension), NULL);
}

/* Commas separate power states, so SimGrid reads "2,5Gf" as 2 flops a second and then 5 Gf. A bare number
 * before a comma is taken for half a figure if it is too small to be a rate, or if the next part has a unit.
 */
static bool splits_a_figure(const char *list) {
    return g_regex_match_simple(
        "(^|[,;])\\s*(\\d{1,6}\\s*,\\s*\\d|[\\d.]+\\s*,\\s*[\\d.]+\\s*[a-df-zA-DF-Z])", list, G_REGEX_RAW, 0);
}

static char *normal_quantities(const char *text, const char *what, rh_dimension dimension, GError **error) {
    if (*text == '\0')
        return normal_quantity(text, what, dimension, error);
    if (strchr(text, ',') != NULL && splits_a_figure(text)) {
        (void)rh_refuse(error, RH_NOWHERE,
                        "%s is '%.60s'; " RH_DECIMAL_COMMA_ADVICE "; in a list, give each value its unit",
                        what, text);
        return NULL;
    }
    g_auto(GStrv) parts = g_strsplit_set(text, ",;", -1);
    for (char **part = parts; *part != NULL; part++) {
        char *normal = normal_quantity(*part, what, dimension, error);
        if (normal == NULL)
            return NULL;
        g_free(*part);
        *part = normal;
    }
    return g_strjoinv(",", parts);
}

static char *normal_bandwidth_or_none(const char *text, const char *what, GError **error) {
    double value = 0;
    if (*text != '\0' && !rh_parse_quantity(text, RH_BANDWIDTH, what, RH_NOWHERE, &value, error))
        return NULL;
    return value == 0 ? g_strdup("") : normal_quantity(text, what, RH_BANDWIDTH, error);
}

static char *normal_number(const char *text, const char *what, GError **error) {
    if (!rh_has_decimal_comma(text))
        return g_strdup(text);
    (void)rh_refuse(error, RH_NOWHERE, "%s is '%.60s'; " RH_DECIMAL_COMMA_ADVICE, what, text);
    return NULL;
}

static char *normal_count(const char *text, const char *what, int64_t least, GError **error) {
    int64_t count = 0;
    if (!rh_parse_count(text, least, RH_MAX_CORES, what, RH_NOWHERE, &count, error))
        return NULL;
    return g_strdup_printf("%d", (int)count);
}

static char *normal_choice(const char *text, const char *what, const char *choices, GError **error) {
    g_auto(GStrv) names = g_strsplit(choices, " ", -1);
    for (char **name = names; *name != NULL; name++) {
        if (rh_same_name(text, *name))
            return g_strdup(strcmp(*name, "FULLDUPLEX") == 0 ? "SPLITDUPLEX" : *name);
    }
    (void)rh_refuse(error, RH_NOWHERE, "%s is '%.60s'; it takes one of: %s", what, text, choices);
    return NULL;
}

static char *normal_coordinates(const char *text, const char *what, GError **error) {
    g_auto(GStrv) parts = g_regex_split_simple("\\s+", text, 0, 0);
    double value = 0;
    if (*text == '\0' || (g_strv_length(parts) == 3 && rh_parse_number(parts[0], &value) &&
                          rh_parse_number(parts[1], &value) && rh_parse_number(parts[2], &value)))
        return g_strjoinv(" ", parts);
    (void)rh_refuse(error, RH_NOWHERE, "%s is '%.60s'; it takes three numbers", what, text);
    return NULL;
}

/* The setting `path` of a <config>, which is a further folder for profiles; or NULL. */
static const char *path_setting_of(const rh_document *document) {
    for (xmlNode *config = xmlFirstElementChild(xmlDocGetRootElement(document->tree));
         config != NULL && rh_element_is(config, "config"); config = xmlNextElementSibling(config)) {
        for (xmlNode *property = xmlFirstElementChild(config); property != NULL;
             property = xmlNextElementSibling(property)) {
            if (g_strcmp0(rh_attribute(property, "id"), "path") == 0)
                return rh_attribute(property, "value");
        }
    }
    return NULL;
}

static char *normal_profile(const rh_document *document, const char *text, const char *what, GError **error) {
    if (*text == '\0')
        return g_strdup("");
    g_autofree char *folder = g_path_get_dirname(document->name);
    g_autofree char *absolute_folder = g_canonicalize_filename(folder, NULL);
    const char *setting = path_setting_of(document);
    g_autofree char *further = setting != NULL ? g_canonicalize_filename(setting, NULL) : NULL;
    const char *const bases[] = {absolute_folder, NULL, further};
    for (size_t i = 0; i < G_N_ELEMENTS(bases); i++) {
        g_autofree char *path = g_canonicalize_filename(text, bases[i]);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return g_strdup(g_path_skip_root(path));
    }
    (void)rh_refuse(error, RH_NOWHERE,
                    "%s is '%.200s', which is neither beside the platform nor in the working "
                    "directory",
                    what, text);
    return NULL;
}

static char *normal_value(const rh_document *document, const attribute_rule *rule, const char *text,
                          const char *what, GError **error) {
    switch (rule->kind) {
    case SPEEDS:
        return normal_quantities(text, what, RH_SPEED, error);
    case BANDWIDTH:
        return normal_quantity(text, what, RH_BANDWIDTH, error);
    case BANDWIDTHS:
        return normal_quantities(text, what, RH_BANDWIDTH, error);
    case BANDWIDTH_OR_NONE:
        return normal_bandwidth_or_none(text, what, error);
    case SECONDS:
        return normal_quantity(*text == '\0' && !rule->required ? "0" : text, what, RH_SECONDS, error);
    case NUMBER:
        return normal_number(text, what, error);
    case CORES:
    case INDEX:
        return normal_count(text, what, rule->kind == CORES, error);
    case CHOICE:
        return normal_choice(text, what, rule->choices, error);
    case COORDINATES:
        return normal_coordinates(text, what, error);
    default:
        return normal_profile(document, text, what, error);
    }
}

static bool check_value(rh_document *document, xmlNode *element, const attribute_rule *rule, GError **error) {
    const char *value = rh_attribute(element, rule->name);
    if (value == NULL && rule->required)
        return rh_refuse_element(error, document, element, NULL, "<%s> needs the attribute '%s'",
                                 rh_element_name(element), rule->name);
    if (value == NULL || rule->kind == TEXT)
        return true;
    g_autofree char *text = g_strstrip(g_strdup(value));
    g_autofree char *what = g_strdup_printf("'%s' of <%s>", rule->name, rh_element_name(element));
    g_autoptr(GError) problem = NULL;
    g_autofree char *normal = normal_value(document, rule, text, what, &problem);
    if (problem != NULL && rule->kind != PROFILE)
        rh_explain_number(text, &problem);
    if (problem != NULL)
        return rh_refuse_element(error, document, element, rule->name, "%s", problem->message);
    rh_set_attribute(element, rule->name, normal);
    return true;
}

static bool check_attribute_name(const rh_document *document, const xmlNode *element,
                                 const element_rule *rule, const char *name, GError **error) {
    rh_suggestion suggestion = {.typed = name};
    for (const attribute_rule *known = rule->attributes; known->name != NULL; known++) {
        if (strcmp(known->name, name) == 0)
            return true;
    }
    if (strcmp(name, "state") == 0 || strcmp(name, "availability") == 0)
        return rh_refuse_element(
            error, document, element, name,
            "SimGrid has dropped the attribute '%s', and its value '%.20s' would matter; %s", name,
            rh_attribute(element, name),
            strcmp(name, "state") == 0 ? "leave out what is switched off"
                                       : "multiply the speed by it instead");
    for (const attribute_rule *known = rule->attributes; known->name != NULL; known++)
        rh_suggestion_offer(&suggestion, known->name);
    g_autofree char *hint = rh_suggestion_text(&suggestion);
    return rh_refuse_element(error, document, element, name, "<%s> has no attribute '%.60s'%s",
                             rh_element_name(element), name, hint);
}

static bool refuse_child(const rh_document *document, const xmlNode *child, const element_rule *rule,
                         GError **error) {
    const char *name = rh_element_name(child);
    const char *parent = rh_element_name(child->parent);
    if (find_word(rule->children, rule->children, name) != NULL)
        return rh_refuse_element(error, document, child, NULL, "<%s> must come before the <%s> above it",
                                 name, rh_element_name(xmlPreviousElementSibling((xmlNode *)child)));
    g_auto(GStrv) allowed = g_strsplit_set(rule->children, " ;", -1);
    rh_suggestion suggestion = {.typed = name};
    for (char **known = allowed; *known != NULL; known++)
        rh_suggestion_offer(&suggestion, *known);
    g_autofree char *hint = rh_suggestion_text(&suggestion);
    return rh_refuse_element(error, document, child, NULL, "<%s> cannot hold <%.60s>%s", parent, name, hint);
}

static bool check_element(rh_document *document, xmlNode *element, GError **error);

static bool check_children(rh_document *document, xmlNode *element, const element_rule *rule,
                           GError **error) {
    const char *group = rule->children;
    for (xmlNode *child = element->children; child != NULL; child = child->next) {
        if (child->type == XML_TEXT_NODE && !xmlIsBlankNode(child) && !rh_element_is(element, "trace")) {
            g_autofree char *text = g_strstrip(g_strdup((const char *)child->content));
            return rh_refuse_element(error, document, element, NULL, "<%s> holds the stray text '%.60s'",
                                     rh_element_name(element), text);
        }
        if (child->type != XML_ELEMENT_NODE)
            continue;
        const char *found = find_word(rule->children, group, rh_element_name(child));
        if (found == NULL)
            return refuse_child(document, child, rule, error);
        const char *separator = g_strrstr_len(group, found - group, ";");
        group = separator != NULL ? separator + 1 : group;
        if (!check_element(document, child, error))
            return false;
    }
    return true;
}

static bool check_element(rh_document *document, xmlNode *element, GError **error) {
    const element_rule *rule = ELEMENTS;
    while (find_word(rule->names, rule->names, rh_element_name(element)) == NULL)
        rule++;
    for (const xmlAttr *attribute = element->properties; attribute != NULL; attribute = attribute->next) {
        if (!check_attribute_name(document, element, rule, (const char *)attribute->name, error))
            return false;
    }
    for (const attribute_rule *attribute = rule->attributes; attribute->name != NULL; attribute++) {
        if (!check_value(document, element, attribute, error))
            return false;
    }
    return check_children(document, element, rule, error);
}

bool rh_grammar_check(rh_document *document, GError **error) {
    xmlNode *root = xmlDocGetRootElement(document->tree);
    if (!rh_element_is(root, "platform"))
        return rh_refuse_element(
            error, document, root, NULL,
            "the root is <%.60s>; a SimGrid platform opens with <platform version=\"4.1\">",
            rh_element_name(root));
    const char *written = rh_attribute(root, "version");
    double version = 0;
    if (written != NULL && (!rh_parse_number(written, &version) || version < 4 || version > 4.1))
        return rh_refuse_element(
            error, document, root, "version",
            "the platform has version '%.60s', and Rehearse reads 3, 4 and 4.1%s", written,
            version > 0 && version < 3 ? "; simgrid_update_xml converts older files" : "");
    return check_element(document, root, error);
}
