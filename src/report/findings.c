/* The analysis of a run, as text and as JSON. */
#include "analysis/sites.h"
#include "report/conditions.h"
#include "report/network.h"
#include "report/plain.h"
#include "report/sites.h"

enum {
    SHARES_IN_TEXT = 8,
    LINKS_IN_TEXT = 3,
};

char *rh_as_label(const char *name) {
    char *label = rh_name_in_words(name);
    label[0] = g_ascii_toupper(label[0]);
    return label;
}

static void add_named_share(GString *text, const rh_report *report, const char *name, double seconds) {
    g_autofree char *label = rh_as_label(name);
    if (seconds >= report->result->simulated_time / 2000)
        rh_report_add_share(text, report, label, seconds);
}

static void add_path_shares(GString *text, const char *heading, GArray *shares, const rh_report *report) {
    const rh_result *result = report->result;
    double whole = result->simulated_time;
    g_string_append_printf(text, "\n%-35s", heading);
    for (rh_path_part part = 0; part < RH_PART_SLEEP; part++) {
        if (rh_part_is_shown(result, part))
            g_string_append_printf(text, " %11s",
                                   part == RH_PART_MESSAGE_RATE ? "msg rate"
                                   : part == RH_PART_IO         ? "I/O"
                                                                : rh_part_name(part));
    }
    for (guint i = 0; i < MIN(shares->len, SHARES_IN_TEXT); i++) {
        const rh_path_share *share = &g_array_index(shares, rh_path_share, i);
        g_autofree char *label = rh_path_share_label(share);
        g_string_append_printf(text, "\n  %-14s %10s  %5.1f%%", label,
                               rh_report_seconds(report, share->seconds).text, 100 * share->seconds / whole);
        for (rh_path_part part = 0; part < RH_PART_SLEEP; part++) {
            if (rh_part_is_shown(result, part))
                g_string_append_printf(text, " %10.1f%%", 100 * share->parts[part] / whole);
        }
    }
    if (shares->len > SHARES_IN_TEXT)
        g_string_append_printf(text, "\n  ...and %u more, which --json lists", shares->len - SHARES_IN_TEXT);
    g_string_append_c(text, '\n');
    g_array_unref(shares);
}

char *rh_path_share_label(const rh_path_share *share) {
    return share->call != NULL ? g_strdup(share->call) : g_strdup_printf("rank %d", share->rank);
}

static void add_waiting(GString *text, const rh_report *report) {
    const rh_result *result = report->result;
    g_autoptr(GString) rows = g_string_new(NULL);
    for (rh_wait_cause cause = 0; cause < RH_WAIT_CAUSE_COUNT; cause++)
        add_named_share(rows, report, rh_wait_cause_name(cause),
                        result->waiting[cause] / report->scenario->source->ranks);
    if (rows->len > 0)
        g_string_append_printf(text, "\nWhy the average rank waits\n%s", rows->str);
}

void rh_report_add_busiest_links(GString *text, const rh_report *report) {
    const rh_result *result = report->result;
    if (result->links_used > 0)
        g_string_append_printf(text, "\nBusiest links%s\n",
                               report->scenario->only != NULL ? " of the whole run" : "");
    for (size_t i = 0; i < MIN(result->links_used, LINKS_IN_TEXT); i++) {
        const rh_link_load *link = &result->busiest_links[i];
        g_string_append_printf(text, "  %5.1f%% full  %10s  %s\n", 100 * link->load,
                               rh_format_bytes((uint64_t)link->bytes).text,
                               rh_machine_link_label(report->scenario->machine, link->number));
    }
}

void rh_report_add_findings(GString *text, const rh_report *report) {
    const rh_result *result = report->result;
    const rh_efficiencies *efficiency = &report->diagnosis->efficiency;
    add_waiting(text, report);
    rh_add_noise_rows(text, report);
    rh_add_site_rows(text, report);
    rh_report_add_busiest_links(text, report);
    g_string_append(text, "\nCritical path\n");
    for (rh_path_part part = 0; part < RH_PART_COUNT; part++)
        add_named_share(text, report, rh_part_name(part), result->path.parts[part]);
    if (result->journal != NULL) {
        add_path_shares(text, "The path by rank", rh_path_by_rank(result), report);
        add_path_shares(text, "The path by call", rh_path_by_call(result), report);
    }
    GArray *periods = rh_path_by_period(result, report->scenario);
    if (periods != NULL)
        add_path_shares(text, "The path by period", periods, report);
    if (efficiency->parallel > 0)
        g_string_append_printf(
            text, "\nEfficiency: %.0f%% = load balance %.0f%% x serialisation %.0f%% x transfer %.0f%%\n",
            100 * efficiency->parallel, 100 * efficiency->load_balance, 100 * efficiency->serialisation,
            100 * efficiency->transfer);
    g_string_append_c(text, '\n');
    rh_add_wrapped(text, "", report->diagnosis->verdict);
}

static json_t *parts_json(const double *parts) {
    json_t *object = json_object();
    for (rh_path_part part = 0; part < RH_PART_COUNT; part++)
        json_object_set_new(object, rh_part_name(part), json_real(parts[part]));
    return object;
}

static json_t *shares_json(GArray *shares) {
    json_t *list = json_array();
    for (guint i = 0; i < shares->len; i++) {
        const rh_path_share *share = &g_array_index(shares, rh_path_share, i);
        json_array_append_new(
            list, json_pack("{so sf so}", share->call != NULL ? "call" : "rank",
                            share->call != NULL ? json_string(share->call) : json_integer(share->rank),
                            "time", share->seconds, "parts", parts_json(share->parts)));
    }
    g_array_unref(shares);
    return list;
}

/* The field `fences` is promised to hold all active synchronisation. */
static json_t *waiting_json(const double *seconds, int ranks) {
    json_t *object = json_object();
    for (rh_wait_cause cause = 0; cause < RH_WAIT_CAUSE_COUNT; cause++) {
        double sum = seconds[cause] + (cause == RH_WAIT_FENCES ? seconds[RH_WAIT_POST_AND_WAIT] : 0);
        if (cause != RH_WAIT_POST_AND_WAIT)
            json_object_set_new(object, rh_wait_cause_name(cause), json_real(sum / ranks));
    }
    return object;
}

static json_t *periods_json(const rh_report *report) {
    g_autoptr(GArray) periods = rh_path_by_period(report->result, report->scenario);
    json_t *list = periods != NULL ? json_array() : json_null();
    for (guint i = 0; periods != NULL && i < periods->len; i++) {
        const rh_path_share *period = &g_array_index(periods, rh_path_share, i);
        json_array_append_new(list, json_pack("{sf sf so}", "from", period->from, "time", period->seconds,
                                              "parts", parts_json(period->parts)));
    }
    return list;
}

json_t *rh_busiest_links_json(const rh_report *report) {
    const rh_result *result = report->result;
    json_t *links = json_array();
    for (size_t i = 0; i < MIN(result->links_used, RH_LINKS_LISTED); i++) {
        const rh_link_load *link = &result->busiest_links[i];
        json_array_append_new(
            links, json_pack("{so so sf sf}", "name", rh_json_text(link->name), "label",
                             rh_json_text(rh_machine_link_label(report->scenario->machine, link->number)),
                             "bytes", link->bytes, "load", link->load));
    }
    return links;
}

json_t *rh_report_findings_json(const rh_report *report) {
    const rh_result *result = report->result;
    const rh_diagnosis *diagnosis = report->diagnosis;
    const rh_efficiencies *efficiency = &diagnosis->efficiency;
    int ranks = report->scenario->source->ranks;
    bool has_links = !report->scenario->shares_machine; /* otherwise they are the machine's, not the job's */
    bool has_steps = result->journal != NULL;
    g_autoptr(GArray) sites = rh_rank_sites(result, &report->scenario->source->definitions);
    return json_pack("{ss? sf ss? so so? so? so so sf sf s{sf sf sf sf} so* so* so}", "limit",
                     diagnosis->limit, "gain", diagnosis->gain, "verdict", diagnosis->verdict,
                     "critical_path", parts_json(result->path.parts), "path_by_rank",
                     has_steps ? shares_json(rh_path_by_rank(result)) : NULL, "path_by_call",
                     has_steps ? shares_json(rh_path_by_call(result)) : NULL, "path_by_period",
                     periods_json(report), "mean_waiting", waiting_json(result->waiting, ranks),
                     "mean_post_and_wait", result->waiting[RH_WAIT_POST_AND_WAIT] / ranks, "ideal_time",
                     result->ideal_time, "efficiency", "parallel", efficiency->parallel, "load_balance",
                     efficiency->load_balance, "serialisation", efficiency->serialisation, "transfer",
                     efficiency->transfer, "busiest_links", has_links ? rh_busiest_links_json(report) : NULL,
                     "levels", has_links ? rh_level_loads_json(report->scenario->machine, result) : NULL,
                     "sites", rh_sites_json(sites));
}
