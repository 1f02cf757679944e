#include "coll/choice.h"

#include "base/hash.h"
#include "base/limits.h"
#include "base/quantity.h"
#include "base/spelling.h"
#include "base/units.h"
#include "coll/catalogue.h"

#include <inttypes.h>
#include <string.h>

#define BY_THE_RULES "rules"

typedef struct {
    rh_choice choice;
    char label[];
} kept_choice;

static guint hash_choice(const void *key) {
    const rh_choice *choice = key;
    return g_direct_hash(choice->algorithm) + rh_hash_int64(choice->values) +
           31 * g_direct_hash(choice->phases[0]);
}

static gboolean same_choice(const void *a, const void *b) {
    return memcmp(a, b, sizeof(rh_choice)) == 0;
}

static GString *label_for(const rh_choice *choice) {
    GString *label = g_string_new(choice->algorithm->name);
    char separator = ':';
    for (int i = 0; i < RH_MOST_VALUES; i++) {
        const rh_parameter *parameter = rh_catalogue_parameter(choice->algorithm, i);
        if (parameter == NULL)
            continue;
        const rh_choice *phase = choice->phases[i];
        if (parameter->phase == NULL ? choice->values[i] == parameter->preset
                                     : phase == rh_choice_preset(parameter->phase_preset))
            continue;
        g_string_append_printf(label, "%c%s=", separator, parameter->name);
        separator = ',';
        if (parameter->phase == NULL)
            g_string_append_printf(label, "%" PRId64, choice->values[i]);
        else if (phase != NULL && strchr(rh_choice_label(phase), ':') != NULL)
            g_string_append_printf(label, "[%s]", rh_choice_label(phase));
        else
            g_string_append(label, phase != NULL ? rh_choice_label(phase) : BY_THE_RULES);
    }
    return label;
}

const rh_choice *rh_choice_kept(const rh_choice *choice) {
    static GHashTable *all;
    if (all == NULL)
        all = g_hash_table_new(hash_choice, same_choice);
    kept_choice *kept = g_hash_table_lookup(all, choice);
    if (kept == NULL) {
        g_autoptr(GString) label = label_for(choice);
        kept = g_malloc(sizeof *kept + label->len + 1);
        kept->choice = *choice;
        memcpy(kept->label, label->str, label->len + 1);
        g_hash_table_add(all, kept);
    }
    return &kept->choice;
}

const char *rh_choice_label(const rh_choice *choice) {
    return ((const kept_choice *)choice)->label;
}

const rh_choice *rh_choice_preset(const rh_algorithm *algorithm) {
    rh_choice choice = {.algorithm = algorithm};
    for (int i = 0; i < RH_MOST_VALUES; i++) {
        const rh_parameter *parameter = rh_catalogue_parameter(algorithm, i);
        if (parameter == NULL)
            continue;
        choice.values[i] = parameter->preset;
        choice.phases[i] = parameter->phase != NULL ? rh_choice_preset(parameter->phase_preset) : NULL;
    }
    return rh_choice_kept(&choice);
}

static bool set_phase(rh_choice *choice, int index, char *value, rh_place place, GError **error) {
    choice->phases[index] = NULL;
    if (rh_same_name(value, BY_THE_RULES))
        return true;
    if (value[0] == '[' && g_str_has_suffix(value, "]"))
        *strrchr(value++, ']') = '\0';
    choice->phases[index] =
        rh_choice_parse(choice->algorithm->parameters[index].phase_collective, value, place, error);
    return choice->phases[index] != NULL;
}

static bool set_number(rh_choice *choice, int index, const char *value, rh_place place, GError **error) {
    const rh_parameter *parameter = rh_catalogue_parameter(choice->algorithm, index);
    uint64_t bytes = 0;
    if (!parameter->is_size)
        return rh_parse_count(value, parameter->least, RH_MAX_RANKS, parameter->name, place,
                              &choice->values[index], error);
    bool is_size = rh_parse_size(value, parameter->name, place, &bytes, error);
    choice->values[index] = MAX((int64_t)bytes, parameter->least);
    return is_size;
}

static bool set_parameter(rh_choice *choice, const char *setting, rh_place place, GError **error) {
    const rh_algorithm *algorithm = choice->algorithm;
    g_auto(GStrv) parts = g_strsplit(setting, "=", 2);
    g_autoptr(GString) names = g_string_new(NULL);
    const rh_parameter *parameter = NULL;
    for (int i = 0; (parameter = rh_catalogue_parameter(algorithm, i)) != NULL; i++) {
        if (g_strv_length(parts) == 2 && rh_same_name(g_strstrip(parts[0]), parameter->name))
            return parameter->phase != NULL ? set_phase(choice, i, g_strstrip(parts[1]), place, error)
                                            : set_number(choice, i, g_strstrip(parts[1]), place, error);
        const char *joint = rh_catalogue_parameter(algorithm, i + 1) != NULL ? ", " : " and ";
        g_string_append_printf(names, "%s%s=", i > 0 ? joint : "", parameter->name);
    }
    return rh_refuse(error, place, "'%.60s' sets no parameter of %s, which takes %s", setting,
                     algorithm->name, names->len > 0 ? names->str : "none");
}

/* A phase's own parameters are in brackets. */
static size_t setting_length(const char *text) {
    size_t length = strcspn(text, ",[");
    if (text[length] == '[')
        length += strcspn(text + length, "]");
    return length + strcspn(text + length, ",");
}

const rh_choice *rh_choice_parse(rh_collective collective, const char *text, rh_place place, GError **error) {
    const char *rest = text + strcspn(text, ":");
    g_autofree char *name = g_strndup(text, (size_t)(rest - text));
    const rh_algorithm *algorithm = rh_catalogue_find(collective, g_strstrip(name), place, error);
    if (algorithm == NULL)
        return NULL;
    rh_choice choice = *rh_choice_preset(algorithm);
    while (*rest++ != '\0') {
        g_autofree char *setting = g_strndup(rest, setting_length(rest));
        rest += strlen(setting);
        if (!set_parameter(&choice, setting, place, error))
            return NULL;
    }
    return rh_choice_kept(&choice);
}

bool rh_choice_has_plugin(const rh_choice *choice) {
    return choice != NULL && (rh_is_plugin(choice->algorithm) || rh_choice_has_plugin(choice->phases[0]) ||
                              rh_choice_has_plugin(choice->phases[1]));
}
