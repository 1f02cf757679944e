#include "sim/feed/live_data.h"

#include "base/pool.h"
#include "sim/data/memory.h"
#include "sim/rank/rank.h"

typedef struct {
    enum {
        OF_PROGRAM, /* point to point: the program moves the bytes itself */
        PLAIN,
        SPARSE,
    } form;
    union {
        void *of_program; /* a packed message, or the completion record of a receive */
        rh_slice plain;
        struct {
            rh_sparse *buffer; /* a send owns its own; a receive fills its collective's from `offset` */
            uint64_t offset;
        } sparse;
    };
} live_handle;

/* They are all sparse if the program's input or output is folded, and otherwise all plain. */
typedef struct {
    int rank;
    rh_payload payload;
    char *plain[RH_BUFFER_COUNT];
    rh_sparse *sparse[RH_BUFFER_COUNT];
} live_buffers;

typedef struct {
    rh_data interface;
    const rh_job_context *job;
    rh_live *live;
    const rh_payloads *payloads;
    rh_memory memory;
    rh_pool handles, buffers;
    GHashTable *sparse_in_use; /* so that a run that fails frees them too */
} live_data;

static live_data *own_state(rh_data *interface) {
    return RH_CONTAINER_OF(interface, live_data, interface);
}

static rh_data_handle *keep(live_data *data, live_handle handle) {
    live_handle *kept = rh_pool_take(&data->handles);
    *kept = handle;
    return (rh_data_handle *)kept;
}

static rh_sparse *own_sparse(live_data *data, rh_sparse *sparse) {
    g_hash_table_add(data->sparse_in_use, sparse);
    return sparse;
}

static void release(rh_data *interface, rh_data_handle *handle) {
    live_data *data = own_state(interface);
    if (handle == NULL)
        return;
    if (((live_handle *)handle)->form == PLAIN)
        rh_slice_release(&data->memory, ((live_handle *)handle)->plain);
    rh_pool_return(&data->handles, handle);
}

/* `message` is NULL if the news is about a window. */
static void tell_rank(const live_data *data, int rank, void *message) {
    data->live->sent(data->live, rank, message, rh_world_now(data->job->world));
    rh_ranks_interrupt(data->job->ranks, rank, RH_ON_NEWS);
}

static rh_data_handle *take_send(rh_data *interface, int rank, const rh_data_message *message) {
    live_data *data = own_state(interface);
    tell_rank(data, message->receiver, rh_current_payload(data->payloads, rank)->message);
    return keep(data,
                (live_handle){OF_PROGRAM, .of_program = rh_current_payload(data->payloads, rank)->message});
}

static rh_data_handle *take_receive(rh_data *interface, int rank) {
    live_data *data = own_state(interface);
    return keep(
        data, (live_handle){OF_PROGRAM, .of_program = rh_current_payload(data->payloads, rank)->completion});
}

static rh_data_handle *match(rh_data *interface, rh_data_handle *send, rh_data_handle *receive,
                             const rh_data_message *message) {
    const live_data *data = own_state(interface);
    const live_handle *from = (live_handle *)send;
    if (from->form == OF_PROGRAM)
        data->live->matched(data->live, message->receiver, from->of_program,
                            ((live_handle *)receive)->of_program, data->job->error);
    return receive;
}

static void deliver_sparse(const rh_sparse *contents, const live_handle *to, uint64_t bytes) {
    if (to->form == SPARSE)
        rh_sparse_write(to->sparse.buffer, to->sparse.offset, bytes, contents);
    else
        rh_sparse_spill(contents, to->plain.start);
}

static void deliver(rh_data *interface, rh_data_handle *send, rh_data_handle *receive, uint64_t bytes) {
    live_data *data = own_state(interface);
    const live_handle *from = (live_handle *)send;
    const live_handle *to = (live_handle *)receive;
    g_assert((from->form == OF_PROGRAM) == (to->form == OF_PROGRAM));
    if (from->form == SPARSE) {
        deliver_sparse(from->sparse.buffer, to, bytes);
        g_hash_table_remove(data->sparse_in_use, from->sparse.buffer);
    } else if (to->form == SPARSE) {
        g_autoptr(GArray) contents = rh_sparse_new();
        rh_sparse_append(contents, 0, from->plain.start, bytes);
        deliver_sparse(contents, to, bytes);
    } else if (from->form == PLAIN) {
        rh_fold_copy(data->memory.fold, to->plain.start, from->plain.start, bytes);
    }
    release(interface, send);
    release(interface, receive);
}

static const char *name_reduction(rh_data *interface, int rank) {
    return rh_current_payload(own_state(interface)->payloads, rank)->operation;
}

/* The program lends its input and its output. A call that stands for a collective, such as a fence, has none.
 */
static int first_own_buffer(const live_buffers *buffers) {
    return buffers->payload.output != NULL ? RH_SCRATCH : RH_INPUT;
}

static rh_data_buffers *open_buffers(rh_data *interface, int rank, const rh_call *call, int member,
                                     rh_place place) {
    live_data *data = own_state(interface);
    rh_payload *payload = rh_current_payload(data->payloads, rank);
    live_buffers *buffers = rh_pool_take(&data->buffers);
    *buffers = (live_buffers){rank, *payload, .plain = {payload->input, payload->output}};
    int filled = call->collective == RH_BCAST ? RH_OUTPUT : RH_INPUT;
    for (int buffer = first_own_buffer(buffers); buffer < RH_BUFFER_COUNT; buffer++) {
        if (payload->sparse != NULL)
            buffers->sparse[buffer] = own_sparse(data, buffer == filled ? payload->sparse : rh_sparse_new());
        else
            buffers->plain[buffer] =
                rh_memory_alloc(&data->memory, rh_buffer_bytes(call, member, buffer), place);
    }
    payload->sparse = NULL;
    return (rh_data_buffers *)buffers;
}

static rh_data_handle *send_range(rh_data *interface, rh_data_buffers *opened, rh_range range,
                                  const rh_data_message *message) {
    live_data *data = own_state(interface);
    const live_buffers *buffers = (live_buffers *)opened;
    if (buffers->payload.sparse == NULL)
        return keep(data, (live_handle){PLAIN, .plain = rh_slice_to_send(&data->memory, buffers->plain, range,
                                                                         message)});
    rh_sparse *part =
        rh_sparse_read(buffers->sparse[range.buffer], range.bytes > 0 ? range.offset : 0, range.bytes);
    return keep(data, (live_handle){SPARSE, .sparse = {own_sparse(data, part), 0}});
}

static rh_data_handle *receive_range(rh_data *interface, rh_data_buffers *opened, rh_range range) {
    const live_buffers *buffers = (live_buffers *)opened;
    if (buffers->payload.sparse == NULL)
        return keep(own_state(interface),
                    (live_handle){PLAIN, .plain = rh_slice_of_range(buffers->plain, range)});
    return keep(own_state(interface), (live_handle){SPARSE, .sparse = {buffers->sparse[range.buffer],
                                                                       range.bytes > 0 ? range.offset : 0}});
}

typedef struct {
    const live_data *data;
    const live_buffers *buffers;
    bool is_from_lower; /* the bytes that are worked in come from lower ranks, so they are the left operand */
} reduction;

static void reduce(void *context, char *to, const char *from, uint64_t bytes) {
    const reduction *step = context;
    rh_live *live = step->data->live;
    GError **error = step->data->job->error;
    if (bytes > 0 && *error == NULL)
        live->reduce(
            live, step->buffers->rank, step->buffers->payload.completion,
            (rh_operands){step->is_from_lower ? from : to, step->is_from_lower ? to : from, to, bytes},
            error);
}

static void apply_sparsely(const live_data *data, const live_buffers *buffers, const rh_step *step) {
    rh_sparse *target = buffers->sparse[step->to.buffer];
    uint64_t repeats = step->kind == RH_STEP_COPY ? step->strides.repeats : 1;
    for (uint64_t i = 0; i < repeats; i++) {
        uint64_t offset = step->to.offset + i * (uint64_t)step->strides.to_stride;
        g_autoptr(GArray) from =
            rh_sparse_read(buffers->sparse[step->from.buffer],
                           step->from.offset + i * (uint64_t)step->strides.from_stride, step->to.bytes);
        g_autoptr(GArray) to = rh_sparse_read(target, offset, step->to.bytes);
        g_autoptr(GArray) result =
            step->kind == RH_STEP_COPY
                ? g_array_ref(from)
                : rh_sparse_combine(to, from, buffers->payload.operand_bytes, reduce,
                                    &(reduction){data, buffers, step->kind == RH_STEP_REDUCE_LOWER});
        rh_sparse_write(target, offset, step->to.bytes, result);
    }
}

static void apply(rh_data *interface, rh_data_buffers *opened, const rh_step *step) {
    const live_data *data = own_state(interface);
    const live_buffers *buffers = (live_buffers *)opened;
    if (buffers->payload.sparse != NULL)
        apply_sparsely(data, buffers, step);
    else if (step->kind == RH_STEP_COPY)
        rh_memory_copy(&data->memory, buffers->plain, step);
    else if (buffers->payload.operation != NULL)
        reduce(&(reduction){data, buffers, step->kind == RH_STEP_REDUCE_LOWER},
               rh_slice_of_range(buffers->plain, step->to).start,
               rh_slice_of_range(buffers->plain, step->from).start, step->to.bytes);
}

static void close_buffers(rh_data *interface, rh_data_buffers *opened) {
    live_data *data = own_state(interface);
    live_buffers *buffers = (live_buffers *)opened;
    if (buffers->payload.sparse != NULL)
        data->live->give_output(data->live, buffers->payload.completion, buffers->sparse[RH_OUTPUT],
                                data->job->error);
    for (int buffer = first_own_buffer(buffers); buffer < RH_BUFFER_COUNT; buffer++) {
        if (buffers->payload.sparse != NULL)
            g_hash_table_remove(data->sparse_in_use, buffers->sparse[buffer]);
        else
            rh_fold_free(data->memory.fold, buffers->plain[buffer]);
    }
    rh_pool_return(&data->buffers, buffers);
}

/* A window's memory is in the program's own process. */
static rh_data_handle *expose(rh_data *interface, uint64_t bytes, rh_place place) {
    return NULL;
}

static rh_data_handle *take_access(rh_data *interface, int rank) {
    return rh_current_payload(own_state(interface)->payloads, rank)->message;
}

static void serve(rh_data *interface, int target, rh_data_handle *access) {
    const live_data *data = own_state(interface);
    data->live->serve(data->live, target, access, data->job->error);
}

static void written(rh_data *interface, int target, const rh_action *await) {
    const live_data *data = own_state(interface);
    data->live->written(data->live, target, await, rh_world_now(data->job->world));
}

static void announce(rh_data *interface, const int32_t *ranks, int count, int except) {
    for (int i = 0; i < count; i++) {
        if (ranks[i] != except)
            tell_rank(own_state(interface), ranks[i], NULL);
    }
}

static void free_data(rh_data *interface) {
    live_data *data = own_state(interface);
    g_hash_table_unref(data->sparse_in_use);
    rh_fold_destroy(data->memory.fold);
    rh_pool_clear(&data->handles);
    rh_pool_clear(&data->buffers);
    g_free(data);
}

rh_data *rh_live_data_new(const rh_job_context *job, const rh_payloads *payloads) {
    live_data *data = g_new(live_data, 1);
    *data = (live_data){
        .interface = {RH_BUFFERS_PRIVATE, take_send, take_receive, match, deliver, release, name_reduction,
                      open_buffers, send_range, receive_range, apply, close_buffers, expose, take_access,
                      serve, written, announce, free_data},
        .job = job,
        .live = job->scenario->live,
        .payloads = payloads,
        .memory = {rh_fold_new(RH_BUFFERS_PRIVATE), "", job->error},
        .handles.item_size = sizeof(live_handle),
        .buffers.item_size = sizeof(live_buffers),
        .sparse_in_use = g_hash_table_new_full(NULL, NULL, (GDestroyNotify)g_array_unref, NULL),
    };
    return &data->interface;
}

void *rh_live_data_packed_message(rh_data_handle *send) {
    g_assert(((live_handle *)send)->form == OF_PROGRAM);
    return ((live_handle *)send)->of_program;
}
