/* One page on several jobs: when each ran, what the others cost it, and then each one's findings. */
#include "report/conditions.h"
#include "report/jobs.h"
#include "report/page.h"
#include "report/sites.h"

enum {
    JOBS_DRAWN = 200,
    JOBS_LISTED = 2000,
    JOBS_ANALYSED = 50,
    LEFT = 130,
    TOP = 34,
    WIDTH = 860,
    ROW = 22,
    BAR = 14,
    TICKS = 5,
    LONGEST_NAME = 16,
};

typedef enum {
    QUEUED,
    AS_ALONE,
    ADDED,
    REPEATING,
    STRETCH_KINDS
} stretch_kind;

static const char *const STRETCHES[STRETCH_KINDS][2] = {{"Waits for hosts", "#d5d8dc"},
                                                        {"Would take alone", "#4f93d2"},
                                                        {"Added by other jobs", "#c23055"},
                                                        {"Repeats, or is cut short", "#f0b24f"}};

static double x_of(const rh_jobs_report *report, double time) {
    return LEFT + WIDTH * MIN(time / report->queue->whole.whole_time, 1);
}

static void draw_stretch(GString *page, const rh_jobs_report *report, int row, stretch_kind kind, double from,
                         double to) {
    if (to > from)
        rh_add_markup(page,
                      "<rect x='%.1f' y='%d' width='%.1f' height='%d' fill='%s'><title>%s: %s</title></rect>",
                      x_of(report, from), TOP + row * ROW, x_of(report, to) - x_of(report, from), BAR,
                      STRETCHES[kind][1], STRETCHES[kind][0], rh_format_seconds(to - from).text);
}

static void draw_job(GString *page, const rh_jobs_report *report, int row) {
    const rh_queued_job *job = &report->queue->jobs[row];
    g_autofree char *name =
        g_utf8_substring(job->request.name, 0, MIN(g_utf8_strlen(job->request.name, -1), LONGEST_NAME));
    double end_alone = MIN(job->start + job->seconds_alone, job->end);
    rh_add_markup(page, "<text x='%d' y='%d' text-anchor='end'>%s</text>", LEFT - 8,
                  TOP + row * ROW + BAR - 2, name);
    draw_stretch(page, report, row, QUEUED, job->request.arrival,
                 job->has_started ? job->start : report->queue->whole.whole_time);
    if (job->request.repeats || job->rounds == 0) {
        draw_stretch(page, report, row, REPEATING, job->start, job->end);
    } else {
        draw_stretch(page, report, row, AS_ALONE, job->start, end_alone);
        draw_stretch(page, report, row, ADDED, end_alone, job->end);
    }
    g_string_append_c(page, '\n');
}

static void draw_schedule(GString *page, const rh_jobs_report *report) {
    int rows = MIN(report->queue->count, JOBS_DRAWN);
    int bottom = TOP + rows * ROW;
    rh_svg_begin(page, LEFT + WIDTH + 40, bottom + 28, "When each job runs");
    for (stretch_kind kind = 0; kind < STRETCH_KINDS; kind++)
        rh_add_markup(
            page, "<rect x='%d' y='6' width='14' height='14' fill='%s'/><text x='%d' y='18'>%s</text>",
            LEFT + 190 * (int)kind, STRETCHES[kind][1], LEFT + 190 * (int)kind + 20, STRETCHES[kind][0]);
    for (int tick = 0; tick <= TICKS; tick++) {
        double time = report->queue->whole.whole_time * tick / TICKS;
        rh_add_markup(
            page,
            "<path d='M%.1f %dV%d' stroke='#e3e3e8'/><text x='%.1f' y='%d' text-anchor='middle'>%s</text>\n",
            x_of(report, time), TOP - 4, bottom, x_of(report, time), bottom + 16,
            rh_format_rounded(time, 3).text);
    }
    for (int row = 0; row < rows; row++)
        draw_job(page, report, row);
    rh_svg_end(page);
    if (rows < report->queue->count)
        rh_add_markup(page, "<p class='aside'>The first %d jobs are drawn.</p>\n", rows);
}

static void add_table(GString *page, const rh_jobs_report *report) {
    g_autoptr(GPtrArray) rows = rh_jobs_rows(report, JOBS_LISTED);
    g_string_append(page,
                    "<p class='aside'>A job's slowdown is its time over the time that it takes alone, on the "
                    "same hosts and from the same moment.</p>\n<div class='wide'><table class='times'>\n");
    for (guint row = 0; row < rows->len; row++) {
        g_string_append(page, "<tr>");
        rh_page_add_cells(page, rows->pdata[row], row == 0);
        g_string_append(page, "</tr>\n");
    }
    g_string_append(page, "</table></div>\n");
}

static void add_job(GString *page, const rh_jobs_report *report, const rh_queued_job *job) {
    if (!job->has_started || job->run.result.simulated_time == 0)
        return;
    g_auto(rh_diagnosis) diagnosis;
    rh_report own = rh_report_of_job(report, job, &diagnosis);
    g_autofree char *met = rh_describe_encounters(report, job);
    g_autofree char *energy = rh_describe_energy(&own);
    rh_add_markup(page, "<details%s><summary><b>%s</b>: %s</summary>\n<p class='verdict'>%s</p>\n",
                  job == report->queue->jobs ? " open" : "", job->request.name, job->request.trace,
                  diagnosis.verdict);
    rh_add_markup(page, "<p>%s%s.</p>\n", met != NULL ? met : job->request.name,
                  met != NULL ? "" : " met no other job on any shared link");
    if (energy != NULL)
        rh_add_markup(page, "<p><b>Energy:</b> %s.</p>\n", energy);
    rh_page_add_findings(page, &own);
    rh_page_add_sites(page, &own);
    g_string_append(page, "</details>\n");
}

char *rh_jobs_html(const rh_jobs_report *report) {
    const rh_job_queue *queue = report->queue;
    g_autofree char *title =
        g_strdup_printf("%d job%s on one machine", queue->count, queue->count > 1 ? "s" : "");
    g_autofree char *headline = rh_jobs_headline(report);
    GString *page = rh_page_begin(title);
    rh_add_markup(page, "<p class='verdict'><b>Predicted time: %s.</b></p>\n<p class='aside'>On %s</p>\n",
                  headline, report->whole.platform->description);
    rh_page_add_circumstances(page, &report->whole);
    if (queue->whole.whole_time == 0)
        return rh_page_end(page);
    draw_schedule(g_string_append(page, "<h2>Jobs</h2>\n"), report);
    add_table(page, report);
    rh_page_add_distribution(page, &report->whole);
    g_string_append(page, "<h2>Each job</h2>\n");
    for (int job = 0; job < MIN(queue->count, JOBS_ANALYSED); job++)
        add_job(page, report, &queue->jobs[job]);
    if (queue->count > JOBS_ANALYSED)
        g_string_append(page, "<p class='aside'>--json analyses the other jobs.</p>\n");
    rh_page_add_network(page, report->whole.scenario->machine, &queue->whole);
    rh_page_add_links(page, report->whole.scenario->machine, &queue->whole);
    return rh_page_end(page);
}
