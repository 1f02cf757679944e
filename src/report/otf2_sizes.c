#include "report/otf2_sizes.h"

#include "trace/otf2/sizes.h"

static OTF2_CollectiveOp operation_of(const rh_action *action) {
    if (action->collective == RH_REDUCE_SCATTER && rh_action_list(action, RH_RECV_SIZES).count == 0)
        return OTF2_COLLECTIVE_OP_REDUCE_SCATTER_BLOCK;
    if (rh_collective_is_neighborly(action->collective))
        return action->collective == RH_NEIGHBOR_ALLGATHER ? OTF2_COLLECTIVE_OP_ALLGATHERV
                                                           : OTF2_COLLECTIVE_OP_ALLTOALLV;
    OTF2_CollectiveOp operation = 0;
    for (rh_collective meant = 0; rh_otf2_collective_for(operation, &meant) && meant != action->collective;)
        operation++;
    return operation;
}

static uint32_t root_of(const rh_action *action) {
    if (!rh_collective_has_root(action->collective))
        return OTF2_COLLECTIVE_ROOT_NONE;
    if (action->root < 0)
        return action->root == RH_ROOT ? OTF2_COLLECTIVE_ROOT_SELF : OTF2_COLLECTIVE_ROOT_THIS_GROUP;
    return (uint32_t)action->root;
}

/* The sum of a list of sizes, or of as many times the one size that stands for it. */
static uint64_t total_of(const rh_action *action, rh_list_name name, uint64_t count) {
    rh_list sizes = rh_action_list(action, name);
    uint64_t total =
        sizes.count > 0 ? 0 : count * (name == RH_SEND_SIZES ? action->send : action->recv).bytes;
    for (size_t i = 0; i < sizes.count; i++)
        total += sizes.values[i];
    return total;
}

static rh_otf2_totals rooted_totals(const rh_action *action, const rh_comm_view *view) {
    rh_collective collective = action->collective;
    bool is_root = action->root == (view->is_inter ? RH_ROOT : view->rank);
    uint64_t all = total_of(action, collective == RH_SCATTERV ? RH_SEND_SIZES : RH_RECV_SIZES,
                            (uint64_t)view->peer_count);
    uint64_t own = (collective == RH_GATHERV ? action->send : action->recv).bytes;
    all = is_root ? all : 0;
    own = action->root >= 0 ? own : 0;
    return collective == RH_BCAST || rh_collective_is_in(collective, RH_SCATTERS)
               ? (rh_otf2_totals){all, own}
               : (rh_otf2_totals){own, all};
}

static rh_otf2_totals totals_of(const rh_action *action, const rh_comm_view *view) {
    rh_collective collective = action->collective;
    uint64_t peers = (uint64_t)view->peer_count;
    uint64_t rank = (uint64_t)view->rank;
    rh_list blocks = rh_action_list(action, RH_RECV_SIZES);
    uint64_t own = blocks.count > 0 && rank < blocks.count ? blocks.values[rank] : action->recv.bytes;
    uint64_t all = total_of(action, RH_RECV_SIZES, peers);
    uint64_t itself = collective == RH_SCAN;
    if (rh_collective_has_root(collective))
        return rooted_totals(action, view);
    if (rh_collective_is_neighborly(collective))
        return (rh_otf2_totals){
            total_of(action, RH_SEND_SIZES, rh_action_list(action, RH_DESTINATIONS).count),
            total_of(action, RH_RECV_SIZES, rh_action_list(action, RH_SOURCES).count)};
    if (rh_collective_is_in(collective, RH_SCANS))
        return (rh_otf2_totals){(peers - rank - 1 + itself) * own, (rank + itself) * own};
    if (collective == RH_ALLTOALLV ||
        (view->is_inter && rh_collective_is_in(collective, RH_ALLGATHERS | RH_ALLTOALLS)))
        return (rh_otf2_totals){total_of(action, RH_SEND_SIZES, peers), all};
    return collective == RH_REDUCE_SCATTER ? (rh_otf2_totals){all, peers * own}
                                           : (rh_otf2_totals){peers * own, all};
}

rh_otf2_collective rh_otf2_collective_of(const rh_action *action, const rh_comm_view *view) {
    if (action->kind != RH_ACTION_COLLECTIVE)
        return (rh_otf2_collective){.root = OTF2_COLLECTIVE_ROOT_NONE,
                                    .operation = action->kind == RH_ACTION_COMM_CREATE
                                                     ? OTF2_COLLECTIVE_OP_CREATE_HANDLE
                                                     : OTF2_COLLECTIVE_OP_DESTROY_HANDLE};
    rh_otf2_totals totals = totals_of(action, view);
    return (rh_otf2_collective){totals.sent, totals.received, root_of(action), operation_of(action)};
}
