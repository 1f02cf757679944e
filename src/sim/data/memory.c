#include "sim/data/memory.h"

#include "base/process_limits.h"
#include "base/quantity.h"
#include "coll/algorithm.h"

char *rh_memory_alloc(const rh_memory *memory, uint64_t bytes, rh_place place) {
    char *buffer = bytes <= SIZE_MAX ? rh_fold_alloc(memory->fold, (size_t)bytes) : NULL;
    if (buffer == NULL)
        (void)rh_refuse(memory->error, place,
                        "this machine has no memory left for a private buffer of %s%s%s",
                        rh_format_bytes(bytes).text, rh_describe_memory_limit().text, memory->advice);
    return buffer;
}

rh_slice rh_slice_new(const rh_memory *memory, uint64_t bytes, rh_place place) {
    return (rh_slice){rh_memory_alloc(memory, bytes, place), true};
}

void rh_slice_release(const rh_memory *memory, rh_slice slice) {
    if (slice.is_owned)
        rh_fold_free(memory->fold, slice.start);
}

/* An empty range may have any offset. */
rh_slice rh_slice_of_range(char *const buffers[RH_BUFFER_COUNT], rh_range range) {
    return (rh_slice){buffers[range.buffer] + (range.bytes > 0 ? range.offset : 0), false};
}

rh_slice rh_slice_to_send(const rh_memory *memory, char *const buffers[RH_BUFFER_COUNT], rh_range range,
                          const rh_data_message *message) {
    rh_slice original = rh_slice_of_range(buffers, range);
    if (!message->is_detached)
        return original;
    rh_slice copy = rh_slice_new(memory, range.bytes, message->place);
    if (copy.start != NULL)
        rh_fold_copy(memory->fold, copy.start, original.start, range.bytes);
    return copy;
}

void rh_memory_copy(const rh_memory *memory, char *const buffers[RH_BUFFER_COUNT], const rh_step *step) {
    g_assert(step->kind == RH_STEP_COPY);
    char *to = rh_slice_of_range(buffers, step->to).start;
    const char *from = rh_slice_of_range(buffers, step->from).start;
    for (int64_t i = 0; i < (int64_t)step->strides.repeats; i++)
        rh_fold_copy(memory->fold, to + i * step->strides.to_stride, from + i * step->strides.from_stride,
                     step->to.bytes);
}

uint64_t rh_buffer_bytes(const rh_call *call, int member, int buffer) {
    if (buffer == RH_INPUT)
        return rh_call_input_bytes(call, member);
    return buffer == RH_OUTPUT ? rh_call_output_bytes(call, member) : rh_scratch_bytes(call, member);
}
