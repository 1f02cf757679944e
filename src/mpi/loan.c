#include "mpi/loan.h"

#include "mpi/link.h"
#include "mpi/parcel.h"

#include <string.h>
#include <sys/prctl.h>
#include <sys/uio.h>
#include <unistd.h>

/* Below this, a copy costs less than giving the receiver a turn. */
enum {
    LEAST_BYTES = 128 << 10
};

void rh_mpi_loans_init(void) {
    prctl(PR_SET_PTRACER, (unsigned long)rh_mpi_commons->simulator, 0, 0, 0);
}

/* NULL unless the data is one large run of private bytes. */
static char *only_run(const rh_mpi_data *data) {
    if (rh_mpi_bytes_in(data) < LEAST_BYTES || !data->type->is_dense ||
        (data->count > 1 && rh_mpi_extent(data->type) != data->type->size) ||
        rh_mpi_has_folded_bytes(data, 1))
        return NULL;
    return data->start + data->type->true_lb;
}

/* The parcel's pages take no memory unless it is filled. */
rh_parcel *rh_mpi_lend(const rh_mpi_data *data, rh_receipt *receipt) {
    char *start = only_run(data);
    if (start == NULL)
        return NULL;
    uint64_t bytes = rh_mpi_bytes_in(data);
    rh_parcel *parcel = rh_mpi_share(sizeof *parcel + sizeof(rh_run) + bytes);
    *parcel = (rh_parcel){.bytes = bytes, .lender = rh_mpi_offset(receipt)};
    receipt->loan =
        (rh_loan){rh_mpi_offset(parcel), start, getpid(), (int)(rh_mpi_channel - rh_mpi_commons->channels)};
    return parcel;
}

static void end_loan(rh_parcel *parcel) {
    ((rh_receipt *)rh_mpi_at(parcel->lender))->loan.parcel = 0;
    parcel->lender = 0;
}

void rh_mpi_borrow(rh_parcel *parcel, const rh_mpi_data *data) {
    const rh_loan *loan = &((const rh_receipt *)rh_mpi_at(parcel->lender))->loan;
    char *start = only_run(data);
    if (start == NULL || rh_mpi_bytes_in(data) < parcel->bytes)
        return;
    for (uint64_t done = 0; done < parcel->bytes;) {
        ssize_t copied = process_vm_readv(loan->process, &(struct iovec){start + done, parcel->bytes - done},
                                          1, &(struct iovec){loan->start + done, parcel->bytes - done}, 1, 0);
        if (copied <= 0)
            return;
        done += (uint64_t)copied;
    }
    end_loan(parcel);
}

void rh_mpi_recall_loan(rh_receipt *receipt) {
    rh_parcel *parcel = rh_mpi_at(receipt->loan.parcel);
    if (parcel == NULL)
        return;
    parcel->run_count = 1;
    parcel->runs[0] = (rh_run){0, parcel->bytes};
    memcpy(rh_parcel_data(parcel), receipt->loan.start, parcel->bytes);
    end_loan(parcel);
}
