#include "sim/collectives/call.h"

#include "coll/between_groups.h"

void rh_call_lists_clear(rh_call_lists *lists) {
    g_clear_pointer(&lists->send_offsets, g_array_unref);
    g_clear_pointer(&lists->recv_offsets, g_array_unref);
    g_clear_pointer(&lists->neighbors, g_array_unref);
}

static GArray *emptied(GArray **storage) {
    if (*storage == NULL)
        *storage = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    return g_array_set_size(*storage, 0);
}

/* Equal sizes become one size, however the trace writes them, since the rules tell the two forms apart. */
static rh_blocks blocks_of(const rh_side *side, rh_list sizes, GArray **storage) {
    size_t equal = 1;
    while (equal < sizes.count && sizes.values[equal] == sizes.values[0])
        equal++;
    if (equal >= sizes.count)
        return (rh_blocks){.each = sizes.count > 0 ? sizes.values[0] : side->bytes};
    uint64_t *offsets =
        &g_array_index(g_array_set_size(emptied(storage), (guint)sizes.count + 1), uint64_t, 0);
    offsets[0] = 0;
    for (size_t i = 0; i < sizes.count; i++)
        offsets[i + 1] = offsets[i] + sizes.values[i];
    return (rh_blocks){.offsets = offsets};
}

static void copy_neighbors(rh_call *call, const rh_action *action, GArray **storage) {
    rh_list destinations = rh_action_list(action, RH_DESTINATIONS);
    rh_list sources = rh_action_list(action, RH_SOURCES);
    if (destinations.count + sources.count == 0)
        return;
    GArray *kept = emptied(storage);
    g_array_append_vals(kept, destinations.values, (guint)destinations.count);
    g_array_append_vals(kept, sources.values, (guint)sources.count);
    call->destinations = (rh_list){&g_array_index(kept, uint64_t, 0), destinations.count};
    call->sources = (rh_list){call->destinations.values + destinations.count, sources.count};
}

/* An algorithm numbers the ranks of both groups of an inter-communicator in one row. */
static void span_two_groups(rh_call *call, int member) {
    if (call->collective == RH_GATHER || call->collective == RH_SCATTER)
        call->send = call->recv;
    if (call->root == RH_ROOT)
        call->root = member;
    else if (call->root == RH_PROC_NULL)
        call->root = RH_NO_ROOT;
    else if (rh_collective_has_root(call->collective))
        call->root += rh_other_group(call, member).first;
}

rh_call rh_call_of_action(const rh_action *action, const rh_communicator_facts *comm, int member,
                          rh_call_lists *lists) {
    rh_call call = {
        .collective = action->collective,
        .ranks = comm->size,
        .root = action->root,
        .send = blocks_of(&action->send, rh_action_list(action, RH_SEND_SIZES), &lists->send_offsets),
        .recv = blocks_of(&action->recv, rh_action_list(action, RH_RECV_SIZES), &lists->recv_offsets),
        .element_bytes = MAX(1, action->element_bytes),
        .commutative = !rh_action_is(action, RH_NONCOMMUTATIVE),
        .nonblocking = action->request != RH_BLOCKING,
        .layout = comm->layout,
        .in_place = rh_action_is(action, RH_IN_PLACE),
        .has_derived_type = rh_action_is(action, RH_DERIVED_TYPE),
        .split = comm->split,
        .is_block_form = rh_action_list(action, RH_RECV_SIZES).count == 0,
    };
    copy_neighbors(&call, action, &lists->neighbors);
    if (comm->split > 0)
        span_two_groups(&call, member);
    return call;
}

int rh_call_rounds(const rh_rules *rules, const rh_call *call, int member) {
    bool is_left_out = rules->skips_empty_calls && call->collective != RH_BARRIER && call->split == 0 &&
                       !rh_collective_has_private_sizes(call->collective) && rh_whole_bytes(call) == 0;
    return is_left_out ? 0 : call->choice->algorithm->rounds(call, member);
}
