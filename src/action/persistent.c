#include "action/persistent.h"

#include "action/kept.h"
#include "base/hash.h"

#include <inttypes.h>

static const rh_action *find(const rh_persistent *requests, uint64_t id) {
    return requests->by_id != NULL ? g_hash_table_lookup(requests->by_id, &id) : NULL;
}

void rh_persistent_clear(rh_persistent *requests) {
    g_clear_pointer(&requests->by_id, g_hash_table_unref);
}

void rh_persistent_define(rh_persistent *requests, const rh_action *action) {
    g_assert(rh_action_is(action, RH_PERSISTENT));
    if (requests->by_id == NULL)
        requests->by_id = g_hash_table_new_full(rh_hash_int64, g_int64_equal, NULL, g_free);
    rh_action *kept = rh_action_keep(action);
    g_hash_table_replace(requests->by_id, &kept->request, kept);
}

void rh_persistent_forget(rh_persistent *requests, uint64_t id) {
    if (requests->by_id != NULL)
        g_hash_table_remove(requests->by_id, &id);
}

bool rh_persistent_has(const rh_persistent *requests, uint64_t id) {
    return find(requests, id) != NULL;
}

bool rh_persistent_start(const rh_persistent *requests, const rh_action *start, rh_action *started,
                         GError **error) {
    const rh_action *defined = find(requests, start->request);
    if (defined == NULL)
        return rh_program_failed(error, start->place,
                                 "request %" PRIu64 " is started, but no call such as send_init has made it",
                                 start->request);
    bool has_outcome = rh_action_is(start, RH_WILDCARDS);
    if ((has_outcome && defined->kind != RH_ACTION_RECV) ||
        (rh_action_is(start, RH_WAS_CANCELLED) && defined->kind == RH_ACTION_COLLECTIVE))
        return rh_refuse(error, start->place,
                         "this start gives an outcome that request %" PRIu64 " cannot have", start->request);
    rh_action merged = *defined;
    merged.flags = (defined->flags & ~(unsigned)RH_PERSISTENT) | start->flags;
    merged.recv = has_outcome ? start->recv : defined->recv;
    merged.place = start->place;
    merged.site = start->site;
    *started = merged;
    return true;
}
