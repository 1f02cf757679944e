/* A finished run of several jobs, for people and for programs. */
#ifndef RH_REPORT_JOBS_H
#define RH_REPORT_JOBS_H

#include "report/report.h"
#include "sim/queue/job_queue.h"

typedef struct {
    rh_report whole; /* of the machine, so it has no trace, no source and no diagnosis */
    const rh_job_queue *queue;
} rh_jobs_report;

/* The caller frees these. */
char *rh_jobs_summary(const rh_jobs_report *report);
char *rh_jobs_json(const rh_jobs_report *report);
char *rh_jobs_html(const rh_jobs_report *report);

/* For a job that has started. The caller clears the diagnosis, which the report borrows. */
rh_report rh_report_of_job(const rh_jobs_report *report, const rh_queued_job *job, rh_diagnosis *diagnosis);

/* Parts of those. The texts are for g_free. */
char *rh_jobs_headline(const rh_jobs_report *report);
char *rh_describe_encounters(const rh_jobs_report *report,
                             const rh_queued_job *job); /* NULL if it met none */
const char *rh_shared_link_label(const rh_machine *machine, uint32_t link);

/* A row of headings, and one for each of the first jobs. Each is a GStrv. */
GPtrArray *rh_jobs_rows(const rh_jobs_report *report, int most);

static inline const char *rh_allotment_name(rh_allotment allotment) {
    return allotment == RH_ALLOT_CONTIGUOUS  ? "contiguous"
           : allotment == RH_ALLOT_SCATTERED ? "scattered"
                                             : "random";
}

#endif
