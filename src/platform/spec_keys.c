#include "platform/spec_keys.h"

#include "base/limits.h"
#include "base/spelling.h"
#include "platform/key_names.h"
#include "platform/loggops_spec.h"
#include "platform/power_states.h"
#include "platform/taper.h"
#include "platform/typing.h"

#include <string.h>

static const char *const KIND_NAMES[KINDS] = {"cluster",    "fat-tree", "torus", "dragonfly",
                                              "dragonfly+", "hyperx",   "rail",  "ideal"};

enum {
    ALL = (1 << KINDS) - 1,
    REAL = ALL & ~(1 << IDEAL),
    GROUPED = 1 << DRAGONFLY | 1 << DRAGONFLY_PLUS,
};

const spec_key_rule rh_spec_keys[KEYS] = {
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

static const rh_place OPTION = {"--platform", 0};

void rh_spec_clear(spec *parsed) {
    for (spec_key key = 0; key < KEYS; key++)
        g_free(parsed->texts[key]);
}

spec_kind rh_spec_kind_of(const char *text) {
    g_autofree char *name = g_strstrip(g_strndup(text, strcspn(text, ":")));
    spec_kind kind = 0;
    while (kind < KINDS && !rh_same_name(name, KIND_NAMES[kind]))
        kind++;
    return kind;
}

bool rh_spec_has_key(const spec *parsed, spec_key key) {
    return (rh_spec_keys[key].kinds & 1U << parsed->kind) != 0;
}

rh_network_key rh_spec_network_key(spec_key key) {
    rh_network_key found = 0;
    bool is_known = rh_network_key_find(rh_spec_keys[key].name, &found);
    g_assert(is_known);
    return found;
}

bool rh_spec_set_value(spec *parsed, spec_key key, const char *text, GError **error) {
    const char *name = rh_spec_keys[key].name;
    parsed->texts[key] = g_strdup(text);
    int64_t count = 0;
    if (rh_spec_keys[key].form == NODE_KIND)
        return rh_node_kind_read(&parsed->node_kind, text, OPTION, error);
    if (rh_spec_keys[key].form == RATIO)
        return rh_parse_taper(text, OPTION, &parsed->numbers[key], error);
    if (rh_spec_keys[key].form == YES_OR_NO) {
        bool is_yes = false;
        bool is_valid = rh_parse_yes_or_no(text, name, OPTION, &is_yes, error);
        parsed->numbers[key] = is_yes;
        return is_valid;
    }
    if (rh_spec_keys[key].form == POWER)
        return rh_power_parse(&(rh_power){0}, text, name, OPTION, error);
    if (rh_spec_keys[key].form == NETWORK) {
        parsed->numbers[key] = key == NICS ? g_ascii_strtod(text, NULL) : 0;
        return rh_network_key_check(rh_spec_network_key(key), text, false, OPTION, error);
    }
    if (rh_spec_keys[key].form == QUANTITY)
        return rh_parse_platform_quantity(text, rh_spec_keys[key].dimension, name, OPTION,
                                          &parsed->numbers[key], error);
    if (rh_spec_keys[key].form == COUNTS)
        return g_regex_match_simple("^[1-9][0-9]{0,6}(x[1-9][0-9]{0,6}){0,15}$", text, G_REGEX_CASELESS, 0) ||
               rh_refuse(error, OPTION, "%s is '%.60s'; it takes numbers from 1 joined by x, as in 4x8", name,
                         text);
    if (!rh_parse_count(text, key == SPINES && parsed->kind == RAIL ? 0 : 1,
                        key == CORES ? RH_MAX_CORES : RH_MAX_HOSTS, name, OPTION, &count, error))
        return false;
    parsed->numbers[key] = (double)count;
    return true;
}

bool rh_spec_parse_pair(spec *parsed, char *pair, GError **error) {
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
        if (!rh_spec_has_key(parsed, key))
            continue;
        rh_suggestion_offer(&suggestion, rh_spec_keys[key].name);
        if (!rh_same_key(pair, rh_spec_keys[key].name))
            g_string_append_printf(known, "%s%s", known->len > 0 ? ", " : "", rh_spec_keys[key].name);
        else if (parsed->texts[key] != NULL)
            return rh_refuse(error, OPTION, "%s is given twice", rh_spec_keys[key].name);
        else
            return rh_spec_set_value(parsed, key, g_strstrip(equals + 1), error) ||
                   rh_explain_characters(equals + 1, error);
    }
    if (rh_same_name(pair, "nodes"))
        return rh_refuse(
            error, OPTION,
            "%s: has no key 'nodes', which counts the hosts on one switch of other shapes; hosts= "
            "counts them all",
            KIND_NAMES[parsed->kind]);
    rh_node_keys_suggest(&suggestion);
    g_autofree char *advice = rh_suggestion_text(&suggestion);
    return rh_refuse(error, OPTION,
                     "%s: has no key '%.60s'; it has %s, and those of a node, such as mem-bw%s",
                     KIND_NAMES[parsed->kind], pair, known->str, advice) ||
           rh_explain_characters(pair, error);
}

bool rh_spec_parse(spec *parsed, const char *text, GError **error) {
    parsed->kind = rh_spec_kind_of(text);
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
        if (*g_strstrip(*pair) != '\0' && !rh_spec_parse_pair(parsed, *pair, error))
            return false;
    }
    if (parsed->texts[BACKBONE_LAT] != NULL && parsed->texts[BACKBONE_BW] == NULL)
        return rh_refuse(error, OPTION, "backbone-lat needs backbone-bw");
    return true;
}

char *rh_spec_describe(const spec *parsed) {
    GString *text = g_string_new(KIND_NAMES[parsed->kind]);
    for (spec_key key = 0; key < KEYS; key++) {
        if (parsed->texts[key] != NULL)
            g_string_append_printf(text, "%c%s=%s", strchr(text->str, ':') == NULL ? ':' : ',',
                                   rh_spec_keys[key].name, parsed->texts[key]);
    }
    for (rh_node_key key = 0; key < RH_NODE_KEY_COUNT; key++) {
        if (parsed->node_keys.texts[key] != NULL)
            g_string_append_printf(text, "%c%s=%s", strchr(text->str, ':') == NULL ? ':' : ',',
                                   rh_node_key_name(key), parsed->node_keys.texts[key]);
    }
    return g_string_free(text, FALSE);
}
