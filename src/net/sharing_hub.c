/* The hub: a link that holds back so many flows that moving each one's level at every event would be most of
 * the work. Its riders have its level without being told. They leave its list of uses, and on each of their
 * other links, which all have room to spare, they count as a weight. Such a link has a ceiling: the hub's
 * level that would fill it. */
#include "base/pool.h"
#include "net/sharing.h"

#include <math.h>

void rh_hub_set_ceiling(rh_sharing *sharing, rh_link *link) {
    if (link->riders > 0)
        rh_heap_set(&sharing->hub.ceilings, &link->node,
                    (link->capacity * (1 + RH_TOLERANCE) - link->load) / link->rider_weight);
    else
        rh_heap_remove(&sharing->hub.ceilings, &link->node);
}

static void shift_load(rh_sharing *sharing, const rh_use *use, double level, int more_riders) {
    rh_link *link = use->link;
    link->riders += more_riders;
    link->rider_weight = link->riders > 0 ? link->rider_weight + more_riders * use->weight : 0;
    link->load -= more_riders * use->weight * level;
    link->quiet_load = -INFINITY;
    if (link != sharing->hub.link)
        rh_hub_set_ceiling(sharing, link);
}

static bool may_ride(const rh_share *share, const rh_link *hub) {
    for (const rh_use *use = share->uses; use < share->uses + share->use_count; use++) {
        if (use->link != hub && (use->link->level != INFINITY || use->link->is_fatpipe))
            return false;
    }
    /* The margin keeps the next small rise from ending the hub. */
    return share->held_by == hub && share->cap > 1.25 * hub->level;
}

static void mount(rh_sharing *sharing, rh_use *on_hub) {
    rh_hub *hub = &sharing->hub;
    rh_share *share = on_hub->share;
    rh_link_drop_use(hub->link, on_hub);
    on_hub->position = hub->riders->len;
    g_ptr_array_add(hub->riders, on_hub);
    hub->least_cap = fmin(hub->least_cap, share->cap);
    for (const rh_use *use = share->uses; use < share->uses + share->use_count; use++)
        shift_load(sharing, use, share->level, 1);
    share->is_riding = true;
    rh_sharing_mark_changed(sharing, share);
}

void rh_hub_dismount(rh_sharing *sharing, rh_share *share) {
    rh_hub *hub = &sharing->hub;
    share->is_riding = false;
    share->level = hub->link->level;
    for (rh_use *use = share->uses; use < share->uses + share->use_count; use++) {
        shift_load(sharing, use, share->level, -1);
        if (use->link != hub->link)
            continue;
        ((rh_use *)hub->riders->pdata[hub->riders->len - 1])->position = use->position;
        g_ptr_array_remove_index_fast(hub->riders, use->position);
        rh_link_add_use(hub->link, use);
    }
    if (hub->riders->len == 0)
        hub->link = NULL;
}

static void put_off(rh_sharing *sharing, rh_share *share) {
    rh_hub_dismount(sharing, share);
    rh_sharing_mark_changed(sharing, share);
}

void rh_hub_leave_link(rh_sharing *sharing, rh_link *link) {
    for (uint32_t i = 0; link->riders > 0; i++) {
        if (link->uses[i]->share->is_riding)
            put_off(sharing, link->uses[i]->share);
    }
}

void rh_hub_dissolve(rh_sharing *sharing) {
    while (sharing->hub.link != NULL)
        put_off(sharing, ((rh_use *)sharing->hub.riders->pdata[0])->share);
}

rh_link *rh_hub_next_overfull(rh_sharing *sharing) {
    rh_heap *ceilings = &sharing->hub.ceilings;
    bool has_one = ceilings->count > 0 && rh_heap_least_key(ceilings) < sharing->hub.link->level;
    return has_one ? RH_CONTAINER_OF(rh_heap_pop(ceilings), rh_link, node) : NULL;
}

static bool is_worth_a_hub(const rh_sharing *sharing, const rh_link *link) {
    uint32_t riders = 0;
    for (uint32_t i = 0; i < link->use_count; i++)
        riders += may_ride(link->uses[i]->share, link);
    return riders >= sharing->hub.least_riders;
}

void rh_hub_gather(rh_sharing *sharing, rh_link *busiest) {
    rh_hub *hub = &sharing->hub;
    if (hub->link != NULL && hub->riders->len < hub->least_riders / 4)
        rh_hub_dissolve(sharing);
    if (hub->link == NULL && busiest != NULL && is_worth_a_hub(sharing, busiest)) {
        hub->link = busiest;
        hub->least_cap = INFINITY;
        hub->foundings++;
    }
    for (uint32_t i = hub->link != NULL ? hub->link->use_count : 0; i-- > 0;) {
        if (may_ride(hub->link->uses[i]->share, hub->link))
            mount(sharing, hub->link->uses[i]);
    }
}
