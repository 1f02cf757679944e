/* One page on a replay or a run: the findings, and then the evidence. */
#include "analysis/suggested_changes.h"
#include "report/conditions.h"
#include "report/heat_map.h"
#include "report/network.h"
#include "report/network_picture.h"
#include "report/page.h"
#include "report/plain.h"
#include "report/sites.h"
#include "report/timeline.h"

enum {
    MOST_CELLS = 128,
    SHARES_LISTED = 10,
};

static const char *const PART_COLORS[RH_PART_COUNT] = {"#9ccf9f", "#1f6fb2", "#e8963a", "#c23055", "#7a52b3",
                                                       "#2a9d9a", "#8c5a2b", "#d46aa8", "#c9b400", "#b9bec4"};

static const char *const PART_MEANINGS[RH_PART_COUNT] = {
    [RH_PART_COMPUTATION] = "The program's own work",
    [RH_PART_LATENCY] = "The time for a message's first byte to cross the network",
    [RH_PART_BANDWIDTH] = "The time for its other bytes, if it had the links to itself",
    [RH_PART_CONTENTION] = "What it lost by sharing links",
    [RH_PART_OVERHEAD] = "What calls, polls and reductions cost the core",
    [RH_PART_MEMORY] = "Copies and work that wait for the host's memory",
    [RH_PART_MESSAGE_RATE] = "Queueing at a port that takes only so many messages a second",
    [RH_PART_IO] = "Reading and writing files",
    [RH_PART_NOISE] = "Detours, on which the system takes a core from its rank",
    [RH_PART_SLEEP] = "The program's own pauses",
};

static const char *const CAUSE_MEANINGS[RH_WAIT_CAUSE_COUNT] = {
    [RH_WAIT_LATE_SENDER] = "The message has not been sent yet",
    [RH_WAIT_LATE_RECEIVER] = "The receive has not been posted yet",
    [RH_WAIT_TRANSFERS] = "Both sides are ready, and the data is on its way",
    [RH_WAIT_COLLECTIVES] = "Inside broadcasts, reductions, barriers and the like",
    [RH_WAIT_FENCES] = "Inside MPI_Win_fence",
    [RH_WAIT_POST_AND_WAIT] = "Inside MPI_Win_post, start, complete and wait",
    [RH_WAIT_LOCKS] = "Until a window's lock is granted",
    [RH_WAIT_IO] = "Inside calls on files",
};

static void add_bar(GString *page, const char *label, const char *meaning, const char *figure, double share,
                    const double *parts, double whole) {
    rh_add_markup(page, "<tr><th>%s<small>%s</small></th><td>%s</td><td>%.1f%%</td><td class='bar'>", label,
                  meaning, figure, 100 * share);
    for (rh_path_part part = 0; parts != NULL && part < RH_PART_COUNT; part++)
        if ((part != RH_PART_IO && part != RH_PART_NOISE) || parts[part] > 0)
            rh_add_markup(page, "<span style='width:%.2f%%;background:%s' title='%s'></span>",
                          99.9 * parts[part] / whole, PART_COLORS[part], rh_part_name(part));
    if (parts == NULL)
        rh_add_markup(page, "<span style='width:%.2f%%'></span>", 100 * MIN(share, 1));
    g_string_append(page, "</td></tr>\n");
}

static void begin_bars(GString *page, const char *heading, const char *meaning) {
    rh_add_markup(page, "<section><h2>%s</h2><p class='aside'>%s</p><table class='bars'>\n", heading,
                  meaning);
}

static void end_bars(GString *page) {
    g_string_append(page, "</table></section>\n");
}

static void add_shares(GString *page, const char *heading, GArray *shares, const rh_report *report) {
    double whole = report->result->simulated_time;
    begin_bars(page, heading,
               "The colours are those of the critical path's parts. A message counts for its sender.");
    for (guint i = 0; i < MIN(shares->len, SHARES_LISTED); i++) {
        const rh_path_share *share = &g_array_index(shares, rh_path_share, i);
        g_autofree char *label = rh_path_share_label(share);
        add_bar(page, label, "", rh_report_seconds(report, share->seconds).text, share->seconds / whole,
                share->parts, whole);
    }
    end_bars(page);
    g_array_unref(shares);
}

void rh_page_add_findings(GString *page, const rh_report *report) {
    const rh_result *result = report->result;
    const rh_efficiencies *efficiency = &report->diagnosis->efficiency;
    double whole = result->simulated_time;
    g_string_append(page, "<div class='columns'>\n");
    begin_bars(page, "Critical path",
               "The chain of work and messages that decides when the run ends. Only shortening this chain "
               "shortens the run.");
    for (rh_path_part part = 0; part < RH_PART_COUNT; part++) {
        double alone[RH_PART_COUNT] = {0};
        g_autofree char *label = rh_as_label(rh_part_name(part));
        alone[part] = result->path.parts[part];
        if (!rh_part_is_shown(result, part))
            continue;
        add_bar(page, label, PART_MEANINGS[part], rh_report_seconds(report, alone[part]).text,
                alone[part] / whole, alone, whole);
    }
    end_bars(page);
    begin_bars(page, "Why the average rank waits",
               "A rank is one MPI process. This is its time inside MPI calls, as a share of the run.");
    for (rh_wait_cause cause = 0; cause < RH_WAIT_CAUSE_COUNT; cause++) {
        g_autofree char *label = rh_as_label(rh_wait_cause_name(cause));
        double seconds = result->waiting[cause] / report->scenario->source->ranks;
        if (cause < RH_WAIT_FENCES || seconds > 0)
            add_bar(page, label, CAUSE_MEANINGS[cause], rh_report_seconds(report, seconds).text,
                    seconds / whole, NULL, 0);
    }
    double for_noise = result->noise.waiting / report->scenario->source->ranks;
    if (report->scenario->conditions.noise != NULL)
        add_bar(page, "Of all that, noise", "The detours of other ranks' cores",
                rh_report_seconds(report, for_noise).text, for_noise / whole, NULL, 0);
    end_bars(page);
    if (result->journal != NULL) {
        add_shares(page, "The path by call", rh_path_by_call(result), report);
        add_shares(page, "The path by rank", rh_path_by_rank(result), report);
    }
    GArray *periods = rh_path_by_period(result, report->scenario);
    if (periods != NULL)
        add_shares(page, "The path by period, between the changes", periods, report);
    rh_add_markup(page,
                  "</div>\n<p>Parallel efficiency is <b>%.0f%%</b>: load balance %.0f%% &times; "
                  "serialisation %.0f%% &times; transfer %.0f%%. "
                  "If communicating%s took no time, the run would take %s.</p>\n",
                  100 * efficiency->parallel, 100 * efficiency->load_balance, 100 * efficiency->serialisation,
                  100 * efficiency->transfer, result->path.parts[RH_PART_IO] > 0 ? " and I/O" : "",
                  rh_report_seconds(report, result->ideal_time).text);
    g_string_append(page,
                    "<p class='aside'>Parallel efficiency is the share of its time that the average rank "
                    "computes. Load balance is 100% if all ranks have as much work; serialisation, if none "
                    "waits for another's work; and transfer, if communicating costs nothing.</p>\n");
    if (result->overlaps == NULL)
        return;
    rh_communication communication = rh_report_communication(report);
    rh_add_markup(
        page,
        "<p>Of the average rank's communication, <b>%s</b> is exposed, and <b>%s</b> is hidden behind "
        "computation.</p>\n",
        rh_report_seconds(report, communication.exposed).text,
        rh_report_seconds(report, communication.hidden).text);
}

static rh_label format_bytes(double bytes) {
    return rh_format_bytes((uint64_t)bytes);
}

static void add_matrix(GString *page, const rh_report *report) {
    int ranks = report->scenario->source->ranks;
    int each = (ranks + MOST_CELLS - 1) / MOST_CELLS;
    int side = (ranks + each - 1) / each;
    g_autofree double *cells = g_new0(double, (size_t)side *(size_t)side);
    uint64_t count = 0;
    const rh_entry *entries = rh_journal_entries(report->result->journal, &count);
    for (const rh_entry *entry = entries + 1; entry < entries + count; entry++) {
        if (entry->kind == RH_DEPARTURE)
            cells[entry->rank / each * side + entry->peer / each] += (double)entry->bytes;
    }
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) numbers = g_ptr_array_new_with_free_func(g_free);
    for (int first = 0; first < ranks; first += each) {
        g_ptr_array_add(names, each > 1 ? g_strdup_printf("ranks %d-%d", first, MIN(first + each, ranks) - 1)
                                        : g_strdup_printf("rank %d", first));
        g_ptr_array_add(numbers, g_strdup_printf("%d", first));
    }
    g_autofree char *title = each > 1 ? g_strdup_printf("Bytes between groups of %d ranks", each)
                                      : g_strdup("Bytes between ranks");
    g_string_append(page, "<section><h2>Traffic</h2>\n");
    rh_svg_begin(page, RH_HEAT_MAP_WIDTH, RH_HEAT_MAP_HEIGHT, title);
    rh_heat_map_draw(page,
                     &(rh_heat_map){title, side, cells, format_bytes, "from rank", "to rank",
                                    (const char *const *)names->pdata, (const char *const *)numbers->pdata},
                     0, 0);
    rh_svg_end(page);
    g_string_append(page, "</section>\n");
}

static void add_levels(GString *page, const rh_machine *machine, const rh_result *result) {
    g_autoptr(GArray) levels = rh_cable_levels(machine, result);
    g_string_append(page,
                    "<div class='wide'><table class='bars levels'>\n<tr "
                    "class='aside'><th>Level</th><td>Cables</td><td>Carried</td>"
                    "<td>Mean load</td><td>Peak load</td><td class='bar'></td><th>Busiest link</th></tr>\n");
    for (guint i = 0; i < levels->len; i++) {
        const rh_cable_level *level = &g_array_index(levels, rh_cable_level, i);
        rh_add_markup(
            page,
            "<tr><th>%s</th><td>%s</td><td>%s</td><td>%.1f%%</td><td>%.1f%%</td><td class='bar'><span "
            "style='width:%.2f%%'></span><span "
            "style='width:%.2f%%;opacity:.35'></span></td><th>%s</th></tr>\n",
            level->name, rh_format_count(level->cables).text, format_bytes(level->bytes).text,
            100 * level->mean_load, 100 * level->peak_load, 99.9 * MIN(level->mean_load, 1),
            99.9 * (MIN(level->peak_load, 1) - MIN(level->mean_load, 1)),
            level->bytes > 0 ? rh_machine_link_label(machine, level->busiest_link) : "");
    }
    g_string_append(page, "</table></div>\n");
}

void rh_page_add_network(GString *page, const rh_machine *machine, const rh_result *result) {
    if (rh_machine_graph(machine) == NULL)
        return;
    g_autofree double *loads = rh_link_loads(machine, result);
    rh_add_markup(page, "<h2>Load on the network, under %s routing</h2>\n",
                  rh_routing_name(rh_machine_routing(machine)));
    rh_svg_begin(page, RH_NETWORK_PICTURE_WIDTH, RH_NETWORK_PICTURE_HEIGHT, "Load on the network");
    rh_draw_network(page, machine, loads, 0);
    rh_svg_end(page);
    add_levels(page, machine, result);
}

void rh_page_add_links(GString *page, const rh_machine *machine, const rh_result *result) {
    g_autofree char *heading =
        g_strdup_printf("Load of the busiest links, of %s in use", rh_format_count(result->links_used).text);
    begin_bars(page, heading,
               "A link's load is what it carried, as a share of what it could have in the whole run.");
    for (size_t i = 0; i < MIN(result->links_used, RH_LINKS_LISTED); i++) {
        const rh_link_load *link = &result->busiest_links[i];
        add_bar(page, rh_machine_link_label(machine, link->number), "", format_bytes(link->bytes).text,
                link->load, NULL, 0);
    }
    end_bars(page);
}

static void add_suggestions(GString *page, const rh_report *report) {
    g_autoptr(GArray) suggestions = rh_suggest_changes(report->scenario, report->result, report->edits);
    if (suggestions->len == 0)
        return;
    g_string_append(
        page, "<h2>What to try next</h2>\n<p class='aside'>Each saving is an upper bound, since another "
              "chain may then be the longest. Its command gives the figure.</p>\n<ol class='suggestions'>\n");
    for (guint i = 0; i < suggestions->len; i++) {
        const rh_suggested_change *suggestion = &g_array_index(suggestions, rh_suggested_change, i);
        rh_add_markup(page, "<li>%s would save up to <b>%s</b> (%.3g%%).<pre>%s --set %s%s</pre></li>\n",
                      suggestion->change, rh_report_seconds(report, suggestion->gain).text,
                      100 * suggestion->gain / report->result->simulated_time, report->command,
                      suggestion->edit, report->command_end);
    }
    g_string_append(page, "</ol>\n");
}

void rh_page_add_circumstances(GString *page, const rh_report *report) {
    g_autofree char *certainty = rh_report_certainty(report);
    if (certainty != NULL)
        rh_add_markup(page, "<p class='aside'>Spread: %s.</p>\n", certainty);
    if (report->scenario->only != NULL)
        g_string_append(page,
                        "<p class='aside'>The timeline, the traffic and the links show the whole run.</p>\n");
    rh_page_add_options(page, report->options);
    rh_page_add_conditions(page, report);
    rh_page_add_notes(page, report->scenario->notes);
}

char *rh_report_html(const rh_report *report) {
    const rh_result *result = report->result;
    const rh_source *source = report->scenario->source;
    g_autofree char *name = g_path_get_basename(report->trace);
    g_autofree char *headline = rh_report_headline(report);
    GString *page = rh_page_begin(report->scenario->settings->is_live ? report->trace : name);
    rh_add_markup(
        page, "<p class='verdict'><b>Predicted time: %s.</b> %s</p>\n<p class='aside'>%s ranks on %s</p>\n",
        headline, result->simulated_time > 0 ? report->diagnosis->verdict : "",
        rh_format_count((uint64_t)source->ranks).text, report->platform->description);
    rh_page_add_circumstances(page, report);
    if (rh_report_caveat(report) != NULL)
        rh_add_markup(page, "<p class='aside'>%s</p>\n", rh_report_caveat(report));
    if (result->simulated_time == 0)
        return rh_page_end(page);
    rh_page_add_findings(page, report);
    rh_page_add_sites(page, report);
    rh_page_add_distribution(page, report);
    rh_page_add_timeline(page, report);
    bool has_links = report->scenario->network != RH_NETWORK_LOGGOPS;
    if (has_links)
        rh_page_add_network(page, report->scenario->machine, result);
    g_string_append(page, "<div class='columns'>\n");
    add_matrix(page, report);
    if (has_links)
        rh_page_add_links(page, report->scenario->machine, result);
    add_suggestions(g_string_append(page, "</div>\n"), report);
    return rh_page_end(page);
}
