#include "mpi/time/workers.h"

#include "measure/thread_times.h"
#include "mpi/core/link.h"

#include <math.h>

void rh_mpi_divide_among_workers(rh_action *computation, bool ends_stretch) {
    if (computation->amount < RH_LEAST_FOR_THREADS / 1e9 || !rh_program_has_threads() ||
        rh_mpi_has_several_streams())
        return;
    double measured = computation->amount * 1e9;
    rh_thread_work work = rh_thread_times_read(measured, true, ends_stretch);
    rh_action_set_threads(computation, fmax(measured, work.others), work.threaded);
    if (ends_stretch)
        rh_mpi_channel->seconds_beside_calls += fmax(work.others - measured, 0) / 1e9;
}
