/* Passive-target synchronisation: locks, which queue at their target, and flushes. */
#include "sim/window_state.h"

static rh_window_member *target_of(const rh_window_message *message) {
    return &message->window->members[message->channel->target];
}

static void receive_grant(rh_window_message *grant) {
    grant->channel->lock = RH_LOCKED;
}

static bool can_grant(const rh_window_member *target, const rh_channel *channel) {
    return target->exclusive_holder == NULL && !(channel->is_exclusive && target->shared_holders > 0);
}

static void grant_in_turn(rh_window *window, rh_window_member *target) {
    while (target->lock_queue.head != NULL && can_grant(target, target->lock_queue.head->data)) {
        rh_channel *channel = g_queue_pop_head(&target->lock_queue);
        if (channel->is_exclusive)
            target->exclusive_holder = channel;
        else
            target->shared_holders++;
        rh_window_signal(window, channel, RH_TO_ORIGIN, receive_grant);
    }
}

/* A lock_all was called before this request was sent, so it is not put behind those that came since. */
static void receive_request(rh_window_message *request) {
    rh_window_member *target = target_of(request);
    bool is_late = request->window->members[request->channel->origin].has_locked_all;
    (is_late ? g_queue_push_head : g_queue_push_tail)(&target->lock_queue, request->channel);
    grant_in_turn(request->window, target);
}

static void receive_exclusive_release(rh_window_message *release) {
    target_of(release)->exclusive_holder = NULL;
    grant_in_turn(release->window, target_of(release));
}

static void receive_shared_release(rh_window_message *release) {
    target_of(release)->shared_holders--;
    grant_in_turn(release->window, target_of(release));
}

static void request_lock(rh_window *window, rh_channel *channel, bool is_exclusive, bool is_unchecked) {
    channel->is_exclusive = is_exclusive;
    channel->is_unchecked = is_unchecked;
    channel->lock = is_unchecked ? RH_LOCKED : RH_LOCK_REQUESTED;
    if (!is_unchecked)
        rh_window_signal(window, channel, RH_TO_TARGET, receive_request);
}

static void release_lock(rh_window *window, rh_channel *channel) {
    channel->lock = RH_UNLOCKED;
    if (!channel->is_unchecked)
        rh_window_signal(window, channel, RH_TO_TARGET,
                         channel->is_exclusive ? receive_exclusive_release : receive_shared_release);
}

static void await_grant(rh_rank *rank) {
    int target = rank->action.kind == RH_ACTION_WIN_LOCK ? rank->action.send.peer : rank->window_rank;
    rh_rank_parks(rank, rh_channel_of(rank->window, rank->window_rank, target)->lock != RH_LOCKED,
                  await_grant);
}

void rh_window_lock(rh_rank *rank) {
    const rh_action *action = &rank->action;
    if (action->send.peer == RH_PROC_NULL)
        return;
    rh_channel *channel = rh_own_channel(rank);
    if (channel->lock != RH_UNLOCKED || rh_own_member(rank)->has_locked_all) {
        rh_window_misuse(rank, "locks target %d, which it has locked already", channel->target);
        return;
    }
    rh_own_member(rank)->locks++;
    request_lock(rank->window, channel, rh_action_is(action, RH_EXCLUSIVE),
                 rh_action_is(action, RH_NO_CHECK));
    await_grant(rank);
}

void rh_window_unlock(rh_rank *rank) {
    if (rank->action.send.peer == RH_PROC_NULL)
        return;
    rh_channel *channel = rh_own_channel(rank);
    if (channel->lock == RH_UNLOCKED || rh_own_member(rank)->has_locked_all) {
        rh_window_misuse(rank, "unlocks target %d without win_lock", channel->target);
    } else if (!rh_rank_parks(rank, channel->operations.remote > 0, rh_window_unlock)) {
        rh_own_member(rank)->locks--;
        release_lock(rank->window, channel);
    }
}

void rh_window_lock_on_demand(rh_rank *rank, rh_channel *channel) {
    rh_window_member *own = rh_own_member(rank);
    own->epoch_channels = g_slist_prepend(own->epoch_channels, channel);
    request_lock(rank->window, channel, false, own->locked_all_unchecked);
}

/* The rank's own memory is locked at once, since it may load and store there with no further call. */
void rh_window_lock_all(rh_rank *rank) {
    rh_window_member *own = rh_own_member(rank);
    if (own->has_locked_all || own->locks > 0 || own->has_started) {
        rh_window_misuse(rank, "calls win_lock_all before %s",
                         own->has_started ? "win_complete" : "an unlock");
        return;
    }
    own->has_locked_all = true;
    own->locked_all_unchecked = rh_action_is(&rank->action, RH_NO_CHECK);
    rh_window_lock_on_demand(rank, rh_channel_of(rank->window, rank->window_rank, rank->window_rank));
    await_grant(rank);
}

void rh_window_unlock_all(rh_rank *rank) {
    rh_window_member *own = rh_own_member(rank);
    if (!own->has_locked_all) {
        rh_window_misuse(rank, "calls win_unlock_all without win_lock_all");
    } else if (!rh_rank_parks(rank, own->operations.remote > 0, rh_window_unlock_all)) {
        own->has_locked_all = false;
        for (const GSList *link = own->epoch_channels; link != NULL; link = link->next)
            release_lock(rank->window, link->data);
        g_clear_slist(&own->epoch_channels, NULL);
    }
}

void rh_window_flush(rh_rank *rank) {
    rh_action_kind kind = rank->action.kind;
    const rh_window_member *own = rh_own_member(rank);
    bool is_for_all = kind == RH_ACTION_WIN_FLUSH_ALL || kind == RH_ACTION_WIN_FLUSH_LOCAL_ALL;
    bool is_local = kind == RH_ACTION_WIN_FLUSH_LOCAL || kind == RH_ACTION_WIN_FLUSH_LOCAL_ALL;
    if (!is_for_all && rank->action.send.peer == RH_PROC_NULL)
        return;
    const rh_channel *channel = is_for_all ? NULL : rh_own_channel(rank);
    const rh_incomplete *operations = is_for_all ? &own->operations : &channel->operations;
    if (own->has_locked_all || (is_for_all ? own->locks > 0 : channel->lock == RH_LOCKED))
        rh_rank_parks(rank, (is_local ? operations->local : operations->remote) > 0, rh_window_flush);
    else
        rh_window_misuse(rank, "flushes without a lock");
}
