#include "action/shape.h"

static uint64_t block(const rh_call_arguments *shape, rh_list_name side) {
    return shape->block_bytes(shape->arguments, side, 0);
}

static rh_list blocks(const rh_call_arguments *shape, rh_list_name side, int count) {
    uint64_t *sizes = shape->room + (side == RH_SEND_SIZES ? 0 : count);
    for (int peer = 0; peer < count; peer++)
        sizes[peer] = shape->block_bytes(shape->arguments, side, peer);
    return (rh_list){sizes, (size_t)count};
}

static void apply_rooted(const rh_call_arguments *shape, rh_action *action, rh_lists *lists) {
    const rh_standing *standing = &shape->standing;
    bool is_root = action->root == (standing->is_inter ? RH_ROOT : standing->rank);
    bool gathers = action->collective == RH_GATHER || action->collective == RH_GATHERV;
    rh_list_name roots_side = gathers ? RH_RECV_SIZES : RH_SEND_SIZES;
    rh_list_name own_side = gathers ? RH_SEND_SIZES : RH_RECV_SIZES;
    uint64_t *own = gathers ? &action->send.bytes : &action->recv.bytes;
    if (action->collective == RH_GATHER || action->collective == RH_SCATTER) {
        action->recv.bytes = block(shape, is_root ? roots_side : own_side);
    } else if (is_root) {
        lists->of[roots_side] = blocks(shape, roots_side, standing->peer_count);
        *own = standing->is_inter ? 0 : lists->of[roots_side].values[standing->rank];
    } else {
        *own = block(shape, own_side);
    }
}

void rh_shape_apply(const rh_call_arguments *shape, rh_action *action, rh_lists *lists) {
    const rh_standing *standing = &shape->standing;
    rh_collective collective = action->collective;
    *lists = (rh_lists){0};
    action->lists = lists;
    if (collective == RH_BARRIER || action->root == RH_PROC_NULL)
        return;
    if (collective >= RH_GATHER && collective <= RH_SCATTERV)
        apply_rooted(shape, action, lists);
    else if (collective == RH_ALLGATHERV || collective == RH_ALLTOALLV)
        lists->of[RH_RECV_SIZES] = blocks(shape, RH_RECV_SIZES, standing->peer_count);
    else if (collective == RH_REDUCE_SCATTER && shape->has_counts)
        lists->of[RH_RECV_SIZES] = blocks(shape, RH_RECV_SIZES, standing->size);
    else
        action->recv.bytes = block(shape, RH_RECV_SIZES);
    if (collective == RH_ALLTOALLV)
        lists->of[RH_SEND_SIZES] = rh_action_is(action, RH_IN_PLACE)
                                       ? lists->of[RH_RECV_SIZES]
                                       : blocks(shape, RH_SEND_SIZES, standing->peer_count);
    else if (standing->is_inter && collective >= RH_ALLGATHER)
        action->send.bytes = block(shape, RH_SEND_SIZES);
}
