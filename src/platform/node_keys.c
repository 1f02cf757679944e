#include "platform/node_keys.h"

#include "base/limits.h"
#include "base/ordering.h"
#include "base/quantity.h"
#include "base/units.h"
#include "platform/typing.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef enum {
    COUNT,
    BYTES,
    THRESHOLD, /* bytes, which may be 0 */
    BANDWIDTH,
    SECONDS,
    RATE,
    CURVE
} value_form;

#define FIELD(name) offsetof(rh_node, name)
#define LEVEL(name, level)                                                                   \
    [RH_NODE_LEVEL_EAGER + (level)] = {"eager-" name, THRESHOLD, FIELD(levels[level].eager), \
                                       FIELD(levels[level].has_eager)},                      \
                           [RH_NODE_CURVE + (level)] = {"curve-" name, CURVE, FIELD(levels[level].curve), 0}

static const struct {
    const char *name;
    value_form form;
    size_t field, flag; /* offsets in rh_node. A threshold's flag says that it is given */
} KEYS[RH_NODE_KEY_COUNT] = {
    [RH_NODE_SOCKETS] = {"sockets", COUNT, FIELD(sockets), 0},
    [RH_NODE_NUMA] = {"numa", COUNT, FIELD(numa_domains), 0},
    [RH_NODE_CACHES] = {"caches", COUNT, FIELD(caches), 0},
    [RH_NODE_CACHE] = {"cache", BYTES, FIELD(cache_bytes), 0},
    [RH_NODE_MEM_BW] = {"mem-bw", BANDWIDTH, FIELD(memory_bandwidth), 0},
    [RH_NODE_COPY_BW] = {"copy-bw", BANDWIDTH, FIELD(copy_bandwidth), 0},
    [RH_NODE_CACHE_BW] = {"cache-bw", BANDWIDTH, FIELD(cache_bandwidth), 0},
    [RH_NODE_SOURCE_BW] = {"source-bw", BANDWIDTH, FIELD(source_bandwidth), 0},
    [RH_NODE_DIE_BW] = {"die-bw", BANDWIDTH, FIELD(die_bandwidth), 0},
    [RH_NODE_OVERHEAD] = {"overhead", SECONDS, FIELD(overhead), 0},
    [RH_NODE_EAGER] = {"eager", THRESHOLD, FIELD(eager), FIELD(has_eager)},
    [RH_NODE_REDUCE] = {"reduce", BANDWIDTH, FIELD(reduce_rate), 0},
    [RH_NODE_MSG_RATE] = {"msg-rate", RATE, FIELD(message_rate), 0},
    [RH_NODE_FABRIC_BW] = {"fabric-bw", BANDWIDTH, FIELD(fabric_bandwidth), 0},
    [RH_NODE_FABRIC_LAT] = {"fabric-lat", SECONDS, FIELD(fabric_latency), 0},
    LEVEL("cache", RH_LEVEL_CACHE),
    LEVEL("numa", RH_LEVEL_NUMA),
    LEVEL("socket", RH_LEVEL_SOCKET),
    LEVEL("node", RH_LEVEL_NODE),
    LEVEL("network", RH_LEVEL_NETWORK),
};

const char *rh_node_key_name(rh_node_key key) {
    return KEYS[key].name;
}

bool rh_node_key_find(const char *name, rh_node_key *key) {
    for (*key = 0; *key < RH_NODE_KEY_COUNT; ++*key) {
        if (rh_same_name(name, KEYS[*key].name))
            return true;
    }
    return false;
}

void rh_node_keys_suggest(rh_suggestion *suggestion) {
    for (rh_node_key key = 0; key < RH_NODE_KEY_COUNT; key++)
        rh_suggestion_offer(suggestion, KEYS[key].name);
}

static bool parse_rate(const char *text, const char *name, rh_place place, double *rate, GError **error) {
    static const rh_unit_scale PREFIXES[] = {{"", 1}, {"k", 1e3}, {"M", 1e6}, {"G", 1e9}, {NULL, 0}};
    const char *rest = strpbrk(text, "xX") == NULL ? rh_take_decimal(text, rate) : NULL;
    if (rest != NULL) {
        g_autofree char *unit = g_ascii_strdown(rest, -1);
        if (g_str_has_suffix(unit, "/s"))
            unit[strlen(unit) - 2] = '\0';
        *rate *= rh_scale_of(g_strstrip(unit), PREFIXES);
    }
    return (rest != NULL && *rate >= RH_MIN_RATE && *rate <= RH_MAX_QUANTITY) ||
           rh_refuse(error, place,
                     "%s is '%.60s'; expected messages a second, above zero, like 5e6, 5M or 5M/s%s", name,
                     text, rh_number_advice(text));
}

static bool parse_number(rh_node_key key, const char *text, rh_place place, double *value, GError **error) {
    const char *name = KEYS[key].name;
    value_form form = KEYS[key].form;
    g_assert(form != CURVE);
    if (form == RATE)
        return parse_rate(text, name, place, value, error);
    if (form == BANDWIDTH || form == SECONDS)
        return rh_parse_platform_quantity(text, form == SECONDS ? RH_SECONDS : RH_BANDWIDTH, name, place,
                                          value, error);
    int64_t count = 0;
    uint64_t bytes = 0;
    if (form == COUNT ? !rh_parse_count(text, 1, RH_MAX_CORES, name, place, &count, error)
                      : !rh_parse_size(text, name, place, &bytes, error))
        return false;
    *value = form == COUNT ? (double)count : (double)bytes;
    return *value > 0 || form == THRESHOLD ||
           rh_refuse(error, place, "%s is 0; leave it out for a host without one", name);
}

static bool parse_point(const char *name, const char *text, rh_place place, rh_curve_point *point,
                        GError **error) {
    g_auto(GStrv) halves = g_strsplit(text, ":", -1);
    if (g_strv_length(halves) != 2)
        return rh_refuse(error, place,
                         "%s has the point '%.60s'; write SIZE:TIME with ';' between points, as in "
                         "0:300ns;1MiB:90us",
                         name, text);
    g_autofree char *size = g_strconcat("a size of ", name, NULL);
    g_autofree char *time = g_strconcat("a time of ", name, NULL);
    uint64_t bytes = 0;
    if (!rh_parse_size(g_strstrip(halves[0]), size, place, &bytes, error))
        return false;
    point->bytes = (double)bytes;
    return rh_parse_quantity(halves[1], RH_SECONDS, time, place, &point->seconds, error);
}

/* The curve needs clearing even after an error. */
static bool parse_curve(rh_node_key key, const char *text, rh_place place, rh_curve *curve, GError **error) {
    const char *name = KEYS[key].name;
    g_auto(GStrv) points = g_strsplit(text, ";", 2 * RH_MAX_CURVE_POINTS);
    *curve = (rh_curve){g_new(rh_curve_point, g_strv_length(points) + 1), 0};
    for (char **point = points; *point != NULL; point++) {
        if (*g_strstrip(*point) == '\0')
            continue;
        if (curve->count == RH_MAX_CURVE_POINTS)
            return rh_refuse(error, place, "%s has more than the limit of %d points", name,
                             RH_MAX_CURVE_POINTS);
        if (!parse_point(name, *point, place, &curve->points[curve->count++], error))
            return false;
    }
    qsort(curve->points, curve->count, sizeof *curve->points, rh_order_curve_points);
    for (size_t i = 1; i < curve->count; i++) {
        if (curve->points[i].bytes == curve->points[i - 1].bytes)
            return rh_refuse(error, place, "%s gives the size %.0f twice", name, curve->points[i].bytes);
    }
    return curve->count > 0 ||
           rh_refuse(error, place, "%s has no point; write it like 0:300ns;1MiB:90us", name);
}

bool rh_node_keys_set(rh_node_keys *keys, rh_node_key key, const char *text, rh_place place, GError **error) {
    g_autofree char *trimmed = g_strstrip(g_strdup(text));
    rh_curve curve = {0};
    bool is_valid = KEYS[key].form == CURVE ? parse_curve(key, trimmed, place, &curve, error)
                                            : parse_number(key, trimmed, place, &(double){0}, error);
    rh_curve_clear(&curve);
    if (is_valid)
        keys->texts[key] = g_intern_string(trimmed);
    return is_valid || rh_explain_characters(text, error);
}

bool rh_node_keys_set_number(rh_node_keys *keys, rh_node_key key, double value, rh_place place,
                             GError **error) {
    value_form form = KEYS[key].form;
    g_assert(form != CURVE);
    const char *unit = form == BANDWIDTH ? "Bps" : form == SECONDS ? "s" : "";
    bool is_bytes = form == BYTES || form == THRESHOLD;
    g_autofree char *text = g_strconcat(rh_format_exactly(is_bytes ? round(value) : value).text, unit, NULL);
    return rh_node_keys_set(keys, key, text, place, error);
}

void rh_node_keys_set_curve(rh_node_keys *keys, rh_level level, const rh_curve *curve) {
    g_assert(curve->count > 0 && curve->count <= RH_MAX_CURVE_POINTS);
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < curve->count; i++)
        g_string_append_printf(text, "%s%.0f:%ss", i > 0 ? ";" : "", curve->points[i].bytes,
                               rh_format_exactly(CLAMP(curve->points[i].seconds, 0, RH_MAX_QUANTITY)).text);
    keys->texts[RH_NODE_CURVE + level] = g_intern_string(text->str);
}

static rh_curve curve_of(const rh_node_keys *keys, rh_node_key key) {
    rh_curve curve = {0};
    bool is_valid = keys->texts[key] == NULL || parse_curve(key, keys->texts[key], RH_NOWHERE, &curve, NULL);
    g_assert(is_valid);
    return curve;
}

double rh_node_keys_number(const rh_node_keys *keys, rh_node_key key) {
    double value = 0;
    bool is_valid = keys->texts[key] == NULL || parse_number(key, keys->texts[key], RH_NOWHERE, &value, NULL);
    g_assert(is_valid);
    return value;
}

bool rh_node_keys_scale(rh_node_keys *keys, rh_node_key key, double factor, rh_place place, GError **error) {
    g_assert(keys->texts[key] != NULL);
    if (KEYS[key].form != CURVE)
        return rh_node_keys_set_number(keys, key, rh_node_keys_number(keys, key) * factor, place, error);
    rh_curve curve = curve_of(keys, key);
    for (size_t i = 0; i < curve.count; i++)
        curve.points[i].seconds *= factor;
    rh_node_keys_set_curve(keys, (rh_level)(key - RH_NODE_CURVE), &curve);
    rh_curve_clear(&curve);
    return true;
}

char *rh_node_keys_label(const rh_node_keys *keys, rh_node_key key) {
    value_form form = KEYS[key].form;
    if (form == CURVE) {
        rh_curve curve = curve_of(keys, key);
        char *label = g_strdup_printf("%zu point%s from %s", curve.count, curve.count == 1 ? "" : "s",
                                      rh_format_seconds(rh_curve_at(&curve, 0)).text);
        rh_curve_clear(&curve);
        return label;
    }
    double value = rh_node_keys_number(keys, key);
    if (form == BANDWIDTH || form == SECONDS)
        return g_strdup(rh_format_quantity(value, form == SECONDS ? RH_SECONDS : RH_BANDWIDTH).text);
    if (form == RATE)
        return g_strdup_printf("%.4g M/s", value / 1e6);
    return form == COUNT ? g_strdup_printf("%.0f", value) : g_strdup(rh_format_bytes((uint64_t)value).text);
}

int rh_node_keys_count(const rh_node_keys *keys) {
    int count = 0;
    for (rh_node_key key = 0; key < RH_NODE_KEY_COUNT; key++)
        count += keys->texts[key] != NULL;
    return count;
}

bool rh_node_keys_equal(const rh_node_keys *a, const rh_node_keys *b) {
    return memcmp((const void *)a->texts, (const void *)b->texts, sizeof a->texts) == 0;
}

bool rh_node_keys_check(const rh_node_keys *keys, int cores, rh_node_key *culprit, GError **error) {
    rh_node_key outer = RH_NODE_SOCKETS;
    int outer_count = 1;
    for (*culprit = RH_NODE_SOCKETS; *culprit <= RH_NODE_CACHES; ++*culprit) {
        int count = (int)rh_node_keys_number(keys, *culprit);
        if (count == 0)
            continue;
        if (count % outer_count != 0)
            return rh_refuse(error, RH_NOWHERE,
                             "%s=%d is not a multiple of %s=%d; each counts those of the whole host",
                             KEYS[*culprit].name, count, KEYS[outer].name, outer_count);
        if (count > cores)
            return rh_refuse(error, RH_NOWHERE, "%s=%d is more than the host's %d core%s",
                             KEYS[*culprit].name, count, cores, cores == 1 ? "" : "s");
        outer = *culprit;
        outer_count = count;
    }
    *culprit = RH_NODE_FABRIC_LAT;
    return keys->texts[RH_NODE_FABRIC_LAT] == NULL || keys->texts[RH_NODE_FABRIC_BW] != NULL ||
           rh_refuse(error, RH_NOWHERE, "fabric-lat needs fabric-bw");
}

rh_node rh_node_from_keys(const rh_node_keys *keys) {
    rh_node node = {0};
    int count = 1;
    for (rh_node_key key = 0; key < RH_NODE_KEY_COUNT; key++) {
        void *field = G_STRUCT_MEMBER_P(&node, KEYS[key].field);
        if (KEYS[key].form == CURVE) {
            *(rh_curve *)field = curve_of(keys, key);
        } else if (KEYS[key].form == COUNT) {
            count = keys->texts[key] != NULL ? (int)rh_node_keys_number(keys, key) : count;
            *(int *)field = count;
        } else {
            *(double *)field = rh_node_keys_number(keys, key);
        }
        if (KEYS[key].form == THRESHOLD)
            G_STRUCT_MEMBER(bool, &node, KEYS[key].flag) = keys->texts[key] != NULL;
    }
    return node;
}

void rh_node_clear_curves(rh_node *node) {
    for (rh_level level = 0; level < RH_LEVEL_COUNT; level++)
        rh_curve_clear(&node->levels[level].curve);
}

rh_node_keys rh_node_keys_of(const rh_node *node) {
    rh_node_keys keys = {0};
    int outer_count = 1;
    for (rh_node_key key = 0; key < RH_NODE_KEY_COUNT; key++) {
        const void *field = (const char *)node + KEYS[key].field;
        if (KEYS[key].form == CURVE) {
            if (((const rh_curve *)field)->count > 0)
                rh_node_keys_set_curve(&keys, (rh_level)(key - RH_NODE_CURVE), field);
        } else if (KEYS[key].form == COUNT) {
            if (*(const int *)field != outer_count)
                rh_node_keys_set_number(&keys, key, *(const int *)field, RH_NOWHERE, NULL);
            outer_count = *(const int *)field;
        } else if (KEYS[key].form == THRESHOLD ? *((const bool *)node + KEYS[key].flag)
                                               : *(const double *)field > 0) {
            rh_node_keys_set_number(&keys, key, *(const double *)field, RH_NOWHERE, NULL);
        }
    }
    /* No key at all would mean no node. */
    if (rh_node_keys_count(&keys) == 0)
        keys.texts[RH_NODE_SOCKETS] = g_intern_string("1");
    return keys;
}
