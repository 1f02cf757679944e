#include "analysis/difference.h"

#include "analysis/spread.h"
#include "base/factor.h"
#include "base/quantity.h"
#include "platform/key_names.h"

#include <float.h>
#include <string.h>

static const json_t *member(const json_t *object, const char *outer, const char *inner) {
    return json_object_get(json_object_get(object, outer), inner);
}

double rh_spread_of_result(const json_t *result, bool *is_assumed) {
    *is_assumed = json_array_size(member(result, "spread", "times")) < 2;
    if (!*is_assumed)
        return json_number_value(member(result, "spread", "high")) -
               json_number_value(member(result, "spread", "low"));
    const json_t *computation = json_object_get(member(result, "analysis", "critical_path"), "computation");
    return json_is_true(json_object_get(result, "measured"))
               ? RH_ASSUMED_SPREAD * json_number_value(computation)
               : 0;
}

static const char *as_text(const json_t *value) {
    g_autofree char *dumped = value != NULL ? json_dumps(value, JSON_ENCODE_ANY) : NULL;
    return g_intern_string(json_is_string(value) ? json_string_value(value) : dumped);
}

/* As 4 and 4.0 are, x2 and x2.0, or 1us and 1000ns. */
static bool is_same_amount(const char *a, const char *b) {
    bool are_factors = rh_is_factor(a) && rh_is_factor(b);
    for (rh_dimension dimension = RH_SECONDS; dimension <= RH_SPEED; dimension++) {
        double one = 0;
        double other = 0;
        if (rh_parse_quantity(a + are_factors, dimension, "", RH_NOWHERE, &one, NULL) &&
            rh_parse_quantity(b + are_factors, dimension, "", RH_NOWHERE, &other, NULL))
            return fabs(one - other) <= 4 * DBL_EPSILON * one;
    }
    return false;
}

/* Compares amounts and keys by their meaning, and all else by the letter. What stands between ':'
 * and '=' may be the name of a host. */
static bool is_same_value(const char *a, const char *b) {
    static const char SEPARATORS[] = "=,:;% ";
    for (bool follows_colon = false;; follows_colon = *a++ == ':', b++) {
        g_autofree char *one = g_strndup(a, strcspn(a, SEPARATORS));
        g_autofree char *other = g_strndup(b, strcspn(b, SEPARATORS));
        a += strlen(one);
        b += strlen(other);
        bool is_same = g_str_equal(one, other) ||
                       (*a == '=' ? !follows_colon && rh_same_key(one, other) : is_same_amount(one, other));
        if (!is_same || *a != *b || *a == '\0')
            return is_same && *a == *b;
    }
}

static void compare_option(GArray *options, const char *name, const json_t *first, const json_t *second) {
    rh_option_change change = {g_intern_string(name), {as_text(first), as_text(second)}};
    bool is_same = change.values[0] == change.values[1] ||
                   (first != NULL && second != NULL && !g_str_equal(name, "trace") &&
                    is_same_value(change.values[0], change.values[1]));
    if (!is_same)
        g_array_append_val(options, change);
}

/* All that shapes a run, as one object of texts. */
static json_t *list_options(const json_t *result) {
    json_t *options = json_object();
    for (const char *const *key =
             (const char *[]){"trace", "program", "ranks", "platform", "messages", "bytes", NULL};
         *key != NULL; key++)
        json_object_set(options, *key, json_object_get(result, *key));
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(json_object_get(result, "options"), name, value) {
        g_autofree char *option = g_strconcat("--", name, NULL);
        g_autoptr(GString) words = g_string_new(json_is_array(value) ? "" : as_text(value));
        for (size_t i = 0; i < json_array_size(value); i++)
            g_string_append_printf(words, "%s%s", i > 0 ? " " : "", as_text(json_array_get(value, i)));
        if (!g_str_equal(name, "platform"))
            json_object_set_new(options, option, json_string(words->str));
    }
    const json_t *algorithms = json_object_get(result, "algorithms");
    for (size_t i = 0; i < json_array_size(algorithms); i++) {
        const char *collective =
            json_string_value(json_object_get(json_array_get(algorithms, i), "collective"));
        const char *earlier = json_string_value(json_object_get(options, collective));
        g_autofree char *list =
            g_strconcat(earlier != NULL ? earlier : "", earlier != NULL ? ", " : "",
                        as_text(json_object_get(json_array_get(algorithms, i), "algorithm")), NULL);
        json_object_set_new(options, collective, json_string(list));
    }
    return options;
}

static void compare_options(GArray *changes, const json_t *first, const json_t *second) {
    json_auto_t *before = list_options(first);
    json_auto_t *after = list_options(second);
    json_auto_t *names = json_copy(before);
    json_object_update(names, after);
    for (void *each = json_object_iter(names); each != NULL; each = json_object_iter_next(names, each)) {
        const char *name = json_object_iter_key(each);
        compare_option(changes, name, json_object_get(before, name), json_object_get(after, name));
    }
}

/* Changes are found by their interned names. */
typedef struct {
    GArray *changes;
    GHashTable *places;
} table;

static rh_time_change *change_named(table *into, const char *text) {
    const char *name = g_intern_string(text);
    const guint *place = g_hash_table_lookup(into->places, name);
    if (place != NULL)
        return &g_array_index(into->changes, rh_time_change, *place);
    g_hash_table_insert(into->places, (void *)name, g_memdup2(&into->changes->len, sizeof(guint)));
    g_array_append_vals(into->changes, &(rh_time_change){.name = name}, 1);
    return &g_array_index(into->changes, rh_time_change, into->changes->len - 1);
}

/* Compilers differ in the letter case and the spacing of names. Interned. */
static const char *plain_label(const rh_site_share *site) {
    g_autofree char *label = rh_site_label(site);
    g_auto(GStrv) words = g_strsplit_set(label, " \t", -1);
    g_autofree char *joined = g_strjoinv("", words);
    g_autofree char *lower = g_ascii_strdown(joined, -1);
    return g_intern_string(lower);
}

/* The labels of a result's sites, by their plain form. Where several have one form, it has NULL. */
static GHashTable *labels_by_plain_form(const json_t *result) {
    GHashTable *labels = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GArray) sites = rh_sites_from_json(member(result, "analysis", "sites"));
    for (guint i = 0; i < sites->len; i++) {
        const rh_site_share *site = &g_array_index(sites, rh_site_share, i);
        const char *plain = plain_label(site);
        g_hash_table_insert(labels, (void *)plain,
                            g_hash_table_contains(labels, plain) ? NULL : rh_site_label(site));
    }
    return labels;
}

/* A site takes the first result's name for it, unless that would be a guess. */
static void add_sites(table *into, const json_t *const *results, int side) {
    g_autoptr(GHashTable) first_labels = labels_by_plain_form(results[0]);
    g_autoptr(GHashTable) own_labels = labels_by_plain_form(results[side]);
    g_autoptr(GArray) sites = rh_sites_from_json(member(results[side], "analysis", "sites"));
    for (guint i = 0; i < sites->len; i++) {
        const rh_site_share *site = &g_array_index(sites, rh_site_share, i);
        const char *plain = plain_label(site);
        const char *shared =
            g_hash_table_lookup(own_labels, plain) != NULL ? g_hash_table_lookup(first_labels, plain) : NULL;
        g_autofree char *label = rh_site_label(site);
        rh_time_change *change = change_named(into, shared != NULL ? shared : label);
        change->seconds[side] += rh_site_cost(site);
        if (change->site.place == NULL)
            change->site =
                (rh_site_share){.place = site->place, .call = site->call, .function = site->function};
    }
}

static void add_named_times(table *into, const json_t *list, const char *key, int side) {
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *entry = json_array_get(list, i);
        if (json_is_string(json_object_get(entry, "name")))
            change_named(into, json_string_value(json_object_get(entry, "name")))->seconds[side] +=
                json_number_value(json_object_get(entry, key));
    }
}

static void add_times(table *into, rh_breakdown breakdown, const json_t *const *results, int side) {
    const json_t *result = results[side];
    const json_t *parts = breakdown == RH_OF_PATH        ? member(result, "analysis", "critical_path")
                          : breakdown == RH_OF_MEAN_TIME ? json_object_get(result, "mean_time")
                          : breakdown == RH_OF_WAITING   ? member(result, "analysis", "mean_waiting")
                                                         : NULL;
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach((json_t *)parts, name, value) change_named(into, name)->seconds[side] +=
        json_number_value(value);
    /* The field `fences` includes this part. */
    double post_and_wait = json_number_value(member(result, "analysis", "mean_post_and_wait"));
    if (breakdown == RH_OF_WAITING && post_and_wait > 0) {
        change_named(into, "fences")->seconds[side] -= post_and_wait;
        change_named(into, "post_and_wait")->seconds[side] += post_and_wait;
    }
    if (breakdown == RH_OF_JOBS)
        add_named_times(into, json_object_get(result, "jobs"), "simulated_time", side);
    if (breakdown == RH_OF_REGIONS)
        add_named_times(into, json_object_get(result, "regions"), "mean_time", side);
    if (breakdown == RH_OF_SITES)
        add_sites(into, results, side);
}

static int by_falling_change(const void *a, const void *b) {
    double first = fabs(rh_change_of(((const rh_time_change *)a)->seconds));
    double second = fabs(rh_change_of(((const rh_time_change *)b)->seconds));
    return (first < second) - (first > second);
}

void rh_difference_find(rh_difference *difference, const json_t *first, const json_t *second) {
    const json_t *results[] = {first, second};
    *difference = (rh_difference){.options = g_array_new(FALSE, FALSE, sizeof(rh_option_change))};
    for (int side = 0; side < 2; side++) {
        bool is_assumed = false;
        double spread = rh_spread_of_result(results[side], &is_assumed);
        difference->is_spread_assumed =
            spread > difference->spread ? is_assumed : difference->is_spread_assumed;
        difference->spread = fmax(difference->spread, spread);
        difference->seconds[side] = json_number_value(json_object_get(results[side], "simulated_time"));
        const json_t *energy = json_object_get(results[side], "energy");
        difference->joules[side] = json_is_number(energy) ? json_number_value(energy) : NAN;
        difference->has_sites[side] = json_array_size(member(results[side], "analysis", "sites")) > 0;
    }
    compare_options(difference->options, first, second);
    for (rh_breakdown breakdown = 0; breakdown < RH_BREAKDOWN_COUNT; breakdown++) {
        g_autoptr(GHashTable) places = g_hash_table_new_full(NULL, NULL, NULL, g_free);
        table into = {difference->times[breakdown] = g_array_new(FALSE, FALSE, sizeof(rh_time_change)),
                      places};
        bool is_comparable = breakdown != RH_OF_SITES || difference->has_sites[0] == difference->has_sites[1];
        for (int side = 0; side < 2 && is_comparable; side++)
            add_times(&into, breakdown, results, side);
        g_array_sort(into.changes, by_falling_change);
    }
}

void rh_difference_clear(rh_difference *difference) {
    g_array_unref(difference->options);
    for (rh_breakdown breakdown = 0; breakdown < RH_BREAKDOWN_COUNT; breakdown++)
        g_array_unref(difference->times[breakdown]);
}
