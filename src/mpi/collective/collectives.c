/* The collectives' bodies. Each checks the arguments that MPI reads on this rank, and lists the blocks to
 * send and to receive. */
#include "action/reduction.h"
#include "action/shape.h"
#include "mpi/collective/exchange.h"

typedef struct {
    rh_collective collective;
    rh_mpi_comm *comm;
    rh_mpi_side send, recv; /* a call with one count has it on the receiving side */
    int root;
    rh_mpi_op *op;
} arguments;

static bool is_root(const arguments *call) {
    return call->root == (call->comm->is_inter ? MPI_ROOT : call->comm->rank);
}

/* Whether the rank has a block of its own to send to the root, or to get from it. */
static bool is_leaf(const arguments *call) {
    return call->root >= 0;
}

static bool take_root(const arguments *call, rh_action *action) {
    const rh_mpi_comm *comm = call->comm;
    action->root = call->root == MPI_PROC_NULL ? RH_PROC_NULL : call->root;
    action->root = call->root == MPI_ROOT ? RH_ROOT : action->root;
    return (comm->is_inter && (call->root == MPI_ROOT || call->root == MPI_PROC_NULL)) ||
           rh_mpi_require(call->root >= 0 && call->root < comm->peer_count, MPI_ERR_ROOT,
                          "the root is %d, but the ranks are 0 to %d", call->root, comm->peer_count - 1);
}

static bool takes_in_place(const arguments *call, rh_mpi_exchange *exchange, const void *buffer,
                           bool is_allowed) {
    bool is_in_place = is_allowed && !call->comm->is_inter && rh_mpi_is_in_place(buffer);
    exchange->action.flags |= is_in_place ? RH_IN_PLACE : 0U;
    return is_in_place;
}

static bool take_broadcast(const arguments *call, rh_mpi_exchange *exchange) {
    exchange->sends_from_output = is_root(call);
    return call->root == MPI_PROC_NULL ||
           rh_mpi_add_blocks(is_root(call) ? &exchange->sent : &exchange->received, &call->recv, 0, 1);
}

static bool take_operation(const arguments *call, rh_mpi_exchange *exchange) {
    rh_mpi_type *type = rh_mpi_take_type(call->recv.type);
    exchange->reduction = (rh_mpi_reduction){rh_mpi_hold(call->op), rh_mpi_hold(type)};
    if (type == NULL || !rh_mpi_take_arithmetic(&exchange->reduction, &exchange->arithmetic))
        return false;
    rh_describe_reduction(&exchange->action,
                          (rh_reduction){.type_bytes = (uint64_t)type->size,
                                         .number_bytes = exchange->arithmetic.operand_bytes,
                                         .commutes = call->op->commutes,
                                         .has_derived_type = type->object.holders > 0});
    return true;
}

static bool count_vector(const arguments *call, MPI_Count *whole, MPI_Count *own) {
    const rh_mpi_side *recv = &call->recv;
    *whole = *own = recv->count;
    if (call->collective != RH_REDUCE_SCATTER)
        return true;
    if (recv->varies &&
        !rh_mpi_is_given((uintptr_t)recv->counts.plain | (uintptr_t)recv->counts.large, "recvcounts"))
        return false;
    *whole = 0;
    for (int rank = 0; rank < call->comm->size; rank++) {
        MPI_Count count = recv->varies ? rh_mpi_number_at(recv->counts, rank) : recv->count;
        if (!rh_mpi_is_length(count, "recvcounts"))
            return false;
        *own = rank == call->comm->rank ? count : *own;
        *whole += count;
    }
    return true;
}

static bool take_reduction(const arguments *call, rh_mpi_exchange *exchange) {
    bool is_rooted = call->collective == RH_REDUCE;
    bool receives = !is_rooted || is_root(call);
    rh_mpi_side input = {.buffer = call->send.buffer, .type = call->recv.type};
    rh_mpi_side output = {.buffer = call->recv.buffer, .type = call->recv.type};
    if (call->root == MPI_PROC_NULL)
        return true;
    if (!take_operation(call, exchange) || !count_vector(call, &input.count, &output.count) ||
        (rh_collective_is_in(call->collective, RH_SCANS) && !rh_mpi_is_intra(call->comm)))
        return false;
    if (takes_in_place(call, exchange, input.buffer, receives))
        input.buffer = output.buffer;
    else if (receives && input.count > 0 && (is_rooted || !call->comm->is_inter) &&
             !rh_mpi_are_distinct(input.buffer, output.buffer))
        return false;
    if (is_leaf(call) && !rh_mpi_add_blocks(&exchange->sent, &input, 0, 1))
        return false;
    if (call->collective == RH_EXSCAN && call->comm->rank == 0) {
        exchange->unused_output = exchange->sent.bytes;
        return true;
    }
    return !receives || rh_mpi_add_blocks(&exchange->received, &output, 0, 1);
}

/* The algorithms copy a rank's own block, so no message would show that its two sizes differ. */
static bool own_sizes_agree(const arguments *call) {
    int rank = call->comm->rank;
    uint64_t sent = call->comm->is_inter ? 0 : rh_mpi_block_bytes(&call->send, rank);
    uint64_t received = call->comm->is_inter ? 0 : rh_mpi_block_bytes(&call->recv, rank);
    return rh_mpi_require(sent == received, sent > received ? MPI_ERR_TRUNCATE : MPI_ERR_COUNT,
                          "mismatched sizes: it sends itself %lu bytes, and expects %lu", sent, received);
}

/* `single` has the rank's own block alone, and `all` has one for each rank. Like MPICH, this compares only
 * where the two copies of that block start, and only if they have one datatype. */
static bool own_blocks_are_distinct(const arguments *call, const rh_mpi_side *single,
                                    const rh_mpi_side *all) {
    int rank = call->comm->rank;
    if (call->comm->is_inter || single->type != all->type || single->count == 0)
        return true;
    MPI_Count before = all->varies ? rh_mpi_number_at(all->displacements, rank) : rank * all->count;
    return rh_mpi_block_bytes(all, rank) == 0 ||
           rh_mpi_are_distinct(single->buffer, (const char *)all->buffer +
                                                   before * rh_mpi_extent(rh_mpi_take_type(all->type)));
}

/* MPICH takes the buffers of an all-to-all for aliases only if the same counts and datatypes describe both.
 */
static bool sides_are_distinct(const arguments *call) {
    const rh_mpi_side *send = &call->send;
    const rh_mpi_side *recv = &call->recv;
    bool are_alike = send->type == recv->type && send->types == recv->types && send->count == recv->count &&
                     send->counts.plain == recv->counts.plain && send->counts.large == recv->counts.large;
    return call->comm->is_inter || !are_alike || (!send->varies && send->count == 0) ||
           rh_mpi_are_distinct(send->buffer, recv->buffer);
}

/* Gathers, allgathers and all-to-alls. */
static bool take_gather(const arguments *call, rh_mpi_exchange *exchange) {
    const rh_mpi_comm *comm = call->comm;
    bool receives = !rh_collective_is_in(call->collective, RH_GATHERS) || is_root(call);
    bool sends_to_each = rh_collective_is_in(call->collective, RH_ALLTOALLS);
    if (receives && !rh_mpi_add_blocks(&exchange->received, &call->recv, 0, comm->peer_count))
        return false;
    if (takes_in_place(call, exchange, call->send.buffer, receives))
        return sends_to_each ? rh_mpi_add_blocks(&exchange->sent, &call->recv, 0, comm->size)
                             : rh_mpi_add_blocks(&exchange->sent, &call->recv, comm->rank, comm->rank + 1);
    if (!is_leaf(call))
        return true;
    if (!rh_mpi_add_blocks(&exchange->sent, &call->send, 0, sends_to_each ? comm->peer_count : 1))
        return false;
    return !receives || (own_sizes_agree(call) &&
                         (sends_to_each ? sides_are_distinct(call)
                                        : own_blocks_are_distinct(call, &call->send, &call->recv)));
}

static bool take_scatter(const arguments *call, rh_mpi_exchange *exchange) {
    if (is_root(call) && !rh_mpi_add_blocks(&exchange->sent, &call->send, 0, call->comm->peer_count))
        return false;
    if (takes_in_place(call, exchange, call->recv.buffer, is_root(call))) {
        exchange->unused_output = rh_mpi_block_bytes(&call->send, call->comm->rank);
        return true;
    }
    return !is_leaf(call) || (rh_mpi_add_blocks(&exchange->received, &call->recv, 0, 1) &&
                              (!is_root(call) || (own_sizes_agree(call) &&
                                                  own_blocks_are_distinct(call, &call->recv, &call->send))));
}

static uint64_t block_bytes(const void *given, rh_list_name side, int peer) {
    const arguments *call = given;
    return rh_mpi_block_bytes(side == RH_SEND_SIZES ? &call->send : &call->recv, peer);
}

static bool take_arguments(const arguments *call, rh_mpi_exchange *exchange) {
    rh_collective collective = call->collective;
    if (!take_root(call, &exchange->action))
        return false;
    if (collective == RH_BARRIER || collective == RH_BCAST)
        return collective == RH_BARRIER || take_broadcast(call, exchange);
    if (rh_collective_reduces(collective))
        return take_reduction(call, exchange);
    return rh_collective_is_in(collective, RH_SCATTERS) ? take_scatter(call, exchange)
                                                        : take_gather(call, exchange);
}

static bool run(arguments call, rh_mpi_form form) {
    const rh_mpi_comm *comm = call.comm;
    rh_mpi_exchange *exchange = rh_mpi_exchange_new(call.collective, call.comm);
    bool are_valid = take_arguments(&call, exchange);
    if (are_valid && (call.send.varies || call.recv.varies))
        exchange->numbers =
            rh_mpi_allocate((size_t)comm->size + (size_t)comm->peer_count, 2 * sizeof *exchange->numbers);
    if (are_valid)
        rh_shape_apply(&(rh_call_arguments){{comm->rank, comm->size, comm->peer_count, comm->is_inter},
                                            call.recv.varies,
                                            block_bytes,
                                            &call,
                                            exchange->numbers},
                       &exchange->action, &exchange->lists);
    return rh_mpi_exchange_launch(exchange, are_valid, form);
}

bool rh_mpi_barrier(rh_mpi_comm *comm, rh_mpi_form form) {
    return run((arguments){RH_BARRIER, .comm = comm}, form);
}

bool rh_mpi_bcast(void *buffer, MPI_Count recvcount, MPI_Datatype recvtype, int root, rh_mpi_comm *comm,
                  rh_mpi_form form) {
    return run((arguments){RH_BCAST, comm, .recv = rh_mpi_regular(buffer, recvcount, recvtype), .root = root},
               form);
}

bool rh_mpi_reduce(const void *sendbuf, void *recvbuf, MPI_Count recvcount, MPI_Datatype recvtype,
                   rh_mpi_op *op, int root, rh_mpi_comm *comm, rh_mpi_form form) {
    return run((arguments){RH_REDUCE, comm, .send = {.buffer = sendbuf},
                           .recv = rh_mpi_regular(recvbuf, recvcount, recvtype), .root = root, .op = op},
               form);
}

bool rh_mpi_allreduce(const void *sendbuf, void *recvbuf, MPI_Count recvcount, MPI_Datatype recvtype,
                      rh_mpi_op *op, rh_mpi_comm *comm, rh_mpi_form form) {
    return run((arguments){RH_ALLREDUCE, comm, .send = {.buffer = sendbuf},
                           .recv = rh_mpi_regular(recvbuf, recvcount, recvtype), .op = op},
               form);
}

bool rh_mpi_reduce_scatter(const void *sendbuf, void *recvbuf, rh_mpi_numbers recvcounts,
                           MPI_Datatype recvtype, rh_mpi_op *op, rh_mpi_comm *comm, rh_mpi_form form) {
    return run((arguments){RH_REDUCE_SCATTER, comm, .send = {.buffer = sendbuf},
                           .recv = rh_mpi_varying(recvbuf, recvcounts, (rh_mpi_numbers){0}, recvtype),
                           .op = op},
               form);
}

bool rh_mpi_reduce_scatter_block(const void *sendbuf, void *recvbuf, MPI_Count recvcount,
                                 MPI_Datatype recvtype, rh_mpi_op *op, rh_mpi_comm *comm, rh_mpi_form form) {
    return run((arguments){RH_REDUCE_SCATTER, comm, .send = {.buffer = sendbuf},
                           .recv = rh_mpi_regular(recvbuf, recvcount, recvtype), .op = op},
               form);
}

bool rh_mpi_scan(const void *sendbuf, void *recvbuf, MPI_Count recvcount, MPI_Datatype recvtype,
                 rh_mpi_op *op, rh_mpi_comm *comm, rh_mpi_form form) {
    return run((arguments){RH_SCAN, comm, .send = {.buffer = sendbuf},
                           .recv = rh_mpi_regular(recvbuf, recvcount, recvtype), .op = op},
               form);
}

bool rh_mpi_exscan(const void *sendbuf, void *recvbuf, MPI_Count recvcount, MPI_Datatype recvtype,
                   rh_mpi_op *op, rh_mpi_comm *comm, rh_mpi_form form) {
    return run((arguments){RH_EXSCAN, comm, .send = {.buffer = sendbuf},
                           .recv = rh_mpi_regular(recvbuf, recvcount, recvtype), .op = op},
               form);
}

bool rh_mpi_gather(const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,
                   MPI_Count recvcount, MPI_Datatype recvtype, int root, rh_mpi_comm *comm,
                   rh_mpi_form form) {
    return run((arguments){RH_GATHER, comm, .send = rh_mpi_regular(sendbuf, sendcount, sendtype),
                           .recv = rh_mpi_regular(recvbuf, recvcount, recvtype), .root = root},
               form);
}

bool rh_mpi_gatherv(const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,
                    rh_mpi_numbers recvcounts, rh_mpi_numbers rdispls, MPI_Datatype recvtype, int root,
                    rh_mpi_comm *comm, rh_mpi_form form) {
    return run((arguments){RH_GATHERV, comm, .send = rh_mpi_regular(sendbuf, sendcount, sendtype),
                           .recv = rh_mpi_varying(recvbuf, recvcounts, rdispls, recvtype), .root = root},
               form);
}

bool rh_mpi_scatter(const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,
                    MPI_Count recvcount, MPI_Datatype recvtype, int root, rh_mpi_comm *comm,
                    rh_mpi_form form) {
    return run((arguments){RH_SCATTER, comm, .send = rh_mpi_regular(sendbuf, sendcount, sendtype),
                           .recv = rh_mpi_regular(recvbuf, recvcount, recvtype), .root = root},
               form);
}

bool rh_mpi_scatterv(const void *sendbuf, rh_mpi_numbers sendcounts, rh_mpi_numbers sdispls,
                     MPI_Datatype sendtype, void *recvbuf, MPI_Count recvcount, MPI_Datatype recvtype,
                     int root, rh_mpi_comm *comm, rh_mpi_form form) {
    return run((arguments){RH_SCATTERV, comm, .send = rh_mpi_varying(sendbuf, sendcounts, sdispls, sendtype),
                           .recv = rh_mpi_regular(recvbuf, recvcount, recvtype), .root = root},
               form);
}

bool rh_mpi_allgather(const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,
                      MPI_Count recvcount, MPI_Datatype recvtype, rh_mpi_comm *comm, rh_mpi_form form) {
    return run((arguments){RH_ALLGATHER, comm, .send = rh_mpi_regular(sendbuf, sendcount, sendtype),
                           .recv = rh_mpi_regular(recvbuf, recvcount, recvtype)},
               form);
}

bool rh_mpi_allgatherv(const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,
                       rh_mpi_numbers recvcounts, rh_mpi_numbers rdispls, MPI_Datatype recvtype,
                       rh_mpi_comm *comm, rh_mpi_form form) {
    return run((arguments){RH_ALLGATHERV, comm, .send = rh_mpi_regular(sendbuf, sendcount, sendtype),
                           .recv = rh_mpi_varying(recvbuf, recvcounts, rdispls, recvtype)},
               form);
}

bool rh_mpi_alltoall(const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,
                     MPI_Count recvcount, MPI_Datatype recvtype, rh_mpi_comm *comm, rh_mpi_form form) {
    return run((arguments){RH_ALLTOALL, comm, .send = rh_mpi_regular(sendbuf, sendcount, sendtype),
                           .recv = rh_mpi_regular(recvbuf, recvcount, recvtype)},
               form);
}

bool rh_mpi_alltoallv(const void *sendbuf, rh_mpi_numbers sendcounts, rh_mpi_numbers sdispls,
                      MPI_Datatype sendtype, void *recvbuf, rh_mpi_numbers recvcounts, rh_mpi_numbers rdispls,
                      MPI_Datatype recvtype, rh_mpi_comm *comm, rh_mpi_form form) {
    return run((arguments){RH_ALLTOALLV, comm, .send = rh_mpi_varying(sendbuf, sendcounts, sdispls, sendtype),
                           .recv = rh_mpi_varying(recvbuf, recvcounts, rdispls, recvtype)},
               form);
}

bool rh_mpi_alltoallw(const void *sendbuf, rh_mpi_numbers sendcounts, rh_mpi_numbers sdispls,
                      const MPI_Datatype *sendtypes, void *recvbuf, rh_mpi_numbers recvcounts,
                      rh_mpi_numbers rdispls, const MPI_Datatype *recvtypes, rh_mpi_comm *comm,
                      rh_mpi_form form) {
    return run((arguments){RH_ALLTOALLV, comm, .send = rh_mpi_typed(sendbuf, sendcounts, sdispls, sendtypes),
                           .recv = rh_mpi_typed(recvbuf, recvcounts, rdispls, recvtypes)},
               form);
}
