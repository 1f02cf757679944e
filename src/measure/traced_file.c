#include "measure/traced_file.h"

static void add(const rh_traced_file *file, rh_action action) {
    file->add(file->context, &action);
}

static void add_barrier(const rh_traced_file *file) {
    add(file, (rh_action){.kind = RH_ACTION_COLLECTIVE, .collective = RH_BARRIER, .comm = file->comm});
}

void rh_traced_file_open(rh_traced_file *file, uint32_t parent, double took) {
    file->filetype = rh_outline_of_bytes(1);
    file->etype_bytes = 1;
    add(file, (rh_action){.kind = RH_ACTION_COMM_CREATE, .comm = parent, .number = file->comm});
    add(file, (rh_action){.kind = RH_ACTION_COLLECTIVE,
                          .collective = RH_BCAST,
                          .comm = file->comm,
                          .recv.bytes = RH_OPEN_BCAST_BYTES});
    add(file, (rh_action){.kind = RH_ACTION_COLLECTIVE,
                          .collective = RH_ALLREDUCE,
                          .comm = file->comm,
                          .recv.bytes = RH_OPEN_ALLREDUCE_BYTES,
                          .element_bytes = sizeof(int)});
    add(file, (rh_action){.kind = RH_ACTION_FILE_OPEN, .comm = file->comm, .amount = took});
}

void rh_traced_file_call(const rh_traced_file *file, rh_file_call call, double took) {
    if (call == RH_FILE_CLOSES) {
        add(file, (rh_action){.kind = RH_ACTION_FILE_CLOSE, .comm = file->comm, .amount = took});
        add(file, (rh_action){.kind = RH_ACTION_COMM_FREE, .comm = file->comm});
    }
    if (call == RH_FILE_SYNCS)
        add(file, (rh_action){.kind = RH_ACTION_FILE_SYNC, .amount = took});
    if (call == RH_FILE_ASKS || (call == RH_FILE_CHANGES_FOR_ALL && file->is_first))
        add(file, (rh_action){.kind = RH_ACTION_FILE_METADATA, .amount = took});
    if (call == RH_FILE_AGREES || call == RH_FILE_CHANGES_FOR_ALL)
        add_barrier(file);
}

void rh_traced_file_preallocate(const rh_traced_file *file, int64_t old_size, int64_t size, double took) {
    rh_action actions[RH_PREALLOCATION_ACTIONS];
    rh_preallocation_actions(file->comm, old_size, size, actions);
    actions[RH_PREALLOCATION_ACTIONS - 1].amount = took;
    for (int i = 0; file->is_first && i < RH_PREALLOCATION_ACTIONS; i++)
        add(file, actions[i]);
    add_barrier(file);
}

/* MPI_DISPLACEMENT_CURRENT is negative. It goes with the shared pointer alone, whose place is unknown anyway.
 */
void rh_traced_file_set_view(rh_traced_file *file, double displacement, double etype_bytes,
                             rh_outline filetype) {
    file->displacement = displacement > 0 ? displacement : 0;
    file->etype_bytes = etype_bytes > 1 ? etype_bytes : 1;
    file->filetype = filetype;
    file->pointer = 0;
    add_barrier(file);
}

rh_action rh_traced_file_access(rh_traced_file *file, unsigned flags, double offset, double bytes,
                                double took) {
    if ((flags & RH_FILE_AT_SHARED_POINTER) != 0) {
        offset = -1;
    } else if ((flags & RH_FILE_AT_OFFSET) == 0) {
        offset = file->pointer;
        file->pointer += offset >= 0 ? bytes / file->etype_bytes : 0;
    }
    if ((flags & RH_FILE_ORDERED) == RH_FILE_ORDERED)
        add_barrier(file);
    rh_footprint footprint = rh_outline_footprint(&file->filetype, file->displacement,
                                                  offset > 0 ? offset * file->etype_bytes : 0, bytes);
    footprint.offset = offset >= 0 ? footprint.offset : -1;
    rh_action action = rh_file_access_action(&file->hints, file->comm, flags, footprint);
    action.amount = took;
    return action;
}
