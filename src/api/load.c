#include "api/load.h"

#include "api/shipped.h"
#include "report/plain.h"
#include "trace/absorb.h"
#include "trace/pattern/pattern.h"

#include <string.h>

/* Later calls may come from another working folder. For g_strfreev. */
static GStrv whole_paths(const char *const *operands) {
    g_autofree char *folder = g_get_current_dir();
    GStrv paths = rh_paths_of_trace(operands, g_strv_length((GStrv)operands));
    for (char **path = paths; *path != NULL; path++) {
        if (!g_path_is_absolute(*path) && !rh_is_pattern(*path) && g_file_test(*path, G_FILE_TEST_EXISTS)) {
            g_autofree char *relative = *path;
            *path = g_build_filename(folder, relative, NULL);
        }
    }
    return paths;
}

bool rh_load_trace(rh_setup *setup, GStrv *paths, GError **error) {
    *paths = whole_paths(setup->options.operands);
    setup->options.operands = (const char *const *)*paths;
    if (setup->options.operands[0] == NULL)
        return rh_refuse(error, RH_NOWHERE, "name a trace to load");
    for (guint i = 0; i < setup->config.given->len; i++) {
        const rh_key *key = rh_config_given(&setup->config, i)->key;
        if (!(key->traits & RH_KEY_OF_READING))
            return rh_refuse(error, RH_NOWHERE,
                             "--%s: it is no part of reading a trace; give it to each replay", key->name);
    }
    if (!rh_setup_read_trace(setup, error) || !rh_absorb_trace(&setup->scenario.source, NULL, error))
        return false;
    const rh_source *source = setup->scenario.source;
    json_t *names = json_array();
    for (const char *const *path = setup->options.operands; *path != NULL; path++)
        json_array_append_new(names, rh_json_text(*path));
    setup->json = json_pack("{so ss si}", "paths", names, "format", source->format, "ranks", source->ranks);
    return true;
}

static bool changes_reading(const rh_config *config, const rh_given_key *given) {
    const rh_key *key = given->key;
    if (g_str_equal(key->name, "vary")) {
        g_autofree char *name = g_strstrip(g_strndup(given->value, strcspn(given->value, "=")));
        key = rh_config_find(config, name, NULL);
    }
    return key != NULL && (key->traits & RH_KEY_OF_READING);
}

/* Only the first `loading_keys` of the configuration's values were given to the holder. */
static bool wants_other_reading(const rh_config *config, guint loading_keys) {
    for (guint i = loading_keys; i < config->given->len; i++) {
        const rh_given_key *given = rh_config_given(config, i);
        if (changes_reading(config, given))
            return true;
    }
    return false;
}

bool rh_take_loaded_trace(rh_setup *setup, rh_setup *holder, GError **error) {
    if (!setup->options.names_trace || setup->options.operands[0] != NULL)
        return rh_refuse(error, RH_NOWHERE,
                         "a loaded trace serves replay, sweep and tolerance, in place of their operands");
    setup->options.operands = holder->options.operands;
    /* A sweep rewrites a pattern for each point, and making one anew costs nothing. */
    if (holder->scenario.source->is_pattern || wants_other_reading(&setup->config, holder->config.given->len))
        return true;
    setup->loaded_trace = holder->scenario.source;
    for (size_t i = 0; i < rh_notes_count(holder->notes); i++) {
        g_autofree char *note = rh_notes_text(holder->notes, i);
        rh_note(setup->notes, RH_NOWHERE, "%s", note);
    }
    return true;
}
