#include "platform/reachability.h"

static bool is_member(const xmlNode *element) {
    static const char *const names[] = {"host", "router", "peer", "cluster", "zone", "AS", NULL};
    return g_strv_contains(names, rh_element_name(element));
}

static void add_edge(GHashTable *neighbours, const char *from, const char *to) {
    GPtrArray *known = g_hash_table_lookup(neighbours, from);
    if (known != NULL)
        g_ptr_array_add(known, (void *)to);
}

/* With the attributes swapped, it follows the routes backwards. */
static bool first_reaches_all(xmlNode *zone, const char *from, const char *to) {
    g_autoptr(GHashTable) unvisited =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GPtrArray) frontier = g_ptr_array_new();
    for (xmlNode *child = xmlFirstElementChild(zone); child != NULL; child = xmlNextElementSibling(child)) {
        if (is_member(child)) {
            g_hash_table_insert(unvisited, (void *)rh_attribute(child, "id"), g_ptr_array_new());
            if (frontier->len == 0)
                g_ptr_array_add(frontier, (void *)rh_attribute(child, "id"));
        } else if (rh_attribute(child, from) != NULL && !g_str_has_prefix(rh_element_name(child), "bypass")) {
            add_edge(unvisited, rh_attribute(child, from), rh_attribute(child, to));
            if (g_strcmp0(rh_attribute(child, "symmetrical"), "NO") != 0)
                add_edge(unvisited, rh_attribute(child, to), rh_attribute(child, from));
        }
    }
    for (guint i = 0; i < frontier->len; i++) {
        GPtrArray *next = g_hash_table_lookup(unvisited, frontier->pdata[i]);
        if (next != NULL)
            g_ptr_array_extend(frontier, next, NULL, NULL);
        g_hash_table_remove(unvisited, frontier->pdata[i]);
    }
    return g_hash_table_size(unvisited) == 0;
}

bool rh_zone_is_connected(xmlNode *zone) {
    return first_reaches_all(zone, "src", "dst") && first_reaches_all(zone, "dst", "src");
}
