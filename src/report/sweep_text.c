#include "analysis/spread.h"
#include "base/quantity.h"
#include "report/plain.h"
#include "report/scaling.h"

#include <math.h>
#include <string.h>

enum {
    JOBS_IN_TABLE = 3
};

/* SIZE_MAX if every point failed. */
static size_t extreme_point(const rh_sweep *sweep, double sign) {
    size_t found = SIZE_MAX;
    for (size_t point = 0; point < sweep->count; point++) {
        double seconds = sweep->points[point].seconds;
        if (!isnan(seconds) && (found == SIZE_MAX || sign * seconds > sign * sweep->points[found].seconds))
            found = point;
    }
    return found;
}

static rh_label time_of(const rh_point *point) {
    return rh_format_rounded(point->seconds, rh_digits_that_hold(point->seconds, point->spread));
}

/* Points that replay one recording share its errors, so only --repeat can cast doubt on their difference. */
static bool are_within_spread(const rh_point *faster, const rh_point *slower, bool are_measured_apart) {
    if (faster->is_spread_assumed || slower->is_spread_assumed)
        return are_measured_apart && slower->seconds - faster->seconds < fmax(faster->spread, slower->spread);
    return faster->high >= slower->low && faster->spread + slower->spread > 0;
}

typedef struct {
    double ratio;          /* the largest of two points that differ on one axis alone */
    bool is_within_spread; /* of all such pairs */
} effect;

static effect effect_of(const rh_sweep *sweep, guint axis) {
    size_t stride = rh_sweep_stride(sweep, axis);
    size_t length = rh_sweep_axis(sweep, axis)->values->len;
    effect found = {1, true};
    for (size_t first = 0; first < sweep->count; first++) {
        const rh_point *least = NULL;
        const rh_point *most = NULL;
        for (size_t i = 0; i < length && first / stride % length == 0; i++) {
            const rh_point *point = &sweep->points[first + i * stride];
            least =
                point->failure == NULL && (least == NULL || point->seconds < least->seconds) ? point : least;
            most = point->failure == NULL && (most == NULL || point->seconds > most->seconds) ? point : most;
        }
        if (least == NULL || most == NULL || least == most)
            continue;
        found.ratio = fmax(found.ratio, most->seconds / least->seconds);
        found.is_within_spread = found.is_within_spread &&
                                 are_within_spread(least, most, rh_sweep_axis(sweep, axis)->measures_anew);
    }
    return found;
}

static char *describe_effect(const rh_sweep *sweep, guint axis) {
    effect found = effect_of(sweep, axis);
    const char *key = rh_sweep_axis(sweep, axis)->key;
    const char *overridden_by = rh_sweep_axis(sweep, axis)->overridden_by;
    if (found.ratio == 1)
        return overridden_by != NULL
                   ? g_strdup_printf("%s overrides %s, so this sweep says nothing about it.", overridden_by,
                                     key)
                   : g_strdup_printf("Varying %s changes nothing%s.", key,
                                     rh_sweep_least_energy(sweep) != SIZE_MAX || sweep->points[0].jobs != NULL
                                         ? " in the whole time"
                                         : "");
    if (found.is_within_spread)
        return g_strdup_printf("The differences by %s, of up to %.2g%%, are within the spread.", key,
                               100 * (found.ratio - 1));
    return found.ratio < 2
               ? g_strdup_printf("Varying %s adds up to %.3g%% to the time.", key, 100 * (found.ratio - 1))
               : g_strdup_printf("Varying %s multiplies the time by up to %.3g.", key, found.ratio);
}

static bool are_measured_apart(const rh_sweep *sweep, size_t one, size_t other) {
    for (guint axis = 0; axis < sweep->axes->len; axis++) {
        if (rh_sweep_axis(sweep, axis)->measures_anew &&
            rh_sweep_value_index(sweep, one, axis) != rh_sweep_value_index(sweep, other, axis))
            return true;
    }
    return false;
}

static char *describe_fastest(const rh_sweep *sweep) {
    size_t fastest = extreme_point(sweep, -1);
    size_t rivals = 0;
    for (size_t point = 0; point < sweep->count; point++)
        rivals += point != fastest && sweep->points[point].failure == NULL &&
                  are_within_spread(&sweep->points[fastest], &sweep->points[point],
                                    are_measured_apart(sweep, fastest, point));
    g_autofree char *label = rh_sweep_label(sweep, fastest, G_MAXUINT);
    g_autofree char *doubt =
        g_strdup_printf(", though %zu more %s within the spread of it", rivals, rivals == 1 ? "is" : "are");
    return g_strdup_printf("The fastest is %s, at %s%s; the slowest takes %s.", label,
                           time_of(&sweep->points[fastest]).text, rivals > 0 ? doubt : "",
                           time_of(&sweep->points[extreme_point(sweep, 1)]).text);
}

static char *describe_least_energy(const rh_sweep *sweep, size_t point) {
    const rh_point *own = &sweep->points[point];
    const rh_point *fastest = &sweep->points[extreme_point(sweep, -1)];
    g_autofree char *label = rh_sweep_label(sweep, point, G_MAXUINT);
    g_autofree char *price = own->seconds > fastest->seconds && own->energy < fastest->energy
                                 ? g_strdup_printf(": %.3g%% less than the fastest, for %.3g%% more time",
                                                   100 * (1 - own->energy / fastest->energy),
                                                   100 * (own->seconds / fastest->seconds - 1))
                                 : g_strdup("");
    return g_strdup_printf("%s takes least energy, %s%s.", label, rh_format_prefixed(own->energy, "J").text,
                           price);
}

GPtrArray *rh_sweep_findings(const rh_sweep_report *report) {
    const rh_sweep *sweep = report->sweep;
    GPtrArray *findings = g_ptr_array_new_with_free_func(g_free);
    size_t failed = 0;
    for (size_t point = 0; point < sweep->count; point++)
        failed += sweep->points[point].failure != NULL;
    if (failed > 0)
        g_ptr_array_add(findings, g_strdup_printf("%zu of %zu points failed.", failed, sweep->count));
    if (failed == sweep->count)
        return findings;
    g_ptr_array_add(findings, describe_fastest(sweep));
    if (rh_sweep_least_energy(sweep) != SIZE_MAX)
        g_ptr_array_add(findings, describe_least_energy(sweep, rh_sweep_least_energy(sweep)));
    for (guint axis = 0; axis < sweep->axes->len; axis++) {
        if (rh_sweep_axis(sweep, axis)->values->len > 1 || rh_sweep_axis(sweep, axis)->overridden_by != NULL)
            g_ptr_array_add(findings, describe_effect(sweep, axis));
    }
    if (rh_shows_scaling(report))
        rh_add_scaling_findings(report, findings);
    return findings;
}

typedef struct {
    double least; /* of the times; 0 if there is none */
    bool has_switches, has_spread, has_energy;
    const GPtrArray *jobs; /* their names */
} layout;

static char *spread_of(const rh_point *point) {
    return point->is_spread_assumed || point->seconds == 0
               ? g_strdup("")
               : g_strdup_printf("%.1f%%", 100 * point->spread / point->seconds);
}

/* The cells, for g_strfreev, with room for all that a row can have. */
static char **new_row(const rh_sweep *sweep) {
    return g_new0(char *, sweep->axes->len + RH_SCALING_COLUMNS + (size_t)2 * JOBS_IN_TABLE + 7);
}

static char **headings_of(const rh_sweep_report *report, layout table) {
    char **cells = new_row(report->sweep);
    char **cell = cells;
    for (guint axis = 0; axis < report->sweep->axes->len; axis++)
        *cell++ = g_strdup(rh_sweep_axis(report->sweep, axis)->key);
    if (table.has_switches)
        *cell++ = g_strdup("switches");
    *cell++ = g_strdup("time");
    if (table.has_spread)
        *cell++ = g_strdup("spread");
    if (table.has_energy) {
        *cell++ = g_strdup("energy");
        *cell++ = g_strdup("mean power");
    }
    for (guint job = 0; job < table.jobs->len; job++) {
        *cell++ = g_strdup(table.jobs->pdata[job]);
        *cell++ = g_strdup("slowdown");
    }
    if (rh_shows_scaling(report))
        rh_fill_scaling_cells(report, SIZE_MAX, cell);
    else
        *cell = g_strdup("/ fastest");
    cells[g_strv_length(cells)] = g_strdup(table.jobs->len == 0 ? "limited by" : "");
    return cells;
}

static char **row_of(const rh_sweep_report *report, size_t point, layout table) {
    const rh_point *outcome = &report->sweep->points[point];
    char **cells = new_row(report->sweep);
    char **cell = cells;
    for (guint axis = 0; axis < report->sweep->axes->len; axis++)
        *cell++ = g_strdup(rh_sweep_value(report->sweep, point, axis));
    if (table.has_switches)
        *cell++ = g_strdup(outcome->switches >= 0 ? rh_format_count((uint64_t)outcome->switches).text : "");
    *cell++ = g_strdup(outcome->failure == NULL ? time_of(outcome).text : "failed");
    if (table.has_spread)
        *cell++ = spread_of(outcome);
    if (table.has_energy) {
        *cell++ = g_strdup(isnan(outcome->energy) ? "" : rh_format_prefixed(outcome->energy, "J").text);
        *cell++ = g_strdup(isnan(outcome->energy) ? "" : rh_format_prefixed(outcome->mean_power, "W").text);
    }
    for (guint i = 0; i < table.jobs->len; i++) {
        rh_point_job job = rh_job_of_point(outcome, table.jobs->pdata[i]);
        *cell++ = g_strdup(isnan(job.seconds) ? "" : rh_format_seconds(job.seconds).text);
        *cell++ = isnan(job.slowdown) ? g_strdup("") : g_strdup_printf("%.3f", job.slowdown);
    }
    if (rh_shows_scaling(report))
        rh_fill_scaling_cells(report, point, cell);
    else if (outcome->failure == NULL && table.least > 0)
        *cell = g_strdup_printf("%.*f", outcome->spread > 0 ? 2 : 3, outcome->seconds / table.least);
    else
        *cell = g_strdup("");
    cells[g_strv_length(cells)] = g_strdup(outcome->limit != NULL ? outcome->limit : "");
    return cells;
}

GPtrArray *rh_sweep_rows(const rh_sweep_report *report) {
    const rh_sweep *sweep = report->sweep;
    GPtrArray *rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    size_t fastest = extreme_point(sweep, -1);
    g_autoptr(GPtrArray) jobs = rh_sweep_jobs(sweep, JOBS_IN_TABLE);
    layout table = {fastest != SIZE_MAX ? sweep->points[fastest].seconds : 0, rh_shows_switches(report),
                    fastest != SIZE_MAX && !sweep->points[fastest].is_spread_assumed,
                    rh_sweep_least_energy(sweep) != SIZE_MAX, jobs};
    g_ptr_array_add(rows, headings_of(report, table));
    for (size_t point = 0; point < sweep->count; point++)
        g_ptr_array_add(rows, row_of(report, point, table));
    return rows;
}

char *rh_sweep_name(const rh_sweep_report *report) {
    g_autofree char *path =
        g_strndup(report->trace, strcspn(report->trace, report->is_of_program ? " " : ""));
    return g_path_get_basename(path);
}

char *rh_sweep_table(const rh_sweep_report *report) {
    g_autoptr(GPtrArray) rows = rh_sweep_rows(report);
    g_autoptr(GPtrArray) findings = rh_sweep_findings(report);
    GString *text = g_string_new(NULL);
    rh_add_table(text, rows, report->sweep->axes->len);
    g_string_append_c(text, '\n');
    if (*report->platform != '\0')
        g_string_append_printf(text, "Platform: %s\n", report->platform);
    if (*report->options != '\0')
        g_string_append_printf(text, "Options: %s\n", report->options);
    for (guint i = 0; i < findings->len; i++)
        rh_add_wrapped(text, "", findings->pdata[i]);
    return g_string_free(text, FALSE);
}

json_t *rh_sweep_values_json(const rh_sweep *sweep, size_t point, guint left_out) {
    json_t *values = json_object();
    for (guint axis = 0; axis < sweep->axes->len; axis++) {
        if (axis != left_out)
            json_object_set_new(values, rh_sweep_axis(sweep, axis)->key,
                                rh_json_text(rh_sweep_value(sweep, point, axis)));
    }
    return values;
}

static json_t *jobs_json(const GArray *jobs) {
    json_t *list = json_array();
    for (guint i = 0; i < jobs->len; i++) {
        const rh_point_job *job = &g_array_index(jobs, rh_point_job, i);
        json_array_append_new(list, json_pack("{ss so? so?}", "name", job->name, "simulated_time",
                                              json_real(job->seconds), "slowdown", json_real(job->slowdown)));
    }
    return list;
}

static json_t *point_json(const rh_sweep_report *report, size_t point) {
    const rh_point *outcome = &report->sweep->points[point];
    json_t *json = json_pack(
        "{so so? so? ss? so so* so*}", "values", rh_sweep_values_json(report->sweep, point, G_MAXUINT),
        "simulated_time", json_real(outcome->seconds), "switches",
        outcome->switches >= 0 ? json_integer(outcome->switches) : NULL, "limit", outcome->limit, "error",
        rh_json_text(outcome->failure), "stuck_ranks",
        outcome->stuck_ranks != NULL ? json_loads(outcome->stuck_ranks, 0, NULL) : NULL, "spread",
        isnan(outcome->low) ? NULL : json_pack("{sf sf}", "low", outcome->low, "high", outcome->high));
    if (!isnan(outcome->energy))
        json_object_update_new(
            json, json_pack("{sf s{sf}}", "energy", outcome->energy, "power", "mean", outcome->mean_power));
    if (outcome->jobs != NULL)
        json_object_set_new(json, "jobs", jobs_json(outcome->jobs));
    if (!rh_shows_scaling(report))
        return json;
    const rh_scaled_point *scaled = &report->scaling->points[point];
    json_t *efficiency = json_pack("{so? so?}", "global", json_real(scaled->global), "computation",
                                   json_real(scaled->computation));
    for (rh_efficiency factor = 0; factor < RH_EFFICIENCY_COUNT; factor++)
        json_object_update_new(efficiency, json_pack("{so?}", rh_efficiency_names[factor],
                                                     json_real(outcome->efficiencies[factor])));
    json_object_update_new(
        json, json_pack("{so? so}", "speedup", json_real(scaled->speedup), "efficiency", efficiency));
    return json;
}

char *rh_sweep_json(const rh_sweep_report *report) {
    json_t *points = json_array();
    for (size_t point = 0; point < report->sweep->count; point++)
        json_array_append_new(points, point_json(report, point));
    const rh_json_field fields[] = {
        {report->is_of_program ? "program" : "trace", rh_json_text(report->trace)},
        {"points", points},
        {"scaling", rh_scaling_json(report)},
        {"extrapolated", rh_extrapolated_json(report)},
        {"notes", rh_json_notes(report->notes)}};
    return rh_json_document(fields, G_N_ELEMENTS(fields));
}
