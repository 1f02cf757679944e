#include "api/algorithms.h"

#include "api/plugin.h"
#include "base/spelling.h"
#include "coll/catalogue.h"

#include <inttypes.h>
#include <string.h>

void rh_algorithms_clear(rh_algorithms *algorithms) {
    if (algorithms->rules_text != NULL)
        g_string_free(g_steal_pointer(&algorithms->rules_text), TRUE);
    g_clear_pointer(&algorithms->objects, g_ptr_array_unref);
}

static void describe_rows(GString *text, const rh_rules *rules) {
    g_string_append_printf(text, "%d %d %d %s\n", rules->skips_empty_messages, rules->skips_empty_calls,
                           rules->is_for_blocking_calls, rules->otherwise->name);
    for (rh_collective collective = 0; collective < RH_COLLECTIVE_COUNT; collective++) {
        for (guint i = 0; rules->rows[collective] != NULL && i < rules->rows[collective]->len; i++) {
            const rh_rule *rule = &g_array_index(rules->rows[collective], rh_rule, i);
            g_string_append_printf(text, "%s %u %u", rh_collective_name(collective), rule->required,
                                   rule->excluded);
            for (rh_measure measure = 0; measure < RH_MEASURE_COUNT; measure++)
                g_string_append_printf(text, " %" PRIu64 "-%" PRIu64, rule->least[measure],
                                       rule->most[measure]);
            const rh_relation *relation = &rule->relation;
            if (rh_relation_is_given(relation))
                g_string_append_printf(text, " %d %d %a %a %d%d%d", relation->left, relation->right,
                                       relation->factor, relation->offset, relation->if_less,
                                       relation->if_equal, relation->if_greater);
            g_string_append_printf(text, " %s\n", rh_choice_label(rule->choice));
        }
    }
}

/* Stored sweeps have hashed a file's own bytes. A pipe has been used up, so its rows stand for it. */
static GString *describe_rules(const rh_rules *rules) {
    GString *text = g_string_new(NULL);
    for (; rules != NULL && rules->is_users; rules = rules->otherwise) {
        g_autofree char *contents = NULL;
        gsize length = 0;
        if (g_file_test(rules->name, G_FILE_TEST_IS_REGULAR) &&
            g_file_get_contents(rules->name, &contents, &length, NULL))
            g_string_append_len(text, contents, (gssize)length);
        else
            describe_rows(text, rules);
    }
    return text;
}

static bool load_rules(rh_algorithms *algorithms, const char *name, GError **error) {
    algorithms->rules_name = name;
    algorithms->selection.rules = rh_rules_find(name, (rh_place){"--rules", 0}, error);
    if (algorithms->rules_text != NULL)
        g_string_free(algorithms->rules_text, TRUE);
    algorithms->rules_text = describe_rules(algorithms->selection.rules);
    return algorithms->selection.rules != NULL;
}

static bool force(rh_selection *selection, const rh_named_value *forced, GError **error) {
    rh_place place = {"--coll", 0};
    rh_collective collective = 0;
    if (!rh_collective_parse(forced->name, place, &collective, error))
        return false;
    selection->forced[collective] = rh_choice_parse(collective, forced->value, place, error);
    return selection->forced[collective] != NULL;
}

bool rh_algorithms_load(rh_algorithms *algorithms, const rh_options *options, GError **error) {
    if (algorithms->objects == NULL)
        algorithms->objects = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    while (algorithms->objects->len < options->plugins->len) {
        GBytes *object = rh_plugin_load(options->plugins->pdata[algorithms->objects->len], error);
        if (object == NULL)
            return false;
        g_ptr_array_add(algorithms->objects, object);
    }
    if (options->rules != algorithms->rules_name && !load_rules(algorithms, options->rules, error))
        return false;
    for (guint i = 0; i < options->algorithms->len; i++) {
        if (!force(&algorithms->selection, &g_array_index(options->algorithms, rh_named_value, i), error))
            return false;
    }
    return true;
}

static bool take_selector(rh_selection *selection, const rh_setting *setting, rh_notes *notes,
                          GError **error) {
    static const char *const SELECTORS[][3] = {
        {"default", "smpi", NULL}, {"mpich", "mpich", "MPICH 4.0.2"}, {"ompi", "openmpi", "Open MPI 4.1.4"}};
    for (size_t i = 0; i < G_N_ELEMENTS(SELECTORS); i++) {
        if (!rh_same_name(setting->value, SELECTORS[i][0]))
            continue;
        selection->rules = rh_rules_find(SELECTORS[i][1], setting->place, error);
        if (SELECTORS[i][2] != NULL)
            rh_note(notes, setting->place,
                    "smpi/coll-selector:%s gives %s's rules, which differ from SimGrid's copy",
                    SELECTORS[i][0], SELECTORS[i][2]);
        return true;
    }
    rh_note(notes, setting->place,
            "Rehearse has no selector '%.60s', so the default rules, mpich, choose the algorithms; --rules "
            "gives others",
            setting->value);
    return true;
}

static bool take_choice(rh_selection *selection, const rh_setting *setting, rh_notes *notes, GError **error) {
    rh_collective collective = 0;
    bool is_selector = !rh_collective_from_name(strchr(setting->key, '/') + 1, &collective);
    if (is_selector ? selection->rules != NULL : selection->forced[collective] != NULL) {
        rh_note(notes, setting->place, "%s changes nothing, since %s overrides it", setting->key,
                is_selector ? "--rules" : "--coll");
        return true;
    }
    if (is_selector)
        return take_selector(selection, setting, notes, error);
    selection->forced[collective] = rh_choice_parse(collective, setting->value, setting->place, error);
    return selection->forced[collective] != NULL;
}

bool rh_algorithms_complete(rh_algorithms *algorithms, const rh_settings *settings, rh_notes *notes,
                            GError **error) {
    for (guint i = 0; i < settings->collective_choices->len; i++) {
        if (!take_choice(&algorithms->selection, settings->collective_choices->pdata[i], notes, error))
            return false;
    }
    if (algorithms->selection.rules == NULL)
        algorithms->selection.rules = rh_rules_find("mpich", RH_NOWHERE, error);
    return true;
}

void rh_note_unused_algorithms(const rh_selection *selection, unsigned called, const char *subject,
                               rh_notes *notes) {
    for (rh_collective collective = 0; collective < RH_COLLECTIVE_COUNT; collective++) {
        const rh_choice *forced = selection->forced[collective];
        if (forced != NULL && !rh_collective_is_in(collective, called))
            rh_note(notes, RH_NOWHERE, "%s=%s changes nothing: the %s has no %s",
                    rh_collective_name(collective), rh_choice_label(forced), subject,
                    rh_collective_name(collective));
    }
}
