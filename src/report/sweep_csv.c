/* The columns are a promise to scripts: add to their end, and never rename or remove one. */
#include "base/quantity.h"
#include "report/plain.h"
#include "report/scaling.h"

#include <inttypes.h>
#include <math.h>

enum {
    MOST_JOBS_WITH_COLUMNS = 500
};

/* Both rows come from the same calls, so that a column cannot lose its heading. */
typedef struct {
    GString *csv;
    GHashTable *headings; /* those so far; NULL in a row of values */
    const char *prefix;   /* for a heading that an earlier column has */
} row;

static void add_heading(row line, const char *wanted) {
    GString *heading = g_string_new(wanted);
    while (g_hash_table_contains(line.headings, heading->str))
        g_string_prepend(heading, line.prefix);
    rh_add_csv_cell(line.csv, heading->str);
    g_hash_table_add(line.headings, g_string_free(heading, FALSE));
}

static void add_text(row line, const char *heading, const char *text) {
    if (line.headings != NULL)
        add_heading(line, heading);
    else
        rh_add_csv_cell(line.csv, text);
}

static void add_number(row line, const char *heading, double number) {
    if (line.headings != NULL)
        add_heading(line, heading);
    else
        g_string_append_printf(line.csv, "%s,", isnan(number) ? "" : rh_format_exactly(number).text);
}

/* Its unit has been multiplied in, which may have spoilt the last digit. */
static void add_typed_number(row line, const char *heading, double number) {
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    add_text(line, heading, g_ascii_formatd(text, sizeof text, "%.15g", number));
}

static void add_count(row line, const char *heading, int64_t count, bool is_known) {
    g_autofree char *digits = g_strdup_printf("%" PRId64, count);
    add_text(line, heading, is_known ? digits : "");
}

static void add_numbers(row line, const char *prefix, const char *const *names, const double *numbers,
                        size_t count) {
    for (size_t i = 0; i < count; i++) {
        g_autofree char *heading = line.headings != NULL ? g_strconcat(prefix, names[i], NULL) : NULL;
        add_number(line, heading, numbers[i]);
    }
}

/* `numbers` has those of each axis, or NULL for one that has none. */
static void add_row(row line, const rh_sweep_report *report, size_t point, const GPtrArray *numbers,
                    const GPtrArray *jobs, bool has_switches) {
    const rh_sweep *sweep = report->sweep;
    const rh_point *outcome = &sweep->points[point];
    for (guint axis = 0; axis < sweep->axes->len; axis++)
        add_text(line, rh_sweep_axis(sweep, axis)->key, rh_sweep_value(sweep, point, axis));
    add_number(line, "simulated_time", outcome->seconds);
    add_count(line, "messages", outcome->messages, outcome->failure == NULL);
    add_count(line, "bytes", outcome->bytes, outcome->failure == NULL);
    add_text(line, "limit", outcome->limit);
    add_text(line, "error", outcome->failure);
    if (has_switches)
        add_count(line, "switches", outcome->switches, outcome->switches >= 0);
    for (guint axis = 0; axis < sweep->axes->len; axis++) {
        const double *values = numbers->pdata[axis];
        g_autofree char *heading = g_strconcat(rh_sweep_axis(sweep, axis)->key, "_value", NULL);
        if (values != NULL)
            add_typed_number(line, heading, values[rh_sweep_value_index(sweep, point, axis)]);
    }
    for (rh_path_part part = 0; part < RH_PART_COUNT; part++) {
        if (part != RH_PART_NOISE)
            add_numbers(line, "path_", &(const char *){rh_part_name(part)}, &outcome->path[part], 1);
    }
    add_numbers(line, "mean_", rh_mean_time_names, outcome->mean_times, RH_MEAN_TIME_COUNT);
    add_numbers(line, "efficiency_", rh_efficiency_names, outcome->efficiencies, RH_EFFICIENCY_COUNT);
    add_number(line, "low", outcome->low);
    add_number(line, "high", outcome->high);
    if (rh_shows_scaling(report)) {
        add_number(line, "speedup", report->scaling->points[point].speedup);
        add_number(line, "efficiency_computation", report->scaling->points[point].computation);
        add_number(line, "efficiency_global", report->scaling->points[point].global);
    }
    add_number(line, "path_noise", outcome->path[RH_PART_NOISE]);
    add_number(line, "energy", outcome->energy);
    add_number(line, "mean_power", outcome->mean_power);
    line.prefix = "job_";
    for (guint i = 0; i < jobs->len; i++) {
        rh_point_job job = rh_job_of_point(outcome, jobs->pdata[i]);
        add_numbers(line, job.name, (const char *[]){"_time", "_slowdown"},
                    (double[]){job.seconds, job.slowdown}, 2);
    }
    line.csv->str[line.csv->len - 1] = '\n';
}

char *rh_sweep_csv(const rh_sweep_report *report) {
    const rh_sweep *sweep = report->sweep;
    GString *csv = g_string_new(NULL);
    g_autoptr(GPtrArray) jobs = rh_sweep_jobs(sweep, MOST_JOBS_WITH_COLUMNS);
    bool has_switches = rh_sweep_varies_switches(sweep);
    g_autoptr(GPtrArray) numbers = g_ptr_array_new_with_free_func(g_free);
    for (guint axis = 0; axis < sweep->axes->len; axis++)
        g_ptr_array_add(numbers, rh_axis_numbers(rh_sweep_axis(sweep, axis)));
    g_autoptr(GHashTable) headings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    add_row((row){csv, headings, "total_"}, report, 0, numbers, jobs, has_switches);
    for (size_t point = 0; point < sweep->count; point++)
        add_row((row){.csv = csv}, report, point, numbers, jobs, has_switches);
    return g_string_free(csv, FALSE);
}
