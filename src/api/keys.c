#include "api/keys.h"

#include "base/spelling.h"
#include "report/plain.h"

#include <string.h>

bool rh_read_flag(const rh_key *key, void *field, const char *value, rh_place place, GError **error) {
    *(bool *)field = true;
    return true;
}

bool rh_read_text(const rh_key *key, void *field, const char *value, rh_place place, GError **error) {
    *(const char **)field = value != NULL ? value : "";
    return true;
}

bool rh_read_texts(const rh_key *key, void *field, const char *value, rh_place place, GError **error) {
    g_ptr_array_add(*(GPtrArray **)field, (char *)value);
    return true;
}

bool rh_read_count(const rh_key *key, void *field, const char *value, rh_place place, GError **error) {
    int64_t count = 0;
    if (!rh_parse_count(value, key->least, key->most, key->noun, place, &count, error))
        return false;
    *(int *)field = (int)count;
    return true;
}

bool rh_read_choice(const rh_key *key, void *field, const char *value, rh_place place, GError **error) {
    g_auto(GStrv) words = g_strsplit(key->value_name, "|", -1);
    g_assert(g_strv_length(words) <= G_N_ELEMENTS(key->choices));
    for (size_t i = 0; words[i] != NULL; i++) {
        if (rh_same_name(value, words[i])) {
            *(int *)field = key->choices[i];
            return true;
        }
    }
    g_autofree char *list = g_strjoinv(" or ", words);
    return rh_refuse(error, place, "choose %s, not '%.60s'", list, value);
}

bool rh_read_quantity(const rh_key *key, void *field, const char *value, rh_place place, GError **error) {
    return rh_parse_platform_quantity(value, key->dimension, key->noun, place, field, error);
}

void rh_config_init(rh_config *config) {
    *config = (rh_config){g_array_new(FALSE, FALSE, sizeof(rh_key_table)),
                          g_array_new(FALSE, FALSE, sizeof(rh_given_key))};
}

void rh_config_clear(rh_config *config) {
    g_array_unref(config->tables);
    g_array_unref(config->given);
}

void rh_config_add_table(rh_config *config, const rh_key *keys, void *target) {
    g_array_append_vals(config->tables, &(rh_key_table){keys, target}, 1);
}

GPtrArray *rh_config_keys(const rh_config *config) {
    GPtrArray *keys = g_ptr_array_new();
    for (guint i = 0; i < config->tables->len; i++) {
        for (const rh_key *key = g_array_index(config->tables, rh_key_table, i).keys; key->name != NULL;
             key++)
            g_ptr_array_add(keys, (void *)key);
    }
    return keys;
}

const rh_key *rh_config_find(const rh_config *config, const char *name, GError **error) {
    g_autoptr(GPtrArray) keys = rh_config_keys(config);
    rh_suggestion suggestion = {.typed = name};
    for (guint i = 0; i < keys->len; i++) {
        const rh_key *key = keys->pdata[i];
        if (rh_same_name(name, key->name) || (key->other_name != NULL && rh_same_name(name, key->other_name)))
            return key;
        rh_suggestion_offer(&suggestion, key->name);
    }
    g_autofree char *advice = rh_suggestion_text(&suggestion);
    (void)rh_refuse(error, RH_NOWHERE, "unknown option '%.60s'%s", name, advice);
    return NULL;
}

static char *target_of(const rh_config *config, const rh_key *wanted) {
    for (guint i = 0; i < config->tables->len; i++) {
        const rh_key_table *table = &g_array_index(config->tables, rh_key_table, i);
        for (const rh_key *key = table->keys; key->name != NULL; key++) {
            if (key == wanted)
                return table->target;
        }
    }
    g_assert_not_reached();
}

static rh_place place_of(const rh_key *key) {
    g_autofree char *option =
        key->letter != 0 ? g_strdup_printf("-%c", key->letter) : g_strconcat("--", key->name, NULL);
    return (rh_place){g_intern_string(option), 0};
}

bool rh_config_give(rh_config *config, rh_given_key given, GError **error) {
    const rh_key *key = given.key;
    char *target = target_of(config, key);
    given.part = g_intern_string(given.part);
    given.value = g_intern_string(given.value);
    if (given.value == NULL && key->value_name != NULL && !(key->traits & RH_KEY_OPTIONAL))
        return rh_refuse(error, place_of(key), "the option needs a value");
    g_array_append_val(config->given, given);
    if (given.part != NULL)
        return key->read_part(target, given.part, given.value, place_of(key), error);
    return key->read(key, target + key->field, given.value, place_of(key), error);
}

bool rh_config_give_named(rh_config *config, const char *name, const char *value, GError **error) {
    const rh_key *key = rh_config_find(config, name, error);
    return key != NULL && rh_config_give(config, (rh_given_key){.key = key, .value = value}, error);
}

char *rh_given_text(const rh_given_key *given) {
    return given->part != NULL ? g_strdup_printf("%s%c%s", given->part, given->key->separator, given->value)
                               : g_strdup(given->value);
}

/* A part of a value, such as one key of a spec, does not replace the value. */
static const rh_given_key *replacement_of(const rh_config *config, guint index) {
    const rh_given_key *given = rh_config_given(config, index);
    for (guint later = config->given->len - 1; later > index && !(given->key->traits & RH_KEY_REPEATS);
         later--) {
        if (rh_config_given(config, later)->key == given->key && rh_config_given(config, later)->part == NULL)
            return rh_config_given(config, later);
    }
    return NULL;
}

bool rh_config_is_replaced(const rh_config *config, guint index) {
    return replacement_of(config, index) != NULL;
}

void rh_config_note_replaced(const rh_config *config, rh_notes *notes) {
    for (guint i = 0; i < config->given->len; i++) {
        const rh_given_key *given = rh_config_given(config, i);
        const rh_given_key *later = replacement_of(config, i);
        const char *name = given->key->name;
        if (later == NULL || given->value == NULL)
            continue;
        if (later->is_varied)
            rh_note(notes, RH_NOWHERE, "--%s %s changes nothing, since --vary %s overrides it", name,
                    given->value, name);
        else if (later->value != given->value)
            rh_note(notes, RH_NOWHERE, "--%s %s changes nothing, since a later --%s overrides it", name,
                    given->value, name);
    }
}

static bool has_shaped(const rh_config *config, guint index) {
    const rh_given_key *given = rh_config_given(config, index);
    bool is_part_of_value = given->part != NULL && !(given->key->traits & RH_KEY_REPEATS);
    return (given->key->traits & RH_KEY_SHAPES) && !is_part_of_value && !rh_config_is_replaced(config, index);
}

char *rh_config_describe(const rh_config *config) {
    return rh_config_describe_but(config, "platform");
}

char *rh_config_describe_but(const rh_config *config, const char *left_out) {
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < config->given->len; i++) {
        const rh_given_key *given = rh_config_given(config, i);
        if (!has_shaped(config, i) || rh_is_platform_key(given->key) ||
            g_str_equal(given->key->name, left_out))
            continue;
        g_string_append_printf(text, "%s--%s", text->len > 0 ? " " : "", given->key->name);
        g_autofree char *value = rh_given_text(given);
        g_autofree char *word = value != NULL ? rh_shell_word(value) : NULL;
        if (word != NULL)
            g_string_append_printf(text, " %s", word);
    }
    return g_string_free(text, FALSE);
}

json_t *rh_config_json(const rh_config *config) {
    json_t *options = json_object();
    for (guint i = 0; i < config->given->len; i++) {
        const rh_key *key = rh_config_given(config, i)->key;
        if (!has_shaped(config, i))
            continue;
        g_autofree char *text = rh_given_text(rh_config_given(config, i));
        json_t *value = text != NULL ? rh_json_text(text) : json_true();
        if (!(key->traits & RH_KEY_REPEATS))
            json_object_set_new(options, key->name, value);
        else if (json_object_get(options, key->name) == NULL)
            json_object_set_new(options, key->name, json_pack("[o]", value));
        else
            json_array_append_new(json_object_get(options, key->name), value);
    }
    return options;
}

char *rh_shell_word(const char *word) {
    bool is_plain = g_regex_match_simple("^[\\w@%+=:,./-]+\\z", word, G_REGEX_RAW, 0);
    return is_plain ? g_strdup(word) : g_shell_quote(word);
}

char *rh_shell_words(const char *const *words) {
    GString *text = g_string_new(NULL);
    for (const char *const *word = words; *word != NULL; word++) {
        g_autofree char *quoted = rh_shell_word(*word);
        g_string_append_printf(text, "%s%s", word > words ? " " : "", quoted);
    }
    return g_string_free(text, FALSE);
}
