#include "mpi/datatype/packed_message.h"
#include "mpi/window/access.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_WAITING_BYTES = 1 << 20
};

/* A run may cross regions that touch. */
static bool is_attached(const rh_mpi_win *win, rh_mpi_region run) {
    for (const rh_mpi_region *region = win->regions; region < win->regions + win->region_count; region++) {
        MPI_Aint end = region->start + region->bytes;
        if (region->start <= run.start && run.start < end)
            return run.start + run.bytes <= end ||
                   is_attached(win, (rh_mpi_region){end, run.start + run.bytes - end});
    }
    return false;
}

static bool are_equal(const rh_packed_message *a, const rh_packed_message *b) {
    return a->run_count == 1 && b->run_count == 1 && a->runs->bytes == b->runs->bytes &&
           memcmp(rh_packed_message_data(a), rh_packed_message_data(b), a->runs->bytes) == 0;
}

static void carry_out(rh_mpi_access *access, const rh_mpi_data *memory) {
    const rh_packed_message *data = rh_mpi_at(access->data);
    const rh_packed_message *compared = rh_mpi_at(access->compared);
    if (access->kind != RH_ACTION_PUT && access->kind != RH_ACTION_ACCUMULATE)
        access->result = rh_mpi_offset(rh_mpi_pack_message(memory, access->run_count));
    if (data == NULL || (compared != NULL && !are_equal(compared, rh_mpi_at(access->result))))
        return;
    if (access->arithmetic.operation == RH_REPLACE) {
        rh_mpi_unpack_message(data, memory, access->run_count);
        return;
    }
    rh_packed_message *values = rh_mpi_pack_message(memory, access->run_count);
    rh_mpi_combine_packed_messages(access->arithmetic, data, values);
    rh_mpi_unpack_message(values, memory, access->run_count);
    rh_mpi_unshare(values);
}

static void list_result(rh_mpi_access *access) {
    rh_rank_channel *origin = &rh_mpi_segment->channels[access->header.origin];
    access->older_result = origin->waiting_results;
    access->header.origin_must_unpack = origin->waiting_bytes > MOST_WAITING_BYTES;
    origin->waiting_results = rh_mpi_offset(access);
    origin->waiting_bytes += rh_packed_message_stored_bytes(rh_mpi_at(access->result));
}

static void serve(rh_mpi_access *access) {
    assert(!access->is_served);
    rh_mpi_win *win = rh_mpi_win_numbered(access->window);
    rh_mpi_type *byte = rh_mpi_take_type(MPI_BYTE);
    rh_mpi_data *memory = rh_mpi_allocate(access->run_count, sizeof *memory);
    for (uint64_t i = 0; i < access->run_count; i++) {
        MPI_Aint address = (MPI_Aint)win->base + access->runs[i].start;
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): a dynamic window's base is MPI_BOTTOM */
        memory[i] = (rh_mpi_data){(char *)address, access->runs[i].bytes, byte};
        access->is_outside = access->is_outside ||
                             (win->flavor == MPI_WIN_FLAVOR_DYNAMIC && !is_attached(win, access->runs[i]));
    }
    if (rh_mpi_segment->checks_conflicts)
        rh_mpi_check_conflicts(win, access);
    if (!access->is_outside)
        carry_out(access, memory);
    if (access->result != 0)
        list_result(access);
    free(memory);
    rh_mpi_unshare(rh_mpi_at(access->data));
    rh_mpi_unshare(rh_mpi_at(access->compared));
    access->is_served = true;
}

void rh_mpi_serve_for_simulator(void) {
    for (rh_mpi_access *access = rh_mpi_at(rh_mpi_channel->subject); access != NULL;
         access = rh_mpi_at(access->header.next))
        serve(access);
}
