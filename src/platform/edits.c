#include "platform/edits.h"

#include "base/factor.h"
#include "base/spelling.h"
#include "platform/host_edits.h"
#include "platform/key_names.h"
#include "platform/network_keys.h"
#include "platform/node_keys.h"
#include "platform/typing.h"

#include <string.h>

static const char *const KEYS[] = {
    [RH_SECONDS] = "latency", [RH_BANDWIDTH] = "bandwidth", [RH_SPEED] = "speed"};

static bool find_dimension(const char *key, rh_dimension *dimension) {
    g_autofree char *name = g_strstrip(g_strndup(key, strcspn(key, ":")));
    for (*dimension = 0; *dimension < G_N_ELEMENTS(KEYS); ++*dimension) {
        if (rh_same_key(name, KEYS[*dimension]))
            return true;
    }
    return false;
}

bool rh_is_edit_key(const char *key) {
    return find_dimension(key, &(rh_dimension){0});
}

static bool refuse_key(const char *key, rh_place place, GError **error) {
    g_autofree char *name = g_strstrip(g_strndup(key, strcspn(key, ":")));
    if (rh_same_name(name, "node"))
        return rh_refuse(error, place, "a kind of node is chosen in the platform, as in cluster:node=NAME");
    rh_suggestion suggestion = {.typed = name};
    for (size_t i = 0; i < G_N_ELEMENTS(KEYS); i++)
        rh_suggestion_offer(&suggestion, KEYS[i]);
    rh_suggestion_offer(&suggestion, "compute");
    rh_node_keys_suggest(&suggestion);
    rh_host_keys_suggest(&suggestion);
    for (rh_network_key network_key = 0; network_key < RH_NETWORK_KEY_COUNT; network_key++)
        rh_suggestion_offer(&suggestion, rh_network_key_name(network_key));
    g_autofree char *advice = rh_suggestion_text(&suggestion);
    return rh_refuse(error, place,
                     "'%.60s' is not bandwidth, latency, speed or a key of a node or a network, such as "
                     "reduce or routing%s",
                     key, advice);
}

bool rh_edit_parse(rh_edit *edit, const char *key, const char *value, rh_place place, GError **error) {
    const char *colon = strchr(key, ':');
    g_autofree char *text = g_strconcat(key, "=", value, NULL);
    *edit = (rh_edit){g_intern_string(text), colon != NULL ? g_intern_string(colon + 1) : NULL,
                      .is_factor = rh_is_factor(value)};
    if (!find_dimension(key, &edit->dimension))
        return refuse_key(key, place, error);
    if (!edit->is_factor)
        return rh_parse_platform_quantity(value, edit->dimension, KEYS[edit->dimension], place, &edit->value,
                                          error) ||
               rh_explain_number(value, error);
    return (rh_parse_factor(value, &edit->value) && (edit->value > 0 || edit->dimension == RH_SECONDS)) ||
           rh_refuse(error, place, "'%.60s' is not a factor above 0, as in x4 or x0.5", value) ||
           rh_explain_number(value, error);
}
