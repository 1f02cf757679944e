#include "platform/spec.h"

#include "base/factor.h"
#include "base/limits.h"
#include "base/quantity.h"
#include "base/spelling.h"
#include "platform/cluster_xml.h"
#include "platform/edits.h"
#include "platform/key_names.h"
#include "platform/loggops_spec.h"
#include "platform/network_keys.h"
#include "platform/node_override.h"
#include "platform/spec_keys.h"
#include "platform/spec_shapes.h"

#include <math.h>
#include <string.h>

#define NO_ENVELOPE "<prop id=\"rehearse/envelope\" value=\"0\"/>"
#define ONE_PORT_PROPERTY "<prop id=\"rehearse/one-port\" value=\"1\"/>"

static const rh_place OPTION = {"--platform", 0};

bool rh_is_spec(const char *text) {
    bool has_colon = strchr(text, ':') != NULL;
    bool names_kind = rh_spec_kind_of(text) < KINDS || rh_is_loggops_spec(text);
    if (names_kind && has_colon)
        return true;
    return !g_file_test(text, G_FILE_TEST_EXISTS) &&
           (names_kind || (has_colon && strcspn(text, ":") < strcspn(text, "/.")));
}

bool rh_is_spec_with_links(const char *text) {
    return rh_is_spec(text) && !rh_is_loggops_spec(text);
}

char *rh_spec_typed_value(const char *text, const char *key) {
    const char *colon = strchr(text, ':');
    g_auto(GStrv) pairs = g_strsplit(colon != NULL ? colon + 1 : "", ",", -1);
    for (char **pair = pairs; *pair != NULL; pair++) {
        g_auto(GStrv) sides = g_strsplit(*pair, "=", 2);
        if (g_strv_length(sides) == 2 && rh_same_key(g_strstrip(sides[0]), key))
            return g_strdup(g_strstrip(sides[1]));
    }
    return NULL;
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

static bool gives_shape(spec_key key) {
    return key > HOSTS && key <= GLOBAL_LINKS;
}

/* Interned. */
static const char *describe_shape(const spec *parsed) {
    spec only_shape = {.kind = parsed->kind};
    for (spec_key key = 0; key < KEYS; key++)
        only_shape.texts[key] = gives_shape(key) ? parsed->texts[key] : NULL;
    g_autofree char *text = rh_spec_describe(&only_shape);
    return g_intern_string(text);
}

const char *rh_spec_node_file(const char *text) {
    g_auto(spec) parsed = {0};
    return rh_is_spec(text) && rh_spec_parse(&parsed, text, NULL) ? parsed.node_kind.path : NULL;
}

/* What a key that is left out takes: its kind of node's value, or the fallback. May be NULL. */
static const char *default_of(const spec *parsed, spec_key key) {
    for (rh_kind_default which = 0; which < RH_KIND_DEFAULT_COUNT; which++) {
        if (g_str_equal(rh_spec_keys[key].name, rh_kind_default_name(which)) &&
            parsed->node_kind.defaults[which] != NULL)
            return parsed->node_kind.defaults[which];
    }
    if (parsed->kind == RAIL && (key == NICS || key == CORES))
        return parsed->texts[NICS] != NULL ? parsed->texts[NICS] : "8";
    return rh_spec_keys[key].fallback;
}

static bool fill_in_defaults(spec *parsed, GError **error) {
    for (spec_key key = 0; key < KEYS; key++) {
        if (rh_spec_has_key(parsed, key) && parsed->texts[key] == NULL && default_of(parsed, key) != NULL &&
            !rh_spec_set_value(parsed, key, default_of(parsed, key), error))
            return false;
    }
    return true;
}

static bool give_network_keys(const spec *parsed, rh_cluster *cluster, GError **error) {
    for (spec_key key = 0; key < KEYS; key++) {
        if (rh_spec_keys[key].form == NETWORK && parsed->texts[key] != NULL &&
            !rh_network_key_apply(rh_spec_network_key(key), parsed->texts[key], cluster, OPTION, error))
            return false;
    }
    if (!rh_shape_is_simgrids(&cluster->shape))
        cluster->shape.spec = describe_shape(parsed);
    return true;
}

static bool read_shape(rh_cluster *cluster, const char *text, GError **error) {
    g_auto(spec) parsed = {0};
    spec_kind kind = rh_spec_kind_of(text);
    if (kind == CLUSTER || kind == TORUS || kind >= IDEAL)
        return rh_refuse(error, OPTION,
                         "a shape starts with fat-tree:, dragonfly:, dragonfly+:, hyperx: or rail:");
    if (!rh_spec_parse(&parsed, text, error))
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
        return rh_spec_parse(&parsed, text, error);
    g_autofree char *machine = rh_loggops_spec_read(text, &(rh_loggops_parameters){0}, error);
    return machine != NULL && rh_spec_parse(&parsed, machine, error);
}

char *rh_spec_with(const char *text, const char *key, const char *value, GError **error) {
    if (rh_is_loggops_spec(text))
        return rh_loggops_spec_with(text, key, value, OPTION, error);
    g_auto(spec) parsed = {0};
    g_autofree char *pair = g_strconcat(key, "=", value, NULL);
    if (!rh_spec_parse(&parsed, text, error))
        return NULL;
    for (spec_key known = 0; known < KEYS; known++) {
        if (rh_same_key(key, rh_spec_keys[known].name))
            g_clear_pointer(&parsed.texts[known], g_free);
    }
    rh_node_key node_key = 0;
    if (rh_node_key_find(key, &node_key))
        parsed.node_keys.texts[node_key] = NULL;
    return rh_spec_parse_pair(&parsed, pair, error) ? rh_spec_describe(&parsed) : NULL;
}

bool rh_spec_make_room(char **text, int cores_per_rank, int *ranks_per_host, GError **error) {
    g_auto(spec) parsed = {0};
    if (!rh_spec_parse(&parsed, *text, error))
        return false;
    if (parsed.texts[CORES] == NULL && default_of(&parsed, CORES) == rh_spec_keys[CORES].fallback) {
        g_autofree char *cores = g_strdup_printf("%.0f", (double)cores_per_rank * MAX(*ranks_per_host, 1));
        if (!rh_spec_set_value(&parsed, CORES, cores, error))
            return false;
        g_free(*text);
        *text = rh_spec_describe(&parsed);
    }
    if (!fill_in_defaults(&parsed, error))
        return false;
    if (*ranks_per_host == 0)
        *ranks_per_host = MAX((int)parsed.numbers[CORES] / cores_per_rank, 1);
    return true;
}

bool rh_spec_read(rh_spec *result, const char *text, int ranks, int ranks_per_host, GError **error) {
    g_auto(spec) parsed = {0};
    if (!rh_spec_parse(&parsed, text, error) || !fill_in_defaults(&parsed, error))
        return false;
    rh_shape built;
    if (!check_node(&parsed, error) || !choose_shape(&parsed, ranks, ranks_per_host, &built, error))
        return false;
    const double *numbers = parsed.numbers;
    int links_per_latency = parsed.kind == IDEAL ? 2 : 1;
    bool has_default_loopback = rh_spec_has_key(&parsed, LOOPBACK_BW) && parsed.texts[LOOPBACK_BW] == NULL;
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
        .loopback_bandwidth = has_default_loopback ? RH_DEFAULT_LOOPBACK : numbers[LOOPBACK_BW],
        .loopback_latency = numbers[LOOPBACK_LAT],
        .backbone_bandwidth = numbers[BACKBONE_BW],
        .backbone_latency = numbers[BACKBONE_LAT],
    };
    if (!give_network_keys(&parsed, &cluster, error))
        return false;
    *result = (rh_spec){cluster,
                        rh_spec_describe(&parsed),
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
    bool is_of_links = rh_spec_keys[key].form == QUANTITY || key == GLOBAL_BW || key == GLOBAL_LAT;
    if (!is_of_links)
        return NULL;
    bool is_of_loopback = key == LOOPBACK_BW || key == LOOPBACK_LAT;
    for (guint i = edits->len; i-- > 0;) {
        const rh_edit *edit = &g_array_index(edits, rh_edit, i);
        bool matches_all = edit->pattern == NULL ? !is_of_loopback : g_str_equal(edit->pattern, "*");
        if (edit->dimension == rh_spec_keys[key].dimension && matches_all && !edit->is_factor)
            return edit->text;
    }
    return NULL;
}

void rh_spec_note_hidden_keys(const char *text, const GArray *edits, const GArray *network_edits,
                              rh_notes *notes) {
    bool is_loggops = rh_is_loggops_spec(text);
    for (spec_key key = 0; key < KEYS; key++) {
        const char *name = is_loggops && key == BW    ? "G"
                           : is_loggops && key == LAT ? "L"
                                                      : rh_spec_keys[key].name;
        g_autofree char *typed = rh_spec_typed_value(text, name);
        if (typed == NULL)
            continue;
        const char *edit = hiding_edit(key, edits);
        if (edit != NULL)
            rh_note(notes, (rh_place){"--set", 0}, "%s hides the spec's %s=%s", edit, name, typed);
        const char *value = rh_spec_keys[key].form == NETWORK
                                ? rh_network_edit_of(network_edits, rh_spec_network_key(key))
                                : NULL;
        if (value != NULL && !rh_is_factor(value) && !rh_same_name(value, typed))
            rh_note(notes, (rh_place){"--set", 0}, "%s=%s hides the spec's %s=%s", name, value, name, typed);
    }
}
