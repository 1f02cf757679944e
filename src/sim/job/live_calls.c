/* What a running program may ask of its job, as sim/live.h declares it. */
#include "sim/feed/live_data.h"
#include "sim/job/job.h"
#include "sim/job/state.h"

double rh_job_now(const rh_job *job) {
    return rh_world_now(job->context.world);
}

void *rh_job_peek(const rh_job *job, int rank, const rh_action *probe) {
    rh_envelope wanted = rh_wanted_envelope(rh_ranks_at(job->context.ranks, rank), probe);
    rh_data_handle *send = NULL;
    return rh_transfers_peek(job->transfers, &wanted, &send) ? rh_live_data_packed_message(send) : NULL;
}

bool rh_job_exposure_is_over(const rh_job *job, int rank, const rh_action *wait) {
    return rh_windows_exposure_is_over(job->windows, rh_ranks_at(job->context.ranks, rank), wait);
}

double rh_job_pace(rh_job *job, int rank) {
    return rh_computation_pace(&job->computation, rh_ranks_at(job->context.ranks, rank));
}

void rh_job_add_ranks(rh_job *job, int first) {
    rh_ranks_catch_up(job->context.ranks);
    for (int rank = first; rank < job->context.definitions->ranks; rank++)
        rh_job_workload(job).start_rank(job, rank);
}

void rh_job_notify(rh_job *job, int rank) {
    rh_ranks_interrupt(job->context.ranks, rank, RH_ON_NEWS);
}

void rh_job_add_stream(rh_job *job, int rank) {
    rh_stream_start(rh_stream_add_sibling(rh_ranks_stream(job->context.ranks, rank)));
}

void rh_job_wake_thread(rh_job *job, int rank, int number) {
    rh_stream *stream = rh_stream_sibling(rh_ranks_stream(job->context.ranks, rank), number);
    const rh_task *waker = rh_scheduler_running_task(job->context.scheduler);
    if (waker != NULL && rh_stream_blocked_on(stream)->kind == RH_ON_THREAD)
        rh_task_follow(rh_stream_task(stream), rh_task_ideal_time(waker));
    rh_stream_interrupt(stream, RH_ON_THREAD);
}

rh_world *rh_job_world(rh_job *job) {
    return job->context.world;
}
