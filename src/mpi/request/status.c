#include "mpi/request/status.h"

#include "mpi/datatype/type.h"

#include <limits.h>
#include <string.h>

static void set_bytes(MPI_Status *status, uint64_t bytes) {
    status->rh_low_bytes = (int)(uint32_t)bytes;
    status->rh_high_bytes = (int)(bytes >> 32 << 1) | (status->rh_high_bytes & 1);
}

static MPI_Count bytes_in(const MPI_Status *status) {
    return (MPI_Count)((uint64_t)((uint32_t)status->rh_high_bytes >> 1) << 32 |
                       (uint32_t)status->rh_low_bytes);
}

MPI_Status rh_mpi_status_of(int source, int tag, uint64_t bytes) {
    MPI_Status status = {.MPI_SOURCE = source, .MPI_TAG = tag};
    set_bytes(&status, bytes);
    return status;
}

void rh_mpi_give_status(MPI_Status *to, MPI_Status status) {
    if (to != NULL)
        memcpy(to, &status, offsetof(MPI_Status, MPI_ERROR));
}

static bool is_status(const MPI_Status *status) {
    return rh_mpi_require((uintptr_t)status != 1, MPI_ERR_ARG, "the status is MPI_STATUS_IGNORE");
}

bool rh_mpi_get_count_c(const MPI_Status *outcome, rh_mpi_type *type, MPI_Count *result) {
    if (!is_status(outcome))
        return false;
    MPI_Count bytes = bytes_in(outcome);
    if (type->size == 0)
        *result = bytes == 0 ? 0 : MPI_UNDEFINED;
    else
        *result = bytes % type->size == 0 ? bytes / type->size : MPI_UNDEFINED;
    return true;
}

bool rh_mpi_get_count(const MPI_Status *outcome, rh_mpi_type *type, int *result) {
    MPI_Count count = 0;
    bool is_known = rh_mpi_get_count_c(outcome, type, &count);
    *result = rh_mpi_narrowed(count);
    return is_known;
}

typedef struct {
    MPI_Count bytes, elements;
} amount;

/* Takes whole basic elements of up to `count` copies of the type, until `taken` would pass `limit` in either
 * measure. False once it has stopped short. */
static bool take_up_to(const rh_mpi_type *type, MPI_Count count, amount limit, amount *taken) {
    if (type->size == 0)
        return true;
    MPI_Count by_bytes = (limit.bytes - taken->bytes) / type->size;
    MPI_Count by_elements = (limit.elements - taken->elements) / type->elements;
    MPI_Count whole = by_bytes < by_elements ? by_bytes : by_elements;
    whole = whole < count ? whole : count;
    taken->bytes += whole * type->size;
    taken->elements += whole * type->elements;
    for (size_t i = 0; whole < count && i < type->piece_count; i++) {
        if (!take_up_to(type->pieces[i].type, type->pieces[i].blocks * type->pieces[i].length, limit, taken))
            break;
    }
    return whole == count;
}

bool rh_mpi_get_elements_x(const MPI_Status *outcome, rh_mpi_type *type, MPI_Count *result) {
    if (!is_status(outcome))
        return false;
    amount taken = {0};
    take_up_to(type, LONG_MAX, (amount){bytes_in(outcome), LONG_MAX}, &taken);
    *result = taken.bytes == bytes_in(outcome) ? taken.elements : MPI_UNDEFINED;
    return true;
}

bool rh_mpi_get_elements(const MPI_Status *outcome, rh_mpi_type *type, int *result) {
    MPI_Count count = 0;
    bool is_known = rh_mpi_get_elements_x(outcome, type, &count);
    *result = rh_mpi_narrowed(count);
    return is_known;
}

bool rh_mpi_status_set_elements_x(MPI_Status *changed, rh_mpi_type *type, MPI_Count length) {
    if (!is_status(changed) || !rh_mpi_is_length(length, "count"))
        return false;
    amount taken = {0};
    take_up_to(type, LONG_MAX, (amount){LONG_MAX, length}, &taken);
    set_bytes(changed, (uint64_t)taken.bytes);
    return true;
}

bool rh_mpi_test_cancelled(const MPI_Status *outcome, int *flag) {
    *flag = is_status(outcome) && (outcome->rh_high_bytes & 1) != 0;
    return is_status(outcome);
}

bool rh_mpi_status_set_cancelled(MPI_Status *changed, int cancelled) {
    if (is_status(changed))
        changed->rh_high_bytes = (changed->rh_high_bytes & ~1) | (cancelled != 0);
    return is_status(changed);
}

bool rh_mpi_status_c2f(const MPI_Status *outcome, int *copy) {
    if (is_status(outcome))
        memcpy(copy, outcome, sizeof *outcome);
    return is_status(outcome);
}

bool rh_mpi_status_f2c(const int *original, MPI_Status *changed) {
    if (!rh_mpi_is_array(original, 1, "status") || !is_status(changed))
        return false;
    memcpy(changed, original, sizeof *changed);
    return true;
}

bool rh_mpi_status_c2f08(const MPI_Status *outcome, MPI_F08_status *copy) {
    return rh_mpi_status_c2f(outcome, (int *)copy);
}

bool rh_mpi_status_f082c(const MPI_F08_status *original, MPI_Status *changed) {
    return rh_mpi_status_f2c((const int *)original, changed);
}

bool rh_mpi_status_get_source(const MPI_Status *outcome, int *result) {
    *result = is_status(outcome) ? outcome->MPI_SOURCE : MPI_UNDEFINED;
    return is_status(outcome);
}

bool rh_mpi_status_set_source(MPI_Status *changed, int source) {
    if (is_status(changed))
        changed->MPI_SOURCE = source;
    return is_status(changed);
}

bool rh_mpi_status_get_tag(const MPI_Status *outcome, int *result) {
    *result = is_status(outcome) ? outcome->MPI_TAG : MPI_UNDEFINED;
    return is_status(outcome);
}

bool rh_mpi_status_set_tag(MPI_Status *changed, int tag) {
    if (is_status(changed))
        changed->MPI_TAG = tag;
    return is_status(changed);
}

bool rh_mpi_status_get_error(const MPI_Status *outcome, int *result) {
    *result = is_status(outcome) ? outcome->MPI_ERROR : MPI_UNDEFINED;
    return is_status(outcome);
}

bool rh_mpi_status_set_error(MPI_Status *changed, int errorcode) {
    if (is_status(changed))
        changed->MPI_ERROR = errorcode;
    return is_status(changed);
}
