/* Collectives, and the calls that make and free communicators. */
#include "action/reduction.h"
#include "action/shape.h"
#include "trace/dumpi/rank.h"

/* DUMPI stores a root as the program gave it. MPI_PROC_NULL is -1 in MPICH and -2 in Open MPI. */
enum {
    MPICH_ROOT = -3,
    OPEN_MPI_ROOT = -4,
};

typedef struct {
    rh_dumpi_types *types;
    const rh_dumpi_record *record;
} arguments;

static uint64_t block_bytes(const void *given, rh_list_name side, int peer) {
    const rh_dumpi_record *record = ((const arguments *)given)->record;
    bool sends = side == RH_SEND_SIZES;
    const rh_dumpi_argument *counts = sends ? &record->sendcounts : &record->recvcounts;
    const rh_dumpi_argument *types = sends ? &record->sendtypes : &record->recvtypes;
    int64_t count = (sends ? record->sendcount : record->recvcount).value;
    int64_t type = (sends ? record->sendtype : record->recvtype).value;
    return rh_dumpi_bytes(((const arguments *)given)->types,
                          counts->is_given ? rh_dumpi_item(counts, peer) : count,
                          types->is_given ? rh_dumpi_item(types, peer) : type);
}

static int32_t root_of(const rh_dumpi_record *record) {
    if (record->root.value == MPICH_ROOT || record->root.value == OPEN_MPI_ROOT)
        return RH_ROOT;
    return record->root.value < 0 ? RH_PROC_NULL : (int32_t)record->root.value;
}

bool rh_dumpi_collective(rh_dumpi_rank *rank, const rh_dumpi_record *record) {
    rh_action action = {.kind = RH_ACTION_COLLECTIVE,
                        .collective = record->function->variant,
                        .comm = rh_dumpi_find(rank->handles.comms, record->comm.value),
                        .root = root_of(record)};
    rh_comm_view view;
    /* Between two groups, DUMPI stores the sizes of a gather's or a scatter's root on the wrong rank. */
    if (action.comm == RH_DUMPI_UNKNOWN ||
        !rh_comm_view_find(rank->handles.definitions, action.comm, rank->handles.rank, &view) ||
        (view.is_inter && record->rank.is_given))
        return false;
    if (record->op.is_given)
        rh_describe_reduction(
            &action, (rh_reduction){.type_bytes = rh_dumpi_bytes(&rank->types, 1, record->recvtype.value),
                                    .commutes = !rank->is_noncommutative[record->op.value]});
    g_array_set_size(rank->numbers, 2 * (guint)MAX(view.size, view.peer_count));
    rh_call_arguments shape = {{view.rank, view.size, view.peer_count, view.is_inter},
                               true,
                               block_bytes,
                               &(arguments){&rank->types, record},
                               &g_array_index(rank->numbers, uint64_t, 0)};
    rh_lists lists;
    rh_shape_apply(&shape, &action, &lists);
    rh_trace_builder_add(rank->builder, &action);
    return true;
}

bool rh_dumpi_new_comm(rh_dumpi_rank *rank, const rh_dumpi_record *record) {
    uint32_t parent = rh_dumpi_find(rank->handles.comms, record->comm.value);
    uint32_t made = rh_dumpi_membership_next(rank->membership, rank->handles.rank);
    if (made != 0)
        rh_dumpi_bind(rank->handles.comms, record->newcomm.value, made);
    if (made == RH_DUMPI_UNKNOWN)
        return false;
    rh_dumpi_comm_making making = record->function->variant;
    rank->doubts->reorderings += making == RH_DUMPI_TOPOLOGY && record->flag.value != 0;
    rh_trace_builder_add(rank->builder, &(rh_action){.kind = RH_ACTION_COMM_CREATE,
                                                     .comm = making == RH_DUMPI_BRIDGE ? made : parent,
                                                     .number = made});
    return true;
}

bool rh_dumpi_comm_free(rh_dumpi_rank *rank, const rh_dumpi_record *record) {
    uint32_t comm = rh_dumpi_find(rank->handles.comms, record->comm.value);
    if (comm != RH_DUMPI_UNKNOWN)
        rh_trace_builder_add(rank->builder, &(rh_action){.kind = RH_ACTION_COMM_FREE, .comm = comm});
    return true;
}
