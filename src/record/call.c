#include "record/call.h"

#include "record/communicators.h"
#include "record/journal.h"
#include "record/spins.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

static atomic_bool is_recording;
static atomic_flag is_busy = ATOMIC_FLAG_INIT;

/* An MPI calls its own functions, as for MPI-IO, and those calls are not the program's. */
static _Thread_local bool is_inside;

bool rh_call_begin_init(void) {
    if (is_inside || atomic_flag_test_and_set(&is_busy))
        return false;
    is_inside = true;
    return true;
}

bool rh_call_begin(void) {
    if (is_inside || !is_recording)
        return false;
    if (atomic_flag_test_and_set(&is_busy)) {
        rh_log->concurrent_calls++;
        return false;
    }
    rh_journal_pass(rh_stopwatch_enter());
    is_inside = true;
    return true;
}

void rh_call_end(const rh_call *call, rh_hook *hook, int variant) {
    int programs_errno = errno;
    if (!hook(call, variant) && is_recording)
        rh_log_text(RH_EVENT_UNRECORDED, call->function);
    errno = programs_errno;
    is_inside = false;
    if (is_recording)
        rh_stopwatch_leave();
    atomic_flag_clear(&is_busy);
}

static void name_mpi(void) {
    char version[MPI_MAX_LIBRARY_VERSION_STRING];
    int length = 0;
    PMPI_Get_library_version(version, &length);
    (void)snprintf(rh_log->mpi, sizeof rh_log->mpi, "%.*s", (int)strcspn(version, ",\n"), version);
}

/* A spawned process has a world of its own, and stays out of the recording. */
bool rh_saw_init(const rh_call *call, int variant) {
    MPI_Comm parent = MPI_COMM_NULL;
    int rank = 0;
    int ranks = 0;
    PMPI_Comm_get_parent(&parent);
    PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
    PMPI_Comm_size(MPI_COMM_WORLD, &ranks);
    if (parent != MPI_COMM_NULL || !rh_log_open(rank, ranks))
        return true;
    name_mpi();
    rh_know_predefined_comms();
    rh_stopwatch_start();
    is_recording = true;
    return true;
}

void rh_before_finalize(rh_call *call) {
    rh_spins_end();
    rh_journal_settle();
    is_recording = false;
    rh_log->has_finalized = rh_log->write_failure == 0;
    rh_log_close();
}

bool rh_saw_nothing(const rh_call *call, int variant) {
    return true;
}

bool rh_saw_unrecorded(const rh_call *call, int variant) {
    return false;
}
