/* The state that the solvers share: links, the flows' shares, and which flow uses which link. sharing.h
 * explains levels, and bottleneck.h lazy shares. Private to this folder. */
#ifndef RH_NET_LINKS_H
#define RH_NET_LINKS_H

#include "base/heap.h"
#include "base/pool.h"

#include <math.h>

/* A level that moves by less than this part of itself has not moved. */
#define RH_TOLERANCE 1e-9

typedef struct rh_link rh_link;
typedef struct rh_share rh_share;
typedef struct rh_bottleneck rh_bottleneck;

/* One share's use of one link. */
typedef struct {
    rh_link *link;
    rh_share *share;
    double weight;     /* of each of its flows */
    uint32_t position; /* in its list */
} rh_use;

enum {
    RH_INLINE_USES = 4,
    RH_LINK_NUMBER_BITS = 25,
    RH_NO_LINK_NUMBER = (1 << RH_LINK_NUMBER_BITS) - 1,
};

/* It must not move, since a short list is stored inline. */
typedef struct {
    rh_use **at;
    uint32_t count, room;
    rh_use *inline_uses[RH_INLINE_USES];
} rh_use_list;

/* The lazy shares of one bottleneck that use one link. */
typedef struct rh_crossing_shares {
    rh_link *link;
    rh_bottleneck *bottleneck;
    struct rh_crossing_shares *next; /* of the same link */
    double weight;                   /* of all their flows */
    rh_heap_node ceiling;
    rh_use_list uses;
} rh_crossing_shares;

/* The fields that every flow reads come first, so that they share a cache line. */
struct rh_link {
    double level;
    double load;       /* without that of lazy shares */
    double quiet_load; /* up to this load the link needs no attention; -INFINITY is always safe */
    bool is_fatpipe : 1;
    bool has_equal_weights : 1; /* then a fat pipe limits no flow below that flow's own cap */
    bool is_queued : 1, is_candidate : 1;
    unsigned crowded_solves : 3; /* since it was last looked at as a bottleneck, which is when this wraps */
    unsigned number : RH_LINK_NUMBER_BITS;
    uint32_t open_uses; /* for the exact solver: those whose level is not yet fixed */
    rh_use_list uses;   /* without those of lazy shares */
    double capacity;
    rh_link *next_queued;
    rh_crossing_shares *lazy; /* those that it holds back itself come first */
    double carried;           /* bytes */
    rh_heap_node node;        /* in order of level, during a solve */
    double open_weight;       /* of its open uses */
};

/* Flows with the same links, weights and cap, and so with one level. */
struct rh_share {
    double level, cap;
    double flows;     /* their number */
    rh_link *held_by; /* NULL when the cap holds it */
    rh_use *uses;
    uint32_t use_count;
    bool is_changed, is_settled;
    uint16_t refills;          /* that have set its level; it may wrap round */
    rh_bottleneck *bottleneck; /* NULL unless it is lazy; then that has its level, and `level` is stale */
    rh_share *next_changed;
};

struct rh_bottleneck {
    rh_crossing_shares *own; /* those on its own link, which are all its shares; NULL while it is unused */
    double level;
    double least_cap; /* the lowest cap that any of its shares has had */
    rh_heap ceilings; /* of its other links */
    uint32_t number;  /* from 0; an unused one is used again */
    uint32_t woken;   /* how many of those links the last move of its level had refilled */
    bool is_changed;
    rh_bottleneck *next_changed, *next_unused;
};

typedef struct {
    double limit; /* the level that the flows would have without the link being refilled */
    double weight;
    rh_link *held_by;
} rh_demand;

typedef struct {
    rh_link *first_queued, *last_queued;
    rh_share *first_changed, *last_changed;
    rh_bottleneck *changed_bottlenecks, *unused_bottlenecks;
    double tolerance; /* RH_TOLERANCE, unless the user has asked for less precision */
    rh_demand *demands;
    size_t demand_room;
    uint64_t uses;
    uint64_t many_uses; /* from this many, a long chain of refills is put in order */
    rh_heap by_level;   /* the links that are queued then */
    rh_pool link_pool, crossing_pool;
    GPtrArray *links, *bottlenecks;
    GPtrArray *candidates;      /* the links that this solve has found crowded */
    uint32_t least_lazy_shares; /* a link becomes a bottleneck if this many can be lazy */
    /* Refilling has no proven bound: past this many visits per use, an exact solve takes over. */
    uint64_t patience;
    uint64_t visits, exact_solves, bottlenecks_chosen;
} rh_sharing;

void rh_use_list_init(rh_use_list *list);
void rh_use_list_clear(rh_use_list *list);
void rh_use_list_grow(rh_use_list *list);

static inline void rh_use_list_add(rh_use_list *list, rh_use *use) {
    if (list->count == list->room)
        rh_use_list_grow(list);
    use->position = list->count++;
    list->at[use->position] = use;
}

static inline void rh_use_list_drop(rh_use_list *list, const rh_use *use) {
    rh_use *last = list->at[--list->count];
    list->at[use->position] = last;
    last->position = use->position;
}

/* What the use adds to its link's load, for each unit of level. Flows do not add up on a fat pipe. */
static inline double rh_use_weight(const rh_use *use) {
    return use->link->is_fatpipe ? use->weight : use->weight * use->share->flows;
}

static inline double rh_link_capacity(const rh_link *link) {
    return link->capacity;
}

/* In the machine; RH_NO_LINK_NUMBER for what is no link of it. */
static inline uint32_t rh_link_number(const rh_link *link) {
    return link->number;
}

static inline void rh_link_set_number(rh_link *link, uint32_t number) {
    link->number = number & RH_NO_LINK_NUMBER;
}

/* NULL unless the link is one. */
static inline rh_bottleneck *rh_link_as_bottleneck(const rh_link *link) {
    return link->lazy != NULL && link->lazy == link->lazy->bottleneck->own ? link->lazy->bottleneck : NULL;
}

/* Recomputes `quiet_load`, after anything but the link's load has changed. */
static inline void rh_link_review(rh_link *link) {
    if (link->is_queued || (link->is_fatpipe && link->has_equal_weights))
        link->quiet_load = INFINITY;
    else if (link->level == INFINITY && link->lazy == NULL && !link->is_fatpipe)
        link->quiet_load = link->capacity * (1 + RH_TOLERANCE);
    else
        link->quiet_load = -INFINITY;
}

/* Has the next solve refill the link. */
static inline void rh_sharing_enqueue(rh_sharing *sharing, rh_link *link) {
    if (link->is_queued)
        return;
    link->is_queued = true;
    link->quiet_load = INFINITY;
    link->next_queued = NULL;
    *(sharing->first_queued == NULL ? &sharing->first_queued : &sharing->last_queued->next_queued) = link;
    sharing->last_queued = link;
}

static inline void rh_sharing_mark_changed(rh_sharing *sharing, rh_share *share) {
    if (share->is_changed)
        return;
    share->is_changed = true;
    share->next_changed = NULL;
    *(sharing->first_changed == NULL ? &sharing->first_changed : &sharing->last_changed->next_changed) =
        share;
    sharing->last_changed = share;
}

#endif
