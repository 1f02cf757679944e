#include "report/difference.h"

#include "analysis/spread.h"
#include "report/plain.h"
#include "report/report.h"

enum {
    ROWS_IN_TEXT = 8
};

static const struct {
    const char *key, *heading;
} BREAKDOWNS[RH_BREAKDOWN_COUNT] = {
    [RH_OF_JOBS] = {"jobs", "Jobs, each from its own start"},
    [RH_OF_PATH] = {"critical_path", "Critical path"},
    [RH_OF_MEAN_TIME] = {"mean_time", "Where the average rank spends it"},
    [RH_OF_WAITING] = {"mean_waiting", "Why the average rank waits"},
    [RH_OF_REGIONS] = {"regions", "Regions, for the average rank"},
    [RH_OF_SITES] = {"sites", "Sites: their work, their calls, and the waiting that they cause"},
};

static int digits_of(const rh_difference *difference) {
    return rh_digits_that_hold(fmax(difference->seconds[0], difference->seconds[1]), difference->spread);
}

static bool is_within_spread(const rh_difference *difference) {
    return difference->spread > 0 && fabs(rh_change_of(difference->seconds)) <= difference->spread;
}

static bool has_energy(const rh_difference *difference) {
    return !isnan(rh_change_of(difference->joules));
}

/* The labels are of the two values, and of the size of their change. */
static void add_values(GString *text, const rh_label *labels, double change, const char *name) {
    g_autofree char *signed_change = g_strconcat(change < 0   ? "-"
                                                 : change > 0 ? "+"
                                                              : "",
                                                 labels[2].text, NULL);
    g_string_append_printf(text, "  %10s  %10s  %11s  %s\n", labels[0].text, labels[1].text, signed_change,
                           name);
}

static void add_change(GString *text, const rh_difference *difference, const double *seconds,
                       const char *name) {
    int digits = digits_of(difference);
    double change = rh_change_of(seconds);
    const rh_label labels[] = {rh_format_rounded(seconds[0], digits), rh_format_rounded(seconds[1], digits),
                               rh_format_rounded(fabs(change), digits)};
    add_values(text, labels, change, name);
}

static void add_energy(GString *text, const double *joules) {
    double change = rh_change_of(joules);
    const rh_label labels[] = {rh_format_prefixed(joules[0], "J"), rh_format_prefixed(joules[1], "J"),
                               rh_format_prefixed(fabs(change), "J")};
    add_values(text, labels, change, "energy");
}

static char *name_of(rh_breakdown breakdown, const rh_time_change *change) {
    bool is_ours = breakdown != RH_OF_JOBS && breakdown != RH_OF_REGIONS && breakdown != RH_OF_SITES;
    return is_ours ? rh_name_in_words(change->name) : g_strdup(change->name);
}

static bool is_telling(const rh_difference *difference, const rh_time_change *change) {
    return fabs(rh_change_of(change->seconds)) > fmax(difference->seconds[0], difference->seconds[1]) / 2000;
}

static void add_breakdown(GString *text, const rh_difference *difference, rh_breakdown breakdown) {
    const GArray *changes = difference->times[breakdown];
    for (guint i = 0; i < MIN(changes->len, ROWS_IN_TEXT); i++) {
        const rh_time_change *change = &g_array_index(changes, rh_time_change, i);
        g_autofree char *name = name_of(breakdown, change);
        if (!is_telling(difference, change))
            return;
        if (i == 0)
            g_string_append_printf(text, "\n%s\n", BREAKDOWNS[breakdown].heading);
        add_change(text, difference, change->seconds, name);
    }
}

/* The one that moved most in the direction of the whole, or NULL. */
static const rh_time_change *main_change(const rh_difference *difference, rh_breakdown breakdown) {
    const GArray *changes = difference->times[breakdown];
    for (guint i = 0; i < changes->len; i++) {
        const rh_time_change *change = &g_array_index(changes, rh_time_change, i);
        if (rh_change_of(change->seconds) * rh_change_of(difference->seconds) > 0 &&
            is_telling(difference, change))
            return change;
    }
    return NULL;
}

static char *verdict_of(const rh_difference *difference) {
    double change = rh_change_of(difference->seconds);
    const GArray *jobs = difference->times[RH_OF_JOBS];
    if (change == 0 && jobs->len > 0 && is_telling(difference, &g_array_index(jobs, rh_time_change, 0)))
        return g_strdup_printf("The last job ends at the same time in both, but the time of %s changes.",
                               g_array_index(jobs, rh_time_change, 0).name);
    if (change == 0)
        return g_strdup("The two take the same time.");
    GString *text = g_string_new("The second takes ");
    if (difference->seconds[0] > 0)
        g_string_append_printf(
            text, "%.*g%% ",
            digits_of(difference) < RH_ALL_DIGITS && fabs(change) < difference->seconds[0] ? 2 : 4,
            100 * fabs(change) / difference->seconds[0]);
    g_string_append(text, change < 0 ? "less time" : "longer");
    if (is_within_spread(difference)) {
        g_string_append_printf(text, ". That is within the %s by which %s, so it may be chance.",
                               rh_format_rounded(difference->spread, RH_FEWEST_DIGITS).text,
                               difference->is_spread_assumed
                                   ? "measured computation is taken to vary (--repeat measures it)"
                                   : "repeated runs differ");
        return g_string_free(text, FALSE);
    }
    const rh_time_change *part = main_change(difference, RH_OF_PATH);
    const rh_time_change *site = main_change(difference, RH_OF_SITES);
    g_autofree char *part_name = part != NULL ? name_of(RH_OF_PATH, part) : NULL;
    if (part != NULL)
        g_string_append_printf(text, ". On the critical path, %s changes most", part_name);
    if (site != NULL)
        g_string_append_printf(text, ". In the program, %s does", site->name);
    return g_string_free(g_string_append_c(text, '.'), FALSE);
}

char *rh_difference_summary(const rh_difference *difference, const char *const *paths) {
    GString *text = g_string_new(NULL);
    g_string_printf(text, "First:  %s\nSecond: %s\n\n  %10s  %10s  %11s\n", paths[0], paths[1], "first",
                    "second", "change");
    add_change(text, difference, difference->seconds, "predicted time");
    if (has_energy(difference))
        add_energy(text, difference->joules);
    for (guint i = 0; i < difference->options->len; i++) {
        const rh_option_change *option = &g_array_index(difference->options, rh_option_change, i);
        g_string_append(text, i == 0 ? "\nWhat differs between them\n" : "");
        rh_add_row(text, option->name, "%s", option->values[0] != NULL ? option->values[0] : "(none)");
        rh_add_row(text, "  then", "%s", option->values[1] != NULL ? option->values[1] : "(none)");
    }
    for (rh_breakdown breakdown = 0; breakdown < RH_BREAKDOWN_COUNT; breakdown++)
        add_breakdown(text, difference, breakdown);
    if (difference->has_sites[0] != difference->has_sites[1])
        g_string_append(text, "\nOnly one of the two has sites, so those are not compared.\n");
    g_autofree char *verdict = verdict_of(difference);
    rh_add_wrapped(g_string_append_c(text, '\n'), "", verdict);
    return g_string_free(text, FALSE);
}

static json_t *values_json(const double *values) {
    return json_pack("{sf sf sf}", "first", values[0], "second", values[1], "change", rh_change_of(values));
}

static json_t *breakdown_json(const rh_difference *difference, rh_breakdown breakdown) {
    json_t *list = json_array();
    for (guint i = 0; i < difference->times[breakdown]->len; i++) {
        const rh_time_change *change = &g_array_index(difference->times[breakdown], rh_time_change, i);
        json_t *entry = breakdown == RH_OF_SITES
                            ? json_pack("{ss ss? ss}", "place", change->site.place, "function",
                                        change->site.function, "call", change->site.call)
                            : json_pack("{ss}", "name", change->name);
        json_object_update_new(entry, values_json(change->seconds));
        json_array_append_new(list, entry);
    }
    return list;
}

char *rh_difference_json(const rh_difference *difference) {
    g_autofree char *verdict = verdict_of(difference);
    json_t *options = json_array();
    for (guint i = 0; i < difference->options->len; i++) {
        const rh_option_change *option = &g_array_index(difference->options, rh_option_change, i);
        json_array_append_new(options, json_pack("{ss ss? ss?}", "name", option->name, "first",
                                                 option->values[0], "second", option->values[1]));
    }
    json_t *json =
        json_pack("{so sb ss so}", "simulated_time", values_json(difference->seconds), "within_spread",
                  is_within_spread(difference), "verdict", verdict, "options", options);
    json_object_set_new(json, "energy",
                        has_energy(difference) ? values_json(difference->joules) : json_null());
    for (rh_breakdown breakdown = 0; breakdown < RH_BREAKDOWN_COUNT; breakdown++)
        json_object_set_new(json, BREAKDOWNS[breakdown].key, breakdown_json(difference, breakdown));
    /* Released scripts read the options under this name. */
    json_object_set(json, "settings", options);
    return rh_json_dump(json);
}
