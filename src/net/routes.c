#include "net/routes.h"

#include <math.h>
#include <string.h>

/* The load that a flow's acknowledgements put on the reverse route. */
static const double CROSS_TRAFFIC_WEIGHT = 0.05;

struct rh_routes {
    const rh_net_model *model;
    rh_router router;
    rh_sharing *sharing;
    GPtrArray *links_by_number;
    GHashTable *cache;
    size_t cached_bytes, cache_bytes;
    GArray *building; /* of rh_route_link */
};

/* g_int64_hash keeps only the lower half, which is one of the two hosts. */
static guint hash_hosts(const void *key) {
    return (guint)((*(const uint64_t *)key * UINT64_C(0x9E3779B97F4A7C15)) >> 32);
}

rh_routes *rh_routes_new(const rh_net_model *model, rh_router router, rh_sharing *sharing,
                         size_t cache_bytes) {
    rh_routes *routes = g_new(rh_routes, 1);
    *routes = (rh_routes){
        .model = model,
        .router = router,
        .sharing = sharing,
        .links_by_number = g_ptr_array_new(),
        .cache = g_hash_table_new_full(hash_hosts, g_int64_equal, g_free, NULL),
        .cache_bytes = cache_bytes,
        .building = g_array_new(FALSE, FALSE, sizeof(rh_route_link)),
    };
    return routes;
}

void rh_routes_free(rh_routes *routes) {
    g_ptr_array_unref(routes->links_by_number);
    g_hash_table_unref(routes->cache);
    g_array_unref(routes->building);
    g_free(routes);
}

static rh_link *link_of(rh_routes *routes, const rh_hop *hop) {
    GPtrArray *links = routes->links_by_number;
    if (hop->link >= links->len)
        g_ptr_array_set_size(links, (int)hop->link + 1);
    if (links->pdata[hop->link] == NULL)
        links->pdata[hop->link] = rh_sharing_add_link(routes->sharing, hop->bandwidth, hop->is_fatpipe);
    return links->pdata[hop->link];
}

static void load_link(GArray *building, rh_link *link, double weight) {
    for (guint i = 0; i < building->len; i++) {
        rh_route_link *known = &g_array_index(building, rh_route_link, i);
        if (known->link == link) {
            known->weight = link->is_fatpipe ? fmax(known->weight, weight) : known->weight + weight;
            return;
        }
    }
    rh_route_link added = {link, weight};
    g_array_append_val(building, added);
}

static void load_path(rh_routes *routes, const rh_path *path, double weight) {
    for (const rh_hop *hop = path->hops; hop < path->hops + path->count; hop++)
        load_link(routes->building, link_of(routes, hop), weight);
}

static rh_route *build(rh_routes *routes, int from, int to, GError **error) {
    const rh_net_model *model = routes->model;
    rh_path path;
    if (!routes->router.find(routes->router.context, from, to, true, &path, error))
        return NULL;
    rh_route head = {
        .latency = path.latency, .penalty = path.latency, .cap = INFINITY, .has_links = path.count > 0};
    for (size_t i = 0; i < path.count; i++) {
        head.penalty += model->weight_s / path.hops[i].bandwidth;
        head.cap = fmin(head.cap, path.hops[i].bandwidth);
    }
    if (path.latency > 0)
        head.cap = model->tcp_gamma > 0 ? fmin(head.cap, model->tcp_gamma / (2 * path.latency)) : INFINITY;
    g_array_set_size(routes->building, 0);
    load_path(routes, &path, 1);
    if (model->cross_traffic) {
        if (!routes->router.find(routes->router.context, to, from, false, &path, error))
            return NULL;
        load_path(routes, &path, CROSS_TRAFFIC_WEIGHT);
    }
    head.count = routes->building->len;
    head.lone_share = head.cap;
    for (guint i = 0; i < head.count; i++) {
        const rh_route_link *use = &g_array_index(routes->building, rh_route_link, i);
        head.lone_share = fmin(head.lone_share, use->link->capacity / use->weight);
    }
    rh_route *route = g_malloc(sizeof head + head.count * sizeof(rh_route_link));
    *route = head;
    if (head.count > 0)
        memcpy(route->links, routes->building->data, head.count * sizeof(rh_route_link));
    return route;
}

static void empty_cache(rh_routes *routes) {
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, routes->cache);
    for (void *entry; g_hash_table_iter_next(&iterator, &entry, NULL);) {
        const rh_route *route = entry;
        for (const rh_route_link *use = route->links; use < route->links + route->count; use++)
            use->link->carried += floor(use->weight) * route->bytes;
    }
    g_hash_table_remove_all(routes->cache);
    routes->cached_bytes = 0;
}

void rh_routes_visit_loads(rh_routes *routes, void (*visit)(uint32_t link, double bytes, void *context),
                           void *context) {
    empty_cache(routes);
    for (guint number = 0; number < routes->links_by_number->len; number++) {
        const rh_link *link = routes->links_by_number->pdata[number];
        if (link != NULL && link->carried > 0)
            visit(number, link->carried, context);
    }
}

rh_route *rh_routes_find(rh_routes *routes, int from, int to, GError **error) {
    uint64_t hosts = (uint64_t)from << 32 | (uint64_t)to;
    rh_route *route = g_hash_table_lookup(routes->cache, &hosts);
    if (route != NULL)
        return route;
    route = build(routes, from, to, error);
    if (route == NULL)
        return NULL;
    if (routes->cached_bytes > routes->cache_bytes)
        empty_cache(routes);
    route->hosts = hosts;
    routes->cached_bytes += sizeof *route + route->count * sizeof(rh_route_link);
    g_hash_table_add(routes->cache, route);
    return route;
}
