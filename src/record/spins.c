#include "record/spins.h"

#include "record/gaps.h"
#include "record/log.h"
#include "record/sites.h"

#include <assert.h>
#include <errno.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

enum {
    LONGEST_ROUND = 4,
    FEWEST_BARE_REPEATS = 2,
    FEWEST_LOCKED_REPEATS = 32,
};

typedef struct {
    rh_action action;
    rh_window_use use;
    rh_gap gaps; /* before its held repeats, together */
} step;

/* The latest steps that could be part of a round. While repeats are held, these are the round. */
static step recent[LONGEST_ROUND];
static size_t recent_count;
static uint64_t held; /* repeats of steps, not yet logged */
static uint64_t value_read, latest_load;
static const step *reader; /* the round's read, in `recent`; NULL for a bare round */

static bool is_unlock(const rh_action *action) {
    return action->kind == RH_ACTION_WIN_UNLOCK || action->kind == RH_ACTION_WIN_UNLOCK_ALL;
}

static bool locks_own_memory(const step *lock) {
    return lock->action.kind == RH_ACTION_WIN_LOCK_ALL ||
           (lock->action.kind == RH_ACTION_WIN_LOCK && lock->action.send.peer == lock->use.own_rank);
}

static bool is_bare(const rh_action *action) {
    return rh_kind_flushes(action->kind) || action->kind == RH_ACTION_WIN_SYNC;
}

static bool is_same(const step *a, const step *b) {
    return a->action.kind == b->action.kind && a->action.window == b->action.window &&
           a->action.flags == b->action.flags && a->action.send.peer == b->action.send.peer &&
           a->action.send.bytes == b->action.send.bytes && a->use.displacement == b->use.displacement &&
           a->use.result == b->use.result;
}

static void log_step(const step *logged) {
    rh_action action = logged->action;
    if (rh_action_writes_window(&action))
        action.number = rh_time_of_entry();
    rh_gaps_log_action(&action);
}

static void log_repeats(uint64_t count) {
    uint64_t rounds = (held + recent_count - 1) / recent_count;
    for (uint64_t i = 0; i < count; i++) {
        const step *repeated = &recent[i % recent_count];
        rh_gaps_add(
            (rh_gap){.computed = repeated->gaps.computed / rounds, .slept = repeated->gaps.slept / rounds});
        log_step(repeated);
    }
}

static void log_spin(int target, uint64_t end) {
    for (step *each = recent; each < recent + recent_count; each++) {
        rh_gaps_add(each->gaps);
        each->gaps = (rh_gap){0};
    }
    rh_gaps_failed_polls(RH_ACTION_FAILED_TESTS, held);
    rh_gaps_flush();
    rh_log_action(RH_LOG_SPIN, &(rh_action){.kind = RH_ACTION_WIN_AWAIT,
                                            .window = recent->action.window,
                                            .send.peer = target,
                                            .number = end,
                                            .site = recent->action.site});
    rh_log->window_spins++;
}

/* Locks around a rank's own memory may also guard work on it, and then others must still wait for them. */
static bool was_spin_on_own_memory(void) {
    assert(recent_count > 0);
    if (reader != NULL || !rh_kind_locks(recent->action.kind))
        return reader == NULL && held >= FEWEST_BARE_REPEATS;
    rh_gap all = {0};
    for (const step *each = recent; each < recent + recent_count; each++)
        rh_gap_accumulate(&all, each->gaps);
    return held >= FEWEST_LOCKED_REPEATS &&
           (all.switches >= held / recent_count || all.computed < held * RH_LONGEST_SPIN_GAP);
}

void rh_spins_end(void) {
    if (held > 0) {
        rh_gap after = rh_gaps_take();
        /* The load that ended the spin came after the last call, and perhaps after a preemption. */
        uint64_t end = rh_time_of_entry() - after.slept -
                       (after.computed > RH_LONGEST_SPIN_GAP ? after.computed - RH_LONGEST_SPIN_GAP : 0);
        bool was_spin = was_spin_on_own_memory();
        if (was_spin)
            log_spin(recent->use.own_rank, end > latest_load ? end : latest_load);
        /* A loop may end inside its lock. */
        if (!was_spin || rh_kind_locks(recent->action.kind))
            log_repeats(was_spin ? held % recent_count : held);
        rh_gaps_add(after);
    }
    held = recent_count = 0;
}

/* A wait in place of the round must not begin inside its lock, or before its read is complete. */
static bool is_round(const step *first, const step *end, const step **read) {
    int reads = 0;
    int locks = 0;
    int unlocks = 0;
    for (const step *each = first; each < end; each++) {
        if (each->use.result != NULL) {
            *read = each;
            reads++;
        }
        locks += rh_kind_locks(each->action.kind);
        unlocks += is_unlock(&each->action);
    }
    if (reads == 0)
        return locks + unlocks == 0 ||
               (locks == 1 && unlocks == 1 && locks_own_memory(first) && is_unlock(&end[-1].action));
    const step *after = *read + 1;
    bool is_complete = after < end && (rh_kind_flushes(after->action.kind) || is_unlock(&after->action));
    return reads == 1 && is_complete && locks == unlocks && (locks == 0 || rh_kind_locks(first->action.kind));
}

/* An MPI may deliver to a GPU's memory, where a load of ours would be a fault. */
static bool is_loadable(const void *address) {
    static const void *latest_loadable;
    char byte = 0;
    if (address != latest_loadable &&
        process_vm_readv(getpid(), &(struct iovec){&byte, 1}, 1, &(struct iovec){(void *)address, 1}, 1, 0) <
            0 &&
        errno == EFAULT)
        return false;
    latest_loadable = address;
    return true;
}

static bool begin_repeating(const step *next) {
    for (size_t length = 1; length <= recent_count; length++) {
        const step *first = recent + recent_count - length;
        const step *read = NULL;
        if (is_same(first, next) && is_round(first, first + length, &read) &&
            (read == NULL || is_loadable(read->use.result))) {
            reader = read != NULL ? recent + (read - first) : NULL;
            memmove(recent, first, length * sizeof *first);
            recent_count = length;
            return true;
        }
    }
    return false;
}

/* Called when a read is complete, and the program has yet to touch its result. */
static bool has_value_changed(const step *read) {
    assert(read->action.send.bytes <= sizeof value_read);
    uint64_t before = value_read;
    value_read = 0;
    memcpy(&value_read, read->use.result, read->action.send.bytes);
    return value_read != before;
}

static void hold_repeat(void) {
    step *repeated = &recent[held++ % recent_count];
    rh_gap_accumulate(&repeated->gaps, rh_gaps_take());
    latest_load = rh_time_of_entry();
    bool ends_read = reader != NULL && repeated == reader + 1;
    if (!ends_read || !has_value_changed(reader) || held <= recent_count)
        return;
    log_spin(reader->action.send.peer, rh_time_of_day());
    log_repeats((uint64_t)(repeated - recent) + 1);
    held = recent_count = 0;
}

void rh_record_on_window(const rh_action *action, rh_window_use use) {
    step next = {*action, use, {0}};
    next.action.site = held > 0 && is_same(&recent[held % recent_count], &next) ? 0 : rh_sites_current();
    if (held > 0 ? is_same(&recent[held % recent_count], &next) : begin_repeating(&next)) {
        hold_repeat();
        return;
    }
    bool may_repeat =
        use.result != NULL || is_bare(action) || rh_kind_locks(action->kind) || is_unlock(action);
    if (held > 0 || !may_repeat)
        rh_spins_end();
    log_step(&next);
    if (!may_repeat)
        return;
    if (recent_count == LONGEST_ROUND)
        memmove(recent, recent + 1, --recent_count * sizeof *recent);
    recent[recent_count++] = next;
}

bool rh_spins_are_held(void) {
    return held > 0;
}

void rh_record(const rh_action *action) {
    rh_spins_end();
    rh_gaps_log_action(action);
}
