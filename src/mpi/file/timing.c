#include "mpi/file/timing.h"

#include "mpi/time/timeline.h"

enum {
    LOOKS_REMEMBERED = 8,
    PLAIN_REPEATS = 1 << 14,
};

void rh_mpi_reach_file_system(void) {
    rh_mpi_catch_up();
    rh_mpi_reach_present();
}

static bool is_recent_look(int handle, MPI_Offset seen) {
    static struct {
        int handle;
        MPI_Offset seen;
    } looks[LOOKS_REMEMBERED];
    static size_t count;
    for (size_t i = 0; i < LOOKS_REMEMBERED; i++) {
        if (looks[i].handle == handle && looks[i].seen == seen)
            return true;
    }
    looks[count % LOOKS_REMEMBERED].handle = handle;
    looks[count++ % LOOKS_REMEMBERED].seen = seen;
    return false;
}

void rh_mpi_count_look_at_file(const rh_mpi_open_file *file, MPI_Offset seen) {
    static double latest_time;
    static uint64_t repeats;
    repeats =
        is_recent_look(file->object.handle, seen) && rh_mpi_channel->now == latest_time ? repeats + 1 : 0;
    if (repeats > PLAIN_REPEATS)
        rh_mpi_stall_in_spin(repeats, PLAIN_REPEATS, "looks at one place of a file, while no time passes,");
    latest_time = rh_mpi_channel->now;
}

static void carry_out(rh_action action) {
    rh_mpi_do((rh_command){.kind = RH_DO}, &action);
    rh_mpi_park();
}

void rh_mpi_time_collective(const rh_mpi_open_file *file, rh_action_kind kind) {
    carry_out((rh_action){.kind = kind, .comm = file->comm->number});
}

void rh_mpi_time_request(rh_action_kind kind) {
    carry_out((rh_action){.kind = kind});
}

void rh_mpi_time_request_for_all(const rh_mpi_open_file *file) {
    if (file->comm->rank == 0)
        rh_mpi_time_request(RH_ACTION_FILE_METADATA);
}

void rh_mpi_time_preallocation(const rh_mpi_open_file *file, MPI_Offset old_size, MPI_Offset size) {
    rh_action actions[RH_PREALLOCATION_ACTIONS];
    rh_preallocation_actions(file->comm->number, old_size, size, actions);
    for (int i = 0; file->comm->rank == 0 && i < RH_PREALLOCATION_ACTIONS; i++)
        carry_out(actions[i]);
}
