#include "mpi/point_to_point/single_copy.h"

#include "mpi/core/link.h"
#include "mpi/datatype/packed_message.h"

#include <assert.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/uio.h>

/* Below this, a copy costs less than giving the receiver a turn. */
enum {
    LEAST_BYTES = 64 << 10
};

void rh_mpi_allow_single_copies(void) {
    prctl(PR_SET_PTRACER, (unsigned long)rh_mpi_segment->simulator, 0, 0, 0);
}

/* NULL unless the data is one large run of private bytes. */
static char *only_run(const rh_mpi_data *data) {
    if (rh_mpi_bytes_in(data) < LEAST_BYTES || !rh_mpi_is_one_run(data->type, data->count) ||
        rh_mpi_has_folded_bytes(data, 1))
        return NULL;
    return data->start + data->type->true_lb;
}

rh_packed_message *rh_mpi_offer_single_copy(const rh_mpi_data *data, rh_completion *completion) {
    char *start = only_run(data);
    if (start == NULL)
        return NULL;
    uint64_t bytes = rh_mpi_bytes_in(data);
    rh_packed_message *packed_message = rh_mpi_share(sizeof *packed_message);
    *packed_message = (rh_packed_message){.bytes = bytes, .sender = rh_mpi_offset(completion)};
    completion->single_copy =
        (rh_single_copy){rh_mpi_offset(packed_message), start, rh_mpi_channel->process, rh_mpi_world_rank()};
    return packed_message;
}

static void end_single_copy(rh_packed_message *packed_message) {
    assert(packed_message->sender != 0);
    ((rh_completion *)rh_mpi_at(packed_message->sender))->single_copy.packed_message = 0;
    packed_message->sender = 0;
}

void rh_mpi_copy_from_sender(rh_packed_message *packed_message, const rh_mpi_data *data) {
    if (packed_message->sender == 0)
        return;
    const rh_single_copy *single_copy =
        &((const rh_completion *)rh_mpi_at(packed_message->sender))->single_copy;
    char *start = only_run(data);
    if (start == NULL || rh_mpi_bytes_in(data) < packed_message->bytes)
        return;
    for (uint64_t done = 0; done < packed_message->bytes;) {
        ssize_t copied = process_vm_readv(
            single_copy->process, &(struct iovec){start + done, packed_message->bytes - done}, 1,
            &(struct iovec){single_copy->start + done, packed_message->bytes - done}, 1, 0);
        if (copied <= 0)
            return;
        done += (uint64_t)copied;
    }
    end_single_copy(packed_message);
}

void rh_mpi_withdraw_single_copy(rh_completion *completion) {
    rh_packed_message *packed_message = rh_mpi_at(completion->single_copy.packed_message);
    if (packed_message == NULL)
        return;
    uint64_t bytes = packed_message->bytes;
    rh_packed_message *filled = rh_mpi_share(sizeof *filled + sizeof(rh_byte_run) + bytes);
    *filled = (rh_packed_message){packed_message->source, packed_message->tag, bytes, .run_count = 1};
    filled->runs[0] = (rh_byte_run){0, bytes};
    memcpy(rh_packed_message_data(filled), completion->single_copy.start, bytes);
    packed_message->packed_later = rh_mpi_offset(filled);
    end_single_copy(packed_message);
}
