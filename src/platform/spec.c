#include "platform/spec.h"

#include "base/limits.h"
#include "base/quantity.h"
#include "base/spelling.h"
#include "platform/cluster_xml.h"
#include "platform/edits.h"
#include "platform/loggops_spec.h"
#include "platform/network_keys.h"
#include "platform/node_override.h"
#include "platform/power_states.h"
#include "platform/spec_shapes.h"
#include "platform/typing.h"

#include <math.h>
#include <string.h>

static const char *const KIND_NAMES[KINDS] = {"cluster",    "fat-tree", "torus", "dragonfly",
                                              "dragonfly+", "hyperx",   "rail",  "ideal"};

/* In bytes a second, as SimGrid has it for hosts outside clusters. */
static const double DEFAULT_LOOPBACK = 1e10;

enum {
    ALL = (1 << KINDS) - 1,
    REAL = ALL & ~(1 << IDEAL),
    GROUPED = 1 << DRAGONFLY | 1 << DRAGONFLY_PLUS,
};

static const struct {
    const char *name;
    unsigned kinds;
    enum {
        COUNT,
        COUNTS,
        QUANTITY,
        NODE_KIND,
        RATIO,
        YES_OR_NO,
        POWER,
        NETWORK, /* one of network_keys.h */
    } form;
    rh_dimension dimension;
    const char *fallback;
} KEY_RULES[KEYS] = {
    [HOSTS] = {"hosts", ALL, .form = COUNT},
    [DOWN] = {"down", 1 << FAT_TREE, .form = COUNTS},
    [UP] = {"up", 1 << FAT_TREE, .form = COUNTS},
    [RADIX] = {"radix", 1 << FAT_TREE, .form = COUNT},
    [TAPER] = {"taper", 1 << FAT_TREE, .form = RATIO},
    [LEVELS] = {"levels", 1 << FAT_TREE, .form = COUNT},
    [DIMS] = {"dims", 1 << TORUS | 1 << HYPERX, .form = COUNTS},
    [GROUPS] = {"groups", GROUPED, .form = COUNT},
    [CHASSIS] = {"chassis", 1 << DRAGONFLY, COUNT, .fallback = "2"},
    [ROUTERS] = {"routers", 1 << DRAGONFLY, .form = COUNT},
    [LEAVES] = {"leaves", 1 << DRAGONFLY_PLUS, .form = COUNT},
    [SPINES] = {"spines", 1 << DRAGONFLY_PLUS | 1 << RAIL, .form = COUNT},
    [NODES] = {"nodes", GROUPED | 1 << HYPERX | 1 << RAIL, .form = COUNT},
    [LINKS] = {"links", 1 << FAT_TREE | 1 << DRAGONFLY | 1 << HYPERX | 1 << RAIL, .form = COUNTS},
    [GLOBAL_LINKS] = {"global-links", GROUPED, .form = COUNT},
    [NODE] = {"node", ALL, .form = NODE_KIND},
    [CORES] = {"cores", ALL, COUNT, .fallback = "1"},
    [SPEED] = {"speed", ALL, QUANTITY, RH_SPEED, "1Gf"},
    [BW] = {"bw", ALL, QUANTITY, RH_BANDWIDTH, "12.5GBps"},
    [LAT] = {"lat", ALL, QUANTITY, RH_SECONDS, "1us"},
    [ONE_PORT] = {"one-port", 1 << IDEAL, .form = YES_OR_NO},
    [BACKBONE_BW] = {"backbone-bw", 1 << CLUSTER, QUANTITY, RH_BANDWIDTH, NULL},
    [BACKBONE_LAT] = {"backbone-lat", 1 << CLUSTER, QUANTITY, RH_SECONDS, NULL},
    [LIMITER_BW] = {"limiter-bw", REAL, QUANTITY, RH_BANDWIDTH, NULL},
    [LOOPBACK_BW] = {"loopback-bw", REAL, QUANTITY, RH_BANDWIDTH, NULL},
    [LOOPBACK_LAT] = {"loopback-lat", REAL, QUANTITY, RH_SECONDS, NULL},
    [ROUTING] = {"routing", ALL, .form = NETWORK},
    [NICS] = {"nics", ALL, .form = NETWORK},
    [STRIPE] = {"stripe", ALL, .form = NETWORK},
    [SWITCH_LAT] = {"switch-lat", REAL, .form = NETWORK},
    [GLOBAL_BW] = {"global-bw", GROUPED, NETWORK, .dimension = RH_BANDWIDTH},
    [GLOBAL_LAT] = {"global-lat", GROUPED, NETWORK, .dimension = RH_SECONDS},
    [STORAGE_BW] = {"storage-bw", ALL, .form = NETWORK},
    [STORAGE_LAT] = {"storage-lat", ALL, .form = NETWORK},
    [WATTS] = {"watts", ALL, .form = POWER},
};

#define NO_ENVELOPE "<prop id=\"rehearse/envelope\" value=\"0\"/>"
#define ONE_PORT_PROPERTY "<prop id=\"rehearse/one-port\" value=\"1\"/>"

static const rh_place OPTION = {"--platform", 0};

static void spec_clear(spec *parsed) {
    for (spec_key key = 0; key < KEYS; key++)
        g_free(parsed->texts[key]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(spec, spec_clear)

static spec_kind kind_of(const char *text) {
    g_autofree char *name = g_strstrip(g_strndup(text, strcspn(text, ":")));
    spec_kind kind = 0;
    while (kind < KINDS && !rh_same_name(name, KIND_NAMES[kind]))
        kind++;
    return kind;
}

bool rh_is_spec(const char *text) {
    bool has_colon = strchr(text, ':') != NULL;
    bool names_kind = kind_of(text) < KINDS || rh_is_loggops_spec(text);
    if (names_kind && has_colon)
        return true;
    return !g_file_test(text, G_FILE_TEST_EXISTS) &&
           (names_kind || (has_colon && strcspn(text, ":") < strcspn(text, "/.")));
}

static bool has_key(const spec *parsed, spec_key key) {
    return (KEY_RULES[key].kinds & 1U << parsed->kind) != 0;
}

/* As in 2, 1.5 or 7:5. */
static bool read_taper(const char *text, double *ratio, GError **error) {
    g_auto(GStrv) terms = g_strsplit(text, ":", 2);
    double up = 1;
    bool is_valid = terms[0] != NULL && rh_parse_number(g_strstrip(terms[0]), ratio) &&
                    (terms[1] == NULL || rh_parse_number(g_strstrip(terms[1]), &up)) && up > 0 &&
                    *ratio >= up;
    *ratio /= is_valid ? up : 1;
    return is_valid ||
           rh_refuse(
               error, OPTION,
               "taper is '%.60s'; it takes a leaf's links down for each link up, from 1, as in 2 or 7:5",
               text);
}

static rh_network_key network_key_of(spec_key key) {
    rh_network_key found = 0;
    bool is_known = rh_network_key_find(KEY_RULES[key].name, &found);
    g_assert(is_known);
    return found;
}

static bool set_value(spec *parsed, spec_key key, const char *text, GError **error) {
    const char *name = KEY_RULES[key].name;
    parsed->texts[key] = g_strdup(text);
    int64_t count = 0;
    if (KEY_RULES[key].form == NODE_KIND)
        return rh_node_kind_read(&parsed->node_kind, text, OPTION, error);
    if (KEY_RULES[key].form == RATIO)
        return read_taper(text, &parsed->numbers[key], error);
    if (KEY_RULES[key].form == YES_OR_NO) {
        bool is_yes = false;
        bool is_valid = rh_parse_yes_or_no(text, name, OPTION, &is_yes, error);
        parsed->numbers[key] = is_yes;
        return is_valid;
    }
    if (KEY_RULES[key].form == POWER)
        return rh_power_parse(&(rh_power){0}, text, name, OPTION, error);
    if (KEY_RULES[key].form == NETWORK) {
        parsed->numbers[key] = key == NICS ? g_ascii_strtod(text, NULL) : 0;
        return rh_network_key_check(network_key_of(key), text, false, OPTION, error);
    }
    if (KEY_RULES[key].form == QUANTITY)
        return rh_parse_platform_quantity(text, KEY_RULES[key].dimension, name, OPTION, &parsed->numbers[key],
                                          error);
    if (KEY_RULES[key].form == COUNTS)
        return g_regex_match_simple("^[1-9][0-9]{0,6}(x[1-9][0-9]{0,6}){0,15}$", text, G_REGEX_CASELESS, 0) ||
               rh_refuse(error, OPTION, "%s is '%.60s'; it takes numbers from 1 joined by x, as in 4x8", name,
                         text);
    if (!rh_parse_count(text, key == SPINES && parsed->kind == RAIL ? 0 : 1,
                        key == CORES ? RH_MAX_CORES : RH_MAX_HOSTS, name, OPTION, &count, error))
        return false;
    parsed->numbers[key] = (double)count;
    return true;
}

static bool parse_pair(spec *parsed, char *pair, GError **error) {
    char *equals = strchr(pair, '=');
    if (equals == NULL)
        return rh_refuse(error, OPTION, "'%.60s' is not KEY=VALUE; a list of numbers is written 4x4x8", pair);
    *equals = '\0';
    rh_node_key node_key = 0;
    if (rh_node_key_find(g_strchomp(pair), &node_key))
        return parsed->node_keys.texts[node_key] == NULL
                   ? rh_node_keys_set(&parsed->node_keys, node_key, equals + 1, OPTION, error)
                   : rh_refuse(error, OPTION, "%s is given twice", rh_node_key_name(node_key));
    g_autoptr(GString) known = g_string_new(NULL);
    rh_suggestion suggestion = {.typed = pair};
    for (spec_key key = 0; key < KEYS; key++) {
        if (!has_key(parsed, key))
            continue;
        rh_suggestion_offer(&suggestion, KEY_RULES[key].name);
        if (!rh_same_name(pair, KEY_RULES[key].name))
            g_string_append_printf(known, "%s%s", known->len > 0 ? ", " : "", KEY_RULES[key].name);
        else if (parsed->texts[key] != NULL)
            return rh_refuse(error, OPTION, "%s is given twice", KEY_RULES[key].name);
        else
            return set_value(parsed, key, g_strstrip(equals + 1), error) ||
                   rh_explain_characters(equals + 1, error);
    }
    rh_node_keys_suggest(&suggestion);
    g_autofree char *advice = rh_suggestion_text(&suggestion);
    return rh_refuse(error, OPTION,
                     "%s: has no key '%.60s'; it has %s, and those of a node, such as mem-bw%s",
                     KIND_NAMES[parsed->kind], pair, known->str, advice) ||
           rh_explain_characters(pair, error);
}

/* Only the keys that are typed. */
static bool parse(spec *parsed, const char *text, GError **error) {
    parsed->kind = kind_of(text);
    const char *colon = strchr(text, ':');
    if (rh_is_loggops_spec(text))
        return rh_refuse(error, OPTION, "loggops: has no cores, nodes or links, which this needs");
    if (parsed->kind == KINDS)
        return rh_refuse(error, OPTION,
                         "'%.200s' is no file, and no spec: those start with cluster:, fat-tree:, torus:, "
                         "dragonfly:, dragonfly+:, hyperx:, rail:, ideal: or loggops:",
                         text);
    g_auto(GStrv) pairs = g_strsplit(colon != NULL ? colon + 1 : "", ",", -1);
    for (char **pair = pairs; *pair != NULL; pair++) {
        if (pair[1] != NULL && g_ascii_isdigit(*pair[1]) && strchr(pair[1], '=') == NULL)
            return rh_refuse(error, OPTION,
                             "'%.60s,%.60s' has a comma in its value; " RH_DECIMAL_COMMA_ADVICE
                             "; a list of numbers is written 4x4x8, and a curve has ';' between its points",
                             *pair, pair[1]);
        if (*g_strstrip(*pair) != '\0' && !parse_pair(parsed, *pair, error))
            return false;
    }
    if (parsed->texts[BACKBONE_LAT] != NULL && parsed->texts[BACKBONE_BW] == NULL)
        return rh_refuse(error, OPTION, "backbone-lat needs backbone-bw");
    return true;
}

static bool choose_shape(spec *parsed, int ranks, int ranks_per_host, rh_shape *built, GError **error) {
    bool has_hosts = parsed->texts[HOSTS] != NULL;
    double wanted = has_hosts ? parsed->numbers[HOSTS]
                              : ceil(ranks / (ranks_per_host > 0 ? ranks_per_host : parsed->numbers[CORES]));
    if (wanted > RH_MAX_HOSTS)
        return rh_refuse(error, OPTION,
                         "%d ranks need more than the limit of %d hosts; give the hosts more cores", ranks,
                         RH_MAX_HOSTS);
    if (!rh_spec_size_shape(parsed, wanted, built, error))
        return false;
    if (has_hosts && built->hosts < wanted)
        return rh_refuse(error, OPTION, "hosts is %.0f, but this shape has only %u", wanted, built->hosts);
    rh_spec_set_default(parsed, HOSTS, "%u", built->hosts);
    return true;
}

static char *describe(const spec *parsed) {
    GString *text = g_string_new(KIND_NAMES[parsed->kind]);
    for (spec_key key = 0; key < KEYS; key++) {
        if (parsed->texts[key] != NULL)
            g_string_append_printf(text, "%c%s=%s", strchr(text->str, ':') == NULL ? ':' : ',',
                                   KEY_RULES[key].name, parsed->texts[key]);
    }
    for (rh_node_key key = 0; key < RH_NODE_KEY_COUNT; key++) {
        if (parsed->node_keys.texts[key] != NULL)
            g_string_append_printf(text, "%c%s=%s", strchr(text->str, ':') == NULL ? ':' : ',',
                                   rh_node_key_name(key), parsed->node_keys.texts[key]);
    }
    return g_string_free(text, FALSE);
}

static bool gives_shape(spec_key key) {
    return key > HOSTS && key <= GLOBAL_LINKS;
}

/* Interned. */
static const char *describe_shape(const spec *parsed) {
    spec only_shape = {.kind = parsed->kind};
    for (spec_key key = 0; key < KEYS; key++)
        only_shape.texts[key] = gives_shape(key) ? parsed->texts[key] : NULL;
    g_autofree char *text = describe(&only_shape);
    return g_intern_string(text);
}

const char *rh_spec_node_file(const char *text) {
    g_auto(spec) parsed = {0};
    return rh_is_spec(text) && parse(&parsed, text, NULL) ? parsed.node_kind.path : NULL;
}

/* What a key that is left out takes: its kind of node's value, or the fallback. May be NULL. */
static const char *default_of(const spec *parsed, spec_key key) {
    for (rh_kind_default which = 0; which < RH_KIND_DEFAULT_COUNT; which++) {
        if (g_str_equal(KEY_RULES[key].name, rh_kind_default_name(which)) &&
            parsed->node_kind.defaults[which] != NULL)
            return parsed->node_kind.defaults[which];
    }
    if (parsed->kind == RAIL && (key == NICS || key == CORES))
        return parsed->texts[NICS] != NULL ? parsed->texts[NICS] : "8";
    return KEY_RULES[key].fallback;
}

static bool fill_in_defaults(spec *parsed, GError **error) {
    for (spec_key key = 0; key < KEYS; key++) {
        if (has_key(parsed, key) && parsed->texts[key] == NULL && default_of(parsed, key) != NULL &&
            !set_value(parsed, key, default_of(parsed, key), error))
            return false;
    }
    return true;
}

static bool give_network_keys(const spec *parsed, rh_cluster *cluster, GError **error) {
    for (spec_key key = 0; key < KEYS; key++) {
        if (KEY_RULES[key].form == NETWORK && parsed->texts[key] != NULL &&
            !rh_network_key_apply(network_key_of(key), parsed->texts[key], cluster, OPTION, error))
            return false;
    }
    if (!rh_shape_is_simgrids(&cluster->shape))
        cluster->shape.spec = describe_shape(parsed);
    return true;
}

static bool read_shape(rh_cluster *cluster, const char *text, GError **error) {
    g_auto(spec) parsed = {0};
    spec_kind kind = kind_of(text);
    if (kind == CLUSTER || kind == TORUS || kind >= IDEAL)
        return rh_refuse(error, OPTION,
                         "a shape starts with fat-tree:, dragonfly:, dragonfly+:, hyperx: or rail:");
    if (!parse(&parsed, text, error))
        return false;
    bool has_other_key = rh_node_keys_count(&parsed.node_keys) > 0;
    for (spec_key key = 0; key < KEYS; key++)
        has_other_key = has_other_key || (parsed.texts[key] != NULL && !gives_shape(key));
    if (has_other_key)
        return rh_refuse(error, OPTION,
                         "a shape takes only the keys that count its switches and links; the others are "
                         "attributes and properties of the <cluster>");
    if (cluster->nics > 0)
        rh_spec_set_default(&parsed, NICS, "%u", cluster->nics);
    if (!fill_in_defaults(&parsed, error) ||
        !rh_spec_size_shape(&parsed, cluster->shape.hosts, &cluster->shape, error))
        return false;
    cluster->nics = (uint32_t)parsed.numbers[NICS];
    cluster->shape.spec = describe_shape(&parsed);
    return true;
}

bool rh_spec_read_shape(rh_cluster *cluster, const char *text, rh_place place, GError **error) {
    g_autoptr(GError) problem = NULL;
    return read_shape(cluster, text, &problem) ||
           rh_refuse(error, place, "%s", problem->message + strlen(OPTION.file) + strlen(": "));
}

static bool check_node(const spec *parsed, GError **error) {
    rh_node_keys keys = parsed->node_kind.keys;
    rh_node_keys_override(&keys, &parsed->node_keys, NULL, RH_NOWHERE);
    g_autoptr(GError) problem = NULL;
    rh_node_key culprit = 0;
    return rh_node_keys_check(&keys, (int)parsed->numbers[CORES], &culprit, &problem) ||
           rh_refuse(error, OPTION, "%s%s", problem->message,
                     parsed->node_keys.texts[culprit] == NULL ? "; that key comes from node=" : "");
}

bool rh_spec_check(const char *text, GError **error) {
    g_auto(spec) parsed = {0};
    if (!rh_is_loggops_spec(text))
        return parse(&parsed, text, error);
    g_autofree char *machine = rh_loggops_spec_read(text, &(rh_loggops_parameters){0}, error);
    return machine != NULL && parse(&parsed, machine, error);
}

char *rh_spec_with(const char *text, const char *key, const char *value, GError **error) {
    if (rh_is_loggops_spec(text))
        return rh_loggops_spec_with(text, key, value, OPTION, error);
    g_auto(spec) parsed = {0};
    g_autofree char *pair = g_strconcat(key, "=", value, NULL);
    if (!parse(&parsed, text, error))
        return NULL;
    for (spec_key known = 0; known < KEYS; known++) {
        if (rh_same_name(key, KEY_RULES[known].name))
            g_clear_pointer(&parsed.texts[known], g_free);
    }
    rh_node_key node_key = 0;
    if (rh_node_key_find(key, &node_key))
        parsed.node_keys.texts[node_key] = NULL;
    return parse_pair(&parsed, pair, error) ? describe(&parsed) : NULL;
}

bool rh_spec_make_room(char **text, int cores_per_rank, int *ranks_per_host, GError **error) {
    g_auto(spec) parsed = {0};
    if (!parse(&parsed, *text, error))
        return false;
    if (parsed.texts[CORES] == NULL && default_of(&parsed, CORES) == KEY_RULES[CORES].fallback) {
        g_autofree char *cores = g_strdup_printf("%.0f", (double)cores_per_rank * MAX(*ranks_per_host, 1));
        if (!set_value(&parsed, CORES, cores, error))
            return false;
        g_free(*text);
        *text = describe(&parsed);
    }
    if (!fill_in_defaults(&parsed, error))
        return false;
    if (*ranks_per_host == 0)
        *ranks_per_host = MAX((int)parsed.numbers[CORES] / cores_per_rank, 1);
    return true;
}

bool rh_spec_read(rh_spec *result, const char *text, int ranks, int ranks_per_host, GError **error) {
    g_auto(spec) parsed = {0};
    if (!parse(&parsed, text, error) || !fill_in_defaults(&parsed, error))
        return false;
    rh_shape built;
    if (!check_node(&parsed, error) || !choose_shape(&parsed, ranks, ranks_per_host, &built, error))
        return false;
    const double *numbers = parsed.numbers;
    int links_per_latency = parsed.kind == IDEAL ? 2 : 1;
    bool has_default_loopback = has_key(&parsed, LOOPBACK_BW) && parsed.texts[LOOPBACK_BW] == NULL;
    rh_cluster cluster = {
        .id = "cluster",
        .prefix = "n",
        .suffix = "",
        .shape = built,
        .speed = numbers[SPEED],
        .cores = (int)numbers[CORES],
        .bandwidth = numbers[BW],
        .latency = numbers[LAT] / links_per_latency,
        .is_split_duplex = true,
        .limiter_bandwidth = numbers[LIMITER_BW],
        .loopback_bandwidth = has_default_loopback ? DEFAULT_LOOPBACK : numbers[LOOPBACK_BW],
        .loopback_latency = numbers[LOOPBACK_LAT],
        .backbone_bandwidth = numbers[BACKBONE_BW],
        .backbone_latency = numbers[BACKBONE_LAT],
    };
    if (!give_network_keys(&parsed, &cluster, error))
        return false;
    *result = (rh_spec){cluster,
                        describe(&parsed),
                        parsed.kind == IDEAL,
                        links_per_latency,
                        (int)numbers[HOSTS],
                        parsed.node_kind.keys,
                        parsed.node_keys,
                        parsed.texts[LOOPBACK_BW] != NULL,
                        parsed.texts[LOOPBACK_LAT] != NULL,
                        numbers[ONE_PORT] > 0,
                        .watts = g_intern_string(parsed.texts[WATTS])};
    return true;
}

const char *rh_spec_properties(const rh_spec *read) {
    return read->has_one_port ? NO_ENVELOPE ONE_PORT_PROPERTY : read->is_ideal ? NO_ENVELOPE : "";
}

bool rh_spec_generate(const char *text, int ranks, int ranks_per_host, rh_generated *platform,
                      GError **error) {
    rh_spec read = {0};
    if (!rh_spec_read(&read, text, ranks, ranks_per_host, error))
        return false;
    *platform = (rh_generated){rh_cluster_to_xml(&read.cluster, rh_spec_properties(&read)), read.description,
                               read.hosts};
    return true;
}

/* A network without TCP. On the ideal machine, no send is buffered and no message has an envelope. */
void rh_spec_give_settings(const rh_spec *read, rh_settings *settings) {
    static const char *const IMPLIED[][2] = {{"smpi/bw-factor", "0:1"},  {"smpi/lat-factor", "0:1"},
                                             {"network/TCP-gamma", "0"}, {"network/crosstraffic", "no"},
                                             {"smpi/test", "1e-7"},      {"smpi/iprobe", "1e-7"}};
    for (size_t i = 0; i < G_N_ELEMENTS(IMPLIED); i++)
        rh_settings_give(settings, IMPLIED[i][0], IMPLIED[i][1], OPTION, false);
    if (read->is_ideal) {
        rh_settings_give(settings, "smpi/send-is-detached-thresh", "0", OPTION, false);
        settings->envelope_bytes = 0;
        settings->has_one_port = read->has_one_port;
    }
}

static const char *hiding_edit(spec_key key, const GArray *edits) {
    bool is_of_links = KEY_RULES[key].form == QUANTITY || key == GLOBAL_BW || key == GLOBAL_LAT;
    if (!is_of_links || key == LOOPBACK_BW || key == LOOPBACK_LAT)
        return NULL;
    for (guint i = edits->len; i-- > 0;) {
        const rh_edit *edit = &g_array_index(edits, rh_edit, i);
        bool matches_all = edit->pattern == NULL || g_str_equal(edit->pattern, "*");
        if (edit->dimension == KEY_RULES[key].dimension && matches_all && !edit->is_factor)
            return edit->text;
    }
    return NULL;
}

const char *rh_spec_key_hidden_by(const char *key, const GArray *edits) {
    for (spec_key known = 0; known < KEYS; known++) {
        if (rh_same_name(key, KEY_RULES[known].name))
            return hiding_edit(known, edits);
    }
    return NULL;
}

void rh_spec_note_hidden_keys(const char *text, const GArray *edits, const GArray *network_edits,
                              rh_notes *notes) {
    g_auto(spec) parsed = {0};
    parse(&parsed, text, NULL);
    for (spec_key key = 0; key < KEYS; key++) {
        const char *edit = hiding_edit(key, edits);
        if (parsed.texts[key] != NULL && edit != NULL)
            rh_note(notes, (rh_place){"--set", 0}, "%s hides the spec's %s=%s", edit, KEY_RULES[key].name,
                    parsed.texts[key]);
        const char *value =
            KEY_RULES[key].form == NETWORK ? rh_network_edit_of(network_edits, network_key_of(key)) : NULL;
        if (parsed.texts[key] != NULL && value != NULL && g_ascii_tolower(*value) != 'x' &&
            !rh_same_name(value, parsed.texts[key]))
            rh_note(notes, (rh_place){"--set", 0}, "%s=%s hides the spec's %s=%s", KEY_RULES[key].name, value,
                    KEY_RULES[key].name, parsed.texts[key]);
    }
}
