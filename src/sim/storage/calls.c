#include "sim/storage/calls.h"

#include "base/hash.h"

#include <inttypes.h>

enum {
    MOST_ROUNDS = 1 << 20,
};

struct rh_io_calls {
    const rh_job_context *job;
    GHashTable *under_way; /* a set of rh_io_call */
};

static guint hash_call(const void *key) {
    const rh_io_call *call = key;
    return rh_hash_int64(&(uint64_t){call->file * 31 + (uint64_t)call->tag});
}

static gboolean is_same_call(const void *left, const void *right) {
    const rh_io_call *a = left;
    const rh_io_call *b = right;
    return a->file == b->file && a->tag == b->tag;
}

static void free_call(void *element) {
    rh_io_call *call = element;
    rh_io_plan_clear(&call->plan);
    g_free(call->extents);
    g_free(call->follows);
    g_free(call);
}

rh_io_calls *rh_io_calls_new(const rh_job_context *job) {
    rh_io_calls *calls = g_new(rh_io_calls, 1);
    *calls = (rh_io_calls){job, g_hash_table_new_full(hash_call, is_same_call, free_call, NULL)};
    return calls;
}

void rh_io_calls_free(rh_io_calls *calls) {
    g_hash_table_unref(calls->under_way);
    g_free(calls);
}

static rh_io_hints hints_of(const rh_action *action) {
    rh_io_hints hints = {RH_AGGREGATE_IF_INTERLEAVED, action->send.tag,
                         action->root == RH_ALL_ON_HOST ? INT_MAX : MAX(action->root, 1),
                         action->recv.tag > 0 ? (uint64_t)action->recv.tag : RH_AGGREGATOR_BUFFER};
    if (rh_action_is(action, RH_AGGREGATED | RH_INDEPENDENT))
        hints.aggregation = rh_action_is(action, RH_AGGREGATED) ? RH_AGGREGATE_ALWAYS : RH_AGGREGATE_NEVER;
    return hints;
}

/* An extent with no offset starts after the first piece of the member before, or in an ordered call after its
 * last. */
static void place_extents(rh_io_call *call, bool is_ordered) {
    uint64_t next = 0;
    for (int member = 0; member < call->comm.size; member++) {
        rh_extent *extent = &call->extents[member];
        if (call->follows[member])
            extent->range = (rh_file_range){next, next + rh_file_range_length(extent->range)};
        if (extent->bytes > 0)
            next = is_ordered ? extent->range.end : extent->range.start + extent->bytes / extent->pieces;
    }
}

static bool fits_in_file(const rh_io_call *call) {
    for (const rh_extent *extent = call->extents; extent < call->extents + call->comm.size; extent++) {
        if (extent->range.end > INT64_MAX || extent->range.end < extent->range.start)
            return false;
    }
    return true;
}

static void plan(const rh_job_context *job, rh_io_call *call, const rh_io_operation *last) {
    place_extents(call, rh_action_is(&last->action, RH_SHARED_POINTER));
    if (!fits_in_file(call)) {
        (void)rh_refuse(job->error, last->action.place, "%s reaches beyond the limit of 2^63 bytes in a file",
                        last->name);
        return;
    }
    const rh_group *group = call->comm.group;
    int *hosts = g_new0(int, (size_t)call->comm.size);
    for (int member = 0; group != NULL && member < group->size; member++)
        hosts[member] = job->scenario->placement->host_of_rank[group->members[member]];
    rh_io_plan_init(&call->plan, call->comm.size, call->extents, hosts, &call->hints);
    g_free(hosts);
    job->result->io.collective_calls++;
    job->result->io.aggregated_calls += call->plan.aggregator_count > 0;
    if (call->plan.rounds > MOST_ROUNDS)
        (void)rh_refuse(job->error, last->action.place,
                        "%s needs %" PRIu64 " rounds with a buffer of %" PRIu64 " bytes; the limit is %d",
                        last->name, call->plan.rounds, call->plan.buffer, MOST_ROUNDS);
}

static bool hints_agree(const rh_io_hints *a, const rh_io_hints *b) {
    return a->aggregation == b->aggregation && a->aggregators == b->aggregators &&
           a->per_host == b->per_host && a->buffer == b->buffer;
}

rh_io_call *rh_io_calls_enter(rh_io_calls *calls, const rh_io_operation *operation,
                              const rh_communicator_facts *comm, int32_t tag) {
    rh_io_hints hints = hints_of(&operation->action);
    rh_io_call sought = {operation->file, tag, *comm, .hints = hints};
    rh_io_call *call = g_hash_table_lookup(calls->under_way, &sought);
    if (call == NULL) {
        call = g_memdup2(&sought, sizeof sought);
        call->extents = g_new0(rh_extent, (size_t)comm->size);
        call->follows = g_new0(bool, (size_t)comm->size);
        g_hash_table_add(calls->under_way, call);
    }
    if (!hints_agree(&hints, &call->hints))
        rh_note_recurring(
            calls->job->scenario->notes, operation->action.place,
            "the ranks give %s different hints; MPI needs them to agree, and those of the first to "
            "arrive are used",
            operation->name);
    call->extents[operation->member] = operation->extent;
    call->follows[operation->member] = operation->action.number == RH_NEXT_OFFSET;
    if (++call->entered == comm->size)
        plan(calls->job, call, operation);
    return call;
}

void rh_io_calls_leave(rh_io_calls *calls, rh_io_call *call) {
    if (++call->finished == call->comm.size)
        g_hash_table_remove(calls->under_way, call);
}
