#include "action/check.h"

#include "action/form.h"
#include "action/graph.h"
#include "action/parallelism.h"
#include "base/limits.h"

#include <inttypes.h>

/* Of polls or writes in one action. A double holds such a count exactly. */
static const uint64_t MOST_COUNTED = UINT64_C(1) << 53;

typedef struct {
    const rh_action *action;
    int rank;
    const rh_definitions *definitions;
    const char *comm_name;
    rh_comm_view view;
    GError **error;
} inspection;

#define REFUSE(checked, ...) rh_refuse((checked)->error, (checked)->action->place, __VA_ARGS__)

static bool take_view(inspection *checked, uint64_t comm) {
    if (comm >= checked->definitions->comms->len)
        return REFUSE(checked, "communicator %" PRIu64 " is not defined", comm);
    checked->comm_name = rh_comm_defined(checked->definitions, (uint32_t)comm)->name;
    return rh_comm_view_find(checked->definitions, (uint32_t)comm, checked->rank, &checked->view) ||
           REFUSE(checked, "rank %d is not a member of communicator %s", checked->rank, checked->comm_name);
}

static bool check_rank(const inspection *checked, int64_t peer, const char *role) {
    return (peer >= 0 && peer < checked->view.peer_count) ||
           REFUSE(checked, "rank %d names the %s %" PRId64 ", but %scommunicator %s has ranks 0 to %d",
                  checked->rank, role, peer, checked->view.is_inter ? "the other group of " : "",
                  checked->comm_name, checked->view.peer_count - 1);
}

static bool check_bytes(const inspection *checked, double bytes) {
    return bytes <= (double)RH_MAX_BUFFER_BYTES ||
           REFUSE(checked, "a buffer of %.0f bytes is beyond the limit of %" PRIu64 " TiB", bytes,
                  RH_MAX_BUFFER_BYTES >> 40);
}

static bool check_ranks(const inspection *checked, rh_list_name name, const char *role) {
    rh_list ranks = rh_action_list(checked->action, name);
    for (size_t i = 0; i < ranks.count; i++) {
        if (!check_rank(checked, (int64_t)MIN(ranks.values[i], INT64_MAX), role))
            return false;
    }
    return true;
}

static bool check_sizes(const inspection *checked, rh_list_name name, size_t blocks, bool may_differ) {
    rh_list sizes = rh_action_list(checked->action, name);
    const char *call = rh_collective_name(checked->action->collective);
    const char *side = name == RH_SEND_SIZES ? "send" : "receive";
    if (sizes.count == 0)
        return check_bytes(
            checked,
            (double)MAX(blocks, 1) *
                (double)(name == RH_SEND_SIZES ? checked->action->send : checked->action->recv).bytes);
    if (!may_differ)
        return REFUSE(checked, "rank %d's %s takes one size to %s, not a list", checked->rank, call, side);
    if (sizes.count != blocks)
        return REFUSE(checked, "rank %d's %s has %zu blocks to %s, but lists %zu sizes", checked->rank, call,
                      blocks, side, sizes.count);
    double total = 0;
    for (size_t i = 0; i < sizes.count; i++)
        total += (double)sizes.values[i];
    return check_bytes(checked, total);
}

static bool check_root(const inspection *checked) {
    int root = checked->action->root;
    if (!rh_collective_has_root(checked->action->collective))
        return root == 0 ||
               REFUSE(checked, "%s has no root", rh_collective_name(checked->action->collective));
    if (root == RH_ROOT || root == RH_PROC_NULL)
        return checked->view.is_inter ||
               REFUSE(checked, "the root must be a rank, since %s is not an inter-communicator",
                      checked->comm_name);
    return check_rank(checked, root, "root");
}

static bool check_blocks(const inspection *checked) {
    const rh_action *action = checked->action;
    size_t peers = (size_t)checked->view.peer_count;
    bool is_root = action->root == (checked->view.is_inter ? RH_ROOT : checked->view.rank);
    size_t root_blocks = is_root ? peers : 1;
    switch (action->collective) {
    case RH_GATHER:
    case RH_SCATTER:
    case RH_ALLGATHER:
    case RH_ALLTOALL:
        return check_sizes(checked, RH_SEND_SIZES, peers, false) &&
               check_sizes(checked, RH_RECV_SIZES, peers, false);
    case RH_GATHERV:
        return check_sizes(checked, RH_SEND_SIZES, 1, false) &&
               check_sizes(checked, RH_RECV_SIZES, root_blocks, is_root);
    case RH_SCATTERV:
        return check_sizes(checked, RH_SEND_SIZES, root_blocks, is_root) &&
               check_sizes(checked, RH_RECV_SIZES, 1, false);
    case RH_ALLGATHERV:
        return check_sizes(checked, RH_SEND_SIZES, 1, false) &&
               check_sizes(checked, RH_RECV_SIZES, peers, true);
    case RH_ALLTOALLV:
        return check_sizes(checked, RH_SEND_SIZES, peers, true) &&
               check_sizes(checked, RH_RECV_SIZES, peers, true);
    case RH_REDUCE_SCATTER:
        return check_sizes(checked, RH_SEND_SIZES, 1, false) &&
               check_sizes(checked, RH_RECV_SIZES, (size_t)checked->view.size, true);
    case RH_NEIGHBOR_ALLGATHER:
    case RH_NEIGHBOR_ALLTOALL:
        return check_ranks(checked, RH_DESTINATIONS, "destination") &&
               check_ranks(checked, RH_SOURCES, "source") &&
               check_sizes(checked, RH_SEND_SIZES, rh_action_list(action, RH_DESTINATIONS).count,
                           action->collective == RH_NEIGHBOR_ALLTOALL) &&
               check_sizes(checked, RH_RECV_SIZES, rh_action_list(action, RH_SOURCES).count, true);
    default:
        return check_sizes(checked, RH_SEND_SIZES, 1, false) && check_sizes(checked, RH_RECV_SIZES, 1, false);
    }
}

static bool check_collective(const inspection *checked) {
    rh_collective collective = checked->action->collective;
    if (checked->view.is_inter &&
        (collective == RH_SCAN || collective == RH_EXSCAN || rh_collective_is_neighborly(collective)))
        return REFUSE(checked, "MPI has no %s on an inter-communicator, which %s is",
                      rh_collective_name(collective), checked->comm_name);
    return check_root(checked) && check_blocks(checked);
}

static bool check_element(const inspection *checked) {
    uint32_t element = checked->action->element_bytes;
    rh_list sizes = rh_action_recv_sizes(checked->action);
    for (size_t i = 0; i < sizes.count; i++) {
        if (sizes.values[i] > 0 && sizes.values[i] < element)
            return REFUSE(checked,
                          "an element of %u bytes is larger than the %" PRIu64
                          " bytes to reduce; a reduction takes whole elements",
                          element, sizes.values[i]);
    }
    return true;
}

static bool check_requests(const inspection *checked, bool may_be_list) {
    rh_list listed = may_be_list ? rh_action_list(checked->action, RH_REQUESTS) : (rh_list){NULL, 0};
    bool is_named = checked->action->request != RH_BLOCKING || listed.count > 0;
    for (size_t i = 0; i < listed.count; i++)
        is_named = is_named && listed.values[i] != RH_BLOCKING;
    return is_named || REFUSE(checked, "this call needs a request, numbered from 1");
}

static bool check_destination(const inspection *checked) {
    const rh_action *action = checked->action;
    return (action->send.peer == RH_PROC_NULL && action->kind != RH_ACTION_WIN_AWAIT) ||
           check_rank(checked, action->send.peer, rh_action_is_on_window(action) ? "target" : "destination");
}

/* A start names no communicator. rh_history_check holds its source to that of its request. */
static bool check_source(const inspection *checked) {
    int32_t peer = checked->action->recv.peer;
    return peer == RH_PROC_NULL || peer == RH_ANY_SOURCE ||
           (checked->action->kind == RH_ACTION_START && peer >= 0) || check_rank(checked, peer, "source");
}

static bool check_file_access(const inspection *checked) {
    uint64_t bytes = checked->action->send.bytes;
    uint64_t span = checked->action->recv.bytes;
    uint32_t pieces = checked->action->element_bytes;
    if (span > RH_MOST_FILE_BYTES)
        return REFUSE(checked, "a span of %" PRIu64 " bytes is beyond the limit of 1 EiB", span);
    if (span != 0 && span < bytes)
        return REFUSE(checked, "%" PRIu64 " bytes do not fit in a span of %" PRIu64, bytes, span);
    if (pieces > MAX(bytes, 1))
        return REFUSE(checked, "%" PRIu64 " bytes cannot be in %u pieces", bytes, pieces);
    return (pieces > 1) == (span > bytes) ||
           REFUSE(checked,
                  "an access with gaps needs both pieces= of 2 or more, and span= of more than its bytes");
}

static bool check_unit(const inspection *checked, int32_t number, const char *what) {
    return (number >= 0 && number < RH_MOST_CPUS) ||
           REFUSE(checked, "%s %d is outside the limits of 0 and %d", what, number, RH_MOST_CPUS - 1);
}

static bool check_operations(const inspection *checked, rh_list_name name) {
    rh_list numbers = rh_action_list(checked->action, name);
    for (size_t i = 0; i < numbers.count; i++) {
        if (numbers.values[i] == 0 || numbers.values[i] > RH_MOST_OPERATIONS)
            return REFUSE(checked, "operations are numbered from 1 to %d", RH_MOST_OPERATIONS);
    }
    return true;
}

static bool check_field(const inspection *checked, rh_field_bits field) {
    const rh_action *action = checked->action;
    switch (field) {
    case RH_FIELD_AMOUNT:
    case RH_FIELD_TOOK:
        return (action->amount >= 0 && action->amount <= RH_MAX_QUANTITY) ||
               REFUSE(checked, "an amount of %g is outside the limits of 0 and %g", action->amount,
                      RH_MAX_QUANTITY);
    case RH_FIELD_REGION:
        return action->number < checked->definitions->regions->len ||
               REFUSE(checked, "region %" PRIu64 " is not defined", action->number);
    case RH_FIELD_NEW: {
        inspection in_new = *checked;
        return action->number == 0 || take_view(&in_new, action->number);
    }
    case RH_FIELD_COMM:
        return action->kind != RH_ACTION_COMM_FREE || action->comm > RH_COMM_SELF ||
               REFUSE(checked, "communicator %s cannot be freed", checked->comm_name);
    case RH_FIELD_ORIGIN:
        return check_rank(checked, action->recv.peer, "origin");
    case RH_FIELD_TO:
        return check_destination(checked);
    case RH_FIELD_FROM:
        return check_source(checked);
    case RH_FIELD_TAG:
        return action->send.tag >= 0 || REFUSE(checked, "a send needs a tag of 0 or more");
    case RH_FIELD_FROM_TAG:
    case RH_FIELD_RECV_TAG:
        return action->recv.tag >= RH_ANY_TAG ||
               REFUSE(checked, "a receive needs a tag of 0 or more, or any");
    case RH_FIELD_BYTES:
        return check_bytes(checked, (double)action->send.bytes);
    case RH_FIELD_CAPACITY:
    case RH_FIELD_RECV_BYTES:
        return action->recv.bytes == RH_ANY_SIZE || check_bytes(checked, (double)action->recv.bytes);
    case RH_FIELD_MEMORY:
        return check_bytes(checked, (double)action->recv.bytes);
    case RH_FIELD_TO_LIST:
        return action->kind == RH_ACTION_COLLECTIVE || check_ranks(checked, RH_DESTINATIONS, "target");
    case RH_FIELD_FROM_LIST:
        return action->kind == RH_ACTION_COLLECTIVE || check_ranks(checked, RH_SOURCES, "origin");
    case RH_FIELD_ELEMENT:
        return check_element(checked);
    case RH_FIELD_OFFSET:
        return action->number <= RH_MOST_FILE_BYTES || action->number == RH_NEXT_OFFSET ||
               REFUSE(checked, "an offset of %" PRIu64 " is beyond the limit of 1 EiB", action->number);
    case RH_FIELD_SPAN:
        return check_file_access(checked);
    case RH_FIELD_AGGREGATORS:
        return (action->send.tag >= 0 || REFUSE(checked, "aggregators must be 0 or more")) &&
               (!rh_action_is(action, RH_AGGREGATED) || !rh_action_is(action, RH_INDEPENDENT) ||
                REFUSE(checked, "an access is aggregated or independent, not both"));
    case RH_FIELD_PER_HOST:
        return action->root >= RH_ALL_ON_HOST || REFUSE(checked, "per_host must be a count, or all");
    case RH_FIELD_BUFFER:
        return action->recv.tag >= 0 || REFUSE(checked, "buffer must be under 2 GiB");
    case RH_FIELD_STREAM:
        return (action->recv.peer >= 0 && action->recv.peer < RH_MAX_STREAMS) ||
               REFUSE(checked, "stream %d is outside the limits of 0 and %d", action->recv.peer,
                      RH_MAX_STREAMS - 1);
    case RH_FIELD_OWN_MARK:
        return action->number > 0 || REFUSE(checked, "marks are numbered from 1");
    case RH_FIELD_PARALLEL:
        return action->element_bytes <= RH_PARTS_OF_SHARE ||
               REFUSE(checked, "parallel is a share, from 0 to 1");
    case RH_FIELD_THREADS:
        return action->root == 0 || (action->root >= RH_PARTS_OF_THREAD && action->element_bytes > 0) ||
               REFUSE(checked, "threads must be 1 or more, and needs a share in parallel=");
    case RH_FIELD_CPU:
        return check_unit(checked, action->root, "cpu");
    case RH_FIELD_NIC:
        return check_unit(checked, action->send.tag, "nic");
    case RH_FIELD_STARTS:
        return check_operations(checked, RH_SOURCES);
    case RH_FIELD_BEFORE:
        return check_operations(checked, RH_DESTINATIONS);
    case RH_FIELD_MARK:
    case RH_FIELD_PIECES: /* with the span */
        return true;
    case RH_FIELD_COUNT:
    case RH_FIELD_WRITES:
        return action->number <= MOST_COUNTED ||
               REFUSE(checked, "a count of %" PRIu64 " is beyond the limit of %" PRIu64, action->number,
                      MOST_COUNTED);
    case RH_FIELD_REQ:
    case RH_FIELD_REQ_LIST:
        return check_requests(checked, field == RH_FIELD_REQ_LIST);
    case RH_FIELD_WIN:
    case RH_FIELD_ROOT:
    case RH_FIELD_SEND_SIZES:
    case RH_FIELD_RECV_SIZES:
    case RH_FIELD_SIZES:
        return true; /* take_scope and check_collective have checked these, since other fields depend on them
                      */
    default:
        g_assert_not_reached();
    }
}

/* Finds the communicator whose ranks the action names. */
static bool take_scope(inspection *checked) {
    const rh_action *action = checked->action;
    if (rh_kind_is_on_file(action->kind) && rh_kind_is_on_comm(action->kind))
        return take_view(checked, action->comm) &&
               (!checked->view.is_inter ||
                REFUSE(checked, "a file cannot be on the inter-communicator %s", checked->comm_name));
    if (!rh_action_is_on_window(action))
        return !rh_kind_is_on_comm(action->kind) || take_view(checked, action->comm);
    if (action->window >= checked->definitions->windows->len)
        return REFUSE(checked, "window %u is not defined", action->window);
    return take_view(checked, rh_window_defined(checked->definitions, action->window)->comm);
}

bool rh_action_check(const rh_action *action, int rank, const rh_definitions *definitions, GError **error) {
    inspection checked = {.action = action,
                          .rank = rank,
                          .definitions = definitions,
                          .comm_name = "of the request",
                          .error = error};
    rh_action_form form = rh_action_form_of(action);
    rh_field_bits fields = form.required | form.optional;
    if ((action->flags & ~form.flags) != 0)
        return REFUSE(&checked, "rank %d's %s cannot have the flag %s", rank, rh_kind_name(action->kind),
                      rh_flag_name(action->flags & ~form.flags));
    if (action->request != RH_BLOCKING && (fields & (RH_FIELD_REQ | RH_FIELD_REQ_LIST)) == 0)
        return REFUSE(&checked, "this call takes no request");
    if (action->site > rh_site_count(&definitions->sites) ||
        (action->site != 0 && rh_kind_is_region(action->kind)))
        return REFUSE(&checked, "rank %d's %s cannot have site %u", rank, rh_kind_name(action->kind),
                      action->site);
    if (!take_scope(&checked) || (action->kind == RH_ACTION_COLLECTIVE && !check_collective(&checked)))
        return false;
    for (; fields != 0; fields &= fields - 1) {
        if (!check_field(&checked, fields & -fields))
            return false;
    }
    return true;
}
