#include "base/quantity.h"
#include "base/spelling.h"
#include "report/chart.h"
#include "report/page.h"
#include "report/scaling.h"

#include <math.h>

enum {
    MOST_SERIES = 10,
    MOST_ROWS = 5000,
};

/* Of several jobs, the factor is the first one's slowdown. */
static double figure_of(const rh_point *point, rh_chart_unit unit) {
    if (unit == RH_CHART_FACTOR)
        return point->jobs != NULL ? g_array_index(point->jobs, rh_point_job, 0).slowdown : NAN;
    return unit == RH_CHART_JOULES ? point->energy : point->seconds;
}

static const char *name_of_figure(rh_chart_unit unit) {
    return unit == RH_CHART_FACTOR   ? "Slowdown of the first job"
           : unit == RH_CHART_JOULES ? "Energy"
                                     : "Predicted time";
}

/* A line, or a colour of bars, for each combination of the other keys. */
static void draw_axis(GString *page, const rh_sweep_report *report, guint axis, rh_chart_unit unit) {
    const rh_sweep *sweep = report->sweep;
    const GPtrArray *values = rh_sweep_axis(sweep, axis)->values;
    size_t stride = rh_sweep_stride(sweep, axis);
    size_t combinations = sweep->count / values->len;
    size_t count = MIN(combinations, MOST_SERIES);
    g_autofree double *places = rh_axis_numbers(rh_sweep_axis(sweep, axis));
    g_autofree double *seconds = g_new(double, count * values->len);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    rh_series series[MOST_SERIES];
    for (size_t i = 0; i < count; i++) {
        size_t combination = count > 1 ? i * (combinations - 1) / (count - 1) : 0;
        size_t first = combination / stride * stride * values->len + combination % stride;
        for (size_t place = 0; place < values->len; place++)
            seconds[i * values->len + place] = figure_of(&sweep->points[first + place * stride], unit);
        g_ptr_array_add(names, rh_sweep_label(sweep, first, axis));
        series[i] = (rh_series){names->pdata[i], &seconds[i * values->len], .color = (int)i};
    }
    g_autofree char *name = rh_sweep_name(report);
    g_autofree char *title = g_strdup_printf("%s, by %s", name, rh_sweep_axis(sweep, axis)->key);
    g_autofree char *sample =
        g_strdup_printf("%zu of the %zu combinations of the other keys", count, combinations);
    g_autofree char *platform =
        *report->platform != '\0' ? g_path_get_basename(report->platform) : g_strdup("");
    rh_chart_draw(page,
                  &(rh_chart){title, count < combinations ? sample : platform,
                              rh_sweep_axis(sweep, axis)->key, name_of_figure(unit), values->len, count,
                              (const char *const *)values->pdata, places, series, report->options, unit});
}

static int by_switches(const void *a, const void *b) {
    int64_t one = (*(const rh_point *const *)a)->switches;
    int64_t other = (*(const rh_point *const *)b)->switches;
    return (one > other) - (one < other);
}

static char *name_of_dot(const rh_sweep *sweep, size_t point) {
    return sweep->axes->len > 1 ? rh_sweep_label(sweep, point, G_MAXUINT)
                                : g_strdup(rh_sweep_value(sweep, point, 0));
}

/* A dot for each point. Each has its own colour and name, unless they are too many. */
static void draw_switches(GString *page, const rh_sweep_report *report) {
    const rh_sweep *sweep = report->sweep;
    g_autoptr(GPtrArray) points = g_ptr_array_new();
    for (size_t point = 0; point < sweep->count && points->len < MOST_ROWS; point++) {
        if (sweep->points[point].switches >= 0)
            g_ptr_array_add(points, &sweep->points[point]);
    }
    g_ptr_array_sort(points, by_switches);
    size_t count = points->len <= MOST_SERIES ? points->len : 1;
    g_autofree double *places = g_new(double, points->len);
    g_autofree double *seconds = g_new(double, count * points->len);
    g_autoptr(GPtrArray) labels = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    rh_series series[MOST_SERIES];
    for (size_t place = 0; place < points->len; place++) {
        const rh_point *point = points->pdata[place];
        places[place] = (double)point->switches;
        g_ptr_array_add(labels, g_strdup(rh_format_count((uint64_t)point->switches).text));
        for (size_t i = 0; i < count; i++)
            seconds[i * points->len + place] = count == 1 || i == place ? point->seconds : NAN;
        if (place >= count)
            continue;
        g_ptr_array_add(names,
                        count > 1 ? name_of_dot(sweep, (size_t)(point - sweep->points)) : g_strdup(""));
        series[place] =
            (rh_series){names->pdata[place], &seconds[place * points->len], true, .color = (int)place};
    }
    g_autofree char *name = rh_sweep_name(report);
    g_autofree char *title = g_strdup_printf("%s, by the number of switches", name);
    rh_chart_draw(page, &(rh_chart){title, "", "Switches", "Predicted time", points->len, count,
                                    (const char *const *)labels->pdata, places, series, report->options,
                                    RH_CHART_SECONDS});
}

char *rh_sweep_svg(const rh_sweep_report *report) {
    GString *page = g_string_new(NULL);
    guint longest = 0;
    for (guint axis = 1; axis < report->sweep->axes->len; axis++) {
        if (rh_sweep_axis(report->sweep, axis)->values->len >
            rh_sweep_axis(report->sweep, longest)->values->len)
            longest = axis;
    }
    if (rh_shows_scaling(report))
        rh_draw_scaling_times(page, report);
    else if (rh_same_name(rh_sweep_axis(report->sweep, longest)->key, "platform") &&
             rh_sweep_varies_switches(report->sweep))
        draw_switches(page, report);
    else
        draw_axis(page, report, longest, RH_CHART_SECONDS);
    return g_string_free(page, FALSE);
}

static void add_table(GString *page, const rh_sweep_report *report) {
    const rh_sweep *sweep = report->sweep;
    g_autoptr(GPtrArray) rows = rh_sweep_rows(report);
    g_string_append(page, "<div class='wide'><table class='times'>\n");
    for (guint row = 0; row < MIN(rows->len, MOST_ROWS + 1); row++) {
        g_string_append(page, "<tr>");
        rh_page_add_cells(page, rows->pdata[row], row == 0);
        if (row > 0 && sweep->points[row - 1].failure != NULL)
            rh_add_markup(page, "<td class='fault'>%s</td>", sweep->points[row - 1].failure);
        g_string_append(page, "</tr>\n");
    }
    g_string_append(page, sweep->count > MOST_ROWS ? "</table></div>\n<p>The CSV has the rest.</p>\n"
                                                   : "</table></div>\n");
}

char *rh_sweep_html(const rh_sweep_report *report) {
    g_autofree char *name = rh_sweep_name(report);
    g_autofree char *title = g_strconcat("A sweep of ", name, NULL);
    g_autoptr(GPtrArray) findings = rh_sweep_findings(report);
    GString *page = rh_page_begin(title);
    g_string_append(page, "<p class='verdict'>");
    for (guint i = 0; i < findings->len; i++)
        rh_add_markup(page, "%s<br>", (const char *)findings->pdata[i]);
    g_string_append(page, "</p>\n");
    if (*report->platform != '\0')
        rh_add_markup(page, "<p class='aside'>On %s</p>\n", report->platform);
    rh_page_add_options(page, report->options);
    rh_page_add_notes(page, report->notes);
    if (rh_shows_scaling(report)) {
        rh_draw_scaling_times(page, report);
        rh_draw_speedups(page, report);
        rh_draw_efficiencies(page, report);
    }
    for (guint axis = 0; axis < report->sweep->axes->len; axis++) {
        if (axis != report->scaling->axis)
            draw_axis(page, report, axis, RH_CHART_SECONDS);
        if (rh_sweep_least_energy(report->sweep) != SIZE_MAX)
            draw_axis(page, report, axis, RH_CHART_JOULES);
        if (report->sweep->points[0].jobs != NULL)
            draw_axis(page, report, axis, RH_CHART_FACTOR);
    }
    if (rh_shows_switches(report))
        draw_switches(page, report);
    add_table(page, report);
    return rh_page_end(page);
}
