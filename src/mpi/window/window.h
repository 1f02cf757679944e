/* Windows. The simulator times their calls as in a replay; the data and the checks are here. */
#ifndef RH_MPI_WINDOW_WINDOW_H
#define RH_MPI_WINDOW_WINDOW_H

#include "mpi/comm/comm.h"
#include "mpi/core/link.h"

typedef struct rh_mpi_operation rh_mpi_operation;

/* A set of the window's ranks. */
typedef struct {
    int count;
    uint64_t *ranks;
} rh_mpi_ranks;

typedef struct {
    MPI_Aint start, bytes;
} rh_mpi_region;

enum {
    RH_NO_TARGET = -1,
    RH_ANY_TARGET = -2,
};

/* A window owns its arrays and lists, and holds its group, handler and hints. */
struct rh_mpi_win {
    rh_mpi_object object;
    uint32_t number; /* by which actions name the window */
    int flavor, model, unit;
    rh_mpi_group *group;
    rh_window_table *table;     /* in the arena */
    rh_created_window *created; /* in the arena, until `number` and `table` have been read from it */
    char *base;
    MPI_Aint bytes;
    bool may_have_gaps;     /* the hint alloc_shared_noncontig */
    rh_mpi_region *regions; /* that are attached */
    size_t region_count;

    bool is_fenced, has_started, has_posted, has_locked_all;
    uint64_t fences, exposures;
    rh_mpi_ranks started, locked;
    rh_mpi_operation *operations; /* this rank's accesses that no call has completed, newest first */
    uint64_t sent_bytes;          /* by accesses since the last call that completed any */
    int unflushed; /* the target of the accesses since the last flush: a rank, RH_NO_TARGET or RH_ANY_TARGET
                    */
    uint64_t fingerprint;           /* of shared memory, at the last MPI_Win_sync */
    struct rh_mpi_accesses *served; /* for --check-conflicts; may be NULL */
    void (*free_served)(rh_mpi_win *win);

    rh_mpi_errhandler *errhandler;
    rh_mpi_info *hints;
    rh_mpi_attributes attributes;
    char name[MPI_MAX_OBJECT_NAME];
    rh_mpi_win *next;
};

/* The window must exist. The caller does not hold it. */
rh_mpi_win *rh_mpi_win_numbered(uint32_t number);

/* The standard's defaults, changed by the given hints, which may be NULL. The caller holds the result. */
rh_mpi_info *rh_mpi_win_first_hints(rh_mpi_info *given);

/* Queues an action on the window. */
void rh_mpi_win_do(const rh_mpi_win *win, rh_action action);

bool rh_mpi_ranks_have(const rh_mpi_ranks *set, int rank);

/* Whether an access to the target is within a passive-target epoch. */
static inline bool rh_mpi_has_lock_on(const rh_mpi_win *win, int target) {
    return win->has_locked_all || rh_mpi_ranks_have(&win->locked, target);
}

/* NULL for a keyval that is not a window's predefined one. */
void *rh_mpi_win_predefined_value(rh_mpi_win *win, int keyval);

#endif
