#include "sim/storage/files.h"

#include "base/hash.h"
#include "sim/storage/calls.h"
#include "sim/storage/independent.h"
#include "sim/storage/two_phase.h"

struct rh_files {
    const rh_job_context *job;
    bool has_storage;
    rh_transport *transport;
    rh_communicators *communicators;
    rh_rounds *entries; /* their messages are the job's own, so a deadlock report sees them */
    rh_io_calls *calls;
    rh_pool operations;

    rh_io_services services; /* its transfers and rounds are made on first use */
    rh_data no_data;
    rh_job_context without_data;
};

/* The data model of the messages in collective I/O, which only take time. The ranks of a live run read and
 * write their files themselves. */
static rh_data_handle *match(rh_data *data, rh_data_handle *send, rh_data_handle *receive,
                             const rh_data_message *message) {
    return NULL;
}

static void deliver(rh_data *data, rh_data_handle *send, rh_data_handle *receive, uint64_t bytes) {
}

static rh_data_buffers *open_buffers(rh_data *data, int rank, const rh_call *call, int member,
                                     rh_place place) {
    return NULL;
}

static rh_data_handle *send_range(rh_data *data, rh_data_buffers *buffers, rh_range range,
                                  const rh_data_message *message) {
    return NULL;
}

static rh_data_handle *receive_range(rh_data *data, rh_data_buffers *buffers, rh_range range) {
    return NULL;
}

static void apply(rh_data *data, rh_data_buffers *buffers, const rh_step *step) {
}

static void close_buffers(rh_data *data, rh_data_buffers *buffers) {
}

static void finish(void *context, rh_io_operation *operation) {
    rh_files *files = context;
    if (operation->call != NULL)
        rh_io_calls_leave(files->calls, operation->call);
    rh_pool_return(&files->operations, operation);
}

rh_files *rh_files_new(const rh_job_context *job, rh_transport *transport, rh_transfers *transfers,
                       rh_communicators *communicators) {
    rh_files *files = g_new(rh_files, 1);
    *files = (rh_files){
        .job = job,
        .has_storage = rh_storage_is_described(rh_machine_storage(job->scenario->machine)),
        .transport = transport,
        .communicators = communicators,
        .entries = rh_rounds_new(job, transfers),
        .calls = rh_io_calls_new(job),
        .operations.item_size = sizeof(rh_io_operation),
        .services = {job, rh_world_file_system(job->world),
                     g_hash_table_new_full(rh_hash_int64, g_int64_equal, g_free, NULL), .finish = finish,
                     .context = files},
        .no_data = {.match = match,
                    .deliver = deliver,
                    .open_buffers = open_buffers,
                    .send_range = send_range,
                    .receive_range = receive_range,
                    .apply = apply,
                    .close_buffers = close_buffers},
    };
    return files;
}

void rh_files_free(rh_files *files) {
    g_clear_pointer(&files->services.rounds, rh_rounds_free);
    g_clear_pointer(&files->services.transfers, rh_transfers_free);
    g_hash_table_unref(files->services.locked_files);
    rh_pool_clear(&files->operations);
    rh_io_calls_free(files->calls);
    rh_rounds_free(files->entries);
    g_free(files);
}

static void prepare_messages(rh_files *files) {
    if (files->services.transfers != NULL)
        return;
    files->without_data = *files->job;
    files->without_data.data = &files->no_data;
    files->services.transfers = rh_transfers_new(&files->without_data, files->transport);
    files->services.rounds = rh_rounds_new(&files->without_data, files->services.transfers);
}

static bool is_write(rh_action_kind kind) {
    return kind == RH_ACTION_FILE_WRITE || kind == RH_ACTION_FILE_WRITE_ALL;
}

static bool moves_data(rh_action_kind kind) {
    return is_write(kind) || kind == RH_ACTION_FILE_READ || kind == RH_ACTION_FILE_READ_ALL;
}

static bool is_collective(rh_action_kind kind) {
    return kind == RH_ACTION_FILE_OPEN || kind == RH_ACTION_FILE_CLOSE || kind == RH_ACTION_FILE_READ_ALL ||
           kind == RH_ACTION_FILE_WRITE_ALL;
}

static const char *name_of(const rh_action *action) {
    if (is_collective(action->kind) && rh_action_is(action, RH_SHARED_POINTER))
        return is_write(action->kind) ? "file_write_ordered" : "file_read_ordered";
    return rh_kind_name(action->kind);
}

static rh_io_step *first_step_of(const rh_action *action) {
    bool is_shared = rh_action_is(action, RH_SHARED_POINTER);
    if (!moves_data(action->kind))
        return rh_io_touch_metadata;
    if (is_collective(action->kind))
        return is_shared ? rh_io_access_in_order : rh_io_access_together;
    return is_shared ? rh_io_access_at_shared_pointer : rh_io_access_alone;
}

/* A file is known by its communicator. Each rank has its own on one of a single rank that may be any. */
static uint64_t file_of(const rh_job_context *job, const rh_action *action, int rank) {
    bool is_private = rh_comm_defined(job->definitions, action->comm)->group == NULL;
    return (is_private ? (uint64_t)rank + 1 : 0) << 32 | action->comm;
}

/* A collective call starts with a barrier, which stands for ROMIO's gathering of the offsets. It is one of
 * the communicator's collectives, and is checked as they are. */
static void enter(rh_files *files, rh_io_operation *operation, rh_stream *stream) {
    const rh_action *action = &operation->action;
    rh_communicator *comm = rh_communicators_find(files->communicators, action->comm);
    const rh_communicator_facts *facts = rh_communicator_facts_of(comm);
    if (facts->split > 0) {
        (void)rh_program_failed(files->job->error, action->place,
                                "%s is on the inter-communicator %s, and no file can be", operation->name,
                                facts->name);
        return;
    }
    rh_comm_view view = rh_rank_view(rh_stream_rank(stream), action->comm);
    rh_collective_part *part = rh_rounds_take_part(files->entries, rh_stream_rank_number(stream));
    operation->member = view.rank;
    rh_io_describe_part(part, operation, facts, (rh_action){.collective = RH_BARRIER});
    part->world_ranks = facts->group != NULL ? facts->group->members : view.peers;
    rh_collective_entry entry = {rh_stream_rank_number(stream), part->member, part->name,
                                 .place = part->place};
    rh_agreement agreement;
    if (!rh_communicator_enter(comm, &entry, &part->call, &agreement))
        return;
    part->call.choice = agreement.choice;
    part->tag = agreement.tag;
    if (files->has_storage && moves_data(action->kind)) {
        prepare_messages(files);
        operation->call = rh_io_calls_enter(files->calls, operation, facts, agreement.tag);
    }
    rh_rounds_start(part, stream, &operation->entry);
}

static void start(rh_files *files, rh_stream *stream) {
    const rh_action *action = rh_stream_action(stream);
    int rank = rh_stream_rank_number(stream);
    rh_io_operation *operation = rh_pool_take(&files->operations);
    rh_io_operation_init(operation, &files->services, rank, name_of(action));
    operation->action = *action;
    operation->step = files->has_storage ? first_step_of(action) : NULL;
    if (moves_data(action->kind)) {
        operation->is_write = is_write(action->kind);
        operation->file = file_of(files->job, action, rank);
        operation->extent = rh_extent_of(action->number != RH_NEXT_OFFSET ? action->number : 0,
                                         action->send.bytes, action->recv.bytes, action->element_bytes);
    }
    operation->completion = rh_stream_operations(stream);
    rh_request *request = rh_rank_open_request(rh_stream_rank(stream), action);
    if (request != NULL) {
        rh_task_set_in_background(&operation->task, true);
        rh_request_attach(request, &operation->completion);
        request->collective = &operation->task;
        request->activity = RH_IN_IO;
    }
    rh_counter_add(operation->completion);
    if (is_collective(action->kind))
        enter(files, operation, stream);
    rh_task_wake(&operation->task);
}

static void count_call(rh_io_totals *totals, const rh_action *action) {
    rh_io_traffic *traffic = is_write(action->kind) ? &totals->written : &totals->read;
    totals->calls++;
    totals->traced_seconds += action->amount;
    if (moves_data(action->kind)) {
        traffic->calls++;
        traffic->bytes += (double)action->send.bytes;
    }
}

void rh_files_perform(rh_files *files, rh_stream *stream) {
    const rh_job_context *job = files->job;
    const rh_action *action = rh_stream_action(stream);
    count_call(&job->result->io, action);
    rh_stream_set_activity(stream, RH_IN_IO, RH_WAIT_IO);
    if (files->has_storage && files->services.file_system == NULL)
        (void)rh_refuse(job->error, action->place,
                        "SimGrid's network model cannot do storage-bw or storage-lat, which %s needs; %s%s",
                        name_of(action),
                        job->settings->needs_simgrid_for != NULL ? "it is needed for " : "use --network flow",
                        job->settings->needs_simgrid_for != NULL ? job->settings->needs_simgrid_for : "");
    else
        start(files, stream);
}
