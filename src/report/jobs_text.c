#include "report/conditions.h"
#include "report/jobs.h"
#include "report/plain.h"

enum {
    JOBS_LISTED = 30,
    JOBS_ANALYSED = 4,
    OTHERS_NAMED = 3,
    LONGEST_HOSTS = 20,
};

rh_report rh_report_of_job(const rh_jobs_report *report, const rh_queued_job *job, rh_diagnosis *diagnosis) {
    static const rh_spread ONE_RUN;
    rh_report own = report->whole;
    rh_diagnose(diagnosis, &job->run.result, job->source->ranks, own.digits);
    own.trace = job->request.trace;
    own.scenario = &job->run.scenario;
    own.result = &job->run.result;
    own.diagnosis = diagnosis;
    own.spread = &ONE_RUN;
    return own;
}

char *rh_jobs_headline(const rh_jobs_report *report) {
    const rh_result *whole = report->whole.result;
    return g_strconcat(rh_report_seconds(&report->whole, whole->simulated_time).text,
                       whole->was_stopped ? ", where --until stops the run" : ", until the last job ends",
                       NULL);
}

const char *rh_shared_link_label(const rh_machine *machine, uint32_t link) {
    return link < rh_machine_link_count(machine) ? rh_machine_link_label(machine, link) : "the file system";
}

char *rh_describe_encounters(const rh_jobs_report *report, const rh_queued_job *job) {
    const rh_encounters *met = &job->encounters;
    if (met->link_count == 0)
        return NULL;
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s met", job->request.name);
    for (guint i = 0; i < MIN(met->jobs->len, OTHERS_NAMED); i++) {
        const rh_met_job *other = &g_array_index(met->jobs, rh_met_job, i);
        g_string_append_printf(text, "%s %s on %s link%s", i > 0 ? "," : "",
                               report->queue->jobs[other->job].request.name,
                               rh_format_count(other->links).text, rh_plural(other->links));
    }
    if (met->jobs->len > OTHERS_NAMED)
        g_string_append_printf(text, ", and %u more", met->jobs->len - OTHERS_NAMED);
    const rh_shared_link *longest = &g_array_index(met->links, rh_shared_link, 0);
    g_string_append_printf(text, "%s; longest on %s, for %s", met->jobs->len == 0 ? " others" : "",
                           rh_shared_link_label(report->whole.scenario->machine, longest->link),
                           rh_format_seconds(longest->seconds).text);
    return g_string_free(text, FALSE);
}

static char *describe_hosts(const rh_host_index *index, const rh_queued_job *job) {
    g_autofree char *hosts = job->hosts != NULL ? rh_host_set_describe(index, job->hosts) : g_strdup("");
    return strlen(hosts) <= LONGEST_HOSTS
               ? g_steal_pointer(&hosts)
               : g_strconcat(rh_format_count(job->hosts->len).text, " hosts", NULL);
}

static char *describe_outcome(const rh_jobs_report *report, const rh_queued_job *job) {
    if (!job->has_started)
        return g_strdup("never started");
    g_auto(rh_diagnosis) diagnosis;
    rh_report_of_job(report, job, &diagnosis);
    g_autofree char *limit = rh_name_in_words(diagnosis.limit != NULL ? diagnosis.limit : "");
    if (job->rounds == 0)
        return g_strconcat(limit, "; cut short", NULL);
    return job->request.repeats ? g_strdup_printf("%s; slowest of %d round%s", limit, job->rounds,
                                                  rh_plural((uint64_t)job->rounds))
                                : g_steal_pointer(&limit);
}

static char *seconds_if(const rh_jobs_report *report, bool is_known, double seconds) {
    return g_strdup(is_known ? rh_report_seconds(&report->whole, seconds).text : "");
}

GPtrArray *rh_jobs_rows(const rh_jobs_report *report, int most) {
    static const char *const HEADINGS[] = {"job",   "hosts", "ranks",    "queued",     "starts",
                                           "takes", "alone", "slowdown", "limited by", NULL};
    GPtrArray *rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    g_autoptr(rh_host_index) index = rh_host_index_new(report->whole.scenario->machine);
    g_ptr_array_add(rows, g_strdupv((char **)HEADINGS));
    for (const rh_queued_job *job = report->queue->jobs;
         job < report->queue->jobs + MIN(report->queue->count, most); job++) {
        char *cells[] = {g_strdup(job->request.name),
                         describe_hosts(index, job),
                         g_strdup(rh_format_count((uint64_t)job->source->ranks).text),
                         seconds_if(report, job->has_started, MAX(0, job->start - job->request.arrival)),
                         seconds_if(report, job->has_started, job->start),
                         seconds_if(report, job->has_started, job->run.result.simulated_time),
                         seconds_if(report, job->rounds > 0, job->seconds_alone),
                         job->rounds > 0 ? g_strdup_printf("%.3f", rh_slowdown_of(job)) : g_strdup(""),
                         describe_outcome(report, job),
                         NULL};
        g_ptr_array_add(rows, g_memdup2(cells, sizeof cells));
    }
    return rows;
}

static void add_setup(GString *text, const rh_jobs_report *report) {
    const rh_job_queue *queue = report->queue;
    const rh_machine *machine = report->whole.scenario->machine;
    int hosts = 0;
    rh_machine_hosts(machine, &hosts);
    bool allots = false;
    for (int job = 0; job < queue->count; job++)
        allots = allots || queue->jobs[job].request.hosts == NULL;
    rh_report_add_platform(text, &report->whole);
    rh_add_row(text, "Jobs", "%s, on %s of %s host%s%s%s", rh_format_count((uint64_t)queue->count).text,
               rh_format_count((uint64_t)queue->hosts_used).text, rh_format_count((uint64_t)hosts).text,
               rh_plural((uint64_t)hosts), allots ? "; allotment: " : "",
               allots ? rh_allotment_name(queue->allotment) : "");
}

static void add_encounters(GString *text, const rh_jobs_report *report) {
    size_t before = text->len;
    for (int job = 0; job < MIN(report->queue->count, JOBS_LISTED); job++) {
        g_autofree char *line = rh_describe_encounters(report, &report->queue->jobs[job]);
        if (line != NULL)
            g_string_append_printf(text, "%s  %s\n", text->len == before ? "\nWhere jobs met\n" : "", line);
    }
}

static void add_analysis(GString *text, const rh_jobs_report *report, const rh_queued_job *job) {
    if (!job->has_started || job->run.result.simulated_time == 0)
        return;
    g_auto(rh_diagnosis) diagnosis;
    rh_report own = rh_report_of_job(report, job, &diagnosis);
    g_string_append_printf(text, "\n== %s: %s\n", job->request.name, job->request.trace);
    rh_add_energy_line(text, &own);
    rh_report_add_findings(text, &own);
}

char *rh_jobs_summary(const rh_jobs_report *report) {
    const rh_job_queue *queue = report->queue;
    GString *text = g_string_new(NULL);
    g_autofree char *headline = rh_jobs_headline(report);
    g_autofree char *certainty = rh_report_certainty(&report->whole);
    g_string_printf(text, "Predicted time: %s\n", headline);
    if (certainty != NULL)
        g_string_append_printf(text, "Spread:         %s\n", certainty);
    rh_add_energy_line(text, &report->whole);
    add_setup(g_string_append_c(text, '\n'), report);
    g_autoptr(GPtrArray) rows = rh_jobs_rows(report, JOBS_LISTED);
    rh_add_table(g_string_append_c(text, '\n'), rows, 2);
    if (queue->count > JOBS_LISTED)
        g_string_append_printf(text, "...and %d more, which --json lists\n", queue->count - JOBS_LISTED);
    add_encounters(text, report);
    rh_report_add_busiest_links(text, &report->whole);
    for (int job = 0; job < MIN(queue->count, JOBS_ANALYSED); job++)
        add_analysis(text, report, &queue->jobs[job]);
    if (queue->count > JOBS_ANALYSED)
        g_string_append(text, "\n--json and --report analyse the other jobs.\n");
    return g_string_free(text, FALSE);
}
