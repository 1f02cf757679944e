#include "coll/algorithm.h"

#include <inttypes.h>

static inline rh_step *add(rh_steps *steps, rh_step_kind kind, int peer, rh_range to, rh_range from) {
    if (steps->count == steps->room) {
        steps->room = steps->room * 2 + 4;
        steps->list = g_renew(rh_step, steps->list, steps->room);
    }
    rh_step *step = &steps->list[steps->count++];
    /* Field by field: a literal is cleared and copied, which takes most of this function's time. */
    step->kind = kind;
    step->peer = peer;
    step->due = 0;
    step->to = to;
    step->from = from;
    step->strides = (rh_strides){.repeats = 1};
    return step;
}

void rh_send(rh_steps *steps, int peer, rh_range from) {
    add(steps, RH_STEP_SEND, peer, RH_NOTHING, from);
}

void rh_blocking_send(rh_steps *steps, int peer, rh_range from) {
    add(steps, RH_STEP_BLOCKING_SEND, peer, RH_NOTHING, from);
}

void rh_recv(rh_steps *steps, int peer, rh_range to) {
    add(steps, RH_STEP_RECV, peer, to, RH_NOTHING);
}

void rh_exchange(rh_steps *steps, int destination, rh_range from, int source, rh_range to) {
    rh_send(steps, destination, from);
    rh_recv(steps, source, to);
}

void rh_defer(rh_steps *steps, int round) {
    if (steps->count > 0)
        steps->list[steps->count - 1].due = round;
}

void rh_copy(rh_steps *steps, rh_range to, rh_range from) {
    rh_copy_strided(steps, to, from, (rh_strides){.repeats = 1});
}

void rh_copy_strided(rh_steps *steps, rh_range to, rh_range from, rh_strides strides) {
    to.bytes = from.bytes = MIN(to.bytes, from.bytes);
    if (to.bytes > 0 && strides.repeats > 0)
        add(steps, RH_STEP_COPY, 0, to, from)->strides = strides;
}

void rh_reduce(rh_steps *steps, rh_range to, rh_range from, bool from_lower_ranks) {
    add(steps, from_lower_ranks ? RH_STEP_REDUCE_LOWER : RH_STEP_REDUCE_HIGHER, 0, to, from);
}

void rh_steps_clear(rh_steps *steps) {
    g_free(steps->list);
    *steps = (rh_steps){0};
}

const char *rh_buffer_name(rh_buffer buffer) {
    static const char *const NAMES[RH_BUFFER_COUNT] = {"input", "output", "scratch"};
    return NAMES[buffer];
}

static char *range_fault(rh_range range, rh_strides strides, int64_t stride, const char *verb,
                         const uint64_t *bytes) {
    if (range.buffer >= RH_BUFFER_COUNT)
        return g_strdup_printf("%s a buffer that does not exist", verb);
    uint64_t room = bytes[range.buffer];
    uint64_t last = range.offset + (strides.repeats - 1) * (uint64_t)stride;
    uint64_t farthest = MAX(range.offset, last);
    if (range.bytes == 0 || (farthest <= room && range.bytes <= room - farthest))
        return NULL;
    return g_strdup_printf("%s %" PRId64 " bytes at offset %" PRId64 " of the %s buffer, which has %" PRIu64
                           "%s",
                           verb, (int64_t)range.bytes, (int64_t)farthest, rh_buffer_name(range.buffer), room,
                           range.buffer == RH_SCRATCH ? "; scratch_bytes gives its size" : "");
}

char *rh_step_fault(const rh_step *step, int ranks, const uint64_t bytes[RH_BUFFER_COUNT]) {
    if (rh_step_is_transfer(step) && (step->peer < 0 || step->peer >= ranks))
        return g_strdup_printf("%s rank %d, but the ranks are 0 to %d",
                               step->kind == RH_STEP_RECV ? "receives from" : "sends to", step->peer,
                               ranks - 1);
    if (step->to.buffer == RH_INPUT && step->to.bytes > 0)
        return g_strdup("writes to the input buffer, which is the program's");
    if (step->kind > RH_STEP_COPY && step->to.bytes != step->from.bytes)
        return g_strdup_printf("reduces %" PRIu64 " bytes into %" PRIu64, step->from.bytes, step->to.bytes);
    char *fault = range_fault(step->from, step->strides, step->strides.from_stride, "reads", bytes);
    return fault != NULL ? fault
                         : range_fault(step->to, step->strides, step->strides.to_stride, "writes", bytes);
}
