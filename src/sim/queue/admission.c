#include "sim/queue/admission.h"

#include "base/arrays.h"
#include "platform/host_sets.h"

enum {
    MOST_JOBS_TIMES_HOSTS = 200000000 /* each job's placement has an entry for every host */
};

bool rh_place_job(rh_queued_job *job, const rh_machine *machine, GError **error) {
    int count = 0;
    const rh_host *hosts = rh_machine_hosts(machine, &count);
    job->rule.hosts = job->hosts;
    return rh_placement_make(&job->placement, job->source->ranks, hosts, count, 0, &job->rule, job->notes,
                             error);
}

static bool choose_rule(rh_queued_job *job, const rh_scenario *scenario, GError **error) {
    const rh_job_request *request = &job->request;
    job->rule = scenario->placement->rule;
    job->rule.ranks_per_host =
        request->ranks_per_host > 0 ? request->ranks_per_host : job->rule.ranks_per_host;
    if (request->shares_hosts && request->hosts == NULL)
        return rh_refuse(error, request->place, "job '%s' has shared=yes, so it needs hosts=", request->name);
    return request->order == NULL ||
           rh_placement_order_parse(&job->rule, request->order, request->place, error);
}

/* `owners` has, for each host, a job that has named it. */
static bool claim_hosts(rh_queued_job *job, const rh_queued_job **owners, const rh_machine *machine,
                        GError **error) {
    const rh_job_request *request = &job->request;
    const rh_host *hosts = rh_machine_hosts(machine, &(int){0});
    for (guint i = 0; i < job->hosts->len; i++)
        job->names_a_node |= hosts[g_array_index(job->hosts, int, i)].node != NULL;
    for (guint i = 0; i < job->hosts->len; i++) {
        int host = g_array_index(job->hosts, int, i);
        const rh_queued_job *other = owners[host];
        if (other != NULL && !(other->request.shares_hosts && request->shares_hosts))
            return rh_refuse(
                error, request->place,
                "the hosts of jobs '%s' and '%s' overlap, at '%s'; if they are to share its cores, "
                "give both shared=yes",
                other->request.name, request->name, hosts[host].name);
        if (other != NULL && hosts[host].node != NULL)
            return rh_refuse(
                error, request->place,
                "jobs '%s' and '%s' cannot share host '%s', since its node is modelled for one job",
                other->request.name, request->name, hosts[host].name);
        if (other != NULL && (job->names_a_node || other->names_a_node))
            return rh_refuse(error, request->place,
                             "jobs '%s' and '%s' cannot share host '%s', since '%s' also has a host whose "
                             "node is described, "
                             "and so is modelled as if it were alone",
                             other->request.name, request->name, hosts[host].name,
                             job->names_a_node ? request->name : other->request.name);
        owners[host] = job;
    }
    int64_t slots = rh_slots_of_hosts(machine, job->hosts, &job->rule);
    return slots >= job->source->ranks || (request->shares_hosts && job->rule.ranks_per_host == 0) ||
           rh_refuse(
               error, request->place,
               "job '%s' cannot fit: it has %d ranks, and its hosts hold %d; ranks-per-host gives each more",
               request->name, job->source->ranks, (int)slots);
}

static bool check_room(const rh_queued_job *job, const rh_host_pool *pool, bool has_named_hosts,
                       GError **error) {
    int64_t room = rh_host_pool_room(pool, &job->rule);
    return room >= job->source->ranks ||
           rh_refuse(error, job->request.place, "job '%s' cannot fit: it has %d ranks, and %s %d",
                     job->request.name, job->source->ranks,
                     has_named_hosts ? "the hosts that other jobs leave it hold" : "the machine holds",
                     (int)room);
}

bool rh_admit_jobs(rh_queued_job *jobs, int count, const rh_scenario *scenario, rh_host_pool *pool,
                   GError **error) {
    const rh_machine *machine = scenario->machine;
    int host_count = 0;
    rh_machine_hosts(machine, &host_count);
    if ((int64_t)count * host_count > MOST_JOBS_TIMES_HOSTS)
        return rh_refuse(error, ((rh_place){"--job", 0}),
                         "there are %d jobs and %d hosts, and the limit for their product is %d", count,
                         host_count, MOST_JOBS_TIMES_HOSTS);
    g_autofree const rh_queued_job **owners = rh_new_zeroed(const rh_queued_job *, (size_t)host_count);
    g_autoptr(rh_host_index) index = NULL;
    for (rh_queued_job *job = jobs; job < jobs + count; job++) {
        job->notes = rh_notes_new();
        if (!choose_rule(job, scenario, error))
            return false;
        if (job->request.hosts == NULL)
            continue;
        index = index != NULL ? index : rh_host_index_new(machine);
        job->hosts = rh_host_set_parse(index, job->request.hosts, job->request.place, error);
        if (job->hosts == NULL || !claim_hosts(job, owners, machine, error) ||
            !rh_place_job(job, machine, error))
            return false;
        rh_host_pool_mark(pool, job->hosts, false);
    }
    for (const rh_queued_job *job = jobs; job < jobs + count; job++) {
        if (job->hosts == NULL && !check_room(job, pool, index != NULL, error))
            return false;
    }
    return true;
}
