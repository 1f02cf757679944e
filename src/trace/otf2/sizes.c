#include "trace/otf2/sizes.h"

#include <otf2/otf2.h>

static const rh_collective COLLECTIVES[] = {
    [OTF2_COLLECTIVE_OP_BARRIER] = RH_BARRIER,
    [OTF2_COLLECTIVE_OP_BCAST] = RH_BCAST,
    [OTF2_COLLECTIVE_OP_GATHER] = RH_GATHER,
    [OTF2_COLLECTIVE_OP_GATHERV] = RH_GATHERV,
    [OTF2_COLLECTIVE_OP_SCATTER] = RH_SCATTER,
    [OTF2_COLLECTIVE_OP_SCATTERV] = RH_SCATTERV,
    [OTF2_COLLECTIVE_OP_ALLGATHER] = RH_ALLGATHER,
    [OTF2_COLLECTIVE_OP_ALLGATHERV] = RH_ALLGATHERV,
    [OTF2_COLLECTIVE_OP_ALLTOALL] = RH_ALLTOALL,
    [OTF2_COLLECTIVE_OP_ALLTOALLV] = RH_ALLTOALLV,
    [OTF2_COLLECTIVE_OP_ALLTOALLW] = RH_ALLTOALLV,
    [OTF2_COLLECTIVE_OP_ALLREDUCE] = RH_ALLREDUCE,
    [OTF2_COLLECTIVE_OP_REDUCE] = RH_REDUCE,
    [OTF2_COLLECTIVE_OP_REDUCE_SCATTER] = RH_REDUCE_SCATTER,
    [OTF2_COLLECTIVE_OP_SCAN] = RH_SCAN,
    [OTF2_COLLECTIVE_OP_EXSCAN] = RH_EXSCAN,
    [OTF2_COLLECTIVE_OP_REDUCE_SCATTER_BLOCK] = RH_REDUCE_SCATTER,
};

bool rh_otf2_collective_for(uint32_t operation, rh_collective *collective) {
    if (operation >= G_N_ELEMENTS(COLLECTIVES))
        return false;
    *collective = COLLECTIVES[operation];
    return true;
}

bool rh_otf2_needs_everyone(uint32_t operation) {
    rh_collective collective = RH_BARRIER;
    rh_otf2_collective_for(operation, &collective);
    return collective == RH_GATHERV || collective == RH_SCATTERV || collective == RH_ALLGATHERV ||
           collective == RH_ALLTOALLV || collective == RH_SCAN ||
           operation == OTF2_COLLECTIVE_OP_REDUCE_SCATTER;
}

static const rh_otf2_totals *peers_of(const rh_otf2_traffic *traffic) {
    const rh_comm_view *view = &traffic->view;
    return traffic->everyone + (view->is_inter && view->first == 0 ? view->size : 0);
}

/* With MPI_IN_PLACE a rank leaves itself out of its total, and nothing says so. A reduction's block is more
 * likely a whole number of 4-byte elements than not. */
static uint64_t block_in(const rh_otf2_traffic *traffic, uint64_t total, bool reduces) {
    uint64_t ranks = (uint64_t)traffic->view.peer_count;
    if (ranks == 1 || traffic->view.is_inter || total == 0 || total % (ranks - 1) != 0)
        return total / ranks;
    if (total % ranks != 0)
        return total / (ranks - 1);
    bool fits_in_place = !reduces || total / (ranks - 1) % 4 == 0;
    if (reduces && fits_in_place && total / ranks % 4 != 0)
        return total / (ranks - 1);
    traffic->guesses->maybe_in_place += fits_in_place;
    return total / ranks;
}

/* `own` is the side on which a rank counts its own block, and `all` the one on which the root counts all. */
static uint64_t rooted_block(const rh_otf2_traffic *traffic, bool is_root, uint64_t own, uint64_t all) {
    uint64_t others = (uint64_t)traffic->view.peer_count - !traffic->view.is_inter;
    return !is_root || (own > 0 && !traffic->view.is_inter) || others == 0 ? own : all / others;
}

static rh_list list_gathered(const rh_otf2_traffic *traffic) {
    for (int peer = 0; peer < traffic->view.peer_count; peer++)
        traffic->room[peer] = peers_of(traffic)[peer].sent;
    return (rh_list){traffic->room, (size_t)traffic->view.peer_count};
}

/* A rank records the size that it had room for, so the blocks are shrunk until they fit the root's total. */
static void apply_scatterv(const rh_otf2_traffic *traffic, bool is_root, rh_action *action, rh_lists *lists) {
    const rh_comm_view *view = &traffic->view;
    const rh_otf2_totals *receivers = is_root ? peers_of(traffic) : traffic->everyone + view->first;
    int count = is_root ? view->peer_count : view->size;
    double sent = (double)(is_root ? traffic->own : peers_of(traffic)[action->root]).sent;
    double wanted = 0;
    for (int i = 0; i < count; i++)
        wanted += (double)receivers[i].received;
    for (int i = 0; i < count; i++)
        traffic->room[i] = wanted > sent
                               ? (uint64_t)MIN((double)receivers[i].received * sent / wanted, 0x1p62)
                               : receivers[i].received;
    traffic->guesses->oversized += wanted > sent;
    action->recv.bytes = action->root == RH_ROOT ? 0 : traffic->room[view->rank];
    if (is_root)
        lists->of[RH_SEND_SIZES] = (rh_list){traffic->room, (size_t)count};
}

/* For an allgatherv, a rank's `sent` is a multiple of its block, and `received` is the sum of the blocks.
 * A reduce_scatter has them the other way round. In place, the sums differ or the multiples do not divide. */
static rh_list list_shared_blocks(const rh_otf2_traffic *traffic, bool gathers) {
    const rh_comm_view *view = &traffic->view;
    const rh_otf2_totals *owners = gathers ? peers_of(traffic) : traffic->everyone + view->first;
    int count = gathers ? view->peer_count : view->size;
    bool is_in_place = false;
    for (int i = 0; i < count && !view->is_inter; i++) {
        is_in_place = is_in_place || (gathers ? owners[i].sent : owners[i].received) % (uint64_t)count != 0 ||
                      (gathers ? owners[i].received != owners->received : owners[i].sent != owners->sent);
    }
    /* Equal blocks in place give the same sums as smaller ones that are not. */
    bool may_be_in_place = !is_in_place && !view->is_inter && count > 1;
    uint64_t first = gathers ? owners->sent : owners->received;
    for (int i = 0; i < count; i++)
        may_be_in_place = may_be_in_place && (gathers ? owners[i].sent : owners[i].received) == first;
    traffic->guesses->maybe_in_place += may_be_in_place && first > 0 && first % (uint64_t)(count - 1) == 0;
    for (int i = 0; i < count; i++)
        traffic->room[i] =
            (gathers ? owners[i].sent : owners[i].received) / (uint64_t)MAX(1, view->size - is_in_place);
    return (rh_list){traffic->room, (size_t)count};
}

/* Only the sums of the matrix's rows and columns are known. Each entry is taken in proportion to both. */
static rh_list list_estimated(const rh_otf2_traffic *traffic, bool sends) {
    const rh_comm_view *view = &traffic->view;
    const rh_otf2_totals *peers = peers_of(traffic);
    const rh_otf2_totals *senders = sends ? traffic->everyone + view->first : peers;
    double total = 0;
    for (int i = 0; i < (sends ? view->size : view->peer_count); i++)
        total += (double)senders[i].sent;
    uint64_t *sizes = traffic->room + (sends ? 0 : view->peer_count);
    for (int i = 0; i < view->peer_count; i++) {
        double product = (double)(sends ? traffic->own : peers[i]).sent *
                         (double)(sends ? peers[i] : traffic->own).received;
        sizes[i] = total > 0 ? (uint64_t)MIN(product / total + 0.5, 0x1p62) : 0;
    }
    return (rh_list){sizes, (size_t)view->peer_count};
}

static uint64_t scanned_block(const rh_otf2_traffic *traffic, bool is_inclusive) {
    uint64_t blocks = (uint64_t)(is_inclusive ? traffic->view.size + 1 : traffic->view.size - 1);
    return blocks > 0 ? (traffic->own.sent + traffic->own.received) / blocks : 0;
}

static void guess_elements(const rh_otf2_traffic *traffic, rh_action *action) {
    rh_list sizes = rh_action_list(action, RH_RECV_SIZES);
    uint64_t bits = action->recv.bytes | sizeof(double);
    for (size_t i = 0; i < sizes.count; i++)
        bits |= sizes.values[i];
    action->element_bytes = (uint32_t)(bits & -bits);
    traffic->guesses->reductions++;
}

static void apply_blocks(const rh_otf2_traffic *traffic, rh_action *action, rh_lists *lists) {
    const rh_comm_view *view = &traffic->view;
    rh_otf2_totals own = traffic->own;
    bool is_root = action->root == (view->is_inter ? RH_ROOT : view->rank);
    switch (traffic->operation) {
    case OTF2_COLLECTIVE_OP_BCAST:
    case OTF2_COLLECTIVE_OP_SCATTER:
        action->recv.bytes = rooted_block(traffic, is_root, own.received, own.sent);
        break;
    case OTF2_COLLECTIVE_OP_GATHER:
    case OTF2_COLLECTIVE_OP_REDUCE:
        action->recv.bytes = rooted_block(traffic, is_root, own.sent, own.received);
        break;
    case OTF2_COLLECTIVE_OP_GATHERV:
        action->send.bytes = own.sent;
        lists->of[RH_RECV_SIZES] = is_root ? list_gathered(traffic) : (rh_list){0};
        break;
    case OTF2_COLLECTIVE_OP_SCATTERV:
        apply_scatterv(traffic, is_root, action, lists);
        break;
    case OTF2_COLLECTIVE_OP_ALLGATHERV:
    case OTF2_COLLECTIVE_OP_REDUCE_SCATTER:
        lists->of[RH_RECV_SIZES] = list_shared_blocks(traffic, action->collective == RH_ALLGATHERV);
        break;
    case OTF2_COLLECTIVE_OP_ALLTOALLV:
    case OTF2_COLLECTIVE_OP_ALLTOALLW:
        lists->of[RH_SEND_SIZES] = list_estimated(traffic, true);
        lists->of[RH_RECV_SIZES] = list_estimated(traffic, false);
        traffic->guesses->matrices++;
        break;
    case OTF2_COLLECTIVE_OP_SCAN:
    case OTF2_COLLECTIVE_OP_EXSCAN:
        /* A scan in place is counted like an exscan, in which the first rank receives nothing. */
        action->recv.bytes =
            scanned_block(traffic, action->collective == RH_SCAN && traffic->everyone->received > 0);
        break;
    default:
        action->recv.bytes = block_in(traffic, own.received, rh_collective_reduces(action->collective));
    }
}

/* Shares a total among the blocks, in the largest elements up to 8 bytes that fit. */
static rh_list list_even_blocks(const rh_otf2_traffic *traffic, uint64_t total, int count) {
    uint64_t bits = total | sizeof(double);
    uint64_t element = bits & -bits;
    uint64_t elements = total / element;
    for (int i = 0; i < count; i++)
        traffic->room[i] =
            (elements / (uint64_t)count + ((uint64_t)i < elements % (uint64_t)count)) * element;
    traffic->guesses->even_blocks++;
    return (rh_list){traffic->room, (size_t)count};
}

static uint64_t sum_of(rh_list sizes) {
    uint64_t sum = 0;
    for (size_t i = 0; i < sizes.count; i++)
        sum += sizes.values[i];
    return sum;
}

/* EZTrace multiplies each count by its type's size, even where MPI ignores the count. So a block is taken
 * from the side that counts on this rank, with or without MPI_IN_PLACE. */
static void apply_eztrace_blocks(const rh_otf2_traffic *traffic, rh_action *action, rh_lists *lists) {
    const rh_comm_view *view = &traffic->view;
    rh_otf2_totals own = traffic->own;
    bool is_root = action->root == (view->is_inter ? RH_ROOT : view->rank);
    rh_list *blocks = &lists->of[RH_RECV_SIZES];
    switch (action->collective) {
    case RH_GATHER:
        action->recv.bytes = is_root ? own.received : own.sent;
        break;
    case RH_SCATTER:
        action->recv.bytes = is_root ? own.sent : own.received;
        break;
    case RH_GATHERV:
    case RH_SCATTERV:
    case RH_ALLTOALLV:
        apply_blocks(traffic, action, lists);
        break;
    case RH_ALLGATHERV:
        *blocks = list_gathered(traffic);
        if (sum_of(*blocks) != own.received)
            *blocks = list_even_blocks(traffic, own.received, view->peer_count);
        break;
    case RH_REDUCE_SCATTER:
        *blocks = list_even_blocks(traffic, own.received, view->size);
        break;
    default:
        action->recv.bytes = own.received;
    }
}

void rh_otf2_apply_sizes(const rh_otf2_traffic *traffic, rh_action *action, rh_lists *lists) {
    rh_collective collective = action->collective;
    *lists = (rh_lists){0};
    action->lists = lists;
    if (collective == RH_BARRIER || action->root == RH_PROC_NULL)
        return;
    if (traffic->is_from_eztrace)
        apply_eztrace_blocks(traffic, action, lists);
    else
        apply_blocks(traffic, action, lists);
    if (rh_collective_reduces(collective))
        guess_elements(traffic, action);
    traffic->guesses->between_groups += traffic->view.is_inter;
    if (traffic->view.is_inter && collective != RH_ALLTOALLV &&
        rh_collective_is_in(collective, RH_ALLGATHERS | RH_ALLTOALLS))
        action->send.bytes =
            traffic->own.sent / (uint64_t)(traffic->is_from_eztrace ? 1 : traffic->view.peer_count);
}

void rh_otf2_warn_of_guesses(const rh_otf2_guesses *guesses, rh_origin *origin) {
    rh_origin_warn_count(origin, "OTF2 has no datatypes or operations, so reductions", guesses->reductions,
                         "are taken to commute, on the largest elements up to 8 bytes that fit");
    rh_origin_warn_count(
        origin, "collectives whose sizes also fit MPI_IN_PLACE", guesses->maybe_in_place,
        "are taken not to use it; if they did, their blocks on P ranks were P / (P - 1) times as large");
    rh_origin_warn_count(
        origin, "OTF2 has only each rank's totals for alltoallv and alltoallw, so those calls",
        guesses->matrices,
        "are replayed with every pair's size in proportion to them; a sparse exchange becomes a dense one");
    rh_origin_warn_count(origin, "scatterv calls whose ranks had room for more than the root sent",
                         guesses->oversized, "share the root's total in proportion to that room");
    rh_origin_warn_count(
        origin, "EZTrace has only the total of a reduce_scatter or of an allgatherv in place, so those calls",
        guesses->even_blocks, "are replayed with blocks of equal size");
    rh_origin_warn_count(
        origin,
        "OTF2 has only each rank's total for neighbor_alltoallv and neighbor_alltoallw, so those calls",
        guesses->even_neighbors, "send as much to each neighbour");
    rh_origin_warn_count(origin, "collectives on inter-communicators", guesses->between_groups,
                         "are taken to count one block for each rank of the other group");
}
