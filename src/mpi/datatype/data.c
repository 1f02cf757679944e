#include "mpi/datatype/data.h"

#include "base/limits.h"
#include "fold/ranges.h"
#include "mpi/datatype/section.h"

#include <assert.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum {
    LOWEST_ADDRESS = 4096
};

bool rh_mpi_fits_section(const rh_mpi_data *data) {
    const rh_mpi_type *type = data->type;
    if (type->section == NULL || rh_mpi_bytes_in(data) == 0)
        return true;
    MPI_Aint first = data->start - type->section->base;
    MPI_Aint along = (data->count - 1) * rh_mpi_extent(type);
    MPI_Aint low = first + type->true_lb + (along < 0 ? along : 0);
    MPI_Aint high = first + type->true_ub + (along > 0 ? along : 0);
    return rh_mpi_require(low >= 0 && high <= type->section->bytes, MPI_ERR_COUNT,
                          "the data spans bytes %ld to %ld of an array section that has %ld", low, high - 1,
                          type->section->bytes);
}

bool rh_mpi_take_data(const void *buffer, MPI_Count count, MPI_Datatype type, rh_mpi_data *data) {
    *data = (rh_mpi_data){(char *)buffer, count, NULL};
    if (count < 0)
        return rh_mpi_fail(MPI_ERR_COUNT, "the count is negative: %ld", count);
    /* Some programs give no type for an empty message, and MPICH lets them. */
    data->type = rh_mpi_take_type(count == 0 && type == MPI_DATATYPE_NULL ? MPI_BYTE : type);
    data->type = rh_mpi_type_in_section(data->type, buffer);
    if (data->type == NULL)
        return false;
    bool has_bytes = count > 0 && data->type->size > 0;
    return rh_mpi_require(data->type->is_committed, MPI_ERR_TYPE, "the datatype has not been committed") &&
           rh_mpi_require(!has_bytes || count <= (MPI_Count)RH_MAX_BUFFER_BYTES / data->type->size,
                          MPI_ERR_COUNT, "%ld elements of %ld bytes pass the limit of 16 TiB", count,
                          data->type->size) &&
           rh_mpi_require(!has_bytes || buffer != NULL || data->type->true_lb >= LOWEST_ADDRESS,
                          MPI_ERR_BUFFER, "the buffer is a null pointer") &&
           rh_mpi_require(!has_bytes || !rh_mpi_is_in_place(buffer), MPI_ERR_BUFFER,
                          "MPI_IN_PLACE is not allowed here") &&
           rh_mpi_fits_section(data);
}

static bool checks_aliases(void) {
    const char *setting = getenv("MPIR_CVAR_COLL_ALIAS_CHECK");
    return setting == NULL || strcmp(setting, "0") != 0;
}

bool rh_mpi_are_distinct(const void *input, const void *output) {
    return rh_mpi_require(
        input != output || !checks_aliases(), MPI_ERR_BUFFER,
        "one buffer is both sent and received, which MPICH refuses; give MPI_IN_PLACE or a second buffer");
}

static bool walk(const rh_mpi_type *type, uintptr_t start, MPI_Count count, rh_mpi_walker *walker) {
    if (type->size == 0 || count == 0)
        return true;
    if (walker->needs_basic_types ? type->pieces == NULL : rh_mpi_is_one_run(type, count))
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): from MPI_BOTTOM, a displacement is an address */
        return walker->visit(walker, type, (char *)(start + (uintptr_t)type->true_lb), count);
    for (MPI_Count element = 0; element < count; element++, start += (uintptr_t)rh_mpi_extent(type)) {
        for (const rh_mpi_piece *piece = type->pieces; piece < type->pieces + type->piece_count; piece++) {
            for (MPI_Count block = 0; block < piece->blocks && piece->length > 0; block++) {
                if (!walk(piece->type, start + (uintptr_t)(piece->displacement + block * piece->stride),
                          piece->length, walker))
                    return false;
            }
        }
    }
    return true;
}

/* Takes runs at a section's virtual addresses, and gives their real parts to another walker. */
typedef struct {
    rh_mpi_walker walker;
    const rh_mpi_section *section;
    rh_mpi_walker *inner;
} section_walker;

/* NOLINTNEXTLINE(readability-non-const-parameter): other walkers write */
static bool visit_section(rh_mpi_walker *walker, const rh_mpi_type *type, char *start, MPI_Count count) {
    const rh_mpi_section *section = ((section_walker *)walker)->section;
    rh_mpi_walker *inner = ((section_walker *)walker)->inner;
    const rh_mpi_type *byte = rh_mpi_take_type(MPI_BYTE);
    MPI_Aint end = start - section->base + count * type->size;
    for (MPI_Aint offset = start - section->base, bytes = 0; offset < end; offset += bytes) {
        bytes = section->run_bytes - offset % section->run_bytes;
        bytes = bytes < end - offset ? bytes : end - offset;
        if (!inner->visit(inner, byte, rh_mpi_section_address(section, offset), bytes))
            return false;
    }
    return true;
}

void rh_mpi_walk(const rh_mpi_data *data, rh_mpi_walker *walker) {
    if (data->count <= 0)
        return;
    const rh_mpi_type *type = data->type;
    if (type->section == NULL) {
        walk(type, (uintptr_t)data->start, data->count, walker);
        return;
    }
    assert(!walker->needs_basic_types);
    walk(type->pieces->type, (uintptr_t)data->start, data->count,
         &(section_walker){{visit_section, false}, type->section, walker}.walker);
}

typedef struct {
    rh_mpi_walker walker;
    char *packed;
    uint64_t left;
    bool packs;
} copier;

static bool copy_run(rh_mpi_walker *walker, const rh_mpi_type *type, char *start, MPI_Count count) {
    copier *copy = (copier *)walker;
    uint64_t bytes =
        (uint64_t)(count * type->size) < copy->left ? (uint64_t)(count * type->size) : copy->left;
    for (uint64_t at = 0, run = 0; at < bytes; at += run) {
        bool is_folded = false;
        run = rh_ranges_run_at(start + at, bytes - at, &is_folded);
        if (!is_folded)
            memcpy((copy->packs ? copy->packed : start) + at, (copy->packs ? start : copy->packed) + at, run);
    }
    copy->packed += bytes;
    copy->left -= bytes;
    return copy->left > 0;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the copier writes there */
void rh_mpi_gather_bytes(const rh_mpi_data *data, char *packed) {
    rh_mpi_walk(data, &(copier){{copy_run, false}, packed, UINT64_MAX, true}.walker);
}

void rh_mpi_scatter_bytes(const rh_mpi_data *data, const char *packed, uint64_t bytes) {
    rh_mpi_walk(data, &(copier){{copy_run, false}, (char *)packed, bytes, false}.walker);
}
