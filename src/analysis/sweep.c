#include "analysis/sweep.h"

#include "base/factor.h"
#include "base/quantity.h"
#include "base/spelling.h"
#include "base/units.h"

#include <math.h>
#include <string.h>

static const rh_place OPTION = {"--vary", 0};

void rh_sweep_init(rh_sweep *sweep) {
    *sweep = (rh_sweep){g_array_new(FALSE, FALSE, sizeof(rh_axis)), 1, NULL};
}

void rh_sweep_clear(rh_sweep *sweep) {
    for (guint axis = 0; axis < sweep->axes->len; axis++)
        g_ptr_array_unref(rh_sweep_axis(sweep, axis)->values);
    g_array_unref(sweep->axes);
    for (size_t point = 0; sweep->points != NULL && point < sweep->count; point++)
        rh_point_clear(&sweep->points[point]);
    g_free(sweep->points);
}

/* They may have different units, as 500ns and 2us do. */
static bool read_alike(const char *const *texts, size_t count, double *numbers) {
    for (rh_dimension dimension = 0; dimension <= RH_SPEED; dimension++) {
        size_t read = 0;
        while (read < count && rh_is_factor(texts[read]) == rh_is_factor(texts[0]) &&
               rh_parse_quantity(texts[read] + rh_is_factor(texts[0]), dimension, "", RH_NOWHERE,
                                 &numbers[read], NULL))
            read++;
        if (read == count)
            return true;
    }
    size_t shares = 0;
    while (shares < count && rh_parse_percentage(texts[shares], 100, "", RH_NOWHERE, &numbers[shares], NULL))
        shares++;
    for (size_t read = 0; read < count && shares < count; read++) {
        uint64_t bytes = 0;
        if (!rh_parse_size(texts[read], "", RH_NOWHERE, &bytes, NULL))
            return false;
        numbers[read] = (double)bytes;
    }
    return true;
}

static bool add_value(GPtrArray *values, const char *value, GError **error) {
    g_ptr_array_add(values, g_strdup(value));
    return values->len <= RH_MAX_POINTS ||
           rh_refuse(error, OPTION, "a sweep is limited to %d points", RH_MAX_POINTS);
}

/* The values keep the unit of the first, or of the step if the first is a bare 0. */
static bool add_range(GPtrArray *values, const GMatchInfo *range, GError **error) {
    g_auto(GStrv) parts = g_match_info_fetch_all(range);
    const char *step = g_strv_length(parts) > 4 ? parts[4] : "2";
    bool adds = g_strv_length(parts) > 4 && *parts[3] == '+';
    const char *prefix = rh_is_factor(parts[1]) ? "x" : "";
    const char *model = adds && g_str_equal(parts[1], "0") ? step : parts[1] + strlen(prefix);
    const char *unit = model + strspn(model, "0123456789.eE+-");
    g_autofree char *one = g_strconcat(prefix, "1", unit, NULL);
    g_autofree char *stride = g_strconcat(prefix, step + (adds && rh_is_factor(step)), NULL);
    double numbers[4];
    if (!read_alike((const char *[]){one, parts[1], parts[2], stride}, 4, numbers) ||
        numbers[2] < numbers[1] || (adds ? numbers[3] <= 0 : numbers[3] <= 1 || numbers[1] <= 0))
        return rh_refuse(error, OPTION,
                         "'%.60s' is not a rising range, as in 1us..16us, x1..x100:x10 or 0..10us:+2us",
                         parts[0]);
    double value = numbers[1];
    for (int count = 1; value <= numbers[2] * (1 + 1e-9); count++) {
        g_autofree char *text = g_strdup_printf("%s%.12g%s", prefix, value / numbers[0], unit);
        if (!add_value(values, text, error))
            return false;
        value = adds ? numbers[1] + count * numbers[3] : value * numbers[3];
    }
    return true;
}

/* The KEY of a text that starts with KEY=, for g_free; otherwise NULL. */
static char *leading_key(const char *text) {
    return g_regex_match_simple("^[\\s\\w-]+=", text, G_REGEX_RAW, 0)
               ? g_strstrip(g_strndup(text, strcspn(text, "=")))
               : NULL;
}

/* KEY=VALUE belongs to the spec, algorithm, job or noise whose `count` pieces come before it. */
static bool goes_on(char *const *pieces, guint count, const char *axis) {
    g_autofree char *key = leading_key(pieces[count]);
    g_autofree char *first_key = leading_key(pieces[0]);
    g_autofree char *first = g_strstrip(g_strdup(pieces[0]));
    if (key == NULL || *first == '\0' || rh_same_name(first, "none"))
        return false;
    /* A file of measured noise has no period or length. */
    if (first_key == NULL)
        return !rh_same_name(axis, "noise") || !(rh_same_name(key, "every") || rh_same_name(key, "length"));
    for (guint i = 0; i < count; i++) {
        g_autofree char *earlier = leading_key(pieces[i]);
        if (rh_same_name(earlier, key))
            return false;
    }
    return true;
}

/* For g_strfreev. */
static GStrv split_at_commas(const char *text, const char *axis) {
    g_auto(GStrv) pieces = g_strsplit(text, ",", -1);
    g_autoptr(GStrvBuilder) values = g_strv_builder_new();
    for (char **piece = pieces; *piece != NULL;) {
        g_autoptr(GString) value = g_string_new(*piece);
        guint count = 1;
        while (piece[count] != NULL && goes_on(piece, count, axis))
            g_string_append_printf(value, ",%s", piece[count++]);
        g_strv_builder_add(values, value->str);
        piece += count;
    }
    return g_strv_builder_end(values);
}

static bool add_values(GPtrArray *values, const char *axis, const char *text, GError **error) {
    g_auto(GStrv) items = strstr(text, RH_END_OF_VALUE) != NULL ? g_strsplit(text, RH_END_OF_VALUE, -1)
                                                                : split_at_commas(text, axis);
    g_autoptr(GRegex) pattern = g_regex_new("^(x?\\d[^/]*?)\\s*\\.\\.\\s*(x?\\d[^/:]*)(?::([x+])(.+))?$",
                                            G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
    for (char **item = items; *item != NULL; item++) {
        g_autoptr(GMatchInfo) range = NULL;
        if (*g_strstrip(*item) != '\0' &&
            !(g_regex_match(pattern, *item, 0, &range) ? add_range(values, range, error)
                                                       : add_value(values, *item, error)))
            return false;
    }
    return true;
}

bool rh_sweep_add_axis(rh_sweep *sweep, const char *text, GError **error) {
    g_auto(GStrv) parts = g_strsplit(text, "=", 2);
    g_autoptr(GPtrArray) values = g_ptr_array_new_with_free_func(g_free);
    if (g_strv_length(parts) == 2 && !add_values(values, g_strstrip(parts[0]), parts[1], error))
        return false;
    if (values->len == 0)
        return rh_refuse(error, OPTION, "'%.60s' is not KEY=VALUES, as in latency=1us,10us", text);
    if (rh_sweep_find_axis(sweep, parts[0]) != G_MAXUINT)
        return rh_refuse(error, OPTION, "%.60s is varied twice", parts[0]);
    sweep->count *= values->len;
    g_array_append_vals(sweep->axes,
                        &(rh_axis){g_intern_string(parts[0]), .values = g_steal_pointer(&values)}, 1);
    return sweep->count <= RH_MAX_POINTS ||
           rh_refuse(error, OPTION, "a sweep is limited to %d points", RH_MAX_POINTS);
}

guint rh_sweep_find_axis(const rh_sweep *sweep, const char *key) {
    for (guint axis = 0; axis < sweep->axes->len; axis++) {
        /* LogGOPS has both o and O, and both g and G. */
        const char *own = rh_sweep_axis(sweep, axis)->key;
        if (strlen(key) == 1 && strchr("oOgG", *key) != NULL ? g_str_equal(own, key) : rh_same_name(own, key))
            return axis;
    }
    return G_MAXUINT;
}

size_t rh_sweep_stride(const rh_sweep *sweep, guint axis) {
    size_t stride = 1;
    while (++axis < sweep->axes->len)
        stride *= rh_sweep_axis(sweep, axis)->values->len;
    return stride;
}

guint rh_sweep_value_index(const rh_sweep *sweep, size_t point, guint axis) {
    return (guint)(point / rh_sweep_stride(sweep, axis) % rh_sweep_axis(sweep, axis)->values->len);
}

const char *rh_sweep_value(const rh_sweep *sweep, size_t point, guint axis) {
    return rh_sweep_axis(sweep, axis)->values->pdata[rh_sweep_value_index(sweep, point, axis)];
}

bool rh_sweep_varies_switches(const rh_sweep *sweep) {
    int64_t known = -1;
    for (const rh_point *point = sweep->points; point < sweep->points + sweep->count; point++) {
        if (point->switches >= 0 && known >= 0 && point->switches != known)
            return true;
        known = MAX(known, point->switches);
    }
    return false;
}

size_t rh_sweep_least_energy(const rh_sweep *sweep) {
    size_t found = SIZE_MAX;
    for (size_t point = 0; point < sweep->count; point++) {
        if (sweep->points[point].energy < (found != SIZE_MAX ? sweep->points[found].energy : INFINITY))
            found = point;
    }
    return found;
}

GPtrArray *rh_sweep_jobs(const rh_sweep *sweep, guint most) {
    GPtrArray *names = g_ptr_array_new();
    for (const rh_point *point = sweep->points; point < sweep->points + sweep->count; point++) {
        for (guint i = 0; point->jobs != NULL && i < point->jobs->len && names->len < most; i++) {
            const char *name = g_array_index(point->jobs, rh_point_job, i).name;
            if (!g_ptr_array_find(names, name, NULL))
                g_ptr_array_add(names, (void *)name);
        }
    }
    return names;
}

char *rh_sweep_label(const rh_sweep *sweep, size_t point, guint left_out) {
    GString *label = g_string_new(NULL);
    for (guint axis = 0; axis < sweep->axes->len; axis++) {
        if (axis != left_out)
            g_string_append_printf(label, "%s%s=%s", label->len > 0 ? " " : "",
                                   rh_sweep_axis(sweep, axis)->key, rh_sweep_value(sweep, point, axis));
    }
    return g_string_free(label, FALSE);
}

double *rh_axis_numbers(const rh_axis *axis) {
    double *numbers = g_new0(double, axis->values->len);
    if (!read_alike((const char *const *)axis->values->pdata, axis->values->len, numbers))
        g_clear_pointer(&numbers, g_free);
    return numbers;
}
