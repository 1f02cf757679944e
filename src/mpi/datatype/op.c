#include "mpi/datatype/op.h"

#include "mpi/core/link.h"

#include <limits.h>
#include <stdlib.h>

enum {
    STRICTEST_ALIGNMENT = 16
};

rh_mpi_op *rh_mpi_take_op(MPI_Op handle) {
    static rh_mpi_op predefined[RH_OPERATION_COUNT];
    if (handle < MPI_MAX || handle > MPI_NO_OP)
        return rh_mpi_take(RH_MPI_OP, handle, MPI_ERR_OP, "operation");
    rh_operation operation = (rh_operation)(RH_MAX + (handle - MPI_MAX));
    predefined[operation] = (rh_mpi_op){{.handle = handle}, .operation = operation, .commutes = true};
    return &predefined[operation];
}

bool rh_mpi_op_create(MPI_User_function *user_fn, int commutes, MPI_Op *newop) {
    rh_mpi_op *op = rh_mpi_new(RH_MPI_OP, sizeof *op, NULL);
    op->function = user_fn;
    op->commutes = commutes != 0;
    *newop = rh_mpi_hand_out(op);
    return true;
}

bool rh_mpi_op_create_c(MPI_User_function_c *user_fn, int commutes, MPI_Op *newop) {
    rh_mpi_op_create((MPI_User_function *)(void (*)(void))user_fn, commutes, newop);
    ((rh_mpi_op *)rh_mpi_find(RH_MPI_OP, *newop))->takes_large_count = true;
    return true;
}

void rehearse_set_op_caller(MPI_Op op, rehearse_op_caller *caller) {
    ((rh_mpi_op *)rh_mpi_find(RH_MPI_OP, op))->caller = caller;
}

bool rh_mpi_op_free(MPI_Op *freed) {
    return rh_mpi_free_handle(rh_mpi_take_op(*freed), freed, MPI_ERR_OP);
}

bool rh_mpi_op_commutative(rh_mpi_op *op, int *flag) {
    *flag = op->commutes;
    return true;
}

bool rh_mpi_take_arithmetic(const rh_mpi_reduction *reduction, rh_arithmetic *arithmetic) {
    const rh_mpi_type *type = reduction->type;
    rh_operation operation = reduction->op->operation;
    *arithmetic = (rh_arithmetic){.operation = operation, .operand_bytes = (uint32_t)type->size};
    if (operation == RH_USERS_OPERATION || type->size == 0)
        return rh_mpi_require(type->size <= UINT32_MAX, MPI_ERR_TYPE,
                              "an element for a user's operation must have less than 4 GiB");
    if (type->unit == NULL || (type->unit->operations & 1U << operation) == 0)
        return rh_mpi_fail(MPI_ERR_OP, "%s is not defined on %s", rh_operation_name(operation),
                           type->unit != NULL ? type->unit->name : "a mixture of types");
    arithmetic->numbers = type->unit->numbers;
    arithmetic->operand_bytes = (uint32_t)type->unit->size;
    return true;
}

static void call_user(const rh_mpi_reduction *reduction, char *in, char *inout, MPI_Count count) {
    if (reduction->op->takes_large_count) {
        ((MPI_User_function_c *)(void (*)(void))reduction->op->function)(
            in, inout, &count, &(MPI_Datatype){reduction->type->object.handle});
        return;
    }
    for (MPI_Count done = 0; done < count; done += INT_MAX) {
        int length = count - done < INT_MAX ? (int)(count - done) : INT_MAX;
        MPI_Datatype type = reduction->type->object.handle;
        MPI_Aint offset = done * rh_mpi_extent(reduction->type);
        if (reduction->op->caller != NULL)
            reduction->op->caller(reduction->op->function, in + offset, inout + offset, length, type);
        else
            reduction->op->function(in + offset, inout + offset, &length, &type);
    }
}

/* Lays packed elements out as their type says, in memory that the caller frees. */
static void *lay_out(rh_mpi_data *data, const char *packed) {
    const rh_mpi_type *type = data->type;
    MPI_Aint along = (data->count - 1) * rh_mpi_extent(type);
    MPI_Aint low = type->true_lb + (along < 0 ? along : 0);
    MPI_Aint high = type->true_ub + (along > 0 ? along : 0);
    /* The program may assign whole structs, padding and all. */
    MPI_Aint margin = (labs(rh_mpi_extent(type)) / STRICTEST_ALIGNMENT + 2) * STRICTEST_ALIGNMENT;
    char *memory = rh_mpi_allocate((size_t)(high - low + 2 * margin), 1);
    data->start = memory + margin - low / STRICTEST_ALIGNMENT * STRICTEST_ALIGNMENT;
    rh_mpi_scatter_bytes(data, packed, rh_mpi_bytes_in(data));
    return memory;
}

void rh_mpi_apply_for_simulator(void) {
    const rh_completion *completion = rh_mpi_at(rh_mpi_channel->reduction.completion);
    const rh_mpi_reduction *reduction = completion->owner;
    rh_mpi_type *type = reduction->type;
    char *left = rh_mpi_at(rh_mpi_channel->reduction.left);
    char *right = rh_mpi_at(rh_mpi_channel->reduction.right);
    MPI_Count count = (MPI_Count)rh_mpi_channel->reduction.bytes / type->size;
    if (rh_mpi_is_contiguous(type) && type->true_lb == 0) {
        call_user(reduction, left, right, count);
        return;
    }
    rh_mpi_data in = {NULL, count, type};
    rh_mpi_data inout = in;
    void *memory[] = {lay_out(&in, left), lay_out(&inout, right)};
    call_user(reduction, in.start, inout.start, count);
    rh_mpi_gather_bytes(&inout, right);
    free(memory[0]);
    free(memory[1]);
}

bool rh_mpi_reduce_local(const void *sendbuf, void *recvbuf, MPI_Count count, MPI_Datatype datatype,
                         rh_mpi_op *op) {
    rh_mpi_data in;
    rh_mpi_data inout;
    rh_arithmetic arithmetic;
    if (!rh_mpi_take_data(sendbuf, count, datatype, &in) ||
        !rh_mpi_take_data(recvbuf, count, datatype, &inout) ||
        !rh_mpi_take_arithmetic(&(rh_mpi_reduction){op, in.type}, &arithmetic) ||
        (count > 0 && !rh_mpi_are_distinct(sendbuf, recvbuf)))
        return false;
    if (op->function != NULL) {
        call_user(&(rh_mpi_reduction){op, in.type}, in.start, inout.start, count);
        return true;
    }
    size_t bytes = rh_mpi_bytes_in(&in);
    char *packed = rh_mpi_allocate(bytes, 2);
    rh_mpi_gather_bytes(&in, packed);
    rh_mpi_gather_bytes(&inout, packed + bytes);
    rh_combine(arithmetic, packed, packed + bytes, packed, bytes);
    rh_mpi_scatter_bytes(&inout, packed, bytes);
    free(packed);
    return true;
}
