/* Weighted max-min sharing of links, kept up to date as flows come and go.
 *
 * Each flow has a level, and loads each of its links with that level times a weight. A saturated link has
 * the level at which its flows fill it; the others have an infinite level. A flow's level is the least of
 * its cap and its links' levels. A change is settled by refilling one link at a time, which in practice
 * touches a few flows, where solving their connected component would touch hundreds.
 *
 * Flows do not share a fat pipe. As in SimGrid, though, its level is the least at which any one of them
 * fills it alone, and that holds back the others too. */
#ifndef RH_NET_SHARING_H
#define RH_NET_SHARING_H

#include "base/heap.h"
#include "base/pool.h"

#include <glib.h>

/* A level that moves by less than this part of itself has not moved. */
#define RH_TOLERANCE 1e-9

typedef struct rh_link rh_link;
typedef struct rh_share rh_share;

/* One flow's use of one link. */
typedef struct {
    rh_link *link;
    rh_share *share;
    double weight;
    uint32_t position; /* among the link's uses, or the hub's riders */
} rh_use;

/* What each flow touches comes first. */
struct rh_link {
    double level, load;
    double quiet_load; /* -INFINITY is always safe */
    rh_use **uses;
    uint32_t use_count, use_room;
    int riders; /* of the hub. `load` leaves them out */
    bool is_fatpipe;
    bool has_equal_weights; /* then each flow's own cap is all that a fat pipe has to say */
    bool queued;
    double capacity;
    rh_link *next_queued;
    double rider_weight;
    double carried;    /* bytes */
    rh_heap_node node; /* among the hub's ceilings, or in the exact solver, as the next two are */
    double open_weight;
    uint32_t open_uses;
};

struct rh_share {
    double level, cap;
    rh_link *held_by; /* NULL when the cap holds it */
    rh_use *uses;
    uint32_t use_count;
    bool changed, settled;
    bool is_riding; /* then its level is the hub's */
    rh_share *next_changed;
    rh_heap_node node;
};

typedef struct {
    double limit; /* the level that the flow would have without the link being refilled */
    double weight;
    rh_link *held_by;
} rh_demand;

typedef struct {
    rh_link *link;     /* NULL while there is no hub */
    GPtrArray *riders; /* their uses of that link */
    rh_heap ceilings;
    double least_cap;      /* of its riders so far */
    uint32_t least_riders; /* that found one */
    uint64_t foundings;
} rh_hub;

typedef struct {
    rh_hub hub;
    rh_pool link_pool;
    GPtrArray *links;
    rh_link *first_queued, *last_queued;
    rh_share *first_changed, *last_changed;
    rh_demand *demands;
    size_t demand_room;
    uint64_t uses;
    /* Refilling has no proven bound: past this many visits per use, an exact solve takes over. */
    uint64_t patience;
    uint64_t exact_solves;
} rh_sharing;

void rh_sharing_init(rh_sharing *sharing);
void rh_sharing_clear(rh_sharing *sharing);
rh_link *rh_sharing_add_link(rh_sharing *sharing, double capacity, bool is_fatpipe);

/* The caller sets the `link` and `weight` of each of the `uses`, of which there is at least one, and a `cap`,
 * which may be infinite. The rest is zero. */
void rh_sharing_join(rh_sharing *sharing, rh_share *share);

/* The same, for a cap at which the flow overfills no link alone. */
void rh_sharing_join_capped(rh_sharing *sharing, rh_share *share);

/* Not before the solve that follows the share's joining. */
void rh_sharing_leave(rh_sharing *sharing, rh_share *share);

void rh_sharing_solve(rh_sharing *sharing);

/* After a solve, yields each share that is new, or whose level moved, or that began or ceased to ride; and
 * then NULL. */
rh_share *rh_sharing_next_changed(rh_sharing *sharing);

/* For the solvers alone. */
void rh_sharing_mark_changed(rh_sharing *sharing, rh_share *share);
void rh_sharing_solve_exactly(rh_sharing *sharing);
void rh_link_review(rh_link *link); /* after its level or its riders have changed */
void rh_link_grow(rh_link *link);

static inline void rh_link_add_use(rh_link *link, rh_use *use) {
    uint32_t count = link->use_count;
    if (count == link->use_room)
        rh_link_grow(link);
    link->uses[count] = use;
    link->use_count = count + 1;
    use->position = count;
}

static inline void rh_link_drop_use(rh_link *link, const rh_use *use) {
    rh_use *last = link->uses[--link->use_count];
    link->uses[use->position] = last;
    last->position = use->position;
}

void rh_hub_set_ceiling(rh_sharing *sharing, rh_link *link);
void rh_hub_dismount(rh_sharing *sharing, rh_share *share);
void rh_hub_leave_link(rh_sharing *sharing, rh_link *link); /* its riders dismount */
void rh_hub_dissolve(rh_sharing *sharing);
rh_link *rh_hub_next_overfull(rh_sharing *sharing);

/* After a solve: founds or ends the hub, and mounts those that may ride. `busiest` may be NULL. */
void rh_hub_gather(rh_sharing *sharing, rh_link *busiest);

#endif
