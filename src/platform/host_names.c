#include "platform/host_names.h"

static guint hash_name(const void *name) {
    guint hash = 0;
    for (const char *at = name; *at != '\0'; at++)
        hash = 33 * hash + (guchar)g_ascii_tolower(*at);
    return hash;
}

static gboolean are_alike(const void *one, const void *other) {
    return g_ascii_strcasecmp(one, other) == 0;
}

void rh_host_names_init(rh_host_names *names, const rh_host *hosts, int count) {
    *names =
        (rh_host_names){g_hash_table_new(g_str_hash, g_str_equal), g_hash_table_new(hash_name, are_alike)};
    for (const rh_host *host = hosts; host < hosts + count; host++) {
        g_hash_table_insert(names->exact, (void *)host->name, (void *)host);
        if (!g_hash_table_insert(names->alike, (void *)host->name, (void *)host))
            g_hash_table_insert(names->alike, (void *)host->name, NULL);
    }
}

void rh_host_names_clear(rh_host_names *names) {
    g_hash_table_unref(names->exact);
    g_hash_table_unref(names->alike);
}

const rh_host *rh_host_names_find(const rh_host_names *names, const char *name) {
    const rh_host *host = g_hash_table_lookup(names->exact, name);
    return host != NULL ? host : g_hash_table_lookup(names->alike, name);
}
