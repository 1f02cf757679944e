/* Datatypes. One is a list of pieces of older types, so it takes no more memory than its constructor's
 * arguments. */
#ifndef RH_MPI_DATATYPE_TYPE_H
#define RH_MPI_DATATYPE_TYPE_H

#include "mpi/attribute/attributes.h"

typedef struct rh_mpi_section rh_mpi_section;

/* `blocks` runs of `length` elements, `stride` bytes apart. */
typedef struct {
    rh_mpi_type *type;
    MPI_Aint displacement;
    MPI_Count length, blocks;
    MPI_Aint stride;
} rh_mpi_piece;

/* What MPI_Type_get_contents gives back. */
typedef struct {
    int combiner;
    MPI_Count integer_count, address_count, large_count, type_count;
    int *integers;
    MPI_Aint *addresses;
    MPI_Count *large_counts;
    rh_mpi_type **types;
} rh_mpi_recipe;

struct rh_mpi_type {
    rh_mpi_object object;
    MPI_Count size, external_size, elements;
    MPI_Aint lb, ub, true_lb, true_ub, alignment;
    bool has_lb, has_ub; /* a bound was set by hand, and sticks in the types made from this one */
    bool is_dense;       /* its data is one run of bytes, in order */
    bool is_committed;

    /* The predefined type of all the data, or NULL for a mixture. `numbers` and `operations` are set in
     * predefined types alone. */
    const rh_mpi_type *unit;
    rh_number_kind numbers;
    unsigned operations; /* a bit for each rh_operation that MPI defines on it */

    rh_mpi_piece *pieces; /* owned, with a hold on each one's type; NULL for a basic type */
    size_t piece_count;
    rh_mpi_section *section; /* owned; NULL except in the copies that section.h describes */
    rh_mpi_recipe recipe;
    rh_mpi_attributes attributes;
    char name[MPI_MAX_OBJECT_NAME];
};

static inline MPI_Aint rh_mpi_extent(const rh_mpi_type *type) {
    return type->ub - type->lb;
}

/* Whether any number of elements of the type are one run of bytes. */
static inline bool rh_mpi_is_contiguous(const rh_mpi_type *type) {
    return type->is_dense && rh_mpi_extent(type) == type->size;
}

static inline bool rh_mpi_is_one_run(const rh_mpi_type *type, MPI_Count count) {
    return count == 1 ? type->is_dense : rh_mpi_is_contiguous(type);
}

void rh_mpi_types_init(void);

/* Works out the size and the bounds of a type from its pieces. False if they overflow. */
bool rh_mpi_type_measure(rh_mpi_type *type);

/* Takes over `pieces`, which came from rh_mpi_allocate. The caller holds the new type. NULL, with a failure,
 * if it is too large. */
rh_mpi_type *rh_mpi_type_new(rh_mpi_piece *pieces, size_t count);

/* The same with the given bounds, but it copies the pieces. */
rh_mpi_type *rh_mpi_type_bounded(const rh_mpi_piece *pieces, size_t count, MPI_Aint lb, MPI_Aint extent);

enum {
    RH_MOST_RUNS = 6
};

/* Numbers among a constructor's arguments. A large-count constructor keeps its counts and addresses as large
 * counts. */
typedef struct {
    enum {
        RH_INTEGERS,
        RH_COUNTS,
        RH_ADDRESSES
    } role;
    rh_mpi_numbers values;
    MPI_Count count;
} rh_mpi_run;

typedef struct {
    int combiner;
    bool is_large;
    rh_mpi_run runs[RH_MOST_RUNS]; /* in the order of the call */
    rh_mpi_type *const *types;
    MPI_Count type_count;
} rh_mpi_arguments;

/* Keeps the constructor's arguments, and gives the type, which may be NULL, to the program. */
bool rh_mpi_type_publish(rh_mpi_type *type, const rh_mpi_arguments *arguments, MPI_Datatype *handle);

#endif
