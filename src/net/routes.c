#include "net/routes.h"

#include <string.h>

/* A route that comes by arithmetic enters the cache if there is credit for it, which each hit adds to. So a
 * run that uses each pair of hosts once, as a large barrier does, stops paying for the cache. Each refusal
 * adds a little too, in case the run goes on to repeat other routes. */
enum {
    ENTRY_COST = 64,
    FIRST_CREDIT = ENTRY_COST << 16,
    HIT_CREDIT = 16 * ENTRY_COST,
    REFUSAL_CREDIT = 1,
};

typedef struct {
    uint64_t hosts;
    rh_route *route; /* NULL if the slot is empty */
} slot;

struct rh_routes {
    const rh_net_model *model;
    rh_router router;
    rh_sharing *sharing;
    GPtrArray *links_by_number;
    /* Open addressing: with a GHashTable, looking a route up was a tenth of a replay. */
    slot *slots;
    size_t slot_count, cached, cached_bytes, cache_bytes;
    uint64_t credit;
    rh_size_factors factors;
    rh_route *built; /* the last one, which the cache may have a copy of */
    size_t built_room;
};

static uint64_t key_of(int from, int to) {
    return (uint64_t)from << 32 | (uint64_t)to;
}

static size_t first_place(const rh_routes *routes, uint64_t hosts) {
    uint64_t hash = hosts * UINT64_C(0x9E3779B97F4A7C15);
    return (hash ^ hash >> 32) * UINT64_C(0xD6E8FEB86659FD93) >> 32 & (routes->slot_count - 1);
}

static slot *slot_for(const rh_routes *routes, uint64_t hosts) {
    size_t at = first_place(routes, hosts);
    while (routes->slots[at].hosts != hosts && routes->slots[at].route != NULL)
        at = (at + 1) & (routes->slot_count - 1);
    return &routes->slots[at];
}

static void grow(rh_routes *routes) {
    g_autofree slot *old = routes->slots;
    routes->slot_count *= 2;
    routes->slots = g_new0(slot, routes->slot_count);
    for (size_t i = 0; i < routes->slot_count / 2; i++) {
        if (old[i].route != NULL)
            *slot_for(routes, old[i].hosts) = old[i];
    }
}

/* The way back, whose weight is below 1, carries no bytes. */
static void hand_bytes_to_links(const rh_route *route) {
    for (uint32_t i = 0; i < route->count; i++)
        route->links[i].link->carried += (int)route->links[i].weight * route->bytes;
}

static void empty_cache(rh_routes *routes) {
    for (slot *entry = routes->slots; entry < routes->slots + routes->slot_count && routes->cached > 0;
         entry++) {
        g_autofree rh_route *route = entry->route;
        *entry = (slot){0};
        if (route != NULL)
            hand_bytes_to_links(route);
        routes->cached -= route != NULL;
    }
    routes->cached_bytes = 0;
}

rh_routes *rh_routes_new(const rh_net_model *model, rh_router router, rh_sharing *sharing,
                         size_t cache_bytes) {
    rh_routes *routes = g_new(rh_routes, 1);
    *routes = (rh_routes){
        .model = model,
        .router = router,
        .sharing = sharing,
        .links_by_number = g_ptr_array_new(),
        .slots = g_new0(slot, 64),
        .slot_count = 64,
        .cache_bytes = cache_bytes,
        .credit = FIRST_CREDIT,
        .built = g_new0(rh_route, 1),
    };
    return routes;
}

void rh_routes_free(rh_routes *routes) {
    g_ptr_array_unref(routes->links_by_number);
    empty_cache(routes);
    g_free(routes->slots);
    g_free(routes->built);
    g_free(routes);
}

static rh_link *link_of(rh_routes *routes, const rh_hop *hop) {
    GPtrArray *links = routes->links_by_number;
    if (hop->link >= links->len)
        g_ptr_array_set_size(links, (int)hop->link + 1);
    if (links->pdata[hop->link] == NULL) {
        links->pdata[hop->link] = rh_sharing_add_link(routes->sharing, hop->bandwidth, hop->is_fatpipe);
        rh_link_set_number(links->pdata[hop->link], hop->link);
    }
    return links->pdata[hop->link];
}

rh_link *rh_routes_link(rh_routes *routes, const rh_hop *hop) {
    return link_of(routes, hop);
}

static void load_link(rh_route *route, rh_link *link, double weight) {
    for (rh_flow_link *known = route->links; known < route->links + route->count; known++) {
        if (known->link == link) {
            known->weight = link->is_fatpipe ? MAX(known->weight, weight) : known->weight + weight;
            return;
        }
    }
    rh_prefetch(link, 2);
    route->links[route->count++] = (rh_flow_link){link, weight};
}

static size_t size_of(size_t links) {
    return sizeof(rh_route) + links * sizeof(rh_flow_link);
}

static void load_path(rh_routes *routes, const rh_path *path, double weight) {
    if (routes->built->count + path->count > routes->built_room) {
        routes->built_room = routes->built->count + path->count;
        routes->built = g_realloc(routes->built, size_of(routes->built_room));
    }
    for (const rh_hop *hop = path->hops; hop < path->hops + path->count; hop++)
        load_link(routes->built, link_of(routes, hop), weight);
}

static bool build(rh_routes *routes, int from, int to, GError **error) {
    const rh_net_model *model = routes->model;
    rh_path path;
    if (!routes->router.find(routes->router.context, from, to, true, &path, error))
        return false;
    rh_route head = {.latency = path.latency,
                     .penalty = rh_path_penalty(model, &path),
                     .cap = rh_tcp_cap(model, path.latency),
                     .has_links = path.count > 0};
    /* As in SimGrid, a window that has no limit also lifts that of the narrowest link. */
    if (path.latency <= 0 || model->tcp_gamma > 0) {
        for (size_t i = 0; i < path.count; i++)
            head.cap = MIN(head.cap, path.hops[i].bandwidth);
    }
    *routes->built = head;
    load_path(routes, &path, 1);
    if (model->cross_traffic) {
        if (!routes->router.find(routes->router.context, to, from, false, &path, error))
            return false;
        load_path(routes, &path, RH_CROSS_TRAFFIC_WEIGHT);
    }
    rh_route *route = routes->built;
    route->lone_share = rh_lone_share(route->links, route->count, route->cap);
    return true;
}

void rh_routes_visit_loads(rh_routes *routes, rh_load_visitor *visit, void *context) {
    empty_cache(routes);
    for (guint number = 0; number < routes->links_by_number->len; number++) {
        const rh_link *link = routes->links_by_number->pdata[number];
        if (link != NULL && link->carried > 0)
            visit(number, link->carried, context);
    }
}

void rh_routes_prefetch(const rh_routes *routes, int from, int to, bool is_next) {
    if (is_next)
        rh_prefetch(slot_for(routes, key_of(from, to))->route, 5);
    else
        rh_prefetch(&routes->slots[first_place(routes, key_of(from, to))], 1);
}

static rh_route *find_anew(rh_routes *routes, int from, int to, GError **error) {
    if (!build(routes, from, to, error))
        return NULL;
    if (routes->router.is_cheap && routes->credit < ENTRY_COST) {
        routes->credit += REFUSAL_CREDIT;
        return routes->built;
    }
    routes->credit -= routes->router.is_cheap ? ENTRY_COST : 0;
    if (routes->cached_bytes > routes->cache_bytes)
        empty_cache(routes);
    routes->cached_bytes += size_of(routes->built->count);
    if (3 * ++routes->cached > 2 * routes->slot_count)
        grow(routes);
    slot *entry = slot_for(routes, key_of(from, to));
    *entry = (slot){key_of(from, to), g_memdup2(routes->built, size_of(routes->built->count))};
    return entry->route;
}

rh_route *rh_routes_find(rh_routes *routes, int from, int to, GError **error) {
    rh_route *route = slot_for(routes, key_of(from, to))->route;
    if (route == NULL)
        return find_anew(routes, from, to, error);
    routes->credit += HIT_CREDIT;
    return route;
}

const rh_size_factors *rh_routes_last_factors(const rh_routes *routes) {
    return &routes->factors;
}

rh_route *rh_routes_estimate(rh_routes *routes, rh_net_transfer *transfer, GError **error) {
    rh_route *route = rh_routes_find(routes, transfer->from, transfer->to, error);
    if (route == NULL)
        return NULL;
    rh_route_estimate(route, rh_factors_for(&routes->factors, routes->model, transfer->bytes), transfer);
    route->bytes += (double)transfer->bytes;
    if (route == routes->built)
        hand_bytes_to_links(route);
    return route;
}
