#include "live/sites.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define MARK "<call site>"

typedef struct {
    char *function, *module, *address;
    char *description; /* NULL until it is needed */
    uint32_t number;
} known_site;

struct rh_sites {
    GHashTable *by_identity;
    GPtrArray *by_number;
};

static void free_site(void *freed) {
    known_site *site = freed;
    g_free(site->function);
    g_free(site->module);
    g_free(site->address);
    g_free(site->description);
    g_free(site);
}

rh_sites *rh_sites_new(void) {
    rh_sites *sites = g_new(rh_sites, 1);
    *sites = (rh_sites){g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                        g_ptr_array_new_with_free_func(free_site)};
    return sites;
}

void rh_sites_free(rh_sites *sites) {
    g_hash_table_unref(sites->by_identity);
    g_ptr_array_unref(sites->by_number);
    g_free(sites);
}

static uint32_t number_of(rh_sites *sites, const rh_site *site) {
    g_autofree char *identity =
        g_strdup_printf("%s %" PRIx64 " %s", site->function, site->address, site->module);
    known_site *known = g_hash_table_lookup(sites->by_identity, identity);
    if (known != NULL)
        return known->number;
    known = g_new(known_site, 1);
    *known = (known_site){g_strdup(site->function), g_strdup(site->module),
                          g_strdup_printf("0x%" PRIx64, site->address), NULL, sites->by_number->len + 1};
    g_ptr_array_add(sites->by_number, known);
    g_hash_table_insert(sites->by_identity, g_steal_pointer(&identity), known);
    return known->number;
}

rh_place rh_sites_place(rh_sites *sites, rh_site *site) {
    if (site == NULL)
        return RH_NOWHERE;
    if (site->number == 0)
        site->number = number_of(sites, site);
    return (rh_place){MARK, site->number};
}

/* NULL without debug information, or without binutils. Our C++ classes are inlined, and passed over. */
static char *source_line_of(const known_site *site) {
    char *command[] = {"addr2line", "-i", "-e", site->module, site->address, NULL};
    g_autofree char *output = NULL;
    if (!g_spawn_sync(NULL, command, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL,
                      &output, NULL, NULL, NULL))
        return NULL;
    g_autoptr(GRegex) pattern =
        g_regex_new("^(?!.*/mpicxx/\\w+\\.h:)[^?\n].*:[1-9]\\d*", G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(pattern, output, 0, &match))
        return NULL;
    g_autofree char *line = g_match_info_fetch(match, 0);
    g_autofree char *folder = g_get_current_dir();
    size_t length = strlen(folder);
    return g_strdup(g_str_has_prefix(line, folder) && line[length] == '/' ? line + length + 1 : line);
}

static const char *description_of(known_site *site) {
    if (site->description != NULL)
        return site->description;
    g_autofree char *line = source_line_of(site);
    g_autofree char *module = g_path_get_basename(site->module);
    site->description = line != NULL ? g_strdup_printf("%s: %s", line, site->function)
                                     : g_strdup_printf("%s+%s: %s", module, site->address, site->function);
    return site->description;
}

static gboolean spell_out(const GMatchInfo *match, GString *text, void *sites) {
    const GPtrArray *known = ((rh_sites *)sites)->by_number;
    g_autofree char *digits = g_match_info_fetch(match, 1);
    uint64_t index = strtoull(digits, NULL, 10) - 1;
    g_string_append(text, index < known->len ? description_of(known->pdata[index]) : "?");
    return FALSE;
}

char *rh_sites_explain(rh_sites *sites, const char *text) {
    g_autoptr(GRegex) pattern = g_regex_new(MARK ":(\\d+)", G_REGEX_RAW, 0, NULL);
    return g_regex_replace_eval(pattern, text, -1, 0, 0, spell_out, sites, NULL);
}
