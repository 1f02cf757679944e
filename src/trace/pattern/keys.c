/* Reads a pattern's text. */
#include "base/limits.h"
#include "base/quantity.h"
#include "base/units.h"
#include "trace/native/numbers.h"
#include "trace/pattern/kinds.h"
#include "trace/pattern/pattern.h"

#include <string.h>

static const rh_pattern_kind *const KINDS[] = {
    &rh_halo_pattern,  &rh_wavefront_pattern, &rh_transpose_pattern, &rh_incast_pattern,
    &rh_shift_pattern, &rh_random_pattern,    &rh_training_pattern};

static const unsigned COMMON_KEYS =
    1 << RH_PATTERN_RANKS | 1 << RH_PATTERN_STEPS | 1 << RH_PATTERN_BYTES | 1 << RH_PATTERN_COMPUTE;

static const struct {
    const char *name;
    enum {
        COUNT,
        SIZE,
        AMOUNT,
        GRID,
        YES_OR_NO
    } form;
    int64_t fallback, least, most;
} KEYS[RH_PATTERN_KEY_COUNT] = {
    [RH_PATTERN_RANKS] = {"ranks", COUNT, RH_UNSET, 1, RH_MAX_RANKS},
    [RH_PATTERN_STEPS] = {"steps", COUNT, 1, 1, 1000000000},
    [RH_PATTERN_BYTES] = {"bytes", SIZE, 64000, 0, 0},
    [RH_PATTERN_COMPUTE] = {"compute", AMOUNT, RH_UNSET, 0, 0},
    [RH_PATTERN_BASE] = {"base", COUNT, RH_UNSET, 1, RH_MAX_RANKS},
    [RH_PATTERN_DIMS] = {"dims", GRID, 2, 1, RH_MOST_DIMENSIONS},
    [RH_PATTERN_PERIODIC] = {"periodic", YES_OR_NO, 1, 0, 0},
    [RH_PATTERN_ALLREDUCE] = {"allreduce", SIZE, 0, 0, 0},
    [RH_PATTERN_BLOCKS] = {"blocks", COUNT, 1, 1, 1000000},
    [RH_PATTERN_ROOT] = {"root", COUNT, 0, 0, RH_MAX_RANKS - 1},
    [RH_PATTERN_DISTANCE] = {"distance", COUNT, 1, -RH_MAX_RANKS, RH_MAX_RANKS},
    [RH_PATTERN_SEED] = {"seed", COUNT, RH_UNSET, 0, INT32_MAX},
    [RH_PATTERN_DATA] = {"data", COUNT, RH_UNSET, 1, RH_MAX_RANKS},
    [RH_PATTERN_TENSOR] = {"tensor", COUNT, 1, 1, RH_MAX_RANKS},
    [RH_PATTERN_PIPELINE] = {"pipeline", COUNT, 1, 1, 4096},
    [RH_PATTERN_LAYERS] = {"layers", COUNT, RH_UNSET, 1, 4096},
    [RH_PATTERN_MICROBATCHES] = {"microbatches", COUNT, RH_UNSET, 1, 65536},
    [RH_PATTERN_GRADIENTS] = {"gradients", SIZE, 10000000, 0, 0},
};

bool rh_is_pattern(const char *text) {
    return g_regex_match_simple("^\\s*[a-z][a-z-]+\\s*:[^/]*$", text, G_REGEX_CASELESS | G_REGEX_RAW, 0) &&
           !g_file_test(text, G_FILE_TEST_EXISTS);
}

static char *before(const char *text, const char *separator) {
    return g_strstrip(g_strndup(text, strcspn(text, separator)));
}

static const rh_pattern_kind *find_kind(const char *text, GError **error) {
    g_autofree char *name = before(text, ":");
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(KINDS); i++) {
        if (rh_same_name(name, KINDS[i]->name))
            return KINDS[i];
        g_string_append_printf(names, " %s:", KINDS[i]->name);
    }
    (void)rh_refuse(error, ((rh_place){text, 0}),
                    "there is no such file, and no pattern '%.60s'. The patterns are%s", name, names->str);
    return NULL;
}

static bool find_key(const rh_pattern_kind *kind, const char *name, rh_pattern_key *key, rh_place place,
                     GError **error) {
    g_autoptr(GString) names = g_string_new(NULL);
    for (*key = 0; *key < RH_PATTERN_KEY_COUNT; (*key)++) {
        if (((COMMON_KEYS | kind->keys) >> *key & 1) == 0)
            continue;
        if (rh_same_name(name, KEYS[*key].name))
            return true;
        g_string_append_printf(names, "%s%s", names->len > 0 ? ", " : "", KEYS[*key].name);
    }
    return rh_refuse(error, place, "%s has no key '%.60s'; it takes %s", kind->name, name, names->str);
}

/* A number of dimensions, or the sides themselves. */
static bool read_grid(rh_pattern *pattern, const char *text, GError **error) {
    g_auto(GStrv) sides = g_strsplit_set(text, "xX", -1);
    guint count = g_strv_length(sides);
    if (count <= 1)
        return rh_parse_count(text, 1, RH_MOST_DIMENSIONS, "dims", pattern->place,
                              &pattern->of[RH_PATTERN_DIMS], error);
    if (count > RH_MOST_DIMENSIONS)
        return rh_refuse(error, pattern->place, "dims has more than %d sides", RH_MOST_DIMENSIONS);
    pattern->of[RH_PATTERN_DIMS] = count;
    for (guint i = 0; i < count; i++) {
        int64_t side = 0;
        if (!rh_parse_count(sides[i], 1, RH_MAX_RANKS, "a side of dims", pattern->place, &side, error))
            return false;
        pattern->grid[i] = (int)side;
    }
    return true;
}

static bool read_computation(rh_pattern *pattern, const char *text, GError **error) {
    rh_action *computation = &pattern->computation;
    g_auto(GStrv) words = g_strsplit(text, " ", 2);
    bool is_time = true;
    if (!g_str_equal(text, "0") &&
        !rh_text_amount(&(rh_statement){.place = pattern->place, .error = error},
                        *text != '\0' ? words[0] : "", *text != '\0' ? words[1] : NULL, &computation->amount,
                        &is_time))
        return false;
    computation->kind = is_time ? RH_ACTION_COMPUTE_SECONDS : RH_ACTION_COMPUTE;
    return true;
}

static bool read_value(rh_pattern *pattern, rh_pattern_key key, const char *text, GError **error) {
    const char *name = KEYS[key].name;
    int64_t *value = &pattern->of[key];
    switch (KEYS[key].form) {
    case COUNT:
        return rh_parse_count(text, KEYS[key].least, KEYS[key].most, name, pattern->place, value, error);
    case SIZE:
        return rh_parse_size(text, name, pattern->place, (uint64_t *)value, error);
    case AMOUNT:
        return read_computation(pattern, text, error);
    case GRID:
        return read_grid(pattern, text, error);
    default: {
        bool is_yes = false;
        bool is_valid = rh_parse_yes_or_no(text, name, pattern->place, &is_yes, error);
        *value = is_yes;
        return is_valid;
    }
    }
}

static bool read_pair(rh_pattern *pattern, char *pair, unsigned *given, GError **error) {
    g_autofree char *name = before(pair, "=");
    char *equals = strchr(pair, '=');
    rh_pattern_key key = 0;
    if (equals == NULL)
        return rh_refuse(error, pattern->place, "'%.60s' is not KEY=VALUE%s", name,
                         g_ascii_isdigit(*name) ? "; " RH_DECIMAL_COMMA_ADVICE : "");
    if (!find_key(pattern->kind, name, &key, pattern->place, error))
        return false;
    if ((*given >> key & 1) != 0)
        return rh_refuse(error, pattern->place, "%s is given twice", KEYS[key].name);
    *given |= 1U << key;
    return read_value(pattern, key, g_strstrip(equals + 1), error);
}

bool rh_pattern_parse(rh_pattern *pattern, const char *text, GError **error) {
    *pattern = (rh_pattern){.kind = find_kind(text, error), .place = {text, 0}};
    for (rh_pattern_key key = 0; key < RH_PATTERN_KEY_COUNT; key++)
        pattern->of[key] = KEYS[key].fallback;
    g_auto(GStrv) pairs = g_strsplit(strchr(text, ':') + 1, ",", -1);
    unsigned given = 0;
    for (char **pair = pairs; pattern->kind != NULL && *pair != NULL; pair++) {
        if (*g_strstrip(*pair) != '\0' && !read_pair(pattern, *pair, &given, error))
            return false;
    }
    return pattern->kind != NULL;
}

bool rh_pattern_has_key(const char *text, const char *key) {
    const rh_pattern_kind *kind = find_kind(text, NULL);
    return kind != NULL && find_key(kind, key, &(rh_pattern_key){0}, RH_NOWHERE, NULL);
}

char *rh_pattern_with(const char *text, const char *key, const char *value) {
    const char *keys = strchr(text, ':') + 1;
    GString *changed = g_string_new_len(text, keys - text);
    g_auto(GStrv) pairs = g_strsplit(keys, ",", -1);
    for (char **pair = pairs; *pair != NULL; pair++) {
        g_autofree char *name = before(*pair, "=");
        if (*name != '\0' && !rh_same_name(name, key))
            g_string_append_printf(changed, "%s,", *pair);
    }
    g_string_append_printf(changed, "%s=%s", key, value);
    return g_string_free(changed, FALSE);
}
