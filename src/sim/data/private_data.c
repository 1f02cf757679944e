/* A handle is a slice of private memory. */
#include "base/pool.h"
#include "sim/data/memory.h"
#include "sim/data/no_program.h"
#include "sim/data/replay_data.h"

typedef struct {
    char *of[RH_BUFFER_COUNT];
} private_buffers;

typedef struct {
    rh_data interface;
    rh_memory memory;
    rh_pool slices, buffers;
} private_data;

static private_data *own_state(rh_data *interface) {
    return RH_CONTAINER_OF(interface, private_data, interface);
}

static rh_data_handle *handle_for(private_data *data, rh_slice slice) {
    rh_slice *kept = rh_pool_take(&data->slices);
    *kept = slice;
    return (rh_data_handle *)kept;
}

static rh_data_handle *take_buffer(rh_data *interface, uint64_t bytes, rh_place place) {
    private_data *data = own_state(interface);
    return handle_for(data, rh_slice_new(&data->memory, bytes, place));
}

static void release(rh_data *interface, rh_data_handle *handle) {
    if (handle == NULL)
        return;
    rh_slice_release(&own_state(interface)->memory, *(rh_slice *)handle);
    rh_pool_return(&own_state(interface)->slices, handle);
}

static rh_data_handle *take_send(rh_data *interface, int rank, const rh_data_message *message) {
    return take_buffer(interface, message->bytes, message->place);
}

static rh_data_handle *match(rh_data *interface, rh_data_handle *send, rh_data_handle *receive,
                             const rh_data_message *message) {
    return receive != NULL ? receive : take_buffer(interface, message->bytes, message->place);
}

static void deliver(rh_data *interface, rh_data_handle *send, rh_data_handle *receive, uint64_t bytes) {
    rh_fold_copy(own_state(interface)->memory.fold, ((rh_slice *)receive)->start, ((rh_slice *)send)->start,
                 bytes);
    release(interface, send);
    release(interface, receive);
}

static rh_data_buffers *open_buffers(rh_data *interface, int rank, const rh_call *call, int member,
                                     rh_place place) {
    private_data *data = own_state(interface);
    private_buffers *buffers = rh_pool_take(&data->buffers);
    for (int buffer = 0; buffer < RH_BUFFER_COUNT; buffer++)
        buffers->of[buffer] = rh_memory_alloc(&data->memory, rh_buffer_bytes(call, member, buffer), place);
    return (rh_data_buffers *)buffers;
}

static rh_data_handle *send_range(rh_data *interface, rh_data_buffers *buffers, rh_range range,
                                  const rh_data_message *message) {
    private_data *data = own_state(interface);
    return handle_for(data,
                      rh_slice_to_send(&data->memory, ((private_buffers *)buffers)->of, range, message));
}

static rh_data_handle *receive_range(rh_data *interface, rh_data_buffers *buffers, rh_range range) {
    return handle_for(own_state(interface), rh_slice_of_range(((private_buffers *)buffers)->of, range));
}

/* A trace names no operation, so a replay has nothing to reduce with. */
static void apply(rh_data *interface, rh_data_buffers *buffers, const rh_step *step) {
    if (step->kind == RH_STEP_COPY)
        rh_memory_copy(&own_state(interface)->memory, ((private_buffers *)buffers)->of, step);
}

static void close_buffers(rh_data *interface, rh_data_buffers *buffers) {
    private_data *data = own_state(interface);
    for (int buffer = 0; buffer < RH_BUFFER_COUNT; buffer++)
        rh_fold_free(data->memory.fold, ((private_buffers *)buffers)->of[buffer]);
    rh_pool_return(&data->buffers, buffers);
}

static void free_data(rh_data *interface) {
    private_data *data = own_state(interface);
    rh_fold_destroy(data->memory.fold);
    rh_pool_clear(&data->slices);
    rh_pool_clear(&data->buffers);
    g_free(data);
}

rh_data *rh_private_data_new(GError **error) {
    private_data *data = g_new(private_data, 1);
    *data = (private_data){
        .interface = {.buffer_mode = RH_BUFFERS_PRIVATE,
                      .take_send = take_send,
                      .match = match,
                      .deliver = deliver,
                      .release = release,
                      .open_buffers = open_buffers,
                      .send_range = send_range,
                      .receive_range = receive_range,
                      .apply = apply,
                      .close_buffers = close_buffers,
                      .expose = take_buffer,
                      .free = free_data},
        .memory = {rh_fold_new(RH_BUFFERS_PRIVATE),
                   rh_fold_is_available() ? "; --buffers folded needs almost none" : "", error},
        .slices.item_size = sizeof(rh_slice),
        .buffers.item_size = sizeof(private_buffers),
    };
    rh_data_without_program(&data->interface);
    return &data->interface;
}
