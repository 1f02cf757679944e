#include "action/reduction.h"
#include "record/communicators.h"
#include "record/hooks.h"
#include "record/memory.h"
#include "record/requests.h"
#include "record/types.h"

#include <stdlib.h>

/* The array lasts until the next call. */
static uint64_t *sizes_room(size_t count) {
    static uint64_t *sizes;
    static size_t room;
    if (count > room) {
        sizes = rh_resize(sizes, count * sizeof *sizes);
        room = count;
    }
    return sizes;
}

static bool has_counts(rh_counts counts) {
    return counts.plain != NULL || counts.large != NULL;
}

static uint64_t block_bytes(const void *arguments, rh_list_name side, int peer) {
    const rh_intercepted_call *call = arguments;
    bool sends = side == RH_SEND_SIZES;
    rh_counts counts = sends ? call->sendcounts : call->recvcounts;
    const MPI_Datatype *types = sends ? call->sendtypes : call->recvtypes;
    MPI_Datatype type = sends ? call->sendtype : call->recvtype;
    MPI_Count count = sends ? call->sendcount : call->recvcount;
    if (has_counts(counts))
        count = counts.plain != NULL ? counts.plain[peer] : counts.large[peer];
    return rh_bytes_of(count, types != NULL ? types[peer] : type);
}

static bool record_collective(const rh_intercepted_call *call, rh_action *action) {
    const rh_known_comm *comm = rh_known_comm_of(call->comm);
    if (comm == NULL)
        return false;
    action->kind = RH_ACTION_COLLECTIVE;
    action->comm = comm->number;
    action->root = call->root == MPI_ROOT ? RH_ROOT : rh_peer_of(call->root);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): MPI_IN_PLACE is such a cast */
    action->flags |= call->sendbuf == MPI_IN_PLACE || call->recvbuf == MPI_IN_PLACE ? RH_IN_PLACE : 0U;
    size_t members = (size_t)comm->standing.size + (size_t)comm->standing.peer_count;
    rh_call_arguments shape = {comm->standing, has_counts(call->recvcounts), block_bytes, call,
                               sizes_room(2 * members)};
    rh_lists lists;
    rh_shape_apply(&shape, action, &lists);
    rh_record_with_request(call, action);
    return true;
}

bool rh_saw_collective(const rh_intercepted_call *call, int variant) {
    return record_collective(call, &(rh_action){.collective = (rh_collective)variant});
}

bool rh_saw_reduction(const rh_intercepted_call *call, int variant) {
    rh_action action = {.collective = (rh_collective)variant};
    if (call->root != MPI_PROC_NULL && call->recvtype != MPI_DATATYPE_NULL && call->op != MPI_OP_NULL) {
        int commutes = 1;
        PMPI_Op_commutative(call->op, &commutes);
        rh_describe_reduction(&action,
                              (rh_reduction){.type_bytes = rh_bytes_of(1, call->recvtype),
                                             .commutes = commutes,
                                             .has_derived_type = rh_type_is_derived(call->recvtype)});
    }
    return record_collective(call, &action);
}

typedef struct {
    int in_degree, out_degree;
    int *sources, *destinations; /* in one block; the caller frees `sources` */
    bool is_grid;
} neighbors;

static void make_room_for(neighbors *found) {
    size_t degrees = (size_t)found->in_degree + (size_t)found->out_degree;
    found->sources = rh_resize(NULL, 2 * degrees * sizeof(int));
    found->destinations = found->sources + found->in_degree;
}

static neighbors neighbors_in(MPI_Comm comm, int rank) {
    neighbors found = {0};
    int topology = MPI_UNDEFINED;
    PMPI_Topo_test(comm, &topology);
    if (topology == MPI_DIST_GRAPH) {
        int is_weighted = 0;
        PMPI_Dist_graph_neighbors_count(comm, &found.in_degree, &found.out_degree, &is_weighted);
        make_room_for(&found);
        int *weights = found.destinations + found.out_degree;
        PMPI_Dist_graph_neighbors(comm, found.in_degree, found.sources, weights, found.out_degree,
                                  found.destinations, weights + found.in_degree);
        return found;
    }
    if (topology == MPI_GRAPH) {
        PMPI_Graph_neighbors_count(comm, rank, &found.in_degree);
        make_room_for(&found);
        PMPI_Graph_neighbors(comm, rank, found.in_degree, found.sources);
    } else {
        int dimensions = 0;
        found.is_grid = true;
        PMPI_Cartdim_get(comm, &dimensions);
        found.in_degree = 2 * dimensions;
        make_room_for(&found);
        for (int i = 0; i < found.in_degree; i += 2)
            PMPI_Cart_shift(comm, i / 2, 1, &found.sources[i], &found.sources[i + 1]);
    }
    found.out_degree = found.in_degree;
    found.destinations = found.sources;
    return found;
}

/* A grid's two neighbours in a dimension may be one rank. Libraries differ in which of the two blocks meets
 * which, but their sizes agree. So each side lists the smaller first. */
static void list_side(const rh_intercepted_call *call, rh_list_name side, const neighbors *found,
                      uint64_t *room, rh_lists *lists) {
    const int *peers = side == RH_SEND_SIZES ? found->destinations : found->sources;
    int degree = side == RH_SEND_SIZES ? found->out_degree : found->in_degree;
    uint64_t *sizes = room + degree;
    size_t count = 0;
    for (int i = 0; i < degree; i++) {
        if (peers[i] == MPI_PROC_NULL)
            continue;
        room[count] = (uint64_t)peers[i];
        uint64_t bytes = block_bytes(call, side, i);
        if (found->is_grid && i % 2 == 1 && peers[i] == peers[i - 1] && bytes < sizes[count - 1]) {
            sizes[count] = sizes[count - 1];
            sizes[count - 1] = bytes;
        } else {
            sizes[count] = bytes;
        }
        count++;
    }
    lists->of[side == RH_SEND_SIZES ? RH_DESTINATIONS : RH_SOURCES] = (rh_list){room, count};
    lists->of[side] = (rh_list){sizes, count};
}

bool rh_saw_neighborhood(const rh_intercepted_call *call, int variant) {
    const rh_known_comm *comm = rh_known_comm_of(call->comm);
    if (comm == NULL)
        return false;
    neighbors found = neighbors_in(call->comm, comm->standing.rank);
    uint64_t *room = sizes_room(2 * ((size_t)found.in_degree + (size_t)found.out_degree) + 1);
    rh_lists lists = {0};
    list_side(call, RH_RECV_SIZES, &found, room, &lists);
    list_side(call, RH_SEND_SIZES, &found, room + 2L * found.in_degree, &lists);
    free(found.sources);
    rh_action action = {.kind = RH_ACTION_COLLECTIVE,
                        .collective = (rh_collective)variant,
                        .comm = comm->number,
                        .lists = &lists};
    if (variant == RH_NEIGHBOR_ALLGATHER && lists.of[RH_SEND_SIZES].count > 0) {
        action.send.bytes = lists.of[RH_SEND_SIZES].values[0];
        lists.of[RH_SEND_SIZES].count = 0;
    }
    rh_record_with_request(call, &action);
    return true;
}
