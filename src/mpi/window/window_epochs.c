/* The synchronisation of windows. */
#include "mpi/time/timeline.h"
#include "mpi/window/access.h"

#include <stdlib.h>

enum {
    ALL_ASSERTIONS =
        MPI_MODE_NOCHECK | MPI_MODE_NOSTORE | MPI_MODE_NOPUT | MPI_MODE_NOPRECEDE | MPI_MODE_NOSUCCEED,
    WHOLE_FINGERPRINT = 16384,
};

#define IN_ORDER(condition, ...) rh_mpi_require(condition, MPI_ERR_RMA_SYNC, __VA_ARGS__)

bool rh_mpi_ranks_have(const rh_mpi_ranks *set, int rank) {
    for (int i = set->count - 1; i >= 0; i--) {
        if (set->ranks[i] == (uint64_t)rank)
            return true;
    }
    return false;
}

static bool take_assertion(int assertion, unsigned *flags) {
    *flags = (assertion & MPI_MODE_NOCHECK) != 0 ? RH_NO_CHECK : 0U;
    return rh_mpi_require((assertion & ~ALL_ASSERTIONS) == 0, MPI_ERR_ASSERT, "%d is not a set of assertions",
                          assertion);
}

static bool is_passive(const rh_mpi_win *win) {
    return win->has_locked_all || win->locked.count > 0;
}

/* A fence stands in the way only if an access has followed it. */
static bool may_open_access_epoch(const rh_mpi_win *win, bool is_lock) {
    return IN_ORDER(!win->has_started, "MPI_Win_complete has yet to end an epoch") &&
           IN_ORDER(is_lock ? !win->has_locked_all : !is_passive(win), "an unlock has yet to end an epoch") &&
           IN_ORDER(is_passive(win) || win->unflushed == RH_NO_TARGET,
                    "MPI_Win_fence has yet to end an epoch");
}

static void wait_for(const rh_mpi_win *win, rh_action action) {
    rh_mpi_win_do(win, action);
    rh_mpi_park();
}

/* `target` may be RH_ANY_TARGET. */
static bool complete_operations(rh_mpi_win *win, rh_action action, int target, bool is_remote) {
    wait_for(win, action);
    if (is_remote && (target == RH_ANY_TARGET || target == win->unflushed))
        win->unflushed = RH_NO_TARGET;
    win->table->parts[win->group->rank].completions += is_remote;
    return rh_mpi_unpack_results(win);
}

bool rh_mpi_win_fence(int assertion, rh_mpi_win *win) {
    if (!take_assertion(assertion, &(unsigned){0}) ||
        !IN_ORDER(!win->has_started && !win->has_posted && !is_passive(win), "another kind of epoch is open"))
        return false;
    win->fences++;
    win->is_fenced = (assertion & MPI_MODE_NOSUCCEED) == 0;
    return complete_operations(win, (rh_action){.kind = RH_ACTION_WIN_FENCE}, RH_ANY_TARGET, true);
}

static bool take_peers(const rh_mpi_win *win, rh_mpi_group *group, rh_mpi_ranks *peers) {
    int *ranks = rh_mpi_allocate((size_t)group->size, sizeof *ranks);
    for (int i = 0; i < group->size; i++)
        ranks[i] = i;
    bool are_inside = rh_mpi_group_translate_ranks(group, group->size, ranks, win->group, ranks);
    *peers = (rh_mpi_ranks){group->size, rh_mpi_resize(peers->ranks, (size_t)group->size, sizeof(uint64_t))};
    for (int i = 0; i < group->size; i++) {
        are_inside = are_inside && ranks[i] != MPI_UNDEFINED;
        peers->ranks[i] = (uint64_t)ranks[i];
    }
    free(ranks);
    peers->count = are_inside ? peers->count : 0;
    return rh_mpi_require(are_inside, MPI_ERR_GROUP, "the group has ranks that the window lacks");
}

bool rh_mpi_win_post(rh_mpi_group *group, int assertion, rh_mpi_win *win) {
    rh_action post = {.kind = RH_ACTION_WIN_POST};
    rh_mpi_ranks origins = {0};
    bool is_valid = take_assertion(assertion, &post.flags) &&
                    IN_ORDER(!win->has_posted, "MPI_Win_wait has yet to end an epoch") &&
                    take_peers(win, group, &origins);
    rh_lists lists = {.of[RH_SOURCES] = {origins.ranks, (size_t)origins.count}};
    post.lists = &lists;
    if (is_valid) {
        win->has_posted = true;
        win->exposures++;
        rh_mpi_win_do(win, post);
    }
    free(origins.ranks);
    return is_valid;
}

bool rh_mpi_win_start(rh_mpi_group *group, int assertion, rh_mpi_win *win) {
    unsigned flags = 0;
    if (!take_assertion(assertion, &flags) || !may_open_access_epoch(win, false) ||
        !take_peers(win, group, &win->started))
        return false;
    win->has_started = true;
    win->is_fenced = false;
    wait_for(win, (rh_action){.kind = RH_ACTION_WIN_START,
                              .flags = flags,
                              .lists = &(rh_lists){
                                  .of[RH_DESTINATIONS] = {win->started.ranks, (size_t)win->started.count}}});
    return true;
}

bool rh_mpi_win_complete(rh_mpi_win *win) {
    if (!IN_ORDER(win->has_started, "MPI_Win_start has not been called"))
        return false;
    win->has_started = false;
    win->started.count = 0;
    return complete_operations(win, (rh_action){.kind = RH_ACTION_WIN_COMPLETE}, RH_ANY_TARGET, true);
}

bool rh_mpi_win_wait(rh_mpi_win *win) {
    if (!IN_ORDER(win->has_posted, "MPI_Win_post has not been called"))
        return false;
    wait_for(win, (rh_action){.kind = RH_ACTION_WIN_WAIT});
    win->has_posted = false;
    return true;
}

bool rh_mpi_win_test(rh_mpi_win *win, int *flag) {
    rh_action wait = {.kind = RH_ACTION_WIN_WAIT, .window = win->number};
    if (!IN_ORDER(win->has_posted, "MPI_Win_post has not been called"))
        return false;
    *flag = rh_mpi_poll(rh_mpi_channel->news, &wait);
    if (*flag)
        rh_mpi_end_spin(&wait, rh_mpi_channel->news_at);
    win->has_posted = !*flag;
    return true;
}

static bool is_target(const rh_mpi_win *win, int rank) {
    return rh_mpi_is_rank(rank, win->group->size, "target");
}

bool rh_mpi_win_lock(int lock_type, int target_rank, int assertion, rh_mpi_win *win) {
    unsigned flags = 0;
    if (!rh_mpi_require(lock_type == MPI_LOCK_SHARED || lock_type == MPI_LOCK_EXCLUSIVE, MPI_ERR_LOCKTYPE,
                        "%d is not a kind of lock", lock_type) ||
        !take_assertion(assertion, &flags))
        return false;
    if (target_rank == MPI_PROC_NULL)
        return true;
    if (!is_target(win, target_rank) || !may_open_access_epoch(win, true) ||
        !IN_ORDER(!rh_mpi_has_lock_on(win, target_rank), "it has locked target %d already", target_rank))
        return false;
    win->is_fenced = false;
    win->locked.ranks = rh_mpi_resize(win->locked.ranks, (size_t)win->locked.count + 1, sizeof(uint64_t));
    win->locked.ranks[win->locked.count++] = (uint64_t)target_rank;
    rh_mpi_win_do(win, (rh_action){.kind = RH_ACTION_WIN_LOCK,
                                   .flags = flags | (lock_type == MPI_LOCK_EXCLUSIVE ? RH_EXCLUSIVE : 0U),
                                   .send.peer = target_rank});
    /* Accesses queue behind the lock, but loads and stores do not, so wait where the program may make those.
     */
    if (target_rank == win->group->rank || win->flavor == MPI_WIN_FLAVOR_SHARED)
        rh_mpi_park();
    return true;
}

bool rh_mpi_win_unlock(int target_rank, rh_mpi_win *win) {
    if (target_rank == MPI_PROC_NULL)
        return true;
    if (!is_target(win, target_rank) || !IN_ORDER(rh_mpi_ranks_have(&win->locked, target_rank),
                                                  "MPI_Win_lock has not locked target %d", target_rank))
        return false;
    uint64_t *slot = win->locked.ranks;
    while (*slot != (uint64_t)target_rank)
        slot++;
    *slot = win->locked.ranks[--win->locked.count];
    bool has_no_accesses = win->unflushed == RH_NO_TARGET;
    bool is_well =
        complete_operations(win, (rh_action){.kind = RH_ACTION_WIN_UNLOCK, .send.peer = target_rank},
                            win->locked.count > 0 ? target_rank : RH_ANY_TARGET, true);
    if (has_no_accesses && target_rank == win->group->rank)
        rh_mpi_count_look_at_own_memory(win);
    return is_well;
}

bool rh_mpi_win_lock_all(int assertion, rh_mpi_win *win) {
    unsigned flags = 0;
    if (!take_assertion(assertion, &flags) || !may_open_access_epoch(win, false))
        return false;
    win->is_fenced = false;
    win->has_locked_all = true;
    wait_for(win, (rh_action){.kind = RH_ACTION_WIN_LOCK_ALL, .flags = flags});
    return true;
}

bool rh_mpi_win_unlock_all(rh_mpi_win *win) {
    if (!IN_ORDER(win->has_locked_all, "MPI_Win_lock_all has not been called"))
        return false;
    win->has_locked_all = false;
    if (win->unflushed == RH_NO_TARGET)
        rh_mpi_count_look_at_own_memory(win);
    return complete_operations(win, (rh_action){.kind = RH_ACTION_WIN_UNLOCK_ALL}, RH_ANY_TARGET, true);
}

/* Of a large window, only the start of each part is looked at. */
static uint64_t fingerprint_of(const rh_mpi_win *win) {
    const struct rh_window_part *parts = win->table->parts;
    uint64_t each = WHOLE_FINGERPRINT / (uint64_t)win->group->size + sizeof(uint64_t);
    uint64_t hash = 0;
    for (const struct rh_window_part *part = parts; part < parts + win->group->size; part++)
        hash = rh_mpi_hash(hash, (char *)rh_mpi_at(win->table->memory) + part->start,
                           part->bytes < each ? part->bytes : each);
    return hash;
}

/* The simulator does not see stores to a shared window, so a rank that finds it changed tells the others. */
bool rh_mpi_win_sync(rh_mpi_win *win) {
    uint64_t before = win->fingerprint;
    if (win->flavor == MPI_WIN_FLAVOR_SHARED)
        win->fingerprint = fingerprint_of(win);
    if (win->fingerprint != before)
        rh_mpi_win_do(win, (rh_action){.kind = RH_ACTION_WIN_SYNC});
    rh_mpi_poll_memory();
    return true;
}

static bool flush(rh_mpi_win *win, rh_action_kind kind, int target) {
    bool is_for_all = kind == RH_ACTION_WIN_FLUSH_ALL || kind == RH_ACTION_WIN_FLUSH_LOCAL_ALL;
    if (!is_for_all && target == MPI_PROC_NULL)
        return true;
    if ((!is_for_all && !is_target(win, target)) ||
        !IN_ORDER(is_for_all ? is_passive(win) : rh_mpi_has_lock_on(win, target), "a flush needs a lock"))
        return false;
    if (win->unflushed == RH_NO_TARGET)
        return rh_mpi_win_sync(win);
    bool is_idle = win->operations == NULL;
    bool is_well = complete_operations(win, (rh_action){.kind = kind, .send.peer = target},
                                       is_for_all ? RH_ANY_TARGET : target,
                                       kind == RH_ACTION_WIN_FLUSH || kind == RH_ACTION_WIN_FLUSH_ALL);
    if (is_idle)
        rh_mpi_count_look_at_own_memory(win);
    return is_well;
}

bool rh_mpi_win_flush(int target_rank, rh_mpi_win *win) {
    return flush(win, RH_ACTION_WIN_FLUSH, target_rank);
}

bool rh_mpi_win_flush_local(int target_rank, rh_mpi_win *win) {
    return flush(win, RH_ACTION_WIN_FLUSH_LOCAL, target_rank);
}

bool rh_mpi_win_flush_all(rh_mpi_win *win) {
    return flush(win, RH_ACTION_WIN_FLUSH_ALL, 0);
}

bool rh_mpi_win_flush_local_all(rh_mpi_win *win) {
    return flush(win, RH_ACTION_WIN_FLUSH_LOCAL_ALL, 0);
}
