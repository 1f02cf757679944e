#include "mpi/window/window.h"

#include "base/limits.h"
#include "mpi/core/info.h"
#include "mpi/core/shared_malloc.h"
#include "mpi/time/timeline.h"

#include "mpi/core/errors.h"
#include "mpi/datatype/section.h"

#include <stdlib.h>

static rh_mpi_win *windows;

rh_mpi_win *rh_mpi_take_win(MPI_Win handle) {
    rh_mpi_win *win = rh_mpi_take(RH_MPI_WIN, handle, MPI_ERR_WIN, "window");
    if (win != NULL)
        rh_mpi_blame(win, win->errhandler);
    return win;
}

/* As in MPICH, an empty part has no address if the program has allowed gaps between the parts. */
static char *address_of(const rh_mpi_win *win, const struct rh_window_part *part) {
    return part->bytes == 0 && win->may_have_gaps ? NULL
                                                  : (char *)rh_mpi_at(win->table->memory) + part->start;
}

/* All members must have joined the creation. */
static void finish_creation(rh_mpi_win *win) {
    if (win->created == NULL)
        return;
    win->number = win->created->number;
    win->table = rh_mpi_at(win->created->table);
    rh_mpi_unshare(win->created);
    win->created = NULL;
    if (win->flavor == MPI_WIN_FLAVOR_SHARED)
        win->base = address_of(win, &win->table->parts[win->group->rank]);
}

rh_mpi_win *rh_mpi_win_numbered(uint32_t number) {
    rh_mpi_win *win = windows;
    while ((win->created != NULL ? win->created->number : win->number) != number)
        win = win->next;
    finish_creation(win);
    return win;
}

void rh_mpi_win_do(const rh_mpi_win *win, rh_action action) {
    action.window = win->number;
    rh_mpi_do((rh_command){.kind = RH_DO}, &action);
}

static void clear(void *object) {
    rh_mpi_win *win = object;
    rh_mpi_release(win->group);
    rh_mpi_release(win->errhandler);
    rh_mpi_release(win->hints);
    free(win->regions);
    free(win->started.ranks);
    free(win->locked.ranks);
    if (win->served != NULL)
        win->free_served(win);
}

static bool is_valid(const rh_mpi_comm *comm, MPI_Aint bytes, MPI_Aint unit) {
    return rh_mpi_is_intra(comm) &&
           rh_mpi_require(bytes >= 0 && bytes <= (MPI_Aint)RH_MAX_BUFFER_BYTES, MPI_ERR_SIZE,
                          "a window cannot have %ld bytes", bytes) &&
           rh_mpi_require(unit > 0 && unit <= INT32_MAX, MPI_ERR_DISP, "the displacement unit cannot be %ld",
                          unit);
}

static bool is_contiguous(const void *base) {
    rh_mpi_type *byte = rh_mpi_take_type(MPI_BYTE);
    return rh_mpi_require(rh_mpi_type_in_section(byte, base) == byte, MPI_ERR_BASE,
                          "a window's memory must be contiguous, and this array section has gaps");
}

/* Another rank may leave the collective first, and access this window while this rank is still parked here.
 * So the window is listed before that, with the record in which the simulator gives its number. */
static rh_mpi_win *create(int flavor, void *base, MPI_Aint bytes, MPI_Aint unit, rh_mpi_info *hints,
                          rh_mpi_comm *comm, MPI_Win *handle) {
    static const rh_action_kind KINDS[] = {[MPI_WIN_FLAVOR_CREATE] = RH_ACTION_WIN_CREATE,
                                           [MPI_WIN_FLAVOR_ALLOCATE] = RH_ACTION_WIN_ALLOCATE,
                                           [MPI_WIN_FLAVOR_DYNAMIC] = RH_ACTION_WIN_CREATE_DYNAMIC,
                                           [MPI_WIN_FLAVOR_SHARED] = RH_ACTION_WIN_ALLOCATE_SHARED};
    rh_mpi_win *win = rh_mpi_new(RH_MPI_WIN, sizeof *win, clear);
    *win = (rh_mpi_win){win->object,
                        UINT32_MAX,
                        flavor,
                        MPI_WIN_UNIFIED,
                        (int)unit,
                        rh_mpi_hold(comm->group),
                        .created = rh_mpi_share(sizeof *win->created),
                        .base = base,
                        .bytes = bytes,
                        .unflushed = RH_NO_TARGET,
                        .hints = rh_mpi_win_first_hints(hints),
                        .may_have_gaps = rh_mpi_info_says(hints, "alloc_shared_noncontig", "true"),
                        .next = windows};
    *win->created = (rh_created_window){.number = win->number};
    windows = win;
    rh_mpi_do((rh_command){.kind = RH_EXPOSE,
                           .key = (int)unit,
                           .sequence = comm->children++,
                           .output = rh_mpi_offset(win->created)},
              &(rh_action){.kind = KINDS[flavor], .comm = comm->number, .recv.bytes = (uint64_t)bytes});
    rh_mpi_park();
    finish_creation(win);
    *handle = rh_mpi_hand_out(win);
    return win;
}

bool rh_mpi_win_create(void *base, MPI_Aint size, MPI_Aint disp_unit, rh_mpi_info *info, rh_mpi_comm *comm,
                       MPI_Win *newwin) {
    return is_valid(comm, size, disp_unit) &&
           rh_mpi_require(base != NULL || size == 0, MPI_ERR_BASE, "the base is a null pointer") &&
           is_contiguous(base) &&
           create(MPI_WIN_FLAVOR_CREATE, base, size, disp_unit, info, comm, newwin) != NULL;
}

bool rh_mpi_win_allocate(MPI_Aint size, MPI_Aint disp_unit, rh_mpi_info *info, rh_mpi_comm *comm,
                         void *baseptr, MPI_Win *newwin) {
    return is_valid(comm, size, disp_unit) && rh_mpi_alloc_mem(size, info, baseptr) &&
           create(MPI_WIN_FLAVOR_ALLOCATE, *(void **)baseptr, size, disp_unit, info, comm, newwin) != NULL;
}

bool rh_mpi_win_allocate_shared(MPI_Aint size, MPI_Aint disp_unit, rh_mpi_info *info, rh_mpi_comm *comm,
                                void *baseptr, MPI_Win *newwin) {
    if (!is_valid(comm, size, disp_unit))
        return false;
    for (int i = 0; i < comm->size; i++) {
        const rh_rank_channel *other = &rh_mpi_segment->channels[comm->group->members[i]];
        if (other->host != rh_mpi_channel->host)
            return rh_mpi_fail(MPI_ERR_RMA_SHARED,
                               "rank %d is on another host, %s. Split with MPI_COMM_TYPE_SHARED, or give the "
                               "platform's hosts more cores",
                               comm->group->members[i], other->host_name);
    }
    /* Which stores a load sees would depend on how the ranks really overlap. */
    rh_mpi_segment->may_take_turns_back = false;
    *(void **)baseptr = create(MPI_WIN_FLAVOR_SHARED, NULL, size, disp_unit, info, comm, newwin)->base;
    return true;
}

bool rh_mpi_win_create_dynamic(rh_mpi_info *info, rh_mpi_comm *comm, MPI_Win *newwin) {
    return rh_mpi_is_intra(comm) &&
           create(MPI_WIN_FLAVOR_DYNAMIC, MPI_BOTTOM, 0, 1, info, comm, newwin) != NULL;
}

static bool has_flavor(const rh_mpi_win *win, int flavor, const char *maker) {
    return rh_mpi_require(win->flavor == flavor, MPI_ERR_RMA_FLAVOR, "the window was not made by %s", maker);
}

bool rh_mpi_win_shared_query(rh_mpi_win *win, int target_rank, MPI_Aint *size, int *disp_unit,
                             void *baseptr) {
    if (!rh_mpi_require(win->flavor != MPI_WIN_FLAVOR_DYNAMIC, MPI_ERR_RMA_FLAVOR,
                        "a dynamic window has no memory to share") ||
        (target_rank != MPI_PROC_NULL && !rh_mpi_is_rank(target_rank, win->group->size, "rank")))
        return false;
    if (win->flavor != MPI_WIN_FLAVOR_SHARED) {
        /* MPI 4.1 lets a program ask. Memory that it cannot load from has size 0. */
        bool is_own = target_rank == win->group->rank || target_rank == MPI_PROC_NULL;
        *size = is_own ? win->bytes : 0;
        *disp_unit = is_own ? win->unit : (int)win->table->parts[target_rank].unit;
        *(char **)baseptr = is_own ? win->base : NULL;
        return true;
    }
    const struct rh_window_part *part = &win->table->parts[target_rank != MPI_PROC_NULL ? target_rank : 0];
    while (target_rank == MPI_PROC_NULL && part->bytes == 0 &&
           part + 1 < win->table->parts + win->group->size)
        part++;
    *size = (MPI_Aint)part->bytes;
    *disp_unit = (int)part->unit;
    *(char **)baseptr = address_of(win, part);
    return true;
}

bool rh_mpi_win_shared_query_c(rh_mpi_win *win, int target_rank, MPI_Aint *size, MPI_Aint *disp_unit,
                               void *baseptr) {
    int unit = 0;
    bool is_known = rh_mpi_win_shared_query(win, target_rank, size, &unit, baseptr);
    *disp_unit = unit;
    return is_known;
}

bool rh_mpi_win_attach(rh_mpi_win *win, void *base, MPI_Aint size) {
    if (!has_flavor(win, MPI_WIN_FLAVOR_DYNAMIC, "MPI_Win_create_dynamic") || !is_contiguous(base) ||
        !rh_mpi_require(size >= 0 && size <= (MPI_Aint)RH_MAX_BUFFER_BYTES, MPI_ERR_SIZE,
                        "a region cannot have %ld bytes", size))
        return false;
    win->regions = rh_mpi_resize(win->regions, win->region_count + 1, sizeof *win->regions);
    win->regions[win->region_count++] = (rh_mpi_region){(MPI_Aint)base, size};
    rh_mpi_win_do(win, (rh_action){.kind = RH_ACTION_WIN_ATTACH, .recv.bytes = (uint64_t)size});
    return true;
}

/* Accesses that arrive before this moment of simulated time must still find the memory. */
bool rh_mpi_win_detach(rh_mpi_win *win, const void *base) {
    if (!has_flavor(win, MPI_WIN_FLAVOR_DYNAMIC, "MPI_Win_create_dynamic"))
        return false;
    for (rh_mpi_region *region = win->regions; region < win->regions + win->region_count; region++) {
        if (region->start == (MPI_Aint)base) {
            rh_mpi_win_do(win,
                          (rh_action){.kind = RH_ACTION_WIN_DETACH, .recv.bytes = (uint64_t)region->bytes});
            rh_mpi_park();
            *region = win->regions[--win->region_count];
            return true;
        }
    }
    return rh_mpi_fail(MPI_ERR_BASE, "no memory is attached at that address");
}

bool rh_mpi_win_free(MPI_Win *freed_win) {
    rh_mpi_win *win = rh_mpi_take_win(*freed_win);
    if (win == NULL ||
        !rh_mpi_require(win->object.programs_holds > 0, MPI_ERR_WIN, "the window has been freed") ||
        !rh_mpi_require(!win->has_started && !win->has_posted && !win->has_locked_all &&
                            win->locked.count == 0 && win->unflushed == RH_NO_TARGET,
                        MPI_ERR_RMA_SYNC, "the window is in use: an epoch has not been closed") ||
        !rh_mpi_attributes_clear(&win->attributes, *freed_win))
        return false;
    rh_mpi_win_do(win, (rh_action){.kind = RH_ACTION_WIN_FREE});
    rh_mpi_park();
    rh_mpi_win **link = &windows;
    while (*link != win)
        link = &(*link)->next;
    *link = win->next;
    if (win->flavor == MPI_WIN_FLAVOR_ALLOCATE)
        rehearse_shared_free(win->base);
    if (--win->table->holders == 0) {
        rh_mpi_unshare(rh_mpi_at(win->table->memory));
        rh_mpi_unshare(win->table);
    }
    return rh_mpi_free_handle(win, freed_win, MPI_ERR_WIN);
}

void *rh_mpi_win_predefined_value(rh_mpi_win *win, int keyval) {
    void *values[] = {&win->base, &win->bytes, &win->unit, &win->flavor, &win->model};
    return keyval >= MPI_WIN_BASE && keyval <= MPI_WIN_MODEL + 1 ? values[(keyval - MPI_WIN_BASE) / 2] : NULL;
}

bool rh_mpi_win_get_group(rh_mpi_win *win, MPI_Group *newgroup) {
    *newgroup = rh_mpi_hand_out(rh_mpi_hold(win->group));
    return true;
}

bool rh_mpi_win_set_name(rh_mpi_win *win, const char *name) {
    rh_mpi_copy_text(win->name, name, sizeof win->name);
    return true;
}

bool rh_mpi_win_get_name(rh_mpi_win *win, char *textout, int *textlength) {
    *textlength = rh_mpi_copy_text(textout, win->name, MPI_MAX_OBJECT_NAME);
    return true;
}

bool rh_mpi_win_set_errhandler(rh_mpi_win *win, rh_mpi_errhandler *errhandler) {
    return rh_mpi_set_handler(&win->errhandler, RH_MPI_WIN, errhandler);
}

bool rh_mpi_win_get_errhandler(rh_mpi_win *win, MPI_Errhandler *newhandler) {
    return rh_mpi_get_handler(win->errhandler, newhandler);
}
