#include "api/jobs.h"

#include "api/otf2_timeline.h"
#include "api/paths.h"
#include "base/output_file.h"
#include "report/jobs.h"

enum {
    MOST_JOURNALS = 500, /* each is an open file */
    MOST_NOTES = 30,
};

/* For g_free; NULL without a path. */
static char *path_for_job(const char *path, const rh_queued_job *job) {
    return path != NULL ? rh_path_with_word(path, job->request.name) : NULL;
}

static bool check_outputs(const rh_setup *setup, const rh_outputs *outputs, GError **error) {
    const rh_job_queue *queue = &setup->jobs.queue;
    if ((setup->scenario.keeps_journal || setup->scenario.keeps_calls) && queue->count > MOST_JOURNALS)
        return rh_refuse(error, ((rh_place){"--job", 0}),
                         "--timeline and --critical-path are limited to %d jobs", MOST_JOURNALS);
    for (const rh_queued_job *job = queue->jobs; job < queue->jobs + queue->count; job++) {
        g_autofree char *traffic = path_for_job(outputs->traffic_path, job);
        g_autofree char *timeline = path_for_job(outputs->timeline_path, job);
        if (!rh_setup_check_output(setup, traffic, error) || !rh_setup_check_output(setup, timeline, error))
            return false;
    }
    return true;
}

/* A note that several jobs have is given once. */
static void gather_notes(const rh_job_queue *queue, rh_notes *notes) {
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    const char *first[MOST_NOTES] = {0};
    int others[MOST_NOTES] = {0};
    bool has_more = false;
    for (const rh_queued_job *job = queue->jobs; job < queue->jobs + queue->count; job++) {
        for (size_t i = 0; i < rh_notes_count(job->notes); i++) {
            g_autofree char *text = rh_notes_text(job->notes, i);
            guint known = 0;
            if (g_ptr_array_find_with_equal_func(texts, text, g_str_equal, &known)) {
                others[known]++;
            } else if (texts->len < MOST_NOTES) {
                first[texts->len] = job->request.name;
                g_ptr_array_add(texts, g_steal_pointer(&text));
            } else {
                has_more = true;
            }
        }
    }
    for (guint i = 0; i < texts->len; i++) {
        g_autofree char *jobs =
            others[i] > 0 ? g_strdup_printf("%s and %d more", first[i], others[i]) : g_strdup(first[i]);
        rh_note(notes, (rh_place){others[i] + 1 < queue->count ? jobs : NULL, 0}, "%s",
                (char *)texts->pdata[i]);
    }
    if (has_more)
        rh_note(notes, RH_NOWHERE, "the jobs have further notes, which --json lists with each");
}

static void note_choices_of_all(const rh_setup *setup) {
    const rh_job_queue *queue = &setup->jobs.queue;
    for (const rh_queued_job *job = queue->jobs; job < queue->jobs + queue->count; job++) {
        const GArray *uses = job->run.result.algorithms;
        if (uses != NULL)
            g_array_append_vals(queue->whole.algorithms, uses->data, uses->len);
    }
    rh_note_unused_choices(setup, &queue->whole);
}

static void write_files_of_job(const rh_jobs_report *report, const rh_queued_job *job,
                               const rh_outputs *outputs, GError **error) {
    if (!job->has_started || (outputs->traffic_path == NULL && outputs->timeline_path == NULL))
        return;
    g_autofree char *traffic = path_for_job(outputs->traffic_path, job);
    g_autofree char *timeline = path_for_job(outputs->timeline_path, job);
    g_auto(rh_diagnosis) diagnosis;
    rh_report own = rh_report_of_job(report, job, &diagnosis);
    g_autofree char *description =
        g_strdup_printf("rehearse replay, job %s: %s", job->request.name, own.trace);
    own.command = description;
    own.command_end = "";
    rh_write_outputs(&own, &(rh_outputs){.traffic_path = traffic, .timeline_path = timeline}, error);
    if (*error != NULL || !rh_timeline_needs_trace(own.scenario, own.result))
        return;
    rh_source *trace = rh_copy_trace_of_job(job->source, job->run.job);
    rh_add_trace_to_timeline(trace, timeline, error);
    trace->free(trace);
}

static bool answer(rh_setup *setup, const rh_outputs *outputs, GError **error) {
    const rh_job_queue *queue = &setup->jobs.queue;
    rh_spread spread = {0};
    rh_await_spread(setup, &queue->whole, &spread);
    note_choices_of_all(setup);
    rh_note_conditions(&setup->scenario, queue->ranks_on_host, queue->whole.whole_time);
    rh_note_gaps_in_energy(&setup->scenario, queue->ranks_on_host);
    g_autofree char *options = rh_config_describe_but(&setup->config, "job");
    rh_jobs_report report = {
        {.options = options,
         .platform = &setup->platform,
         .scenario = &setup->scenario,
         .result = &queue->whole,
         .spread = &spread,
         .digits = rh_digits_that_hold(queue->whole.simulated_time, spread.high - spread.low)},
        queue};
    for (int job = 0; job < queue->count; job++)
        write_files_of_job(&report, &queue->jobs[job], outputs, error);
    gather_notes(queue, setup->notes);
    rh_answer_set(setup, rh_jobs_summary(&report), rh_jobs_json(&report));
    if (outputs->report_path != NULL)
        rh_write_text(outputs->report_path, rh_jobs_html(&report), error);
    return *error == NULL;
}

bool rh_replay_jobs(rh_setup *setup, const rh_outputs *outputs, GError **error) {
    rh_job_queue *queue = &setup->jobs.queue;
    rh_outputs_request(outputs, &setup->scenario);
    /* The page has no timelines, and so gets by without. */
    if (queue->count > MOST_JOURNALS && !outputs->splits_critical_path && outputs->timeline_path == NULL)
        setup->scenario.keeps_journal = false;
    if (!check_outputs(setup, outputs, error))
        return false;
    if (!rh_job_queue_run(queue, &setup->scenario, error)) {
        if (queue->failed != NULL)
            rh_answer_add_stuck_ranks(setup, queue->failed);
        return false;
    }
    return answer(setup, outputs, error);
}
