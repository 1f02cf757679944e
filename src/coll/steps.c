#include "coll/steps.h"

#include <glib.h>

static rh_range through_view(const rh_view *view, rh_range range) {
    return rh_part(view->buffers[range.buffer], range.offset, range.bytes);
}

static rh_step *add(rh_steps *steps, rh_step_kind kind, int peer, rh_range to, rh_range from) {
    if (steps->count == steps->room) {
        steps->room = steps->room * 2 + 4;
        steps->list = g_renew(rh_step, steps->list, steps->room);
    }
    rh_step *step = &steps->list[steps->count++];
    *step = (rh_step){.kind = kind, .peer = peer, .to = to, .from = from, .strides.repeats = 1};
    if (steps->view != NULL) {
        step->to = through_view(steps->view, to);
        step->from = through_view(steps->view, from);
        step->peer = steps->view->members != NULL ? steps->view->members[peer] : steps->view->first + peer;
    }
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
