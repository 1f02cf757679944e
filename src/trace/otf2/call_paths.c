#include "trace/otf2/call_paths.h"

enum {
    MOST_NAMED = 8 /* of a path's functions, from the innermost */
};

struct rh_call_path {
    rh_site_table *sites;
    GHashTable *all; /* the set of all paths but the empty one, which owns it */
    rh_call_path *caller;
    const rh_otf2_region *region;
    uint32_t site; /* of its computation, or of the MPI call that it is */
};

static guint hash_path(const void *key) {
    const rh_call_path *path = key;
    return 31 * g_direct_hash(path->caller) + g_direct_hash(path->region);
}

static gboolean is_same_path(const void *a, const void *b) {
    const rh_call_path *one = a;
    const rh_call_path *other = b;
    return one->caller == other->caller && one->region == other->region;
}

rh_call_path *rh_call_paths_new(rh_site_table *sites) {
    rh_call_path empty = {.sites = sites,
                          .all = g_hash_table_new_full(hash_path, is_same_path, g_free, NULL)};
    return g_memdup2(&empty, sizeof empty);
}

void rh_call_paths_free(rh_call_path *root) {
    if (root != NULL)
        g_hash_table_unref(root->all);
    g_free(root);
}

rh_call_path *rh_call_path_enter(rh_call_path *path, const rh_otf2_region *region) {
    rh_call_path sought = {path->sites, path->all, path, region, RH_NO_SITE};
    rh_call_path *callee = g_hash_table_lookup(path->all, &sought);
    if (callee == NULL)
        g_hash_table_add(path->all, callee = g_memdup2(&sought, sizeof sought));
    return callee;
}

rh_call_path *rh_call_path_leave(rh_call_path *path, const rh_otf2_region *region) {
    for (const rh_call_path *visit = path; visit->caller != NULL; visit = visit->caller) {
        if (visit->region == region)
            return visit->caller;
    }
    return path;
}

static uint32_t define_site(const rh_call_path *path, const char *call) {
    const rh_otf2_region *region = path->region;
    g_autoptr(GString) functions = g_string_new(region->name);
    const rh_call_path *outer = path->caller;
    for (int named = 1; outer->region != NULL && named < MOST_NAMED; named++, outer = outer->caller)
        g_string_prepend(g_string_prepend_c(functions, '/'), outer->region->name);
    g_string_prepend(functions, outer->region != NULL ? ".../" : "");
    g_autofree char *line = region->file != NULL && region->line > 0
                                ? g_strdup_printf("%s:%u", region->file, region->line)
                                : NULL;
    return rh_intern_site(path->sites, line != NULL ? line : region->name, functions->str, call);
}

uint32_t rh_call_path_site(rh_call_path *path, const rh_otf2_region *call) {
    if (path->region == NULL)
        return RH_NO_SITE;
    uint32_t *site = call != NULL ? &rh_call_path_enter(path, call)->site : &path->site;
    if (*site == RH_NO_SITE)
        *site = define_site(path, call != NULL ? call->name : NULL);
    return *site;
}
