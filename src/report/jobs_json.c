/* The fields are a promise to scripts: add to them, and never rename or remove one. */
#include "report/conditions.h"
#include "report/jobs.h"
#include "report/network.h"
#include "report/plain.h"

static json_t *name_of(const rh_jobs_report *report, int job) {
    return rh_json_text(report->queue->jobs[job].request.name);
}

static json_t *met_json(const rh_jobs_report *report, const GArray *met) {
    json_t *list = json_array();
    for (guint i = 0; i < met->len; i++) {
        const rh_met_job *other = &g_array_index(met, rh_met_job, i);
        json_array_append_new(list, json_pack("{so sI}", "job", name_of(report, other->job), "links",
                                              (json_int_t)other->links));
    }
    return list;
}

static json_t *shared_links_json(const rh_jobs_report *report, const GArray *links) {
    const rh_machine *machine = report->whole.scenario->machine;
    json_t *list = json_array();
    for (guint i = 0; i < links->len; i++) {
        const rh_shared_link *link = &g_array_index(links, rh_shared_link, i);
        const char *name =
            link->link < rh_machine_link_count(machine) ? rh_machine_link(machine, link->link).name : NULL;
        json_t *others = json_array();
        for (guint other = 0; other < link->jobs->len; other++)
            json_array_append_new(others, name_of(report, g_array_index(link->jobs, int, other)));
        json_array_append_new(list, json_pack("{so so sf so}", "name", rh_json_text(name), "label",
                                              rh_json_text(rh_shared_link_label(machine, link->link)), "time",
                                              link->seconds, "jobs", others));
    }
    return list;
}

static json_t *real_if(bool is_known, double number) {
    return is_known ? json_real(number) : json_null();
}

/* A job has the fields of a run of its own, but for those of the machine. */
static json_t *job_json(const rh_jobs_report *report, const rh_queued_job *job, const rh_host_index *index) {
    g_autofree char *hosts = job->hosts != NULL ? rh_host_set_describe(index, job->hosts) : NULL;
    json_t *object =
        json_pack("{so so si so sf so so so so so sb si so so so}", "name", rh_json_text(job->request.name),
                  "trace", rh_json_text(job->request.trace), "ranks", job->source->ranks, "hosts",
                  rh_json_text(hosts), "arrival", job->request.arrival, "start",
                  real_if(job->has_started, job->start), "end", real_if(job->has_started, job->end),
                  "simulated_time", json_null(), "time_alone", real_if(job->rounds > 0, job->seconds_alone),
                  "slowdown", real_if(job->rounds > 0, rh_slowdown_of(job)), "repeats", job->request.repeats,
                  "rounds", job->rounds, "mean_round_time", real_if(job->rounds > 0, job->mean_seconds),
                  "met", met_json(report, job->encounters.jobs), "shared_links",
                  shared_links_json(report, job->encounters.links));
    if (!job->has_started)
        return object;
    g_auto(rh_diagnosis) diagnosis;
    rh_report own = rh_report_of_job(report, job, &diagnosis);
    json_object_update_new(object, rh_report_run_json(&own));
    return object;
}

char *rh_jobs_json(const rh_jobs_report *report) {
    const rh_job_queue *queue = report->queue;
    const rh_result *whole = &queue->whole;
    const rh_scenario *scenario = report->whole.scenario;
    g_autoptr(rh_host_index) index = rh_host_index_new(scenario->machine);
    json_t *jobs = json_array();
    int ranks = 0;
    for (const rh_queued_job *job = queue->jobs; job < queue->jobs + queue->count; job++) {
        json_array_append_new(jobs, job_json(report, job, index));
        ranks += job->source->ranks;
    }
    json_t *object =
        json_pack("{sf sf sb si sI sI si ss so so so s{so so} so}", "simulated_time", whole->simulated_time,
                  "whole_time", whole->whole_time, "incomplete", whole->was_stopped, "ranks", ranks,
                  "messages", (json_int_t)whole->traffic.messages, "bytes", (json_int_t)whole->traffic.bytes,
                  "hosts_used", queue->hosts_used, "allot", rh_allotment_name(queue->allotment), "energy",
                  rh_energy_json(&report->whole), "power", rh_power_json(&report->whole), "jobs", jobs,
                  "analysis", "busiest_links", rh_busiest_links_json(&report->whole), "levels",
                  rh_level_loads_json(scenario->machine, whole), "notes", rh_json_notes(scenario->notes));
    json_object_update_new(object, rh_report_machine_json(&report->whole));
    return rh_json_dump(object);
}
