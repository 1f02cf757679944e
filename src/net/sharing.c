#include "net/sharing.h"

#include "net/bottleneck.h"
#include "net/exact_solver.h"

enum {
    DEFAULT_PATIENCE = 200,
    LEAST_LAZY_SHARES = 96,
    /* A change that has spread over so many links in a row, among so many uses, is likely to spread far. */
    SHORT_CHAIN = 3,
    MANY_USES = 2048,
};

static void free_link(void *element) {
    rh_link *link = element;
    for (rh_crossing_shares *crossing = link->lazy; crossing != NULL; crossing = crossing->next)
        rh_use_list_clear(&crossing->uses);
    rh_use_list_clear(&link->uses);
}

void rh_sharing_init(rh_sharing *sharing) {
    *sharing = (rh_sharing){.tolerance = RH_TOLERANCE,
                            .link_pool.item_size = sizeof(rh_link),
                            .crossing_pool.item_size = sizeof(rh_crossing_shares),
                            .links = g_ptr_array_new_with_free_func(free_link),
                            .bottlenecks = g_ptr_array_new_with_free_func((GDestroyNotify)rh_bottleneck_free),
                            .candidates = g_ptr_array_new(),
                            .least_lazy_shares = LEAST_LAZY_SHARES,
                            .many_uses = MANY_USES,
                            .patience = DEFAULT_PATIENCE};
}

void rh_sharing_clear(rh_sharing *sharing) {
    g_ptr_array_unref(sharing->links);
    g_ptr_array_unref(sharing->bottlenecks);
    g_ptr_array_unref(sharing->candidates);
    rh_pool_clear(&sharing->link_pool);
    rh_pool_clear(&sharing->crossing_pool);
    rh_heap_clear(&sharing->by_level);
    g_free(sharing->demands);
}

rh_link *rh_sharing_add_link(rh_sharing *sharing, double capacity, bool is_fatpipe) {
    rh_link *link = rh_pool_take(&sharing->link_pool);
    *link = (rh_link){
        .capacity = capacity, .level = INFINITY, .is_fatpipe = is_fatpipe, .number = RH_NO_LINK_NUMBER};
    rh_use_list_init(&link->uses);
    rh_link_review(link);
    g_ptr_array_add(sharing->links, link);
    return link;
}

/* A link that had room to spare and still has stops a change from spreading. */
static inline void add_load(rh_sharing *sharing, rh_link *link, double load) {
    link->load += load;
    if (link->load > link->quiet_load)
        rh_sharing_enqueue(sharing, link);
}

rh_share *rh_sharing_next_changed(rh_sharing *sharing) {
    rh_share *share = sharing->first_changed;
    if (share != NULL) {
        sharing->first_changed = share->next_changed;
        share->is_changed = false;
    }
    return share;
}

const rh_bottleneck *rh_sharing_next_changed_bottleneck(rh_sharing *sharing) {
    rh_bottleneck *bottleneck = sharing->changed_bottlenecks;
    if (bottleneck != NULL) {
        sharing->changed_bottlenecks = bottleneck->next_changed;
        bottleneck->is_changed = false;
    }
    return bottleneck;
}

static inline rh_demand demand_without(const rh_share *share, const rh_link *ignored) {
    rh_demand demand = {.limit = share->cap};
    for (const rh_use *use = share->uses, *end = use + share->use_count; use < end; use++) {
        if (use->link->level < demand.limit && use->link != ignored) {
            demand.limit = use->link->level;
            demand.held_by = use->link;
        }
    }
    return demand;
}

static void join_fatpipe(rh_link *link, const rh_use *use) {
    link->has_equal_weights =
        link->uses.count == 0 || (link->has_equal_weights && link->uses.at[0]->weight == use->weight);
    rh_link_review(link);
}

void rh_sharing_join(rh_sharing *sharing, rh_share *share) {
    rh_demand demand = demand_without(share, NULL);
    share->level = demand.limit;
    share->held_by = demand.held_by;
    share->flows = 1;
    for (rh_use *use = share->uses, *end = use + share->use_count; use < end; use++) {
        rh_link *link = use->link;
        if (link->is_fatpipe)
            join_fatpipe(link, use);
        rh_use_list_add(&link->uses, use);
        add_load(sharing, link, use->weight * demand.limit);
    }
    sharing->uses += share->use_count;
    rh_sharing_mark_changed(sharing, share);
}

void rh_sharing_add_flows(rh_sharing *sharing, rh_share *share, double flows) {
    share->flows += flows;
    g_assert(share->flows > 0);
    rh_sharing_mark_changed(sharing, share);
    if (share->bottleneck != NULL) {
        rh_bottleneck_add_flows(sharing, share, flows);
        return;
    }
    for (const rh_use *use = share->uses; use < share->uses + share->use_count; use++)
        add_load(sharing, use->link, use->weight * share->level * flows);
}

void rh_sharing_leave(rh_sharing *sharing, rh_share *share) {
    if (share->bottleneck != NULL)
        rh_bottleneck_remove_share(sharing, share);
    double level = share->level * share->flows;
    for (const rh_use *use = share->uses, *end = use + share->use_count; use < end; use++) {
        rh_link *link = use->link;
        rh_use_list_drop(&link->uses, use);
        if (link->uses.count == 0 && link->level == INFINITY) {
            link->load = 0;
        } else if (link->uses.count > 0 || link->lazy != NULL) {
            add_load(sharing, link, -use->weight * level);
        } else {
            link->load = 0;
            link->level = INFINITY;
            rh_link_review(link);
        }
    }
    sharing->uses -= share->use_count;
}

/* The level at which demands that together overfill a link fill it exactly. */
static double water_level(const rh_demand *demands, size_t count, double capacity, uint64_t *visits) {
    double level = 0;
    for (size_t met_before = SIZE_MAX;;) {
        double met_load = 0;
        double open_weight = 0;
        size_t met = 0;
        for (const rh_demand *demand = demands; demand < demands + count; demand++) {
            if (demand->limit < level) {
                met_load += demand->weight * demand->limit;
                met++;
            } else {
                open_weight += demand->weight;
            }
        }
        *visits += count;
        if (met == met_before || met == count)
            return level;
        met_before = met;
        level = MAX(level, (capacity - met_load) / open_weight);
    }
}

static double fatpipe_level(const rh_demand *demands, size_t count, double capacity) {
    double level = INFINITY;
    for (const rh_demand *demand = demands; demand < demands + count; demand++) {
        double filling = capacity / demand->weight;
        level = demand->limit >= filling ? MIN(level, filling) : level;
    }
    return level;
}

static inline void move_level(rh_sharing *sharing, rh_share *share, double level, const rh_link *refilled) {
    double rise = level - share->level;
    if (fabs(rise) <= level * sharing->tolerance)
        return;
    share->level = level;
    rise *= share->flows;
    for (const rh_use *use = share->uses, *end = use + share->use_count; use < end; use++) {
        if (use->link != refilled)
            add_load(sharing, use->link, use->weight * rise);
    }
    rh_sharing_mark_changed(sharing, share);
}

static inline rh_demand *room_for_demands(rh_sharing *sharing, size_t count) {
    if (count > sharing->demand_room) {
        sharing->demand_room = 2 * count;
        sharing->demands = g_renew(rh_demand, sharing->demands, sharing->demand_room);
    }
    return sharing->demands;
}

/* The level that the link should have. It leaves the demands of the link's uses in the sharing. */
static inline double find_level(rh_sharing *sharing, const rh_link *link) {
    size_t count = link->uses.count;
    rh_demand *demands = room_for_demands(sharing, count);
    double wanted = 0;
    for (size_t i = 0; i < count; i++) {
        const rh_share *share = link->uses.at[i]->share;
        demands[i] = share->held_by == link || link->is_fatpipe
                         ? demand_without(share, link)
                         : (rh_demand){.limit = share->level, .held_by = share->held_by};
        demands[i].weight = rh_use_weight(link->uses.at[i]);
        wanted += demands[i].weight * demands[i].limit;
    }
    for (const rh_crossing_shares *crossing = link->lazy; crossing != NULL; crossing = crossing->next) {
        double limit = crossing == crossing->bottleneck->own ? INFINITY : crossing->bottleneck->level;
        demands = room_for_demands(sharing, count + 1);
        demands[count++] = (rh_demand){limit, crossing->weight, NULL};
        wanted += crossing->weight * limit;
    }
    sharing->visits += count;
    if (link->is_fatpipe)
        return link->has_equal_weights ? INFINITY : fatpipe_level(demands, count, link->capacity);
    return wanted > link->capacity * (1 + RH_TOLERANCE)
               ? water_level(demands, count, link->capacity, &sharing->visits)
               : INFINITY;
}

static void refill(rh_sharing *sharing, rh_link *link) {
    double level = 0;
    do
        level = find_level(sharing, link);
    while (link->lazy != NULL && rh_bottlenecks_release(sharing, link, level));
    link->level = level;
    const rh_demand *demands = sharing->demands;
    double load = 0;
    for (size_t i = 0; i < link->uses.count; i++) {
        rh_share *share = link->uses.at[i]->share;
        bool is_held_here = level < demands[i].limit;
        share->refills = (uint16_t)(share->refills + is_held_here);
        share->held_by = is_held_here ? link : demands[i].held_by;
        move_level(sharing, share, is_held_here ? level : demands[i].limit, link);
        load += demands[i].weight * share->level;
    }
    link->load = load;
    if (rh_link_as_bottleneck(link) != NULL)
        rh_bottleneck_move(sharing, rh_link_as_bottleneck(link));
    if (link->lazy != NULL)
        rh_bottlenecks_set_ceilings(link);
    rh_link_review(link);
    rh_bottlenecks_consider(sharing, link);
}

static inline rh_link *dequeue(rh_sharing *sharing) {
    rh_link *link = sharing->first_queued;
    sharing->first_queued = link->next_queued;
    return link;
}

/* Other links may have slowed its flows since it was queued, or they may have left. */
static inline void attend_to(rh_sharing *sharing, rh_link *link, uint64_t most_visits) {
    link->is_queued = false;
    rh_link_review(link);
    if (link->load > link->quiet_load && sharing->visits <= most_visits)
        refill(sharing, link);
}

/* A link's level depends only on lower ones, so in this order few links are refilled twice. */
static void refill_lowest_first(rh_sharing *sharing, uint64_t most_visits) {
    while (sharing->first_queued != NULL || sharing->by_level.count > 0) {
        while (sharing->first_queued != NULL) {
            rh_link *link = dequeue(sharing);
            rh_heap_set(&sharing->by_level, &link->node, link->level);
        }
        attend_to(sharing, RH_CONTAINER_OF(rh_heap_pop(&sharing->by_level), rh_link, node), most_visits);
    }
}

void rh_sharing_solve(rh_sharing *sharing) {
    uint64_t most_visits = sharing->visits + sharing->patience * sharing->uses;
    for (int chain = 0;
         sharing->first_queued != NULL && (chain < SHORT_CHAIN || sharing->uses < sharing->many_uses);
         chain++) {
        for (const rh_link *last = sharing->last_queued, *done = NULL; done != last;) {
            rh_link *link = dequeue(sharing);
            attend_to(sharing, link, most_visits);
            done = link;
        }
    }
    refill_lowest_first(sharing, most_visits);
    if (sharing->visits > most_visits) {
        rh_bottlenecks_dissolve_all(sharing);
        rh_sharing_solve_exactly(sharing);
    }
    if (sharing->candidates->len > 0)
        rh_bottlenecks_update(sharing);
}

/* Returns their load. */
static double check_uses(const rh_link *link, const rh_use_list *uses, const rh_bottleneck *bottleneck,
                         double slack) {
    double load = 0;
    for (uint32_t i = 0; i < uses->count; i++) {
        const rh_use *use = uses->at[i];
        g_assert(use->link == link && use->position == i && use->share->bottleneck == bottleneck);
        double level = bottleneck != NULL ? bottleneck->level : use->share->level;
        double limit = demand_without(use->share, NULL).limit;
        g_assert_cmpfloat_with_epsilon(level, limit, slack * limit);
        load += rh_use_weight(use) * level;
    }
    return load;
}

void rh_sharing_check(const rh_sharing *sharing) {
    const double slack = MAX(1e-6, 4 * sharing->tolerance);
    g_assert(rh_sharing_is_solved(sharing));
    for (guint number = 0; number < sharing->links->len; number++) {
        const rh_link *link = sharing->links->pdata[number];
        double load = check_uses(link, &link->uses, NULL, slack);
        for (const rh_crossing_shares *crossing = link->lazy; crossing != NULL; crossing = crossing->next)
            load += check_uses(link, &crossing->uses, crossing->bottleneck, slack);
        g_assert(link->is_fatpipe || load <= link->capacity * (1 + slack));
        g_assert(link->is_fatpipe || link->level == INFINITY || load >= link->capacity * (1 - slack));
    }
}
