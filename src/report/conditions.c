#include "report/conditions.h"

#include "base/ordering.h"
#include "report/chart.h"
#include "report/page.h"
#include "report/plain.h"

enum {
    CHANGES_LISTED = 8
};

static void add_noise_source(GString *text, const rh_noise_source *source) {
    g_autofree char *detours = source->file != NULL
                                   ? g_strdup(source->file)
                                   : g_strdup_printf("%s every %s", rh_format_seconds(source->length).text,
                                                     rh_format_seconds(source->every).text);
    rh_add_row(text, "Noise", "%s: %.3g%% of each core%s%s, %s", detours, 100 * rh_noise_source_share(source),
               source->hosts != NULL ? " of " : "", source->hosts != NULL ? source->hosts : "",
               source->is_in_step ? "in step" : "out of step");
}

void rh_add_condition_rows(GString *text, const rh_scenario *scenario) {
    const rh_conditions *conditions = &scenario->conditions;
    for (guint i = 0; i < conditions->noise_sources->len; i++)
        add_noise_source(text, &g_array_index(conditions->noise_sources, rh_noise_source, i));
    for (guint i = 0; i < MIN(conditions->changes->len, CHANGES_LISTED); i++) {
        const rh_change *change = &g_array_index(conditions->changes, rh_change, i);
        g_autofree char *label = g_strconcat("At ", rh_format_seconds(change->time).text, NULL);
        rh_add_row(text, label, "%s, on %s %s%s", change->edit.text,
                   rh_format_count(change->targets->len).text,
                   rh_change_is_of_hosts(change) ? "host" : "link", rh_plural(change->targets->len));
    }
    if (conditions->changes->len > CHANGES_LISTED)
        g_string_append_printf(text, "  ...and %u more changes, which --json lists\n",
                               conditions->changes->len - CHANGES_LISTED);
}

static bool has_power(const rh_report *report) {
    return rh_machine_power(report->scenario->machine) != NULL;
}

static double mean_power(const rh_result *result) {
    return result->whole_time > 0 ? result->energy.joules / result->whole_time : 0;
}

char *rh_describe_energy(const rh_report *report) {
    const rh_energy *energy = &report->result->energy;
    if (!has_power(report))
        return NULL;
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s%s, at a mean of %s; waiting ranks %s",
                    rh_format_prefixed(energy->joules, "J").text,
                    report->scenario->only != NULL ? " in the whole run" : "",
                    rh_format_prefixed(mean_power(report->result), "W").text,
                    report->scenario->waiting_spins ? "spin" : "sleep");
    if (energy->of_all_hosts > energy->joules * (1 + 1e-9))
        g_string_append_printf(text, "; %s with the unused hosts",
                               rh_format_prefixed(energy->of_all_hosts, "J").text);
    return g_string_free(text, FALSE);
}

void rh_add_energy_line(GString *text, const rh_report *report) {
    g_autofree char *energy = rh_describe_energy(report);
    if (energy != NULL)
        g_string_append_printf(text, "Energy:         %s\n", energy);
}

void rh_add_noise_rows(GString *text, const rh_report *report) {
    int ranks = report->scenario->source->ranks;
    if (report->scenario->conditions.noise == NULL)
        return;
    g_string_append(text, "\nWhat noise takes from the average rank\n");
    rh_report_add_share(text, report, "Its own core's", report->result->noise.interrupted / ranks);
    rh_report_add_share(text, report, "Others' cores'", report->result->noise.waiting / ranks);
}

json_t *rh_energy_json(const rh_report *report) {
    return has_power(report) ? json_real(report->result->energy.joules) : json_null();
}

json_t *rh_power_json(const rh_report *report) {
    if (!has_power(report))
        return json_null();
    const rh_scenario *scenario = report->scenario;
    return json_pack("{sf ss so*}", "mean", mean_power(report->result), "waiting",
                     scenario->waiting_spins ? "spin" : "sleep", "energy_of_all_hosts",
                     scenario->shares_machine ? NULL : json_real(report->result->energy.of_all_hosts));
}

json_t *rh_noise_json(const rh_report *report) {
    const rh_noise_totals *noise = &report->result->noise;
    int ranks = report->scenario->source->ranks;
    return report->scenario->conditions.noise != NULL
               ? json_pack("{sf sf}", "mean_interrupted", noise->interrupted / ranks, "mean_waiting",
                           noise->waiting / ranks)
               : json_null();
}

json_t *rh_changes_json(const rh_scenario *scenario) {
    json_t *list = json_array();
    for (guint i = 0; i < scenario->conditions.changes->len; i++) {
        const rh_change *change = &g_array_index(scenario->conditions.changes, rh_change, i);
        json_array_append_new(list, json_pack("{sf so sI}", "time", change->time, "change",
                                              rh_json_text(change->edit.text),
                                              rh_change_is_of_hosts(change) ? "hosts" : "links",
                                              (json_int_t)change->targets->len));
    }
    return list;
}

void rh_page_add_conditions(GString *page, const rh_report *report) {
    g_autofree char *energy = rh_describe_energy(report);
    g_autoptr(GString) rows = g_string_new(NULL);
    rh_add_condition_rows(rows, report->scenario);
    if (energy != NULL)
        rh_add_markup(page, "<p><b>Energy:</b> %s.</p>\n", energy);
    if (rows->len > 0)
        rh_add_markup(page, "<pre class='wide'>%s</pre>\n", rows->str);
}

void rh_page_add_distribution(GString *page, const rh_report *report) {
    rh_spread sorted = *report->spread;
    size_t runs = (size_t)sorted.runs;
    if (runs < 2 || sorted.low == sorted.high)
        return;
    qsort(sorted.times, runs, sizeof(double), rh_order_doubles);
    double shares[RH_MOST_REPEATS];
    rh_label texts[RH_MOST_REPEATS];
    const char *labels[RH_MOST_REPEATS];
    for (size_t run = 0; run < runs; run++) {
        shares[run] = (double)(run + 1) / (double)runs;
        texts[run] = rh_format_seconds(sorted.times[run]);
        labels[run] = texts[run].text;
    }
    g_autofree char *title = g_strdup_printf("The times of %zu runs", runs);
    g_string_append(page, "<h2>Distribution</h2>\n");
    rh_chart_draw(page,
                  &(rh_chart){title, "Each dot is a run. The rest of this page shows the median one.",
                              "Predicted time", "Runs that take at most that", runs, 1, labels, sorted.times,
                              &(rh_series){"", shares, .is_dotted = true}, NULL, RH_CHART_SHARE});
}
