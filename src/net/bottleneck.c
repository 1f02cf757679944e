#include "net/bottleneck.h"

enum {
    /* Becoming lazy costs a share about as much as so many refills of its link. Flows that start and end
     * together see fewer, and would gain nothing. */
    REFILLS_BEFORE_LAZY = 16,
    FEW_FULL_LINKS = 4,
};

/* The margin keeps the next small rise from passing a cap, which would dissolve the bottleneck. */
static const double MARGIN_TO_CAP = 1.25;

static void free_crossing(rh_sharing *sharing, rh_crossing_shares *crossing) {
    rh_bottleneck *bottleneck = crossing->bottleneck;
    rh_crossing_shares **place = &crossing->link->lazy;
    while (*place != crossing)
        place = &(*place)->next;
    *place = crossing->next;
    rh_heap_remove(&bottleneck->ceilings, &crossing->ceiling);
    if (bottleneck->own == crossing) {
        bottleneck->own = NULL;
        bottleneck->next_unused = sharing->unused_bottlenecks;
        sharing->unused_bottlenecks = bottleneck;
    }
    rh_link_review(crossing->link);
    rh_use_list_clear(&crossing->uses);
    rh_pool_return(&sharing->crossing_pool, crossing);
}

/* It is made if the link has none. */
static rh_crossing_shares *crossing_of(rh_sharing *sharing, rh_link *link, rh_bottleneck *bottleneck) {
    rh_crossing_shares **place = &link->lazy;
    while (*place != NULL && (*place)->bottleneck != bottleneck)
        place = &(*place)->next;
    if (*place != NULL)
        return *place;
    rh_crossing_shares *made = rh_pool_take(&sharing->crossing_pool);
    place = bottleneck->own == NULL ? &link->lazy : place;
    *made = (rh_crossing_shares){link, bottleneck, .next = *place};
    rh_use_list_init(&made->uses);
    *place = made;
    rh_link_review(link);
    return made;
}

void rh_bottleneck_free(rh_bottleneck *bottleneck) {
    rh_heap_clear(&bottleneck->ceilings);
    g_free(bottleneck);
}

/* The bottlenecks may all rise by the same factor before the link is full. */
void rh_bottlenecks_set_ceilings(rh_link *link) {
    double lazy_load = 0;
    for (const rh_crossing_shares *crossing = link->lazy; crossing != NULL; crossing = crossing->next)
        lazy_load += crossing->weight * crossing->bottleneck->level;
    double factor =
        link->level == INFINITY ? (link->capacity * (1 + RH_TOLERANCE) - link->load) / lazy_load : 0;
    for (rh_crossing_shares *crossing = link->lazy; crossing != NULL; crossing = crossing->next) {
        rh_bottleneck *bottleneck = crossing->bottleneck;
        if (crossing != bottleneck->own)
            rh_heap_set(&bottleneck->ceilings, &crossing->ceiling, factor * bottleneck->level);
    }
}

static void announce_level(rh_sharing *sharing, rh_bottleneck *bottleneck, double level) {
    bottleneck->level = level;
    if (bottleneck->is_changed)
        return;
    bottleneck->is_changed = true;
    bottleneck->next_changed = sharing->changed_bottlenecks;
    sharing->changed_bottlenecks = bottleneck;
}

void rh_bottleneck_move(rh_sharing *sharing, rh_bottleneck *bottleneck) {
    double level = bottleneck->own->link->level;
    if (fabs(level - bottleneck->level) <= level * sharing->tolerance)
        return;
    announce_level(sharing, bottleneck, level);
    rh_heap *ceilings = &bottleneck->ceilings;
    for (bottleneck->woken = 0; ceilings->count > 0 && rh_heap_least_key(ceilings) < level;) {
        rh_link *link = RH_CONTAINER_OF(rh_heap_pop(ceilings), rh_crossing_shares, ceiling)->link;
        bottleneck->woken += link->level != INFINITY;
        rh_sharing_enqueue(sharing, link);
    }
}

void rh_bottleneck_add_flows(rh_sharing *sharing, rh_share *share, double flows) {
    for (const rh_use *use = share->uses; use < share->uses + share->use_count; use++) {
        crossing_of(sharing, use->link, share->bottleneck)->weight += use->weight * flows;
        rh_sharing_enqueue(sharing, use->link);
    }
}

/* Taking away nearly all of a sum leaves mostly its rounding error. So the sum is taken anew whenever the
 * list has halved. */
static void take_weight(rh_crossing_shares *crossing, double weight) {
    uint32_t count = crossing->uses.count;
    crossing->weight -= weight;
    if ((count & (count - 1)) != 0 || count > crossing->uses.room / 4)
        return;
    crossing->weight = 0;
    for (uint32_t i = 0; i < count; i++)
        crossing->weight += rh_use_weight(crossing->uses.at[i]);
}

void rh_bottleneck_remove_share(rh_sharing *sharing, rh_share *share) {
    rh_bottleneck *bottleneck = g_steal_pointer(&share->bottleneck);
    share->level = bottleneck->level;
    for (rh_use *use = share->uses; use < share->uses + share->use_count; use++) {
        rh_crossing_shares *crossing = crossing_of(sharing, use->link, bottleneck);
        rh_use_list_drop(&crossing->uses, use);
        take_weight(crossing, rh_use_weight(use));
        if (crossing->uses.count == 0)
            free_crossing(sharing, crossing);
        rh_use_list_add(&use->link->uses, use);
        use->link->load += rh_use_weight(use) * share->level;
    }
}

/* The last of them frees the crossing. */
static void make_explicit(rh_sharing *sharing, const rh_crossing_shares *crossing) {
    for (uint32_t left = crossing->uses.count; left > 0; left--) {
        rh_share *share = crossing->uses.at[left - 1]->share;
        rh_bottleneck_remove_share(sharing, share);
        rh_sharing_mark_changed(sharing, share);
    }
}

bool rh_bottlenecks_release(rh_sharing *sharing, rh_link *link, double level) {
    for (const rh_crossing_shares *crossing = link->lazy; crossing != NULL; crossing = crossing->next) {
        const rh_bottleneck *bottleneck = crossing->bottleneck;
        if (crossing == bottleneck->own ? level > bottleneck->least_cap
                                        : level * (1 + sharing->tolerance) < bottleneck->level) {
            make_explicit(sharing, crossing);
            return true;
        }
    }
    return false;
}

void rh_bottlenecks_dissolve_all(rh_sharing *sharing) {
    for (guint i = 0; i < sharing->bottlenecks->len; i++) {
        const rh_bottleneck *bottleneck = sharing->bottlenecks->pdata[i];
        if (bottleneck->own != NULL)
            make_explicit(sharing, bottleneck->own);
    }
}

static bool may_be_lazy(const rh_share *share, const rh_link *link) {
    if (share->held_by != link || share->refills < REFILLS_BEFORE_LAZY ||
        share->cap <= MARGIN_TO_CAP * link->level)
        return false;
    for (const rh_use *use = share->uses; use < share->uses + share->use_count; use++) {
        if (use->link->is_fatpipe)
            return false;
    }
    return true;
}

static void make_lazy(rh_sharing *sharing, rh_bottleneck *bottleneck, rh_share *share) {
    for (rh_use *use = share->uses; use < share->uses + share->use_count; use++) {
        rh_crossing_shares *crossing = crossing_of(sharing, use->link, bottleneck);
        rh_use_list_drop(&use->link->uses, use);
        use->link->load -= rh_use_weight(use) * share->level;
        rh_use_list_add(&crossing->uses, use);
        crossing->weight += rh_use_weight(use);
        rh_bottlenecks_set_ceilings(use->link);
    }
    share->bottleneck = bottleneck;
    bottleneck->least_cap = MIN(bottleneck->least_cap, share->cap);
    rh_sharing_mark_changed(sharing, share);
}

/* Each other full link that the shares use is refilled whenever the level moves, so those have to be few. */
static bool would_pay(const rh_sharing *sharing, const rh_link *link) {
    g_autoptr(GHashTable) full_links = g_hash_table_new(NULL, NULL);
    guint most_full_links = MAX(FEW_FULL_LINKS, link->uses.count / 8);
    uint32_t shares = 0;
    for (uint32_t i = 0; i < link->uses.count && g_hash_table_size(full_links) <= most_full_links; i++) {
        const rh_share *share = link->uses.at[i]->share;
        if (!may_be_lazy(share, link))
            continue;
        shares++;
        for (const rh_use *use = share->uses; use < share->uses + share->use_count; use++) {
            if (use->link != link && use->link->level != INFINITY)
                g_hash_table_add(full_links, use->link);
        }
    }
    return shares >= sharing->least_lazy_shares && g_hash_table_size(full_links) <= most_full_links;
}

static rh_bottleneck *choose(rh_sharing *sharing, rh_link *link) {
    rh_bottleneck *bottleneck = sharing->unused_bottlenecks;
    if (bottleneck != NULL) {
        sharing->unused_bottlenecks = bottleneck->next_unused;
    } else {
        bottleneck = g_new0(rh_bottleneck, 1);
        bottleneck->number = sharing->bottlenecks->len;
        g_ptr_array_add(sharing->bottlenecks, bottleneck);
    }
    bottleneck->own = crossing_of(sharing, link, bottleneck);
    bottleneck->least_cap = INFINITY;
    bottleneck->woken = 0;
    announce_level(sharing, bottleneck, link->level);
    sharing->bottlenecks_chosen++;
    return bottleneck;
}

static bool still_pays(const rh_sharing *sharing, const rh_bottleneck *bottleneck) {
    uint32_t shares = bottleneck->own->uses.count;
    return shares >= sharing->least_lazy_shares / 4 && bottleneck->woken <= MAX(FEW_FULL_LINKS, shares / 2);
}

static void update(rh_sharing *sharing, rh_link *link) {
    rh_bottleneck *bottleneck = rh_link_as_bottleneck(link);
    if (bottleneck != NULL && !still_pays(sharing, bottleneck)) {
        make_explicit(sharing, bottleneck->own);
        return;
    }
    if (link->level == INFINITY)
        return;
    link->crowded_solves = (link->crowded_solves + 1U) & 7U;
    if (link->crowded_solves != 0)
        return;
    if (bottleneck == NULL && (link->uses.count < sharing->least_lazy_shares || !would_pay(sharing, link)))
        return;
    bottleneck = bottleneck != NULL ? bottleneck : choose(sharing, link);
    for (uint32_t i = link->uses.count; i-- > 0;) {
        if (may_be_lazy(link->uses.at[i]->share, link))
            make_lazy(sharing, bottleneck, link->uses.at[i]->share);
    }
}

void rh_bottlenecks_update(rh_sharing *sharing) {
    for (guint i = 0; i < sharing->candidates->len; i++) {
        rh_link *link = sharing->candidates->pdata[i];
        link->is_candidate = false;
        update(sharing, link);
    }
    g_ptr_array_set_size(sharing->candidates, 0);
}
