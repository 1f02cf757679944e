#include "platform/node_edits.h"

#include "base/factor.h"
#include "base/quantity.h"
#include "platform/node_override.h"
#include "platform/typing.h"

#include <string.h>

bool rh_node_edit_key(const char *name, rh_node_key *key) {
    g_autofree char *bare = g_strstrip(g_strndup(name, strcspn(name, ":")));
    return rh_node_key_find(bare, key);
}

bool rh_node_edit_parse(rh_node_edit *edit, const char *name, const char *value, rh_place place,
                        GError **error) {
    const char *colon = strchr(name, ':');
    g_autofree char *text = g_strconcat(name, "=", value, NULL);
    *edit =
        (rh_node_edit){g_intern_string(text), .pattern = g_intern_string(colon != NULL ? colon + 1 : NULL)};
    bool is_key = rh_node_edit_key(name, &edit->key);
    g_assert(is_key);
    if (rh_is_factor(value))
        return rh_parse_factor(value, &edit->factor) ||
               rh_refuse(error, place, "'%.60s' is not a factor, as in x4 or x0.5", value) ||
               rh_explain_number(value, error);
    rh_node_keys keys = {0};
    bool is_valid = rh_node_keys_set(&keys, edit->key, value, place, error);
    edit->value = keys.texts[edit->key];
    return is_valid;
}

bool rh_node_edit_apply(const rh_node_edit *edit, rh_node_keys *keys, const char *host, rh_notes *notes,
                        GError **error) {
    static const rh_place OPTION = {"--set", 0};
    rh_node_keys over = {0};
    over.texts[edit->key] = edit->value != NULL ? edit->value : keys->texts[edit->key];
    if (over.texts[edit->key] == NULL)
        return rh_refuse(error, OPTION, "%s has nothing to multiply: host '%.100s' has no %s; give a value",
                         edit->text, host, rh_node_key_name(edit->key));
    g_autoptr(GError) problem = NULL;
    if (edit->value == NULL && !rh_node_keys_scale(&over, edit->key, edit->factor, RH_NOWHERE, &problem))
        return rh_refuse(error, OPTION, "after %s, %s", edit->text, problem->message);
    rh_node_keys_override(keys, &over, notes, OPTION);
    return true;
}
