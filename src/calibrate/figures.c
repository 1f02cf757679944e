#include "calibrate/figures.h"

#include "platform/node_kinds.h"
#include "platform/spec.h"

#include <string.h>

static void clear_figure(void *element) {
    rh_figure *figure = element;
    g_free(figure->key);
    g_free(figure->value);
}

bool rh_figures_init(rh_figures *figures, const char *spec, GError **error) {
    *figures =
        (rh_figures){g_strdup(spec), g_strdup(spec), g_array_new(FALSE, FALSE, sizeof(rh_figure)), NULL};
    g_array_set_clear_func(figures->list, clear_figure);
    return rh_spec_check(spec, error);
}

void rh_figures_clear(rh_figures *figures) {
    g_clear_pointer(&figures->given, g_free);
    g_clear_pointer(&figures->spec, g_free);
    g_clear_pointer(&figures->list, g_array_unref);
    g_clear_error(&figures->failure);
}

char *rh_given_value(const rh_figures *figures, const char *key) {
    char *typed = rh_spec_typed_value(figures->given, key);
    g_autofree char *name = rh_spec_typed_value(figures->given, "node");
    rh_node_kind kind;
    if (typed != NULL || name == NULL || !rh_node_kind_read(&kind, name, RH_NOWHERE, NULL))
        return typed;
    for (rh_kind_default which = 0; which < RH_KIND_DEFAULT_COUNT; which++) {
        if (g_str_equal(key, rh_kind_default_name(which)))
            return g_strdup(kind.defaults[which]);
    }
    rh_node_key node_key = 0;
    return rh_node_key_find(key, &node_key) ? g_strdup(kind.keys.texts[node_key]) : NULL;
}

static double number_of(const char *key, const char *text) {
    double value = 0;
    rh_node_key node_key = 0;
    rh_node_keys keys = {0};
    if (rh_node_key_find(key, &node_key) && rh_node_keys_set(&keys, node_key, text, RH_NOWHERE, NULL))
        return rh_node_keys_number(&keys, node_key);
    if (!rh_parse_quantity(text, RH_SECONDS, "", RH_NOWHERE, &value, NULL))
        rh_parse_quantity(text, RH_BANDWIDTH, "", RH_NOWHERE, &value, NULL);
    return value;
}

double rh_given_number(const rh_figures *figures, const char *key, double otherwise) {
    g_autofree char *value = rh_given_value(figures, key);
    return value != NULL ? number_of(key, value) : otherwise;
}

/* Returns the value that holds, which `figures` owns. */
static const char *set_text(rh_figures *figures, const char *key, const char *value, rh_figure_origin origin,
                            const char *reason) {
    char *given =
        origin == RH_ASSUMED ? rh_given_value(figures, key) : rh_spec_typed_value(figures->given, key);
    rh_figure figure = {g_strdup(key), given, RH_GIVEN, ""};
    if (given == NULL) {
        figure = (rh_figure){figure.key, g_strdup(value), origin, reason};
        char *spec = rh_spec_with(figures->spec, key, value, &figures->failure);
        if (spec != NULL) {
            g_free(figures->spec);
            figures->spec = spec;
        }
    }
    for (guint i = figures->list->len; i-- > 0;) {
        if (g_str_equal(g_array_index(figures->list, rh_figure, i).key, key))
            g_array_remove_index(figures->list, i);
    }
    g_array_append_val(figures->list, figure);
    return figure.value;
}

double rh_set_count(rh_figures *figures, const char *key, double count, rh_figure_origin origin,
                    const char *reason) {
    g_autofree char *text = g_strdup_printf("%.0f", count);
    return number_of(key, set_text(figures, key, text, origin, reason));
}

double rh_set_quantity(rh_figures *figures, const char *key, double value, rh_dimension dimension,
                       rh_figure_origin origin, const char *reason) {
    g_assert(dimension != RH_SPEED);
    g_autofree char *text = dimension == RH_SECONDS ? g_strdup_printf("%.4gus", value * 1e6)
                                                    : g_strdup_printf("%.4gGBps", value / 1e9);
    return number_of(key, set_text(figures, key, text, origin, reason));
}

void rh_set_curve(rh_figures *figures, rh_level level, const rh_curve *curve, rh_figure_origin origin,
                  const char *reason) {
    g_autofree char *key = g_strconcat("curve-", rh_level_name(level), NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    for (const rh_curve_point *point = curve->points; point < curve->points + curve->count; point++)
        g_string_append_printf(text, "%s%.0f:%.4gus", text->len > 0 ? ";" : "", point->bytes,
                               point->seconds * 1e6);
    set_text(figures, key, text->str, origin, reason);
}
