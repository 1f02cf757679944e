#include "sim/queue/sharers.h"

#include "base/arrays.h"

/* A slot is the cores of one rank. A shared host has no node, so its slots lie in the order of its cores. */
typedef struct {
    int *ranks_in_slot; /* NULL until a job starts there */
    int least, next;    /* no slot has fewer ranks than `least`, and those before `next` have more */
} shared_host;

struct rh_sharers {
    const rh_host *hosts;
    int host_count;
    shared_host *of_host;
    bool *is_crowded;
};

rh_sharers *rh_sharers_new(const rh_queued_job *jobs, int count, const rh_machine *machine) {
    rh_sharers *sharers = g_new(rh_sharers, 1);
    sharers->hosts = rh_machine_hosts(machine, &sharers->host_count);
    sharers->of_host = g_new0(shared_host, (size_t)sharers->host_count);
    sharers->is_crowded = g_new0(bool, (size_t)sharers->host_count);
    g_autofree int64_t *cores_wanted = rh_new_zeroed(int64_t, (size_t)sharers->host_count);
    for (const rh_queued_job *job = jobs; job < jobs + count; job++) {
        for (guint i = 0; job->request.shares_hosts && i < job->hosts->len; i++) {
            int host = g_array_index(job->hosts, int, i);
            int64_t own = (int64_t)job->placement.ranks_on_host[host] * rh_cores_per_rank(&job->rule);
            if (own > 0 && cores_wanted[host] > 0)
                sharers->is_crowded[host] = cores_wanted[host] + own > sharers->hosts[host].cores;
            cores_wanted[host] += own;
        }
    }
    return sharers;
}

void rh_sharers_free(rh_sharers *sharers) {
    for (int host = 0; host < sharers->host_count; host++)
        g_free(sharers->of_host[host].ranks_in_slot);
    g_free(sharers->of_host);
    g_free(sharers->is_crowded);
    g_free(sharers);
}

const bool *rh_sharers_crowded_hosts(const rh_sharers *sharers) {
    return sharers->is_crowded;
}

static int take_slot(shared_host *shared, int slots) {
    if (shared->ranks_in_slot == NULL)
        shared->ranks_in_slot = g_new0(int, (size_t)slots);
    while (shared->ranks_in_slot[shared->next] > shared->least) {
        shared->next = (shared->next + 1) % slots;
        shared->least += shared->next == 0;
    }
    shared->ranks_in_slot[shared->next]++;
    return shared->next;
}

void rh_sharers_take_cores(rh_sharers *sharers, rh_placement *placement) {
    for (int rank = 0; rank < placement->ranks; rank++) {
        int host = placement->host_of_rank[rank];
        if (sharers->hosts[host].node != NULL)
            continue;
        int slot =
            take_slot(&sharers->of_host[host], rh_room_of_host(&sharers->hosts[host], &placement->rule));
        placement->core_of_rank[rank] = slot * rh_cores_per_rank(&placement->rule);
    }
}

void rh_sharers_leave_cores(rh_sharers *sharers, const rh_placement *placement) {
    for (int rank = 0; rank < placement->ranks; rank++) {
        shared_host *shared = &sharers->of_host[placement->host_of_rank[rank]];
        if (shared->ranks_in_slot == NULL)
            continue;
        shared->ranks_in_slot[placement->core_of_rank[rank] / rh_cores_per_rank(&placement->rule)]--;
        shared->least = shared->next = 0;
    }
}
